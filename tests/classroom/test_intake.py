import io

import openpyxl
import pytest

from gec_core import InputError
from gec_core.classroom.intake import from_path
from gec_core.documents.bundles import write_zip
from tests.files import RICH_TEXT, pdf, rich_word_file


def test_bad_files_are_named_and_the_rest_go_on(tmp_path):
    files = {
        "9B/Ana.DOCX": rich_word_file(),
        "9B/Bo.txt": b"One essay.",
        "9B/Bo copy.txt": b"One  essay.\r\n",
        "9B/Cy.pdf": pdf(),
        "9B/Di.txt": b" \n",
        "9B/photo.jpg": b"\xff\xd8",
        "9B/~$Ana.docx": b"lock",
    }
    (tmp_path / "class.zip").write_bytes(write_zip(files))
    intake = from_path(tmp_path / "class.zip")
    assert [(essay.pupil, essay.text) for essay in intake.essays] == [
        ("Ana", RICH_TEXT),
        ("Bo", "One essay."),
    ]
    assert {source[3:]: reason[:27] for source, reason in intake.problems} == {
        "Bo copy.txt": "It has the same text as 9B/",
        "Cy.pdf": "The PDF has no text in it, ",
        "Di.txt": "It is empty.",
        "photo.jpg": "It is not a .docx, .txt or ",
    }


def test_a_folder_for_each_pupil_names_the_pupil(tmp_path):
    for name in ("Ana", "Zoe\u0308"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "essay.txt").write_text(f"I am {name}.", encoding="utf-8")
    assert [essay.pupil for essay in from_path(tmp_path).essays] == ["Ana", "Zoë"]


def test_a_forms_export_has_its_columns_guessed_or_given(tmp_path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["Week 1 responses"],
        ["ID", "Email", "Your name", "Write about your weekend"],
        [1, "a@example.org", "Ana", "I goed to the sea with my family."],
        [2, "b@example.org", "Bo", None],
        [3, "c@example.org", None, "We stayed at home and played cards."],
    ):
        book.active.append(row)
    book.save(content)
    path = tmp_path / "form.xlsx"
    path.write_bytes(content.getvalue())
    intake = from_path(path)
    assert [essay.pupil for essay in intake.essays] == ["Ana", "Row 5"]
    assert intake.problems == [("row 4 (Bo)", "It is empty.")]
    assert [essay.pupil for essay in from_path(path, name_column="ID").essays] == ["1", "3"]
    with pytest.raises(InputError, match="The columns are: ID, Email"):
        from_path(path, essay_column="Essay")
