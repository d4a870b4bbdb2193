"""Explanations of Chinese edits, in English and Chinese."""

from gec_core.chinese.likeness import pinyin_of
from gec_core.text.edits import Edit
from gec_core.text.language import CHINESE
from gec_core.text.script import HAN, TRADITIONAL, to_traditional

# {was} and {word} are the whole word around the edit, before and after it.
_SENTENCES = {
    "M": ("{new} is missing: write {word}.", "这里缺少{new}，应写作{word}。"),
    "R": ("{old} is not needed in {was}.", "{was}中的{old}是多余的。"),
    "S": ("{word} fits here, not {was}.", "这里应该用{word}，不用{was}。"),
    "W": ("These words go in another order: {new}, not {old}.", "语序应是{new}，不是{old}。"),
    "S:SOUND": ("{old} sounds like {new}, but the word is {word}.", "{old}和{new}读音相近，这里应写作{word}。"),
    "S:SHAPE": ("{old} looks like {new}, but the word is {word}.", "{old}和{new}字形相近，这里应写作{word}。"),
    "S:SCRIPT": ("In the script of this essay, {was} is written {word}.", "按本文所用的字体，{was}应写作{word}。"),
    "S:DE": ("Use {new} here, not {old}.", "这里应该用{new}，不用{old}。"),
    "S:ASPECT": ("Use {new} here, not {old}.", "这里应该用{new}，不用{old}。"),
    "M:MEASURE": ("A measure word is missing: add {new} to make {word}.", "这里缺少量词{new}，应写作{word}。"),
    "R:MEASURE": ("The measure word {old} is not needed in {was}.", "{was}中的量词{old}是多余的。"),
    "S:MEASURE": ("The measure word for this noun is {new}, not {old}.", "这个名词的量词是{new}，不是{old}。"),
    "M:PUNCT": ("The mark {new} is missing here.", "这里缺少标点{new}。"),
    "R:PUNCT": ("The mark {old} is not needed here.", "这里的标点{old}是多余的。"),
    "S:PUNCT": ("The mark here should be {new}, not {old}.", "这里的标点应是{new}，不是{old}。"),
}  # fmt: skip
_PARTICLES = {
    "的": ("的 links a description or an owner to a noun.", "“的”用在修饰语和名词之间。"),
    "地": ("地 comes before a verb, to say how it is done.", "“地”用在动词前，表示方式。"),
    "得": ("得 follows a verb, to give its result or degree.", "“得”用在动词后，引出结果或程度。"),
    "了": ("了 marks a finished action or a change.", "“了”表示动作完成或情况变化。"),
    "着": ("着 marks a state that goes on.", "“着”表示状态持续。"),
    "过": ("过 marks a past experience.", "“过”表示曾经有的经历。"),
}
# Alone, these are read otherwise than as particles and measure words.
_READINGS = {"地": "de", "得": "de", "着": "zhe", "著": "zhe", "只": "zhī", "隻": "zhī"}


def explain(edit: Edit, old: str, was: str, word: str, reader: str, script: str) -> str:
    """`old` became the edit's replacement, and so `was` became `word`."""
    side = reader == CHINESE

    grammatical = _READINGS if edit.type.endswith(("DE", "ASPECT", "MEASURE")) else {}

    def localise(text: str) -> str:
        return to_traditional(text) if script == TRADITIONAL else text

    def quote(text: str, *, spoken: bool = True) -> str:
        marks = "「{}」" if side and script == TRADITIONAL else "“{}”"
        sound = (grammatical.get(text) or pinyin_of(text)) if spoken and HAN.search(text) else ""
        return marks.format(text) + (f"（{sound}）" if side else f" ({sound})") * bool(sound)

    template = _SENTENCES.get(edit.type, _SENTENCES[edit.type[0]])[side]
    sentence = localise(template).format(
        old=quote(old), new=quote(edit.replacement), was=quote(was, spoken=False), word=quote(word)
    )
    rules = {localise(particle): texts for particle, texts in _PARTICLES.items()}
    if edit.type.endswith(("DE", "ASPECT")) and edit.replacement in rules:
        sentence += " " * (not side) + localise(rules[edit.replacement][side])
    return sentence
