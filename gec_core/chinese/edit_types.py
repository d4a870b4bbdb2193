"""Type an edit as missing (M), redundant (R), substitution (S) or word order (W), and refine it."""

from collections.abc import Mapping

import rjieba

from gec_core.chinese.likeness import blurred
from gec_core.text.edits import Edit

_MEASURE_WORDS = (
    "个只本张条件位名辆台部座间双对套杯瓶碗块片支枝把棵朵颗"
    "粒封首篇节门场次遍趟顿份种家所匹头架艘栋幅副根段道项"
)
_COUNTERS = "一二两三四五六七八九十百千万几这那哪每半0123456789"


def edit_type(simplified: str, edit: Edit, shapes: Mapping[str, str]) -> str:
    old, new = simplified[edit.start : edit.end], edit.replacement
    if sorted(old) == sorted(new):
        return "W"
    letter, chars = "S" if old and new else "M" if new else "R", old + new
    single = len(old) <= 1 and len(new) <= 1
    counted = edit.start > 0 and simplified[edit.start - 1] in _COUNTERS
    edited = simplified[: edit.start] + new + simplified[edit.end :]
    # 的, 得, 了 and 过 are particles only as words of their own, not in 觉得 or 过去.
    particle = single and len(word_at(edited if new else simplified, edit.start)) == 1
    if not any(char.isalpha() for char in chars):
        return f"{letter}:PUNCT"
    if single and set(chars) <= set("的地得") and (particle or letter != "M"):
        return f"{letter}:DE"
    if single and set(chars) <= set("了着过") and (particle or letter != "M"):
        return f"{letter}:ASPECT"
    if single and counted and (new or old) in _MEASURE_WORDS and (not old or old in _MEASURE_WORDS):
        return f"{letter}:MEASURE"
    if len(old) == len(new):
        pairs = list(zip(old, new, strict=True))
        if all(blurred(one) & blurred(other) for one, other in pairs):
            return "S:SOUND"
        if all(
            other in shapes.get(one, "") or one in shapes.get(other, "") for one, other in pairs
        ):
            return "S:SHAPE"
    return letter


def word_span(simplified: str, start: int, end: int) -> tuple[int, int]:
    """A span, widened to whole words."""
    edges = [0]
    for word in rjieba.cut(simplified):
        edges.append(edges[-1] + len(word))
    return max(e for e in edges if e <= start), min(
        (e for e in edges if e >= end), default=edges[-1]
    )


def word_at(simplified: str, place: int) -> str:
    return simplified[slice(*word_span(simplified, place, place + 1))]
