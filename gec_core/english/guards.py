"""Guards for English: names, numbers in words, dialect, and words that do not exist."""

from dataclasses import replace

import regex

from gec_core.text.dialect import is_proper, is_word, only_dialect_differs, respell
from gec_core.text.edits import Edit
from gec_core.text.words import Word, split_words

_MOST_WORDS_LOST = 4
_SHORTEST_NOT_NAME, _LONG_SURNAME = 8, 10  # letters
_CAPITALS_BEFORE = regex.compile(r"(?:\b\p{Lu}\p{L}+ )+$", regex.REVERSE)
_CAPITALS_AFTER = regex.compile(r"(?: \p{Lu}\p{L}+)+")
_NUMBER_WORDS = regex.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen(?<!canteen)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)(?=s?\b)"
)
# Words with a capital that are not anyone's name, and that learners often misspell.
CALENDAR_AND_PEOPLES = regex.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|January|February|(?:Septem|Octo|Novem|Decem)ber"
    r"|Christmas|Internet|\w+(?:ish|ese)|French|Greek|Arabic|Dutch"
    r"|(?:Americ|Afric|Asi|Europe|Germ|Itali|Russi|Kore|Mexic|Brazili|Australi|Canadi)ans?"
)
_NAME_PARTICLES = regex.compile(
    r"(?<=\p{Lu}\p{L}+ )(?:(?:van|von|de[lnr]?|d[aiu]|l[ae]|bin|al|el|ter) )+(?=\p{Lu})"
)
_WEEKEND = regex.compile(r" (?:the )?weekend")  # "At" in Britain, "on" in America.
# "My friend Ana" needs no commas, and with them says that the writer has one friend.
_BEFORE_NAME = regex.compile(r"(?<=\b(?i:my|your|his|her|our|their)(?: \p{Ll}+){1,2}) \p{Lu}\p{Ll}")
_NEGATION = regex.compile(r"\b(?:not|never|cannot)\b|n't\b")
_NEGATIVE = regex.compile(r"\b(?i:not?|nor|now|never|neither|none|nothing|cannot|\w+n'?t)\b")
_TITLE = regex.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St)$")
_STARTS_SENTENCE = regex.compile(
    r"""(?:^|(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St|\p{Lu}))[.!?:]\s*|["'(])\W*$"""
)


def in_dialect(edit: Edit, old: str, dialect: str | None) -> Edit | None:
    """The edit with its new words in the essay's dialect; None if it only changes dialect."""
    if only_dialect_differs(old, edit.replacement):
        return edit if dialect and edit.replacement == respell(old, dialect) else None
    if dialect and not edit.replacement.istitle():
        edit = replace(edit, replacement=respell(edit.replacement, dialect))
    return None if edit.replacement == old else edit


def is_unsafe(sentence: str, edit: Edit, *, no_name: bool = False) -> bool:
    """With `no_name`, the edited word is known not to be a name."""
    old = sentence[edit.start : edit.end]
    old_words, new_words = (
        {word.text.lower() for word in split_words(t)} for t in (old, edit.replacement)
    )
    only_a_stop = old.rstrip(".") == edit.replacement.rstrip(".")
    swaps_at_and_on = {old.lower(), edit.replacement.lower()} == {"at", "on"}
    invented = any(
        word.text.isalpha() and word.text.lower() not in old_words and not is_word(word.text)
        for word in split_words(regex.sub(r"\b(?:ca|wo|sha)n't", "", edit.replacement))
    )
    return (
        invented
        or bool(_NEGATION.search(edit.replacement) and _turns_round(sentence, edit))
        or sum(word.isalpha() for word in old_words - new_words) > _MOST_WORDS_LOST
        or not set(_NUMBER_WORDS.findall(old.lower()))
        <= set(_NUMBER_WORDS.findall(edit.replacement.lower()))
        or (only_a_stop and bool(_TITLE.search(sentence[: edit.end].rstrip("."))))
        or (swaps_at_and_on and bool(_WEEKEND.match(sentence, edit.end)))
        or (
            old + edit.replacement == ","
            and not old
            and bool(_BEFORE_NAME.match(sentence, edit.end))
        )
        or (not no_name and _alters_name(sentence, edit))
    )


def is_misspelt_common(sentence: str, start: int, end: int) -> bool:
    """Whether a word with a capital may be respelled: it is long, unknown, and in no name."""
    if end - start < _SHORTEST_NOT_NAME or is_word(sentence[start:end]):
        return False
    before = _CAPITALS_BEFORE.search(sentence, 0, start)
    after = _CAPITALS_AFTER.match(sentence, end)
    run = " ".join(match[0] for match in (before, after) if match).split()
    # After a known name it may be a surname, but few of those are both long and nearly a word.
    known = all(
        is_word(word)
        and (
            end - start > _LONG_SURNAME
            or CALENDAR_AND_PEOPLES.fullmatch(word)
            or not is_proper(word)
        )
        for word in run
    )
    return known and not _TITLE.search(sentence[:start].rstrip(". "))


def _turns_round(sentence: str, edit: Edit) -> bool:
    """Whether a negation is new, and not one that was misspelt, or is moved from close by."""
    old = sentence[edit.start : edit.end]
    near = " ".join([*sentence[: edit.start].split()[-2:], old, *sentence[edit.end :].split()[:2]])
    return all(is_word(word.text) for word in split_words(old)) and not _NEGATIVE.search(near)


def _alters_name(sentence: str, edit: Edit) -> bool:
    if any(
        m.start() <= edit.end and edit.start < m.end() + (edit.start == edit.end)
        for m in _NAME_PARTICLES.finditer(sentence)
    ):
        return (
            edit.replacement.lower() != sentence[edit.start : edit.end].lower()
            or edit.replacement.istitle()
        )
    words = split_words(sentence)
    new = [word.text for word in split_words(edit.replacement)]
    for index, word in enumerate(words):
        if not word.text[0].isupper() or word.text == "I" or sentence.isupper():
            continue
        after = words[index + 1] if index + 1 < len(words) else None
        paired = (
            after is not None
            and after.text.istitle()
            and after.text != "I"
            and after.start == word.end + 1
        )
        if paired and after and word.end <= edit.start and edit.end <= after.start:
            return not (is_word(word.text) and is_word(after.text))
        if (
            edit.overlaps(word.start, word.end)
            and word.text not in new
            and _is_name(sentence, word, new, paired=paired)
        ):
            return True
    return False


def _is_name(sentence: str, word: Word, new: list[str], *, paired: bool) -> bool:
    """Whether a capitalised word that an edit would turn into `new` words must stay."""
    lower = word.text.lower()
    if any(CALENDAR_AND_PEOPLES.fullmatch(text) and is_word(text) for text in new):
        return is_word(word.text) and not CALENDAR_AND_PEOPLES.fullmatch(word.text)
    common = is_word(lower)
    if _STARTS_SENTENCE.search(sentence, 0, word.start):
        # Any word has a capital here. An unknown one may be a misspelling of a common word.
        alone = paired or not any(char.isalpha() for char in sentence[word.end :])
        ordinary = all(
            is_word(text.lower()) and not is_proper(text) for text in new if text.isalpha()
        )
        return not common and (alone or is_proper(word.text) or not new or not ordinary)
    # Inside a sentence, a common word with a stray capital may lose it.
    return not (common and new and all(text == text.lower() for text in new))
