import pytest

from gec_core.text.dialect import detect_dialect, is_word, respell
from gec_core.text.options import Options
from gec_core.text.plan import plan_check
from gec_core.text.script import are_variants, detect_script, to_simplified, to_traditional


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Je suis allé au marché hier avec ma sœur.", "French"),
        ("Mi hermano tiene dos perros y le gusta correr.", "Spanish"),
        ("Ich habe gestern einen langen Brief an meine Oma geschrieben.", "German"),
        ("Вчера мы ходили в кино.", "Russian"),
        ("私は毎朝コーヒーを飲みます。", "Japanese"),
        ("저는 학생입니다.", "Korean"),
    ],
)
def test_other_languages_are_named_and_left_alone(text, name):
    plan = plan_check(text, Options())
    assert (plan.lang, plan.pieces) == ("other", [])
    assert [(span.start, span.end) for span in plan.unchecked] == [(0, len(text))]
    assert name in plan.unchecked[0].reason


@pytest.mark.parametrize(
    "text",
    ["I realy lik my scool becuase it is beatiful.", "Thanks!", "MY TOWN IS VERY SMAL.", "Tavi"],
)
def test_a_learners_english_is_english(text):
    assert [piece.lang for piece in plan_check(text, Options()).pieces] == ["en"]


def test_each_part_of_a_mixed_essay_gets_its_own_language():
    text = (
        "My name in Chinese is 李明.\n\n我用iPhone学习HSK词汇。\n\n"
        "Nous avons mangé une très bonne soupe."
    )
    plan = plan_check(text, Options())
    assert [piece.lang for piece in plan.pieces] == ["en", "zh"]
    assert [text[span.start : span.start + 4] for span in plan.unchecked] == ["Nous"]


def test_a_chosen_language_says_what_it_skips():
    plan = plan_check("She is here.\n\n我很好。", Options(lang="zh"))
    assert [piece.lang for piece in plan.pieces] == ["zh"]
    assert plan.unchecked[0].reason == "This is English, and the check was set to Chinese."


def test_dialects_convert_both_ways():
    british = "My favourite neighbours travelled to the grey centre in defence of skilful Mum"
    american = "My favorite neighbors traveled to the gray center in defense of skillful Mom"
    assert (respell(british, "american"), respell(american, "british")) == (american, british)
    assert (detect_dialect(british), detect_dialect(american)) == ("british", "american")


@pytest.mark.parametrize("dialect", ["british", "american"])
def test_words_that_only_look_like_a_dialect_stay(dialect):
    text = "four hours of humorous advice, a surprise exercise, a math check, acres and letters"
    assert respell(text, dialect) == text.replace(
        "math", "maths" if dialect == "british" else "math"
    )


def test_the_dictionary_knows_both_dialects():
    assert [is_word(word) for word in ("color", "colour", "London", "colur")] == [
        True,
        True,
        True,
        False,
    ]


def test_scripts_convert_in_place():
    assert to_simplified("頭髮\0乾了😋 iPhone", "traditional") == "头发\0干了😋 iPhone"
    assert to_traditional("头发\0干净") == "頭髮\0乾淨"
    assert [detect_script(text) for text in ("以后我們學習", "以後我们学习", "中文")] == [
        "traditional",
        "simplified",
        "simplified",
    ]


def test_variants_are_told_from_different_characters():
    assert all(are_variants(*pair) for pair in ("台臺", "裏裡", "吃喫", "着著"))
    assert not any(are_variants(*pair) for pair in ("后後", "發髮", "在再"))
