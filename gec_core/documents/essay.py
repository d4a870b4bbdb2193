"""The text of one essay file."""

import io
import logging
from collections.abc import Sequence
from itertools import accumulate
from pathlib import PurePath
from typing import Any

from gec_core.documents.source import MEGABYTE, decode, require_size
from gec_core.errors import InputError
from gec_core.text.options import LONGEST_TEXT
from gec_core.text.plan import require_text

TEXT_TYPES = (".txt", ".md", ".text")
ESSAY_TYPES = (".docx", ".pdf", *TEXT_TYPES)
OTHER_EDITORS = (".doc", ".odt", ".rtf", ".pages", ".wps", ".gdoc")
_MOST_PAGES = 2000
_LARGEST_DRAWING = 30 * MEGABYTE  # The commands that draw a PDF's pages, without pictures.


def suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def read_essay(name: str, content: bytes, *, by_line: bool = False) -> str:
    """Word and PDF files by their extension; anything else as plain text, line ends kept.

    The limit on length holds for the whole text, or for each line if it is read `by_line`.
    """
    require_size(len(content))
    if suffix(name) in OTHER_EDITORS:
        raise InputError(f"Amrite cannot read {suffix(name)} files. Save it as .docx.")
    if suffix(name) == ".docx":
        from gec_core.documents.word_text import WordText

        text = WordText.open(content).text
    else:
        text = _pdf_text(content) if suffix(name) == ".pdf" else decode(content)
    require_text(max(text.split("\n"), key=len) if by_line else text)
    return text


def _pdf_text(content: bytes) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    try:
        pages = _pages_text(pypdf.PdfReader(io.BytesIO(content)).pages)
    except InputError:
        raise
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError) as error:
        raise InputError("The PDF is encrypted. Save a copy without a password.") from error
    except Exception as error:  # A damaged PDF can fail anywhere in the parser.
        raise InputError(
            "It is damaged, or is not a PDF file." if content else "The file is empty."
        ) from error
    if not any(map(str.strip, pages)):
        raise InputError(
            "The PDF has no text in it, as with a scan or a photo. Ask for the typed file."
        )
    return "\n".join(pages)


def _pages_text(pages: Sequence[Any]) -> list[str]:
    if len(pages) > _MOST_PAGES:
        raise InputError(f"It has more than the limit of {_MOST_PAGES:,} pages.")
    drawings = (page.get_contents() for page in pages)
    sizes = accumulate(len(drawing.get_data()) for drawing in drawings if drawing is not None)
    if any(size > _LARGEST_DRAWING for size in sizes):
        raise InputError(f"Its pages unpack to more than {_LARGEST_DRAWING // MEGABYTE} MB.")
    length = 0

    def count(text: str, *_: object) -> None:
        nonlocal length
        if (length := length + len(text)) > LONGEST_TEXT:
            raise InputError(f"It has more than the limit of {LONGEST_TEXT:,} characters.")

    return [page.extract_text(visitor_text=count).strip("\n") for page in pages]
