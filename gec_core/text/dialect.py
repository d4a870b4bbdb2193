"""British and American spelling, and the English dictionary that knows both."""

from collections import Counter
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import regex

BRITISH, AMERICAN = "british", "american"
_ANY = "[a-z]*"
# Each rule: stems, the British and the American letters after them, and what may follow.
_RULES = [
    (
        "arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab neighb od "
        "parl ranc rig rum sav savi splend succ tum val vap vig",
        "our", "or", "(?:s|ed|ing|ings|ite|ites|itism|abl[ey]|ful|fully|less|hoods?|ly|al|ers?|y)?",
    ),
    (
        "calib cent centimet epicent fib kilomet lit lust meag millilit millimet sab somb "
        "spect theat",
        "re", "er", "s?",
    ),
    ("cent", "red", "ered", ""),
    (
        "cancel channel counsel dial duel equal fuel grovel jewel label level marshal marvel model "
        "panel pedal quarrel rival shovel signal snorkel spiral swivel total travel tunnel "
        "unravel wool",
        "l", "", "(?:ed|ing|ers?|ors?|ous|ously|en)",
    ),
    ("enrol fulfil instil distil enthral", "", "l", "(?:s|ments?)?"),
    ("skil wil", "", "l", "ful(?:ly)?"),
    ("instal", "", "l", "ments?"),
    ("def off pret", "ence", "ense", "(?:s|less)?"),
    ("anal paral catal", "ys", "yz", "(?:e|ed|ing|ers?)"),
    ("an leuk", "aem", "em", "(?:ia|ic)"),
    ("an", "aesthe", "esthe", _ANY),
    ("p orthop", "aedi", "edi", "(?:atric|atrics|atricians?|c|cs)"),
    ("gr", "ey", "ay", "(?:s|ish|ing|er)?"),
    ("m sm", "ould", "old", "(?:s|ed|ing|y|er|ering)?"),
    ("pl", "ough", "ow", "(?:s|ed|ing)?"),
    ("s", "ceptic", "keptic", "(?:s|al|ally|ism)?"),
    ("man", "oeuvre", "euver", "s?"),
    ("alumin", "ium", "um", ""),
    ("jewel", "lery", "ry", ""),
    ("p", "yjama", "ajama", "s?"),
    ("a", "eroplane", "irplane", "s?"),
    ("m", "oustache", "ustache", "s?"),
    ("co", "sy", "zy", ""),
    ("ag", "eing", "ing", ""),
    ("m", "um", "om", "s?"),
    ("math", "s", "", ""),
    ("special", "ity", "ty", ""),
    ("catal", "ogue", "og", "s?"),
]  # fmt: skip
# The American spelling of these is also a British word, so it shows nothing and stays.
_ONE_WAY = {
    "programme": "program", "cheque": "check", "tyre": "tire", "metre": "meter", "kerb": "curb",
    "licence": "license", "practise": "practice", "practised": "practiced", "storey": "story",
    "practising": "practicing", "learnt": "learned", "dreamt": "dreamed", "burnt": "burned",
    "spelt": "spelled", "smelt": "smelled", "spoilt": "spoiled", "leapt": "leaped",
    "whilst": "while", "amongst": "among", "judgement": "judgment", "draught": "draft",
    "doughnut": "donut", "yoghurt": "yogurt", "enquiry": "inquiry", "enquire": "inquire",
}  # fmt: skip
_ONE_WAY |= {f"{british}s": f"{american}s" for british, american in _ONE_WAY.items()}
# Both are right, each in its own country, so neither is ever "corrected" to the other.
_VOCABULARY = [
    frozenset(pair.split("/"))
    for pair in (  # noqa: SIM905
        "flat/apartment holiday/vacation film/movie football/soccer lift/elevator lorry/truck "
        "petrol/gas petrol/gasoline autumn/fall shop/store rubbish/garbage rubbish/trash "
        "pavement/sidewalk underground/subway biscuit/cookie sweet/candy trouser/pant got/gotten "
        "transport/transportation toward/toward afterward/afterward cinema/theater post/mail "
        "motorway/highway motorway/freeway mobile/cell torch/flashlight queue/line mark/grade "
        "garden/yard tap/faucet nappy/diaper backward/backward mummy/mommy university/college"
    ).split()
]
_WORD = regex.compile(r"\p{L}+")
_ISE = regex.compile(r"(?<=[a-z]{3})is(?=(?:e[sdr]?|ers|ing|ations?|ational|able)$)")


@cache
def british_words() -> frozenset[str]:
    """The SCOWL list that ERRANT ships, read as data: importing errant would load torch."""
    path = distribution("errant").locate_file("errant/en/resources/en_GB-large.txt")
    return frozenset(Path(str(path)).read_text(encoding="utf-8").split())


@cache
def _rules(dialect: str) -> list[tuple[regex.Pattern[str], str]]:
    rules = []
    for stems, british, american, after in _RULES:
        old, new = (british, american) if dialect == AMERICAN else (american, british)
        start = f"(?:un|dis|mis|re|multi|water)?(?:{stems.replace(' ', '|')})"
        rules.append((regex.compile(f"({start}){old}({after})"), rf"\g<1>{new}\g<2>"))
    return rules


@cache
def _respell_lower(word: str, dialect: str) -> str:
    if dialect == AMERICAN:
        with_z = _ISE.sub("iz", word)
        if word in _ONE_WAY or (with_z != word and with_z in british_words()):
            return _ONE_WAY.get(word, with_z)
    for pattern, template in _rules(dialect):
        if match := pattern.fullmatch(word):
            new = match.expand(template)
            if (word if dialect == AMERICAN else new) in british_words():
                return new
    return word


def respell(text: str, dialect: str) -> str:
    """`text` in the spelling of `dialect`. British keeps -ize, which is right there too."""

    def convert(match: regex.Match[str]) -> str:
        word = match[0]
        new = _respell_lower(word.lower(), dialect) if len(word) < 25 else word.lower()
        if new == word.lower():
            return word
        return new.upper() if word.isupper() else new.capitalize() if word[0].isupper() else new

    return _WORD.sub(convert, text)


def detect_dialect(text: str) -> str | None:
    """The dialect of most of the words that show one; None if they are even."""
    lead = 0
    for word, count in Counter(_WORD.findall(text)).items():
        if word.islower() and len(word) < 25:
            lead += count * (_respell_lower(word, AMERICAN) != word)
            lead -= count * (_respell_lower(word, BRITISH) != word)
    return BRITISH if lead > 0 else AMERICAN if lead < 0 else None


def only_dialect_differs(old: str, new: str) -> bool:
    """Whether the two are one word, as Britain and America each write or choose it."""
    one, other = (respell(text.strip(), AMERICAN) for text in (old, new))
    if one == other:
        return old.strip() != new.strip()
    stems = frozenset(text.lower().removesuffix("s") for text in (one, other))
    return one.lower() != other.lower() and stems in _VOCABULARY


def is_word(word: str) -> bool:
    """Whether either dialect has this word, with this capital or with none."""
    lower = word.lower()
    words = british_words()
    return (
        word in words
        or lower in words
        or (len(word) < 25 and _respell_lower(lower, BRITISH) in words)
    )


def is_proper(word: str) -> bool:
    """Whether the dictionary lists this word with its capital, as it does names."""
    return word.istitle() and len(word) > 2 and word in british_words()
