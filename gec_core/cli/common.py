"""Options and output that several subcommands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

from gec_core.documents.source import decode, read_bytes
from gec_core.errors import InputError
from gec_core.storage import write_whole
from gec_core.text.options import CHOICES, Options

AddCommand = Callable[..., ArgumentParser]
_HELP = {
    "lang": "the language to check",
    "model": "a model for one language; the other keeps its default",
    "dialect": "English spelling; auto keeps the essay's own",
    "script": "Chinese characters; auto keeps the essay's own",
    "suggestions": "fewer and surer, or more",
    "explain_in": "the language of explanations",
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_check_options(parser: ArgumentParser) -> None:
    for name, choices in CHOICES.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(
            flag,
            choices=choices,
            default=getattr(Options, name),
            help=f"{_HELP[name]} (default: %(default)s)",
        )
    parser.add_argument(
        "--words", type=Path, metavar="FILE", help="words to leave alone, one a line"
    )


def check_options(args: Namespace) -> Options:
    try:
        words = decode(read_bytes(args.words)).splitlines() if args.words else []
    except InputError as error:
        raise InputError(f"{args.words}: {error}") from error
    return Options(**{name: getattr(args, name) for name in CHOICES}, words=tuple(words))


def warn(name: object, reason: object) -> None:
    print(f"amrite: {name}: {reason}", file=sys.stderr)


def emit(parts: Iterable[str], out: Path | None) -> None:
    """Print each part as it comes, or write them all to `out` in one step."""
    if out:
        write_whole(out, "".join(parts).encode(errors="backslashreplace"))
    else:
        for part in parts:
            print(part, end="", flush=True)
