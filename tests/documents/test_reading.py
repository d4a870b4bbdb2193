import csv
import io
import zipfile

import openpyxl
import pandas as pd
import pypdf
import pytest

from gec_core import InputError
from gec_core.documents import essay, source
from gec_core.documents.bundles import file_names, write_zip, zip_members
from gec_core.documents.essay import read_essay
from gec_core.documents.sheets import read_sheet, write_csv, write_workbook
from tests.files import pdf, rich_word_file, unzip

ROWS = [
    ["Name", "Essay"],
    ["Zoë", 'I like tea, cake, and "jam".\nIt is good; really.'],
    ["007", "=1+1"],
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("She don’t like café.\r\n", e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("我每天早上都喝一杯牛奶。", "gbk"),
        ("我想去圖書館借兩本小說。", "big5"),
        ("", "utf-8"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert read_essay("essay.txt", text.encode(encoding)) == text


def test_a_pdf_gives_its_lines():
    assert read_essay("a.pdf", pdf("She have", "a dog.")) == "She have\na dog."


def locked_pdf():
    writer, content = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("Secret"))), io.BytesIO()
    writer.encrypt("password", algorithm="RC4-128")
    writer.write(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(), "scan"),
        ("a.pdf", locked_pdf(), "encrypted"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.docx", b"", "empty"),
        ("a.docx", rich_word_file()[:900], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0 locked", "password"),
        ("a.doc", b"old", "Save it as .docx"),
        ("a.txt", bytes(range(256)), "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_essay(name, content)


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS),
        as_csv(ROWS, ";", "cp1252"),
        as_csv(ROWS, "\t", "utf-16"),
        as_csv([["Year 9, week 2"], [], ROWS[0], ROWS[1], ["", ""], ROWS[2]]),
        b"sep=;\r\n" + as_csv(ROWS, ";"),
    ],
    ids=["clean", "semicolons", "utf-16 tabs", "title", "hint"],
)
def test_a_csv_reads_like_a_clean_one(content):
    table = read_sheet("Form.CSV", content)
    assert [list(table.columns), *table.to_numpy().tolist()] == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'Name,Essay\nAl,"open\nBo,x', "quotation mark"),
        (b"Name,Essay\nAl,a\nBo,b\nCy,tea, cake", "Row 4"),
    ],
)
def test_an_ambiguous_csv_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet("form.csv", content)


def test_no_exported_text_becomes_a_formula():
    table = pd.DataFrame({"Name": ["=1+1", "+a", "-b", "@c", "007", "李明"], "Errors": range(6)})
    sheet = openpyxl.load_workbook(io.BytesIO(write_workbook({"Pupils": table}))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [
        (name, "s") for name in table["Name"]
    ]
    assert [cell.value for cell in sheet["B"][1:]] == list(range(6))
    assert write_csv(table).decode().split() == [
        "\ufeffName,Errors", "'=1+1,0", "'+a,1", "'-b,2", "'@c,3", "007,4", "李明,5",
    ]  # fmt: skip


def test_a_windows_zip_gives_chinese_names_and_no_clutter():
    clutter = ["__MACOSX/._a.txt", "~$a.docx", "class/.DS_Store", "Thumbs.db"]
    content = write_zip(dict.fromkeys(["XXXXXX.txt", *clutter], b"text"))
    (member,) = zip_members(content.replace(b"XXXXXX", "王小明".encode("gbk")))
    assert (member.name, member.read()) == ("王小明.txt", b"text")


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.txt", b"a" * 2 * source.MEGABYTE)
    with pytest.raises(InputError, match="limit of 1 MB"):
        source.open_archive(content.getvalue(), ".zip", limit=source.MEGABYTE)


def test_output_names_are_safe_and_distinct():
    assert file_names(["Al", "al", "../up", "CON", "", "李明"], ".docx") == [
        "Al.docx", "al (2).docx", "__up.docx", "_CON.docx", "_.docx", "李明.docx",
    ]  # fmt: skip


def test_a_zip_entry_without_a_name_is_passed_over():
    content = write_zip({"X.txt": b"a", "b.txt": b"b"}).replace(b"X.txt", b"\0.txt")
    assert [member.name for member in zip_members(content)] == ["b.txt"]


def word_file_with(xml):
    parts = unzip(rich_word_file())
    body = parts["word/document.xml"].replace(b"<w:body>", b"<w:body>" + xml)
    return write_zip(parts | {"word/document.xml": body})


@pytest.mark.parametrize(
    ("read", "name", "make", "limit"),
    [
        (read_essay, "a.docx", lambda: word_file_with(b" " * source.LARGEST_XML), "40 MB"),
        (read_essay, "a.docx", lambda: word_file_with(b"<w:p/>" * 1_000_001), "1,000,000"),
        (read_sheet, "a.csv", lambda: as_csv([["a"] * 501] * 2), "500 columns"),
        (read_sheet, "a.csv", lambda: b"a,b\n" * 5002, "5,000 rows"),
        (read_sheet, "a.xlsx", lambda: b"PK\x01\x02" * 400_000, "5,000 files"),
    ],
)
def test_a_file_past_a_limit_is_refused_with_it(read, name, make, limit):
    with pytest.raises(InputError, match=limit):
        read(name, make())


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("_MOST_PAGES", "0 pages"), ("_LARGEST_DRAWING", "0 MB"), ("LONGEST_TEXT", "0 characters")],
)
def test_a_pdf_past_a_limit_is_refused_with_it(monkeypatch, limit, cause):
    monkeypatch.setattr(essay, limit, 0)
    with pytest.raises(InputError, match=cause):
        read_essay("a.pdf", pdf("Long enough"))


@pytest.mark.parametrize(
    "run", [b"<w:r><w:t>a</w:t><w:r><w:t>b</w:t></w:r></w:r>", b"<w:r><w:t>a<w:tab/>b</w:t></w:r>"]
)
def test_a_word_file_whose_text_would_be_lost_is_refused(run):
    with pytest.raises(InputError, match="damaged"):
        read_essay("a.docx", word_file_with(b"<w:p>%s</w:p>" % run))


@pytest.mark.parametrize("lost", [b" Id=", b" Type="])
def test_a_word_file_that_could_not_be_saved_again_is_refused(lost):
    parts = unzip(rich_word_file())
    links = parts["word/_rels/document.xml.rels"].replace(lost, b" Other=", 1)
    with pytest.raises(InputError, match="damaged"):
        read_essay("a.docx", write_zip(parts | {"word/_rels/document.xml.rels": links}))


def test_a_word_file_with_a_part_of_no_type_is_refused():
    parts = unzip(rich_word_file())
    theme = b"application/vnd.openxmlformats-officedocument.theme+xml"
    types = parts["[Content_Types].xml"].replace(theme, b"")
    with pytest.raises(InputError, match="damaged"):
        read_essay("a.docx", write_zip(parts | {"[Content_Types].xml": types}))


def test_a_text_box_is_read_after_its_paragraph():
    box = b"<w:pict><w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent></w:pict>"
    content = word_file_with(b"<w:p><w:r><w:t>Body</w:t>%s</w:r></w:p>" % box)
    assert read_essay("a.docx", content).startswith("Body\nBox\n")
