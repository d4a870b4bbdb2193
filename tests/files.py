"""Small files as pupils and teachers save them."""

import base64
import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
RICH_TEXT = (
    "My pets\nShe have two dog.\tI want go.\n\nTable: she have it becuase\nShe have one link"
)


def rich_word_file():
    """Formatting inside a word, a picture, a table, a link and the pupil's own tracked changes."""
    document = docx.Document()
    document.add_heading("My pets")
    paragraph = document.add_paragraph("She ha")
    paragraph.add_run("ve two ").bold = True
    paragraph.add_run("dog.\tI want go.").italic = True
    document.add_picture(io.BytesIO(DOT))
    cell = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    for xml in (
        '<w:ins {} w:id="1" w:author="Pupil">'
        '<w:r><w:t xml:space="preserve">Table: she have it </w:t></w:r></w:ins>',
        '<w:del {} w:id="2" w:author="Pupil"><w:r><w:delText>gone</w:delText></w:r></w:del>',
        "<w:r {}><w:t>becuase</w:t></w:r>",
    ):
        cell._p.append(parse_xml(xml.format(nsdecls("w"))))
    link = '<w:hyperlink {} w:anchor="top"><w:r><w:t>She have one link</w:t></w:r></w:hyperlink>'
    document.add_paragraph()._p.append(parse_xml(link.format(nsdecls("w"))))
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def settled(content, *, accept):
    """Each character with its formatting, once Amrite's changes are accepted or rejected."""
    body = docx.Document(io.BytesIO(content)).element.body
    found = []
    for run in body.iter(qn("w:r"), qn("w:p")):
        marks = {
            (m.tag, m.get(qn("w:author"))) for m in run.iterancestors(qn("w:ins"), qn("w:del"))
        }
        if run.tag == qn("w:p"):
            found.append(("\n", None))
        elif not marks & {(qn("w:del"), "Pupil"), (qn("w:del" if accept else "w:ins"), "Amrite")}:
            style = [] if run.rPr is None else [etree.QName(child).localname for child in run.rPr]
            text = "".join("\t" if c.tag == qn("w:tab") else c.text or "" for c in run)
            found += [(char, style) for char in text]
    return found[1:]


def text_of(content, *, accept):
    return "".join(char for char, _ in settled(content, accept=accept))


def pdf(*lines):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def table(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer, stream = PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(400, 400)
    stream.set_data(
        f"BT /F 12 Tf 14 TL 20 380 Td {' T* '.join(f'({line}) Tj' for line in lines)} ET".encode()
    )
    font = table(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = table(Font=table(F=font))
    page.replace_contents(stream)
    content = io.BytesIO()
    writer.write(content)
    return content.getvalue()


def unzip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
