"""Simplified and Traditional Chinese.

Conversion loses distinctions (後 and 后 are both 后) and changes valid variants (台 to 臺).
So it only ever feeds a model or spells a replacement, and never touches the writer's text.
"""

from functools import cache

import opencc
import regex

SIMPLIFIED, TRADITIONAL = "simplified", "traditional"
HAN = regex.compile(r"\p{Han}")
_HAN_RUN = regex.compile(r"\p{Han}+")
# Free variants, which are all right in Traditional text but which OpenCC would make one.
_FREE_VARIANTS = (
    "台臺 吃喫 着著 周週 布佈 占佔 注註 念唸 托託 了瞭 才纔 向嚮 回迴 家傢 伙夥 游遊 志誌 "
    "欲慾 岩巖 恤卹 凶兇 夸誇 采採 烟煙菸 溪谿 雇僱 秘祕 痴癡 唇脣 床牀 群羣 峰峯 灶竈 "
    "粽糉 晒曬 虱蝨 霉黴 背揹 刮颳 扎紮 荐薦 尸屍 洒灑 栗慄 污汙 你妳 它牠 甚什 "
    "裡裏 為爲 線綫 麵麪 衛衞 嘆歎 跡蹟迹 贊讚 鑑鑒"
)


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def _convert(name: str, text: str) -> str:
    """Convert runs of Han characters alone, so that every offset holds."""
    return _HAN_RUN.sub(lambda run: _converter(name).convert(run[0]), text)


def to_simplified(text: str, script: str) -> str:
    """`text` in Simplified characters, given the script that it is written in."""
    return _convert("tw2s" if script == TRADITIONAL else "t2s", text)


def to_traditional(text: str) -> str:
    return _convert("s2tw", text)


@cache
def script_of(char: str) -> str | None:
    """The one script that uses `char`, or None if both do."""
    if _convert("t2s", char) != char:
        return TRADITIONAL
    # Big5 holds every character in Traditional use, and so those that serve both, like 后.
    if _convert("s2t", char) != char and not char.encode("big5", "ignore"):
        return SIMPLIFIED
    return None


def detect_script(text: str, default: str = SIMPLIFIED, lead: int = 1) -> str:
    """The script with `lead` more characters of its own than the other has, or the default."""
    scripts = [script_of(char) for char in HAN.findall(text)]
    ahead = scripts.count(TRADITIONAL) - scripts.count(SIMPLIFIED)
    return TRADITIONAL if ahead >= lead else SIMPLIFIED if -ahead >= lead else default


def are_variants(one: str, other: str) -> bool:
    """Whether two characters are accepted ways to write the same one."""
    if any(one in group and other in group for group in _FREE_VARIANTS.split()):
        return True
    return any(_convert(region, one) == _convert(region, other) for region in ("t2tw", "t2hk"))
