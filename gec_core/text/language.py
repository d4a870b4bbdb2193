"""Tell English and Chinese from each other, and from the languages that Amrite leaves alone."""

import regex

from gec_core.text.dialect import is_word
from gec_core.text.protected import CODE, LINK
from gec_core.text.script import HAN

ENGLISH, CHINESE, OTHER = "en", "zh", "other"
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")
_OTHER_WORD = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Common}]]{1,4}", regex.VERSION1)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_NAMES = {
    "ar": "Arabic", "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek",
    "es": "Spanish", "fa": "Persian", "fi": "Finnish", "fr": "French", "he": "Hebrew",
    "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "vi": "Vietnamese",
}  # fmt: skip
_SAMPLE = 2000  # characters
_FEWEST_WORDS = 4  # Fewer Latin words than this say too little by themselves.


def detect_language(text: str, context: str | None = None) -> str | None:
    """ENGLISH, CHINESE or OTHER; None if there are no words.

    `context` is the language of the text around, which a short phrase is taken to share.
    """
    text = CODE.sub(" ", LINK.sub(" ", text[:_SAMPLE]))
    latin, han = _LATIN_WORD.findall(text), len(HAN.findall(text))
    if len(_KANA.findall(text)) * 5 > han + 2 * len(latin):
        return OTHER
    if len(_OTHER_WORD.findall(text)) > len(latin) + han / 2:
        return OTHER
    chinese_frame = context == CHINESE or any(mark in text for mark in "。，！？")
    if han and han >= len(latin) * (0.7 if chinese_frame else 2.5):
        # A Japanese heading may have no kana.
        return OTHER if context == OTHER and han < _FEWEST_WORDS and not chinese_frame else CHINESE
    if not latin:
        return None
    if len(latin) < _FEWEST_WORDS and context in (ENGLISH, OTHER):
        return context
    return ENGLISH if _is_english(text, latin, context) else OTHER


def _is_english(text: str, words: list[str], context: str | None) -> bool:
    """A learner's misspellings fool the dictionary or the n-gram model, but seldom both."""
    common = [word for word in words if word.islower() or word.isupper()] or words
    if len(words) <= _FEWEST_WORDS and all(word.istitle() for word in words):
        return True  # A signature or a title.
    # Every language has short words that happen to be in an English dictionary.
    weights = [min(len(word), 5) for word in common]
    known = sum(w for word, w in zip(common, weights, strict=True) if is_word(word)) / sum(weights)
    if known > (0.9 if context == OTHER else 0.8) or (len(words) == 1 and text.isascii()):
        return True
    ranked = _rank(" ".join(words))
    lead = ranked[0][1] - dict(ranked)[ENGLISH]
    return lead < (1 if context == OTHER else 4 + 12 * known)


def _rank(text: str) -> list[tuple[str, float]]:
    import py3langid  # Most essays never need it.

    return list(py3langid.rank(text.lower().encode("utf-8", "replace")))


def language_name(text: str) -> str:
    """The likeliest name of the language of a text that is not English or Chinese."""
    return _NAMES.get(_rank(text[:_SAMPLE])[0][0], "another language")
