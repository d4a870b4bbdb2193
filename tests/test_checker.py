import subprocess
import sys

import pytest

import gec_core
from gec_core.checker import NOT_YET, check_gradually
from gec_core.text.options import LONGEST_TEXT, Options
from gec_core.text.plan import plan_check


def test_only_edits_change_the_text(scripted):
    text = "\ufeff👩‍👩‍👧 She have two dog.\r\n\r\n  我很高性。\tShe have one.\n"
    result = gec_core.check(text)
    assert result.corrected == "\ufeff👩‍👩‍👧 She has two dogs.\r\n\r\n  我很高兴。\tShe has one.\n"
    assert [(text[e.start : e.end], e.lang, e.group) for e in result.edits] == [
        ("have", "en", 0),
        ("dog", "en", 1),
        ("性", "zh", 2),
        ("have", "en", 3),
    ]


def test_a_long_text_and_an_endless_sentence_are_checked_to_the_end(scripted):
    text = "".join(f"On day {n} she have fun. " for n in range(700)) + "we ran, " * 900 + "becuase"
    result = gec_core.check(text)
    assert (len(result.edits), result.unchecked) == (701, [])
    assert result.corrected.endswith("because")


@pytest.mark.parametrize(("suggestions", "count"), [("fewer", 1), ("normal", 2), ("more", 3)])
def test_the_writer_chooses_how_sure_a_suggestion_must_be(scripted, suggestions, count):
    text = "She have time, so I want go and discuss about it."
    assert len(gec_core.check(text, suggestions=suggestions).edits) == count


def test_the_writers_own_words_are_left_alone(scripted):
    result = gec_core.check(
        "She have two dog becuase.\n我很高性。", words=["Becuase", "高性", "do"]
    )
    assert result.corrected == "She has two dogs becuase.\n我很高性。"


def test_a_recheck_runs_only_what_changed(scripted):
    memo, options = {}, Options()
    for text in ("She have one. It is red.", "It is new. She have one. It is red."):
        *_, result = check_gradually(plan_check(text, options), options, memo)
    assert sorted(scripted.seen) == ["It is new.", "It is red.", "She have one."]
    assert result.corrected == "It is new. She has one. It is red."


def test_results_come_gradually(scripted):
    text = " ".join(f"On day {n} she have fun." for n in range(100))
    first, *_, last = check_gradually(plan_check(text, Options()), Options(), {})
    assert 0 < len(first.edits) < 100
    assert [(span.reason, span.end) for span in first.unchecked] == [(NOT_YET, len(text))]
    assert last == gec_core.check(text)


def test_many_texts_give_the_same_as_one_by_one(scripted):
    texts = ["She have one.", "", "我很高性。"] * 150
    assert list(gec_core.check_many(texts)) == [gec_core.check(text) for text in texts]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": "a" * (LONGEST_TEXT + 1)}, "the limit is 1,000,000"),
        ({"text": b"bytes"}, "not bytes"),
        ({"text": "", "lang": "fr"}, "Choose from auto, en, zh"),
        ({"text": "", "lang": "en", "model": "bert-gru"}, "does not correct"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(gec_core.InputError, match=message):
        gec_core.check(**arguments)


def test_importing_the_package_loads_neither_torch_nor_streamlit():
    code = "import sys, gec_core.cli; print({'torch', 'streamlit', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
