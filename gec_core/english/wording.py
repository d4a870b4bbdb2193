"""Explanations of English edits, in English and Chinese."""

from collections.abc import Mapping

from gec_core.text.language import CHINESE

# Keyed by ERRANT category, or by a narrower reason from `reasons`.
SENTENCES = {
    "ADJ": ("The adjective “{new}” fits here better than “{old}”.", "这里用形容词“{new}”比“{old}”更合适。"),
    "ADJ:FORM": ("The right form for this comparison is “{new}”, not “{old}”.", "这里的比较形式应是“{new}”，不是“{old}”。"),
    "ADV": ("The adverb “{new}” fits here better than “{old}”.", "这里用副词“{new}”比“{old}”更合适。"),
    "CONJ": ("Link these parts with “{new}”, not “{old}”.", "这里应该用“{new}”连接，不用“{old}”。"),
    "CONTR": ("Write “{new}” here instead of “{old}”.", "这里应把“{old}”写成“{new}”。"),
    "DET": ("This noun needs “{new}” before it, not “{old}”.", "这个名词前应该用“{new}”，不用“{old}”。"),
    "MORPH": ("“{old}” is the wrong form of the word here: the sentence needs “{new}”.", "“{old}”的词形不对，这里需要“{new}”。"),
    "NOUN": ("The noun “{new}” fits here better than “{old}”.", "这里用名词“{new}”比“{old}”更合适。"),
    "NOUN:INFL": ("The right form of this noun is “{new}”, not “{old}”.", "这个名词的正确形式是“{new}”，不是“{old}”。"),
    "NOUN:NUM": ("Check singular and plural: this should be “{new}”, not “{old}”.", "注意单复数：这里应是“{new}”，不是“{old}”。"),
    "NOUN:POSS": ("An apostrophe shows who has something: write “{new}”, not “{old}”.", "撇号表示所属关系：这里应写“{new}”，不是“{old}”。"),
    "ORTH": ("“{old}” is written “{new}”.", "“{old}”应写作“{new}”。"),
    "OTHER": ("“{new}” says this better than “{old}”.", "这里用“{new}”比“{old}”更合适。"),
    "PART": ("This verb goes with “{new}”, not “{old}”.", "这个动词与“{new}”搭配，不与“{old}”搭配。"),
    "PREP": ("The preposition here is “{new}”, not “{old}”.", "这里的介词应是“{new}”，不是“{old}”。"),
    "PRON": ("The pronoun here should be “{new}”, not “{old}”.", "这里的代词应是“{new}”，不是“{old}”。"),
    "PUNCT": ("Punctuate this as “{new}”, not “{old}”.", "这里的标点应是“{new}”，不是“{old}”。"),
    "SPELL": ("The word you need is spelled “{new}”, not “{old}”.", "这个词应拼作“{new}”，不是“{old}”。"),
    "VERB": ("The verb “{new}” fits here better than “{old}”.", "这里用动词“{new}”比“{old}”更合适。"),
    "VERB:FORM": ("The verb needs the form “{new}” here, not “{old}”.", "这里的动词形式应是“{new}”，不是“{old}”。"),
    "VERB:INFL": ("This verb's form is “{new}”, not “{old}”.", "这个动词的正确形式是“{new}”，不是“{old}”。"),
    "VERB:SVA": ("The verb must agree with its subject: “{new}”, not “{old}”.", "动词要与主语一致：应是“{new}”，不是“{old}”。"),
    "VERB:TENSE": ("The time or mood of this sentence calls for “{new}”, not “{old}”.", "根据句子的时间或语气，这里应是“{new}”，不是“{old}”。"),
    "WO": ("These words go in another order: “{new}”, not “{old}”.", "语序应是“{new}”，不是“{old}”。"),
    "add": ("Something is missing after “{before}”: add “{new}”.", "“{before}”后面缺少“{new}”。"),
    "add first": ("The sentence needs “{new}” at its start.", "句子开头缺少“{new}”。"),
    "add a": ("“{noun}” means one of a kind of thing here, so it needs “{new}”.", "“{noun}”在这里泛指一个，前面要加“{new}”。"),
    "add the": ("“{noun}” means a particular one here, so it needs “{new}”.", "“{noun}”在这里是特指，前面要加“{new}”。"),
    "add mark": ("Put {mark} after “{before}”.", "“{before}”后面要加{mark}。"),
    "add to": ("After “{before}”, the next verb needs “{new}”.", "“{before}”后面的动词前要加“{new}”。"),
    "add PREP": ("“{before}” needs the preposition “{new}” before “{after}”.", "“{before}”和“{after}”之间要加介词“{new}”。"),
    "add VERB:TENSE": ("The verb is not complete: add “{new}” before “{after}”.", "动词形式不完整：“{after}”前面要加“{new}”。"),
    "add space": ("Put a space between “{before}” and “{after}”.", "“{before}”和“{after}”之间要加空格。"),
    "remove": ("“{old}” is not needed after “{before}”.", "“{before}”后面的“{old}”是多余的。"),
    "remove first": ("“{old}” is not needed at the start of this sentence.", "句子开头的“{old}”是多余的。"),
    "remove article": ("“{noun}” takes no article here, so leave out “{old}”.", "“{noun}”在这里不用冠词，应去掉“{old}”。"),
    "remove mark": ("You do not need {mark} after “{before}”.", "“{before}”后面不需要{mark}。"),
    "remove to": ("After “{before}”, the verb comes without “{old}”.", "“{before}”后面的动词不带“{old}”。"),
    "remove PREP": ("No preposition goes between “{before}” and “{after}”, so leave out “{old}”.", "“{before}”和“{after}”之间不用介词，应去掉“{old}”。"),
    "remove VERB:TENSE": ("The verb does not need “{old}” before “{after}”.", "“{after}”前面不需要“{old}”。"),
    "remove space": ("No space goes between “{before}” and “{after}”.", "“{before}”和“{after}”之间不用空格。"),
    "use a": ("“{after}” starts with a consonant sound, so use “{new}”, not “{old}”.", "“{after}”以辅音开头，要用“{new}”，不用“{old}”。"),
    "use an": ("“{after}” starts with a vowel sound, so use “{new}”, not “{old}”.", "“{after}”以元音开头，要用“{new}”，不用“{old}”。"),
    "new sentence": ("A new sentence starts at “{word}”, so end the one before it.", "“{word}”是新句子的开头，前一句应在这里结束。"),
    "singular subject": ("The subject “{subject}” is singular, so the verb is “{new}”, not “{old}”.", "主语“{subject}”是单数，动词要用“{new}”，不用“{old}”。"),
    "plural subject": ("The subject “{subject}” is plural, so the verb is “{new}”, not “{old}”.", "主语“{subject}”是复数，动词要用“{new}”，不用“{old}”。"),
    "agree with": ("With the subject “{subject}”, the verb is “{new}”, not “{old}”.", "主语是“{subject}”，动词要用“{new}”，不用“{old}”。"),
    "plural": ("This means more than one, so use the plural “{new}”, not “{old}”.", "这里指不止一个，要用复数“{new}”，不用“{old}”。"),
    "singular": ("Use the singular “{new}” here, not “{old}”.", "这里要用单数“{new}”，不用“{old}”。"),
    "plural form": ("The plural of “{lemma}” is “{new}”, not “{old}”.", "“{lemma}”的复数是“{new}”，不是“{old}”。"),
    "uncountable": ("“{new}” takes no -s, so “{old}” is not a word.", "“{new}”不加 -s，没有“{old}”这种形式。"),
    "past form": ("The past form of “{lemma}” here is “{new}”, not “{old}”.", "“{lemma}”在这里的过去形式是“{new}”，不是“{old}”。"),
    "base form": ("After “{helper}”, use the plain verb “{new}”, not “{old}”.", "“{helper}”后面用动词原形“{new}”，不用“{old}”。"),
    "participle": ("After “{helper}”, use the past participle “{new}”, not “{old}”.", "“{helper}”后面用过去分词“{new}”，不用“{old}”。"),
    "ing form": ("After “{helper}”, use the -ing form “{new}”, not “{old}”.", "“{helper}”后面用 -ing 形式“{new}”，不用“{old}”。"),
    "ing after to": ("This “to” is a preposition, so it takes the -ing form “{new}”, not “{old}”.", "这里的“to”是介词，后面用 -ing 形式“{new}”，不用“{old}”。"),
    "past": ("This needs the past tense: “{new}”, not “{old}”.", "这里要用过去时“{new}”，不用“{old}”。"),
    "present": ("This needs the present tense: “{new}”, not “{old}”.", "这里要用现在时“{new}”，不用“{old}”。"),
    "preposition after": ("Here “{before}” goes with “{new}”, not “{old}”.", "这里“{before}”与“{new}”搭配，不与“{old}”搭配。"),
    "capital I": ("The word “I” always has a capital: “{new}”, not “{old}”.", "“I”总是大写：应是“{new}”，不是“{old}”。"),
    "first capital": ("A sentence starts with a capital: “{new}”, not “{old}”.", "句首字母要大写：应是“{new}”，不是“{old}”。"),
    "name capital": ("Names, titles, days and languages take a capital: “{new}”, not “{old}”.", "名称、标题、星期和语言要大写：应是“{new}”，不是“{old}”。"),
    "no capital": ("“{old}” has a capital that it does not need here: write “{new}”.", "“{old}”在这里不用大写，应写作“{new}”。"),
    "british": ("In British spelling, “{old}” is “{new}”.", "“{old}”的英式拼法是“{new}”。"),
    "american": ("In American spelling, “{old}” is “{new}”.", "“{old}”的美式拼法是“{new}”。"),
}  # fmt: skip

_MARKS = {
    ",": ("a comma", "逗号"),
    ".": ("a full stop", "句号"),
    "?": ("a question mark", "问号"),
    "!": ("an exclamation mark", "感叹号"),
    ":": ("a colon", "冒号"),
    ";": ("a semicolon", "分号"),
    "-": ("a hyphen", "连字符"),
}


def explain(reason: str, old: str, new: str, words: Mapping[str, str], reader: str) -> str:
    side = reader == CHINESE
    old, new = " ".join(old.split()), " ".join(new.split())
    mark = _MARKS[old or new][side] if (old or new) in _MARKS else f"“{old or new}”"
    return SENTENCES.get(reason, SENTENCES["OTHER"])[side].format(
        old=old, new=new, mark=mark, **words
    )
