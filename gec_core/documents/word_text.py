"""The text of a Word file, tied to the runs that hold it.

python-docx's `paragraph.text` misses tracked insertions, tables and text boxes, so this
walks the XML. Paragraphs are joined by "\\n". Each run is first split so that it holds one
thing, which lets any span of the text be had as a list of whole runs.
"""

import copy
import io
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import docx
import regex
from docx.document import Document
from docx.oxml.ns import qn

from gec_core.documents.source import MEGABYTE, open_archive
from gec_core.errors import InputError
from gec_core.text.plan import require_text

Element = Any  # lxml has no type annotations.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_HIDING = (qn("w:del"), qn("w:rPr"), qn("w:moveFrom"), qn("w:rt"), _FALLBACK)
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOT_XML = regex.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Word never puts these in a run, save through a text box or a reading aid. Edits would lose text.
_MISPLACED = (
    "//w:t/* | //*[self::w:r or self::w:p]"
    "[ancestor::*[self::w:r or self::w:ruby or local-name() = 'txbxContent'][1][self::w:r]]"
)
_LARGEST_UNPACKED = 200 * MEGABYTE


def writable(text: str) -> str:
    """`text` with a space for each character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def set_text(run: Element, text: str) -> Element:
    """Give a run this text. Its formatting stays."""
    run.text = writable(text)
    for child in run.iter(qn("w:t")):
        child.set(qn("xml:space"), "preserve")
    return run


def _text_of(run: Element) -> str:
    return "".join(c.text or "" if c.tag == qn("w:t") else _CHARACTERS.get(c.tag, "") for c in run)


class WordText:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.starts: list[int] = []
        self.runs: list[Element] = []
        paragraphs: dict[Element, list[Element]] = {}
        for element in list(document.element.body.iter(qn("w:p"), qn("w:r"))):
            if next(element.iterancestors(*_HIDING), None) is not None:
                continue
            if element.tag == qn("w:p"):
                paragraphs[element] = []
            elif (paragraph := next(element.iterancestors(qn("w:p")), None)) is not None:
                paragraphs[paragraph] += _single_runs(element)
        parts, length = [], 0
        for runs in paragraphs.values():
            for run in runs:
                if text := _text_of(run):
                    self.starts.append(length)
                    self.runs.append(run)
                    parts.append(text)
                    length += len(text)
            parts.append("\n")
            length += 1
        self.text = "".join(parts[:-1])

    @classmethod
    def open(cls, content: bytes) -> "WordText":
        open_archive(content, ".docx", _LARGEST_UNPACKED)
        try:
            document = docx.Document(io.BytesIO(content))
            breaks = "\n" * int(document.element.xpath("count(//w:p)"))  # Before any slow work.
            texts = (text.text or "" for text in document.element.iter(qn("w:t")))
            require_text(breaks[1:] + "".join(texts))
            package = document.part.package
            untyped = any(not part.content_type for part in package.iter_parts())
            unlinked = any(None in (r.rId, r.reltype, r.target_ref) for r in package.iter_rels())
            if untyped or unlinked or document.element.xpath(_MISPLACED):
                raise ValueError("It could be read, but not marked and saved.")
            return cls(document)
        except InputError:
            raise
        except Exception as error:  # Zip, XML and package errors share no base class.
            raise InputError("It is damaged, or is not a .docx file.") from error

    @classmethod
    def new(cls, lines: Iterable[str]) -> "WordText":
        document = docx.Document()
        document.core_properties.author = document.core_properties.comments = ""
        last = document.add_paragraph()  # Adding before a paragraph is quick; appending is not.
        for line in lines:
            set_text(last.insert_paragraph_before().add_run().element, line)
        document.element.body.remove(last._p)
        return cls(document)

    def cut(self, places: Iterable[int]) -> None:
        """Split runs so that each of `places` lies between two."""
        for place in sorted(set(places), reverse=True):
            index = bisect_left(self.starts, place) - 1
            if index >= 0 and (at := place - self.starts[index]) < len(
                text := _text_of(self.runs[index])
            ):
                run = set_text(self.runs[index], text[:at])
                run.addnext(set_text(copy.deepcopy(run), text[at:]))
                self.starts.insert(index + 1, place)
                self.runs.insert(index + 1, run.getnext())

    def between(self, start: int, end: int) -> list[Element]:
        """The runs of a span whose ends have been cut."""
        return self.runs[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def save(self) -> bytes:
        content = io.BytesIO()
        self.document.save(content)
        return content.getvalue()


def _single_runs(run: Element) -> list[Element]:
    """Split a run into runs with one child each, besides their formatting."""
    runs = [run]
    for child in [child for child in run if child.tag != qn("w:rPr")][1:]:
        another = run.makeelement(run.tag, run.attrib)
        if run.rPr is not None:
            another.append(copy.deepcopy(run.rPr))
        another.append(child)
        runs[-1].addnext(another)
        runs.append(another)
    return runs
