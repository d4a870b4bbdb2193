"""Plain names for the types of edit, in either language."""

from gec_core.text.language import CHINESE, ENGLISH

_ENGLISH = {
    "ADJ": ("Adjective choice", "形容词选择"),
    "ADJ:FORM": ("Comparative or superlative", "比较级或最高级"),
    "ADV": ("Adverb", "副词"),
    "CONJ": ("Linking word", "连词"),
    "CONTR": ("Contraction", "缩写形式"),
    "DET": ("Article or determiner", "冠词或限定词"),
    "MORPH": ("Word form", "词形"),
    "NOUN": ("Noun choice", "名词选择"),
    "NOUN:INFL": ("Plural form", "复数形式"),
    "NOUN:NUM": ("Singular or plural", "单复数"),
    "NOUN:POSS": ("Possessive", "所有格"),
    "ORTH": ("Capitals and spacing", "大小写与空格"),
    "OTHER": ("Wording", "措辞"),
    "PART": ("Phrasal verb", "短语动词"),
    "PREP": ("Preposition", "介词"),
    "PRON": ("Pronoun", "代词"),
    "PUNCT": ("Punctuation", "标点"),
    "SPELL": ("Spelling", "拼写"),
    "VERB": ("Verb choice", "动词选择"),
    "VERB:FORM": ("Verb form", "动词形式"),
    "VERB:INFL": ("Verb ending", "动词词尾"),
    "VERB:SVA": ("Subject–verb agreement", "主谓一致"),
    "VERB:TENSE": ("Verb tense", "时态"),
    "WO": ("Word order", "语序"),
}
_CHINESE = {
    "M": ("Missing word", "缺漏"),
    "R": ("Redundant word", "多余"),
    "S": ("Word choice", "用词不当"),
    "W": ("Word order", "语序"),
    "SOUND": ("Sound-alike character", "音近别字"),
    "SHAPE": ("Look-alike character", "形近别字"),
    "SCRIPT": ("Simplified or Traditional", "繁简字"),
    "DE": ("的, 地 or 得", "的、地、得"),
    "ASPECT": ("Aspect particle", "动态助词"),
    "MEASURE": ("Measure word", "量词"),
    "PUNCT": ("Punctuation", "标点"),
}
_KINDS = {ENGLISH: _ENGLISH, CHINESE: _CHINESE}


def kind_of(edit_type: str) -> str:
    """What a type is about, whatever the operation: M:DET and R:DET are both DET."""
    return edit_type.split(":", 1)[-1]


def kind_name(lang: str, edit_type: str, reader: str = ENGLISH) -> str:
    return _KINDS[lang].get(kind_of(edit_type), _ENGLISH["OTHER"])[reader == CHINESE]


def kind_names(lang: str) -> dict[str, str]:
    """Every kind in a language, with its English name."""
    return {kind: names[0] for kind, names in _KINDS[lang].items()}


def type_for(lang: str, kind: str, old: str, new: str) -> str:
    """The type of an edit of this kind that turns `old` into `new`."""
    if lang == ENGLISH:
        return f"{'R' if old and new else 'M' if new else 'U'}:{kind}"
    return kind if len(kind) == 1 else f"{'S' if old and new else 'M' if new else 'R'}:{kind}"
