"""`amrite check` and `amrite parse`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import regex
from tqdm import tqdm

from gec_core.checker import check_many
from gec_core.cli.common import (
    AddCommand,
    add_check_options,
    add_graphs_option,
    check_options,
    emit,
    given_graphs,
    warn,
    warn_of_unused,
)
from gec_core.documents.essay import read_essay, suffix
from gec_core.documents.source import LARGEST_FILE, read_bytes
from gec_core.errors import InputError
from gec_core.storage import write_whole
from gec_core.text.edits import Result
from gec_core.text.sentences import sentences_of

_LINE = regex.compile(r"(?!\Z)([^\r\n]*)(\r\n|\r|\n|\Z)")


class Input(NamedTuple):
    name: str
    text: str
    line_end: str = ""
    original: bytes | None = None


def add_commands(add: AddCommand) -> None:
    parser = add("check", help="correct essays", description="Correct .txt, .docx and .pdf files.")
    _add_files(parser, "+")
    add_check_options(parser)
    add_graphs_option(parser)
    parser.add_argument(
        "--format",
        choices=("text", "json", "m2", "docx"),
        default="text",
        help="default: the corrected text",
    )
    parser.set_defaults(run=_check)
    parser = add(
        "parse",
        help="print AMR graphs",
        description="Print a PENMAN graph for each English sentence.",
    )
    _add_files(parser, 1)
    parser.set_defaults(run=_parse)


def _add_files(parser: ArgumentParser, count: str | int) -> None:
    parser.add_argument("files", nargs=count, metavar="FILE", help="- is standard input")
    parser.add_argument("--lines", action="store_true", help="take each line as one input")
    parser.add_argument("--out", type=Path, metavar="PATH", help="write here instead of printing")


def _read(args: Namespace) -> tuple[list[Input], bool]:
    """The inputs, and whether any file was refused."""
    inputs, refused = [], False
    for name in args.files:
        if args.out and args.out.exists() and Path(name).exists() and args.out.samefile(name):
            raise InputError(f"--out would overwrite {name}. Choose another path.")
        try:
            content = (
                sys.stdin.buffer.read(LARGEST_FILE + 1) if name == "-" else read_bytes(Path(name))
            )
            text = read_essay(name, content, by_line=args.lines)
        except InputError as error:
            warn(name, error)
            refused = True
        else:
            if args.lines:
                inputs += [
                    Input(f"{name}:{n}", m[1], m[2] or "\n")
                    for n, m in enumerate(_LINE.finditer(text), 1)
                ]
            else:
                inputs.append(
                    Input(name, text, original=content if suffix(name) == ".docx" else None)
                )
    return inputs, refused


def _check(args: Namespace) -> int:
    options, graphs = check_options(args), given_graphs(args)
    if args.format == "docx" and (not args.out or len(args.files) > 1 or args.lines):
        raise InputError(
            "--format docx needs one whole FILE and --out PATH. For many, use `amrite report`."
        )
    inputs, refused = _read(args)
    if refused and not inputs:
        return 1
    results = tqdm(
        check_many((item.text for item in inputs), options, graphs),
        total=len(inputs),
        delay=10,
        leave=False,
        disable=len(inputs) == 1,
    )
    if args.format == "docx":
        from gec_core.documents.word_marks import marked_copy

        (result,) = results
        write_whole(
            args.out,
            marked_copy(result.text, result.edits, inputs[0].original, reader=options.explain_in),
        )
        _tell_unchecked(inputs[0], result)
    else:
        emit(_formatted(inputs, results, args), args.out)
    warn_of_unused(args, graphs)
    return refused


def _tell_unchecked(item: Input, result: Result) -> None:
    for span in result.unchecked:
        warn(item.name, f"characters {span.start} to {span.end} were not checked. {span.reason}")


def _formatted(
    inputs: Sequence[Input], results: Iterable[Result], args: Namespace
) -> Iterator[str]:
    for item, result in zip(inputs, results, strict=True):
        if args.format == "json":
            line = json.dumps({"name": item.name} | result.to_dict(), ensure_ascii=False)
            # Some readers end a line at these too.
            yield regex.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", line) + "\n"
            continue
        _tell_unchecked(item, result)
        if args.format == "m2":
            from gec_core.documents.m2_text import m2_text

            yield m2_text(result, whole=args.lines)
        else:
            apart = len(inputs) > 1 or (not args.out and sys.stdout.isatty())
            yield result.corrected + (
                item.line_end or "\n" * (apart and not result.corrected.endswith("\n"))
            )


def _parse(args: Namespace) -> int:
    inputs, refused = _read(args)
    if refused:
        return 1
    from gec_core.parsing import parse_many

    sentences = [item.text for item in inputs]
    if not args.lines:
        sentences = [text[slice(*span)] for text in sentences for span in sentences_of(text)]
    rounds = tqdm(range(0, len(sentences), 256), delay=10, leave=False)
    emit(
        (f"{graph}\n\n" for at in rounds for graph in parse_many(sentences[at : at + 256])),
        args.out,
    )
    return 0
