"""Options and output that several subcommands share."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from gec_core import load_graphs
from gec_core.documents.source import decode, read_bytes
from gec_core.errors import InputError
from gec_core.storage import write_whole
from gec_core.text.options import CHOICES, Options

if TYPE_CHECKING:
    from gec_core.amr.given import GivenGraphs

Value = TypeVar("Value")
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


def add_choice(parser: ArgumentParser, name: str, table: str) -> None:
    """An argument that names a row of `table`, which has a heading and ends the help."""
    parser.epilog, parser.formatter_class = table, RawDescriptionHelpFormatter
    parser.add_argument(name, choices=[line.split()[0] for line in table.splitlines()[1:]])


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


def _read_option(path: Path, read: Callable[[str], Value]) -> Value:
    try:
        return read(decode(read_bytes(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def check_options(args: Namespace) -> Options:
    words = _read_option(args.words, str.splitlines) if args.words else []
    return Options(**{name: getattr(args, name) for name in CHOICES}, words=tuple(words))


def add_graphs_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--graphs",
        dest="graphs_file",
        type=Path,
        metavar="FILE",
        help="PENMAN graphs with # ::snt lines, to use in place of our parser's",
    )


def given_graphs(args: Namespace) -> "GivenGraphs | None":
    return _read_option(args.graphs_file, load_graphs) if args.graphs_file else None


def warn_of_unused(args: Namespace, graphs: "GivenGraphs | None") -> None:
    if graphs and (unused := list(graphs.unused())):
        share = f"{len(unused):,} of {len(graphs.graphs):,} graphs matched no sentence"
        warn(args.graphs_file, f"{share}. The first is for: {unused[0].sentence}")


def warn(name: object, reason: object) -> None:
    print(f"amrite: {name}: {reason}", file=sys.stderr)


def emit(parts: Iterable[str], out: Path | None) -> None:
    """Print each part as it comes, or write them all to `out` in one step."""
    if out:
        write_whole(out, "".join(parts).encode(errors="backslashreplace"))
    else:
        for part in parts:
            print(part, end="", flush=True)


def emit_record(record: object, out: Path | None) -> None:
    emit([json.dumps(record, indent=1, ensure_ascii=False) + "\n"], out)
