import io

import docx
from hypothesis import given
from hypothesis import strategies as st

import gec_core
from gec_core.documents.essay import read_essay
from gec_core.documents.word_marks import clean_copy, marked_copy
from gec_core.text.edits import Edit, apply_edits
from tests.files import RICH_TEXT, rich_word_file, settled, text_of, unzip

ORIGINAL = rich_word_file()


def test_text_includes_tables_links_and_tracked_insertions():
    assert read_essay("Essay.DOCX", ORIGINAL) == RICH_TEXT


def test_rejecting_restores_the_pupils_file_and_accepting_corrects_it(scripted):
    result = gec_core.check(RICH_TEXT)
    marked = marked_copy(RICH_TEXT, result.edits, ORIGINAL)
    assert settled(marked, accept=False) == settled(ORIGINAL, accept=False)
    assert text_of(marked, accept=True) == read_essay("marked.docx", marked) == result.corrected
    assert unzip(marked)["word/media/image1.png"] == unzip(ORIGINAL)["word/media/image1.png"]
    document = docx.Document(io.BytesIO(marked))
    assert [c.text for c in document.comments][:2] == [
        "Subject–verb agreement: Write has.",
        "Singular or plural: Write dogs.",
    ]
    assert len(document.element.xpath("//w:commentReference")) == len(result.edits) == 6
    assert document.element.xpath("//w:ins//w:ins | //w:del//w:ins") == []


def test_comments_alone_name_the_kind_and_keep_the_answer_back(scripted):
    marked = marked_copy(RICH_TEXT, gec_core.check(RICH_TEXT).edits, ORIGINAL, comments_only=True)
    assert text_of(marked, accept=True) == RICH_TEXT
    assert [c.text for c in docx.Document(io.BytesIO(marked)).comments][:3] == [
        "Subject–verb agreement",
        "Singular or plural",
        "Verb form",
    ]


def test_other_inputs_get_a_new_file(scripted):
    text = "😀 One.\r\n\r\nShe have\x01 two dog.\r\n"
    marked = marked_copy(text, gec_core.check(text).edits)
    assert text_of(marked, accept=False) == "😀 One.\n\nShe have  two dog.\n"
    assert text_of(marked, accept=True) == "😀 One.\n\nShe has  two dogs.\n"


@given(st.data())
def test_any_edits_can_be_accepted_or_rejected(data):
    places = sorted(data.draw(st.lists(st.integers(8, 36) | st.integers(38, 64), max_size=8)))
    edits = [
        Edit(start, end, data.draw(st.sampled_from(["", "x", " y "])), "en", "R:OTHER")
        for start, end in dict(zip(places[::2], places[1::2], strict=False)).items()
        if "\n" not in RICH_TEXT[start:end]
    ]
    marked = marked_copy(RICH_TEXT, edits, ORIGINAL)
    assert settled(marked, accept=False) == settled(ORIGINAL, accept=False)
    assert text_of(marked, accept=True) == apply_edits(RICH_TEXT, edits)


def test_a_learners_download_keeps_its_formatting():
    revised = RICH_TEXT.replace("two dog.", "two dogs.").replace("want go", "want to go")
    clean = clean_copy(revised, ORIGINAL)
    assert read_essay("clean.docx", clean) == revised
    assert (
        "".join(c for c, style in settled(clean, accept=True) if style == ["i"])
        == "dogs.\tI want to go."
    )
    assert read_essay("clean.docx", clean_copy("All\nnew", ORIGINAL)) == "All\nnew"
