"""How long a text is, for error rates: in words for English, and in characters for Chinese."""

import regex

from gec_core.text.edits import Edit, Result, apply_edits
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.script import HAN

_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*(?:['’-]\p{Latin}+)*")


def text_size(result: Result) -> dict[str, int]:
    """What was left unchecked does not count."""
    text = apply_edits(result.text, (Edit(span.start, span.end, " ") for span in result.unchecked))
    return {ENGLISH: len(_WORD.findall(text)), CHINESE: len(HAN.findall(text))}
