import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_core.text.sentences import LONGEST, Span, cut_long, sentences_of
from gec_core.text.words import split_words


def sentences(text):
    return [text[start:end] for start, end in sentences_of(text)]


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Oosk met J. K. Vale at 6 p.m. on Friday.", "It cost $3.50, e.g. for tea."],
        ["“Stop!” she said.", "He did.", "then he left"],
        ["We had pens, books, etc.", "So do I.", "Really?!", "Well... maybe."],
        ["他说：“你好！”", "我很高兴。", "It is true."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize("width", [24, 40, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wrapping_does_not_end_a_sentence(width, line_end):
    parts = [
        "Last year my brother and I travelled from London to Paris by train, and it rained.",
        "The hotel that we had booked near the River Seine was closed when we arrived there.",
    ]
    wrapped = line_end.join(textwrap.wrap(" ".join(parts), width))
    assert [" ".join(sentence.split()) for sentence in sentences(wrapped)] == parts


def test_short_lines_list_markers_and_code_stand_apart():
    text = (
        "My town\nDear Sir,\nthe town where I grew up has a river\n"
        "  1. Buy milk\n- go\n```\nx = 1\n```\nTavi"
    )
    assert sentences(text) == [
        "My town",
        "Dear Sir,",
        "the town where I grew up has a river",
        "Buy milk",
        "go",
        "Tavi",
    ]


@pytest.mark.parametrize("text", ["we ran, " * 300, "x" * 5000, "我们跑步，" * 200, "👩‍👩‍👧" * 500])
def test_a_long_sentence_is_cut_without_loss(text):
    pieces = [text[start:end] for start, end in cut_long(text, Span(0, len(text)))]
    assert max(map(len, pieces)) <= LONGEST
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@given(st.text())
def test_sentences_are_in_order_and_never_empty(text):
    edges = [edge for span in sentences_of(text) for edge in span]
    assert edges == sorted(edges)
    assert all(sentences(text))


def test_words_split_clitics_and_keep_numbers_whole():
    words = split_words("I don’t owe Zoë's £1,047.50 👩‍👩‍👧")
    assert [w.text for w in words] == [
        "I",
        "do",
        "n’t",
        "owe",
        "Zoë",
        "'s",
        "£",
        "1,047.50",
        "👩‍👩‍👧",
    ]
