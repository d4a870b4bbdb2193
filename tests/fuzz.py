"""Feed each reader spoiled files. It must give a usable result, or an `InputError`.

The tests run a few seeded cases. For a long run: `python -m tests.fuzz READER MINUTES`.
"""

import io
import random
import re
import sys
import time
from functools import cache
from itertools import count
from pathlib import Path

import openpyxl

from gec_core import InputError
from gec_core.amr.drawing import to_dot
from gec_core.amr.given import GivenGraphs
from gec_core.amr.reading import read_graphs
from gec_core.classroom.intake import from_files, from_sheet, guess_columns
from gec_core.documents.bundles import Member, write_zip
from gec_core.documents.essay import read_essay
from gec_core.documents.sheets import read_sheet
from gec_core.documents.source import decode
from gec_core.documents.word_marks import clean_copy, marked_copy
from gec_core.text.edits import Edit
from gec_core.text.options import Options
from gec_core.text.plan import plan_check
from tests.files import pdf, rich_word_file, unzip

ROWS = [["Time", "Name", "Essay"], [1.5, "Zoë", 'Tea, "jam";\ncake.'], [None, "李明", "我很高兴。"]]
BITS = [
    *(bytes([byte]) for byte in b"\0\r\n\t \"',;:()/\\<>&#~-=\xff\x85"),
    *(text.encode() for text in ("\ufeff", "😀", "\u2028", "。", "e\u0301", "```", "9" * 30, "-1")),
    *(b"<w:r/>", b"<w:p/>", b"<w:t/>", b"<w:br/>", b":ARG0-of", b"# ::snt ", b"sep="),
]


def spoil(content, rng):
    for _ in range(rng.choice((1, 1, 2, 4, 12))):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice((0, 0, 1, 1, 4, 40))
        other = rng.randrange(len(content) + 1)
        new = (b"", rng.choice(BITS), rng.randbytes(1), content[other : other + 30])
        content = content[:start] + rng.choice(new) * rng.choice((1, 1, 1, 3, 200)) + content[end:]
    return content


def spoil_xml(content, rng):
    """Move, drop and repeat whole elements, and change values, so that it mostly still parses."""
    for _ in range(rng.randint(1, 4)):
        names = sorted(set(re.findall(rb"<([\w:]+)", content))) or [b"none"]
        name, places = rng.choice(names), [m.end() for m in re.finditer(b">", content)] or [0]
        pattern = rb"<%s\b[^>]*/>|<%s\b.*?</%s>" % (name, name, name)
        found = list(re.finditer(rng.choice((pattern, pattern, rb'(?<==")[^"]*')), content))
        if not found:
            continue
        chosen, at = rng.choice(found), rng.choice(places)
        if chosen[0].startswith(b"<") and rng.random() < 0.7:
            content = content[:at] + chosen[0] + content[at:]
        else:
            content = content[: chosen.start()] + rng.choice([b"", *BITS]) + content[chosen.end() :]
    return content


def spoil_archive(content, rng):
    if rng.random() < 0.2:
        return spoil(content, rng)
    parts = unzip(content)
    main = [name for name in parts if re.search(r"(document|sheet1|Strings|workbook)\.xml$", name)]
    name = rng.choice(main if rng.random() < 0.8 else list(parts))
    return write_zip(parts | {name: rng.choice((spoil, *[spoil_xml] * 5))(parts[name], rng)})


@cache
def sample(kind):
    if kind == "xlsx":
        book, content = openpyxl.Workbook(), io.BytesIO()
        for row in ROWS:
            book.active.append(row)
        book.save(content)
        return content.getvalue()
    if kind == "docx":  # Without its large style sheets, for more cases a second.
        parts = unzip(rich_word_file())
        bare = b'<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>'
        return write_zip({n: bare if "styles" in n else part for n, part in parts.items()})
    return {
        "text": "Title\n\n1. Dr. Li isn't here, see www.a.org.\nIt is\r\n我很好。再见！".encode(),
        "csv": 'Week 2\n\nName,Essay\nZoë,"Tea, ""jam"";\ncake."\n李明,我很高兴。\n'.encode(),
        "zip": write_zip({"a/Zoë.txt": b"I am.", "b/Li.TXT": b"You are.", "c.pdf": pdf("Hi")}),
        "pdf": pdf("She have", "a dog."),
        "penman": b"# ::snt Al can't go.\n(p / possible-01 :polarity - :ARG1 (g / go-02~e.2\n"
        b' :ARG0 (a / person :name (n / name :op1 "Al")) :ARG4 a))\n\n# ::snt Hi\n(h / hi)',
    }[kind]


def read_text(content, rng):
    text = read_essay("a.txt", content)
    edges = [edge for piece in plan_check(text, Options()).pieces for edge in piece.span]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


def read_word(content, rng):
    text = read_essay("a.docx", content)
    words = (word for word in re.finditer(r"\w+", text) if rng.random() < 0.3)
    edits = [Edit(*word.span(), "new", "en", "R:OTHER") for word in words]
    assert read_essay("a.docx", marked_copy(text, edits, content, comments_only=True)) == text
    changed = read_essay("a.docx", marked_copy(text, edits, content))
    assert changed.count("new") == len(edits) + text.count("new")
    assert read_essay("a.docx", clean_copy(changed, content)).split() == changed.split()


def read_table(name):
    def read(content, rng):
        table = read_sheet(name, content)
        intake = from_sheet(table, *guess_columns(table))
        assert len(intake.essays) + len(intake.problems) == len(table)

    return read


def read_zip(content, rng):
    intake = from_files([Member("a.zip", lambda: content)])
    assert all((essay.pupil + essay.source + essay.text).encode() for essay in intake.essays)


def read_pdf(content, rng):
    assert read_essay("a.pdf", content).strip()


def read_penman(content, rng):
    for graph in GivenGraphs(decode(content)).graphs:
        assert to_dot(graph)
        assert len(read_graphs(graph.penman())) == 1


READERS = {
    "text": read_text,
    "docx": read_word,
    "pdf": read_pdf,
    "csv": read_table("a.csv"),
    "xlsx": read_table("a.xlsx"),
    "zip": read_zip,
    "penman": read_penman,
}


def try_case(kind, seed):
    """Whether the reader took the file."""
    rng = random.Random(seed)
    content = (spoil_archive if kind in ("docx", "xlsx") else spoil)(sample(kind), rng)
    try:
        READERS[kind](content, rng)
    except InputError:
        return False
    return True


def main(kind, minutes):
    end, faults, taken = time.process_time() + 60 * float(minutes), set(), 0
    for seed in count():
        try:
            taken += try_case(kind, seed)
        except Exception as error:
            last = error.__traceback__
            while last.tb_next:
                last = last.tb_next
            place = f"{Path(last.tb_frame.f_code.co_filename).name}:{last.tb_lineno}"
            if place not in faults:
                faults.add(place)
                print(f"{kind}, seed {seed}, {place}: {error!r:.200}", flush=True)
        if time.process_time() > end:
            break
    print(f"{kind}: {seed + 1} cases, {taken} read, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
