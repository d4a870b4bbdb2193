"""Time each other feature on an input and on ten times as much, through each of its interfaces."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
import regex

from gec_core.benchmark.browser import AMRITE, has_browser
from gec_core.benchmark.inputs import split, take_essays, zip_of
from gec_core.benchmark.pages import time_pages
from gec_core.benchmark.timing import Figures, Tell, machine, seconds
from gec_core.checker import check
from gec_core.classroom.intake import from_files
from gec_core.documents.bundles import Member
from gec_core.documents.essay import read_essay
from gec_core.documents.m2_text import m2_text
from gec_core.documents.sheets import read_sheet, write_csv, write_workbook
from gec_core.documents.word_marks import clean_copy, marked_copy
from gec_core.parsing import parse_many
from gec_core.text.edits import Edit, Result
from gec_core.text.language import ENGLISH

Work = dict[str, Callable[[], object]]
_MODEL_SIZES, _FILE_SIZES = (500, 5000), (10_000, 100_000)  # words


def _with_models(text: str) -> Work:
    endless = regex.sub(r"[.!?\n]", "", text)
    return {
        "Check": partial(check, text),
        "Check one endless sentence": partial(check, endless),
        "Parse": partial(parse_many, split(text)),
    }


def _commands(text: str, folder: Path) -> Work:
    (folder / "in.docx").write_bytes(clean_copy(text))
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    return {
        "Check": partial(run, [*AMRITE, "check", "in.docx", "--format=docx", "--out=out.docx"]),
        "Parse": partial(run, [*AMRITE, "parse", "in.docx"]),
    }


def _with_files(essays: Sequence[str]) -> Work:
    """Every twelfth word stands for an edit, which is more than a learner gets."""
    text = "\n".join(essays)
    words = islice(regex.finditer(r"[a-z]+", text), 0, None, 12)
    result = Result(
        text, ENGLISH, [Edit(m.start(), m.end(), "new", ENGLISH, "R:OTHER") for m in words]
    )
    table = pd.DataFrame({"Name": map(str, range(len(essays))), "Essay": essays})
    word, bundle = clean_copy(text), zip_of(essays)
    return {
        "Read UTF-16 text": partial(read_essay, "a.txt", text.encode("utf-16")),
        "Split into sentences": partial(split, text),
        "Read a Word file": partial(read_essay, "a.docx", word),
        "Read a zip of Word files": partial(from_files, [Member("a.zip", lambda: bundle)]),
        "Read a CSV export": partial(read_sheet, "a.csv", write_csv(table)),
        "Read an XLSX export": partial(read_sheet, "a.xlsx", write_workbook({"Form": table})),
        "Write tracked changes": partial(marked_copy, text, result.edits, word),
        "Write a corrected Word file": partial(clean_copy, result.corrected, word),
        "Write M2": partial(m2_text, result, whole=False),
    }


def time_features(sentences: Sequence[str], tell: Tell) -> Figures:
    """Each figure is one run. The library's follow a warm-up on other text."""
    warm_up, *essays = take_essays(sentences, 100, 1 + sum(_MODEL_SIZES) // 100)
    unused = iter(essays)
    sets = {size: list(islice(unused, size // 100)) for size in _MODEL_SIZES}
    rows: list[tuple[str, str, int, float]] = []

    def run(interface: str, size: int, work: Work) -> None:
        for name, own in work.items():
            tell(name)
            rows.append((interface, name, size, seconds(own)))

    for work in (_with_models(warm_up) | _with_files([warm_up])).values():
        work()
    with tempfile.TemporaryDirectory() as folder:
        for size, own in sets.items():
            run("library", size, _with_models("\n".join(own)))
            run("command", size, _commands("\n".join(own), Path(folder)))
    for size in _FILE_SIZES:
        run("library", size, _with_files(list(islice(cycle(essays), size // 100))))
    if has_browser():
        rows += [("page", *row) for row in time_pages(warm_up, sets)]
    names = ("interface", "feature", "words", "seconds")
    timed = [dict(zip(names, (*row[:3], round(row[3], 3)), strict=True)) for row in rows]
    return {"machine": machine(), "rows": timed}
