"""`amrite bench`."""

import json
from argparse import Namespace
from pathlib import Path

from gec_core.cli.common import AddCommand, emit, positive
from gec_core.corpora import read_pairs


def add_commands(add: AddCommand) -> None:
    parser = add("bench", help="measure speed", description="Time essays made from a corpus.")
    parser.add_argument("what", choices=("check", "class"), help="one essay, or a whole class")
    parser.add_argument(
        "corpus", type=Path, metavar="FILE", help="JSON lines of source and targets"
    )
    parser.add_argument(
        "--size", type=positive, help="default: 300 words, or 500 Chinese characters"
    )
    parser.add_argument("--out", type=Path, metavar="PATH", help="write the JSON here")
    parser.set_defaults(run=_bench)


def _bench(args: Namespace) -> int:
    from gec_core.benchmark.essays import time_check, time_class

    measure = time_check if args.what == "check" else time_class
    figures = measure([pair.source for pair in read_pairs(args.corpus)], args.size)
    emit([json.dumps({"corpus": args.corpus.name} | figures, indent=1) + "\n"], args.out)
    return 0
