"""`amrite experiment`."""

from argparse import Namespace
from pathlib import Path

from gec_core.cli.common import AddCommand, add_choice, emit_record, positive

_EXPERIMENTS = """experiments:
  variants   trains and scores each graph encoder and mask (Tables 2 to 4)
  reliance   gives the shipped model better graphs, worse ones, and none
  stability  how often a correction leaves the graph as it was
  search     beam search, a reranking ensemble, and agreement (Table 1)
  tuning     what int8 and skipping clear text cost in F0.5
  tuning-zh  the same for Chinese, with int8 and the changes that BERT does not judge"""


def add_commands(add: AddCommand) -> None:
    parser = add(
        "experiment",
        help="repeat an experiment",
        description="Repeat an experiment on W&I dev. The tables are the AMR-GEC paper's.",
    )
    add_choice(parser, "name", _EXPERIMENTS)
    parser.add_argument("--data", type=Path, metavar="DIR", required=True, help="holds en/ and zh/")
    parser.add_argument(
        "--runs", type=Path, metavar="DIR", default=Path("runs"), help="keeps what is trained"
    )
    parser.add_argument(
        "--every", type=positive, default=1, metavar="N", help="score one sentence in N"
    )
    parser.add_argument(
        "--steps", type=positive, default=200, help="for each variant (default: %(default)s)"
    )
    parser.add_argument("--out", type=Path, metavar="PATH", help="write the JSON here")
    parser.set_defaults(run=_experiment)


def _experiment(args: Namespace) -> int:
    from gec_core.evaluation.measures import fingerprints
    from gec_core.experiments import reliance, search, stability, tuning, variants
    from gec_core.experiments.scoring import Setting

    run, shipped = {
        "variants": (variants.compare_variants, ["parser"]),
        "reliance": (reliance.measure_reliance, ["parser", "quick"]),
        "stability": (stability.measure_stability, ["parser"]),
        "search": (search.compare_searches, ["parser", "quick", "careful"]),
        "tuning": (tuning.measure_tuning, ["parser", "quick"]),
        "tuning-zh": (tuning.measure_chinese_tuning, ["bert-gru"]),
    }[args.name]
    setting = Setting(args.data, args.runs, args.every, args.steps)
    about = {"experiment": args.name, "every": args.every, "sentences": len(setting.pairs)}
    files = [f"{name}.safetensors" for name in shipped]
    emit_record(about | fingerprints(files) | run(setting), args.out)
    return 0
