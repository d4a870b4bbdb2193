"""Guards for Chinese: names, titles, numerals, Latin text, rare characters and variants."""

from collections.abc import Container

import regex
import rjieba

from gec_core.text.edits import Edit
from gec_core.text.script import HAN, are_variants

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾萧田董潘袁蔡蒋余杜叶"
    "程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛"
)
_NAME = f"[{SURNAMES}]\\p{{Han}}"
# A surname is an ordinary word too, so it marks a name only beside a word that introduces one.
_NAMES = regex.compile(
    rf"(?<=叫|名字是|同学|朋友|同屋|室友){_NAME}\p{{Han}}?|(?<=姓)\p{{Han}}"
    rf"|{_NAME}{{0,2}}(?=先生|小姐|女士|太太|老师|教授|医生|经理)|(?<=[小老阿])[{SURNAMES}]"
    r"|\p{Han}{1,5}(?:[·•]\p{Han}{1,5})+|(?<=《)[^《》]{1,30}(?=》)"
)
_LATIN = regex.compile(r"\p{Latin}+(?:[-.'&]?\p{Latin}+)*")
_NUMERALS = regex.compile("[零〇二两三四五六七八九十百千万亿]")


def untouchable(simplified: str, known: Container[str]) -> list[tuple[int, int]]:
    """Spans of a sentence to leave alone. `known` holds the characters that the model learned."""
    spans = [match.span() for pattern in (_NAMES, _LATIN) for match in pattern.finditer(simplified)]
    for match in HAN.finditer(simplified):
        if match[0] not in known:  # A rare character is most often part of a name.
            spans.append((match.start() - 1, match.end() + 1))
    start = 0
    for word, kind in rjieba.tag(simplified):
        if kind.startswith("nr") and len(word) >= 3 and (word[0] in SURNAMES or kind == "nrt"):
            spans.append((start, start + len(word)))
        start += len(word)
    return spans


def is_unsafe(simplified: str, edit: Edit, spans: list[tuple[int, int]]) -> bool:
    """Judge an edit to a sentence in Simplified characters."""
    old, new = simplified[edit.start : edit.end], edit.replacement
    if sorted(old) == sorted(new):  # A move may carry a name along, but not cut into one.
        cuts = (edit.start, edit.start + (old + old).find(new, 1), edit.end)
        return any(start < cut < end for cut in cuts for start, end in spans)
    counted = [[n.replace("两", "二") for n in _NUMERALS.findall(text)] for text in (old, new)]
    # 了 at the end of a clause marks a new situation, which one sentence cannot rule out.
    drops_final_le = (old, new) == ("了", "") and not simplified[edit.end : edit.end + 1].isalpha()
    return (
        any(edit.overlaps(*span) for span in spans)
        or counted[0] != counted[1]
        or drops_final_le
        or any(char.isalpha() and not HAN.match(char) for char in old)
        or same_but_for_variants(old, new)
    )


def same_but_for_variants(old: str, new: str) -> bool:
    return len(old) == len(new) and all(map(are_variants, old, new))
