"""`amrite evaluate`."""

from argparse import Namespace
from pathlib import Path

from gec_core.cli.common import (
    AddCommand,
    add_check_options,
    add_choice,
    check_options,
    emit_record,
)

_MEASURES = """measures, and the GOLD file that each reads:
  errant         ERRANT F0.5, overall and by type; JSON lines of source and targets
  m2             MaxMatch F0.5; an M2 file
  smatch         Smatch; PENMAN graphs with their sentences
  alignments     the aligner's F1; JSON lines of nodes and tokens, beside their graphs
  characters     Chinese F0.5 and BLEU-4 by character; JSON lines
  false-alarms   the share of correct sentences that are flagged; JSON lines
  architectures  the Chinese models' own outputs, greedy and beam, by length; JSON lines"""


def add_commands(add: AddCommand) -> None:
    parser = add(
        "evaluate",
        help="score Amrite or another system",
        description="Score Amrite, or another system's output.",
    )
    add_choice(parser, "measure", _MEASURES)
    parser.add_argument("gold", type=Path, metavar="GOLD", help="may be compressed as .xz")
    parser.add_argument(
        "--output",
        type=Path,
        metavar="FILE",
        help="score this, a line or graph for each input, instead of Amrite",
    )
    parser.add_argument("--harper", action="store_true", help="score Harper instead of Amrite")
    parser.add_argument(
        "--against",
        type=Path,
        nargs=2,
        default=[],
        metavar=("FILE", "M2"),
        help="for errant: also score this tokenised output for the sentences of M2",
    )
    parser.add_argument(
        "--weights",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="for architectures (default: the shipped ones)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="PATH", help="write the JSON here instead of printing it"
    )
    add_check_options(parser)
    parser.set_defaults(run=_evaluate)


def _evaluate(args: Namespace) -> int:
    from gec_core.evaluation.measures import Task, measure

    options = check_options(args)
    task = Task(args.gold, args.output, options, args.weights, args.harper, args.against)
    emit_record(measure(args.measure, task), args.out)
    return 0
