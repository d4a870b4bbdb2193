import pytest

from gec_core.text.edits import Edit, apply_edits
from gec_core.text.guards import guard, is_rewrite, sure_enough
from gec_core.text.view import View


def replacing(text, old, new):
    return Edit(text.index(old), text.index(old) + len(old), new)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("See https://example.org/Recieve?a=1 now", "Recieve", "Receive"),
        ("Write to teh.boss@example.org today", "teh", "the"),
        ("网址是www.example.org/teh。", "teh", "the"),
        ("Call `pritn it` here", "pritn", "print"),
        ("Open my_fiel now", "fiel", "file"),
        ("Open notse.txt now", "notse", "notes"),
        ("Follow @teh_cat or #teh", "teh", "the"),
        ("It is 1,047.50 now", ",", ""),
        ("It is three now", "three", "3"),
        ("It is *far* away", "*", ""),
        ("The set {a, b} is", ",", ""),
        ("Good 🍕 food", "🍕 ", ""),
        ("Good :) food", ":)", "."),
        ("She said “no” then", "“", '"'),
        ("I don’t know", "don’t", "don't"),
        ('He said "no", then left', '",', ',"'),
    ],
)
def test_protected_text_is_never_edited(text, old, new):
    assert guard(text, [replacing(text, old, new)]) == []


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        ("In 2010 I left", Edit(7, 7, ",")),
        ("In 1990s I left", Edit(3, 3, "the ")),
        ("I dont know", Edit(2, 6, "don't")),
        ("My parents house", Edit(3, 10, "parents'")),
        ("🎈 two childs", Edit(6, 12, "children")),
    ],
)
def test_edits_beside_protected_text_pass(text, edit):
    assert guard(text, [edit]) == [edit]


def test_nothing_comes_between_a_word_and_its_emoji():
    assert guard("on pizza 🍕", [Edit(8, 8, ".")]) == []


def test_a_dropped_edit_takes_its_group_along():
    edits = [Edit(0, 1, "x", group=1), Edit(2, 3, "y", group=1), Edit(4, 5, "z", group=2)]
    assert guard("a 1 c", edits) == edits[2:]


def test_a_word_that_does_not_exist_needs_less_confidence():
    edits = [Edit(0, 4, "went", confidence=0.4, group=0), Edit(5, 7, "to", confidence=0.4, group=1)]
    assert sure_enough("goed at", edits, threshold=0.5) == edits[:1]
    doubtful = {"wieght": "weight", "rss": "ass", "Wieght": "Weight", "podia": "pod ia"}
    kept = [
        old
        for old, new in doubtful.items()
        if sure_enough(old, [Edit(0, len(old), new, confidence=0.2)], threshold=0.5)
    ]
    assert kept == ["wieght"]


def test_an_answer_is_told_from_a_correction():
    assert is_rewrite("Translate this into German: I like my dog.", "Ich mag meinen Hund.")
    assert not is_rewrite("Me and him goed too scool.", "He and I went to school.")


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcd", [Edit(0, 2, ""), Edit(1, 3, "")])


def test_a_view_is_tidy_and_its_edits_land_on_the_original():
    original = "🎈 I\u200b  sees\r\nhttps://example.org/a 🍕 now"
    view = View.of(original, str, space=" ")
    assert view.text == "I sees example.com now"
    edit = view.carry_back(replacing(view.text, "sees", "see"))
    assert apply_edits(original, [edit]) == original.replace("sees", "see")
    assert view.carry_back(replacing(view.text, "example", "sample")) is None


@pytest.mark.parametrize(
    ("original", "old", "new", "expected"),
    [
        ("we discuss about\nit", "about ", "", "we discuss\nit"),
        ("I like very\r\nmuch it", "very much it", "it very much", "I like it\r\nvery much"),
        ("he\nwants go", "go", "to go", "he\nwants to go"),
    ],
)
def test_line_breaks_survive_an_edit(original, old, new, expected):
    view = View.of(original, str, space=" ")
    assert apply_edits(original, [view.carry_back(replacing(view.text, old, new))]) == expected
