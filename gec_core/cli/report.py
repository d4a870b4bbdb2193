"""`amrite report`."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from gec_core.cli.common import AddCommand, add_check_options, check_options, warn
from gec_core.errors import InputError
from gec_core.storage import write_whole

_WORKBOOK = "report.xlsx"


def add_commands(add: AddCommand) -> None:
    parser = add(
        "report",
        help="mark a class's essays",
        description="Write a workbook, and a marked Word file for each essay.",
    )
    parser.add_argument("essays", type=Path, metavar="FOLDER|ZIP|CSV|XLSX")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True)
    parser.add_argument(
        "--name-column", metavar="TITLE", help="in a forms export (default: guessed)"
    )
    parser.add_argument(
        "--essay-column", metavar="TITLE", help="in a forms export (default: that with most text)"
    )
    parser.add_argument(
        "--comments-only",
        action="store_true",
        help="name each error, and leave the correcting to the pupil",
    )
    add_check_options(parser)
    parser.set_defaults(run=_report)


def _report(args: Namespace) -> int:
    from gec_core.classroom.counts import Counts
    from gec_core.classroom.exports import hand_back, workbook
    from gec_core.classroom.intake import from_path
    from gec_core.classroom.store import SavedClass

    options, source, out = check_options(args), args.essays.resolve(), args.out.resolve()
    same_file = source.parent == out and (
        source.name.lower() == _WORKBOOK or source.suffix.lower() == ".docx"
    )
    if out.is_relative_to(source) or same_file:
        raise InputError(
            "Choose an --out folder apart from the essays, so that none is overwritten."
        )
    try:
        intake = from_path(args.essays, args.name_column, args.essay_column)
    except InputError as error:
        raise InputError(f"{args.essays}: {error}") from error
    for problem in intake.problems:
        warn(*problem)
    if not intake.essays:
        raise InputError(f"{args.essays}: There is no essay in it that can be checked.")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        saved = SavedClass.open(Path(folder, "class.sqlite"), "Class")
        saved.add(source.stem or "Essays", intake.essays, options)
        for _ in tqdm(
            saved.check_waiting(), total=len(intake.essays), unit="essay", delay=10, leave=False
        ):
            pass
        counts = Counts.of(saved)
        files = hand_back(saved, counts, comments_only=args.comments_only)
    originals = {essay.original for essay in intake.essays}
    if own := next(
        (n for n in files if (out / n).is_file() and (out / n).read_bytes() in originals), None
    ):
        raise InputError(f"{out / own} is a pupil's own file. Choose another --out folder.")
    for name, content in {_WORKBOOK: workbook(counts, intake.problems), **files}.items():
        write_whole(out / name, content)
    print(f"Wrote {_WORKBOOK} and {len(files)} Word files to {args.out}.", file=sys.stderr)
    return bool(intake.problems)
