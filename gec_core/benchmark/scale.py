"""The command on the most that a school brings, and on a tenth of it: time and memory."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from gec_core.benchmark.browser import AMRITE
from gec_core.benchmark.inputs import take_essays, zip_of
from gec_core.benchmark.timing import Figures, Tell, machine, peak_megabytes
from gec_core.documents.word_marks import clean_copy
from gec_core.errors import AmriteError

_PARAGRAPH, _THESES, _CLASSES = 100, (10_000, 100_000), (100, 1000)  # words, words, essays


def _run(folder: Path, *arguments: str) -> Figures:
    started, peak = time.perf_counter(), None
    with subprocess.Popen([*AMRITE, *arguments], cwd=folder) as command:
        while command.poll() is None:
            peak = peak_megabytes(command.pid) or peak
            time.sleep(0.1)
    if command.returncode:
        raise AmriteError(f"`amrite {arguments[0]}` failed.")
    return {"seconds": round(time.perf_counter() - started, 1), "peak_megabytes": peak}


def time_scale(sentences: Sequence[str], size: int | None, tell: Tell) -> Figures:
    paragraphs = take_essays(sentences, _PARAGRAPH, max(_THESES) // _PARAGRAPH)
    essays, rows = take_essays(sentences, size, max(_CLASSES)), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for words in _THESES:
            tell(f"{words} words")
            text = "\n".join(paragraphs[: words // _PARAGRAPH])
            (folder / "in.docx").write_bytes(clean_copy(text))
            taken = _run(folder, "check", "in.docx", "--format=docx", f"--out={words}.docx")
            rows.append({"input": "thesis", "words": len(text.split())} | taken)
        for count in _CLASSES:
            tell(f"{count} essays")
            (folder / "in.zip").write_bytes(zip_of(essays[:count]))
            taken = _run(folder, "report", "in.zip", f"--out={count}")
            rows.append({"input": "class", "essays": count} | taken)
    return {"machine": machine(), "rows": rows}
