"""Stretches of text that no edit may touch: links, code, numbers, emoji and symbols."""

from collections.abc import Iterable

import regex

LINK = regex.compile(
    r"""(?<![a-z0-9.@/+-])(?:
        (?:[a-z][a-z0-9+]{1,15}://|www\.)
        [^\s<>"\u3000-\u303f\uff00-\uffef]+(?<!['.,;:!?)\]”’])
      | [a-z0-9][a-z0-9._%+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+
      | [a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,4}
        \.(?:com|org|net|edu|gov|io|co\.uk|cn|tw)\b(?:/[!-~]*[a-z0-9/])?
    )""",
    regex.VERBOSE | regex.IGNORECASE,
)
EMOJI = regex.compile(
    r"(?:(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[#*0-9]\ufe0f?\u20e3)\X)+"
    r"|(?<!\S)(?:[:;=][-'^]?[)(DPpO/|*]+|<3|\^_*\^|[xX]D)(?![\w])"
)
CODE = regex.compile(
    r"""`[^`\n]*[^`\s]`(?![a-z])        # not the two apostrophes of "I`m sure it`s"
    | </?[a-zA-Z][^<>\n]{0,200}>       # a tag
    | \$[^$\s\d][^$\n]{0,200}(?<!\s)\$(?!\d)  # TeX
    | \{[^{}\n]{0,200}\}
    """,
    regex.VERBOSE,
)
_CODE_BLOCK = regex.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1[^\n]*|\Z)", regex.M | regex.S)
_TECHNICAL = regex.compile(
    r"""(?<![A-Za-z0-9_])(?:
        [A-Za-z]*+\d(?:[A-Za-z0-9]|[.,:/–-](?=\d))*+       # 1,047.50  QZ0817  06:05
      | [@\#][A-Za-z]\w*                                   # @handle  #tag
      | [A-Za-z0-9]++(?:_[A-Za-z0-9]+)+                    # snake_case
      | [a-z]++[A-Z][A-Za-z]*                              # iPhone
      | [A-Za-z0-9-]++\.(?:txt|pdf|docx?|xlsx?|pptx?|csv|json|html?|py|js|png|jpe?g|zip|exe|md)\b
      | [A-Za-z][A-Za-z.]{0,40}\(\)                        # print()
      | (?:[A-Za-z]:\\|~?\.{0,2}/(?=[\w.-]+/)|--(?=[a-z]))[!-~]*[A-Za-z0-9/]   # paths, options
    )
    | [\p{N}\p{Sc}\p{Sm}\p{So}%*_^\#&@\\\[\]{}]+
    """,
    regex.VERBOSE,
)


def code_blocks(text: str) -> list[tuple[int, int]]:
    """Fenced blocks, as Markdown writes them."""
    return [match.span() for match in _CODE_BLOCK.finditer(text)]


def protected_spans(text: str) -> list[tuple[int, int]]:
    """An emoji's span takes in the space before it, so that nothing comes between."""
    patterns = (LINK, CODE, _TECHNICAL)
    spans = [match.span() for pattern in patterns for match in pattern.finditer(text)]
    for match in EMOJI.finditer(text):
        spaces = match.start() - len(text[: match.start()].rstrip())
        spans.append((match.start() - spaces, match.end()))
    return spans


def word_list_pattern(words: Iterable[str]) -> regex.Pattern[str] | None:
    """Matches the writer's own words, in any case, but not inside a longer Latin word."""
    listed = {" ".join(word.split()) for word in words} - {""}
    if not listed:
        return None
    edge = r"(?:(?<!\p{Latin})|(?!\p{Latin}))"
    return regex.compile(rf"{edge}\L<words>{edge}", regex.IGNORECASE, words=listed)
