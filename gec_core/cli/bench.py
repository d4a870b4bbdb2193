"""`amrite bench`."""

from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from gec_core.cli.common import AddCommand, add_choice, emit_record, positive
from gec_core.corpora import read_pairs
from gec_core.errors import InputError

_BENCHMARKS = """benchmarks:
  english  decoders and stages; with FILE, also peers, whole essays and training
  chinese  the six architectures; with FILE, also a peer, whole essays and training
  start    the command and the app, from a cold start
  check    one essay through the library, with its memory; needs FILE
  class    a class's zip through `amrite report`, and a saved class; needs FILE
  room     30 browsers that send their essays within 10 seconds; needs FILE
  scale    a 100,000-word thesis and 1,000 essays, with memory; needs English FILE
  features other work, small and large, by library, command and page; needs English FILE"""


def add_commands(add: AddCommand) -> None:
    parser = add(
        "bench",
        help="measure speed",
        description="Measure speed on this machine. Peers need the `bench` extra.",
    )
    add_choice(parser, "what", _BENCHMARKS)
    parser.add_argument(
        "corpus", type=Path, nargs="?", metavar="FILE", help="JSON lines of source and targets"
    )
    parser.add_argument(
        "--size", type=positive, help="of an essay (default: 300 words, or 500 characters)"
    )
    parser.add_argument("--out", type=Path, metavar="PATH", help="write the JSON here")
    parser.set_defaults(run=_bench)


def _bench(args: Namespace) -> int:
    if args.what in ("check", "class", "room", "scale", "features") and not args.corpus:
        raise InputError(f"`amrite bench {args.what}` needs a FILE to make essays from.")
    text = [pair.source for pair in read_pairs(args.corpus)] if args.corpus else []
    if args.corpus and not text:
        raise InputError(f"{args.corpus} holds no sentences.")
    from gec_core.benchmark import chinese, english, essays, features, room, scale, start

    with tqdm(unit=" runs", delay=2, mininterval=5, leave=False) as progress:

        def tell(name: str) -> None:
            progress.set_description(name, refresh=False)
            progress.update()

        figures = {
            "english": lambda: (
                english.time_english(text, tell) if text else english.time_decoders(tell)
            ),
            "chinese": lambda: (
                chinese.time_chinese(text, tell) if text else chinese.time_architectures(tell)
            ),
            "start": lambda: start.time_start(tell),
            "check": lambda: essays.time_check(text, args.size),
            "class": lambda: essays.time_class(text, args.size),
            "features": lambda: features.time_features(text, tell),
            "scale": lambda: scale.time_scale(text, args.size, tell),
            "room": lambda: room.time_room(text, args.size),
        }[args.what]()
    emit_record({"corpus": args.corpus and args.corpus.name} | figures, args.out)
    return 0
