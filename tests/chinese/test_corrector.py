"""The real path from a decoder's walk to edits, with the walk given by the test."""

import pytest

import gec_core
from gec_core.chinese import review
from gec_core.chinese.actions import Op, walk
from gec_core.chinese.corrector import ChineseCorrector
from gec_core.chinese.judge import Judge
from gec_core.chinese.model import ChineseModel, Decoded
from gec_core.runtime.linear import prepare
from gec_core.runtime.search import Step
from gec_core.text.script import to_simplified
from tests import tiny

RARE = "岫𩸽"


@pytest.fixture
def check(monkeypatch, use_corrector, bases, fp32):
    monkeypatch.setattr(review, "_UNPROMISING", -99)  # A random judge likes no character.

    def run(text, output, **options):
        known = "".join(set(to_simplified(text, "traditional") + output) - set(RARE))
        settings = tiny.chinese("bert", ["gru"]) | {"writable": known}
        model = ChineseModel(bases.bert, settings)
        judge = Judge(bases.bert, model.reader)
        prepare(judge, fp32)

        def step(action):
            token = (known.index(action.char) if action.char else 0) * len(Op) + action.op
            return Step(token, {token: -0.01})

        def decode(sentences, *args, **kwargs):
            return [Decoded(walk(s, output), [*map(step, walk(s, output))]) for s in sentences]

        model.decode = decode
        use_corrector(ChineseCorrector(model, "gru", judge))
        return gec_core.check(text, **options)

    return run


@pytest.mark.parametrize(
    ("text", "output", "kind", "explanation"),
    [
        (
            "我很高性。",
            "我很高兴。",
            "S:SOUND",
            "“性” (xìng) sounds like “兴” (xīng), but the word is “高兴” (gāo xìng).",
        ),
        ("收拾自已的书。", "收拾自己的书。", "S:SHAPE", "looks like “己” (jǐ)"),
        (
            "他跑的很快。",
            "他跑得很快。",
            "S:DE",
            "Use “得” (de) here, not “的” (de). 得 follows a verb",
        ),
        ("我昨天买书。", "我昨天买了书。", "M:ASPECT", "了 marks a finished action"),
        ("我买一只书。", "我买一本书。", "S:MEASURE", "“本” (běn), not “只” (zhī)"),
        ("你好我是学生。", "你好，我是学生。", "M:PUNCT", "The mark “，” is missing"),
        ("他都都喝茶。", "他都喝茶。", "R", "“都” (dōu) is not needed"),
        ("我去图书看书。", "我去图书馆看书。", "M", "write “图书馆” (tú shū guǎn)"),
        ("我们见面明天。", "我们明天见面。", "W", "another order: “明天见面”"),
    ],
)
def test_edits_are_typed_and_explained_with_pinyin(check, text, output, kind, explanation):
    result = check(text, output)
    assert (result.corrected, [edit.type for edit in result.edits]) == (output, [kind])
    assert explanation in result.edits[0].explanation


def test_edits_and_explanations_are_in_the_writers_script(check):
    result = check(
        "我們在台灣很高性，吃飯在裏頭吧。", "我们在台湾很高兴，在里头吃饭吧。", explain_in="zh"
    )
    assert result.corrected == "我們在台灣很高興，在裏頭吃飯吧。"
    assert result.edits[0].explanation.startswith("「性」（xìng）和「興」（xīng）讀音相近")


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("我用iPhone学习。", "我用Phone学习。"),
        ("我叫王小名。", "我叫王小明。"),
        ("我住在雾岫村。", "我住在务岫村。"),
        ("我吃了𩸽鱼。", "我吃了鱼。"),
        ("天气变冷了。", "天气变冷。"),
        ("我有三本书。", "我有四本书。"),
        ("我看《活者》了。", "我看《活着》了。"),
        ("這是甚麼東西？", "这是什么东西？"),
    ],
)
def test_guards_keep_names_numbers_latin_text_and_variants(check, text, output):
    assert check(text, output).edits == []


def test_a_character_of_the_other_script_is_found(check):
    result = check("我們都喜歡学習。", "我们都喜欢学习。")
    assert (result.corrected, result.edits[0].type) == ("我們都喜歡學習。", "S:SCRIPT")


def test_a_chosen_script_is_applied(check):
    assert (
        check("我們都喜歡學習。", "我们都喜欢学习。", script="simplified").corrected
        == "我们都喜欢学习。"
    )
    assert check("我们学习。", "我们学习。", script="traditional").corrected == "我們學習。"


def test_a_change_that_the_judge_finds_hopeless_is_dropped(check, monkeypatch):
    assert check("我买一只书。", "我买一本书。").edits
    monkeypatch.setattr(review, "_UNPROMISING", 9)
    assert not check("我买一只书。", "我买一本书。").edits
