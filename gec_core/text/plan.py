"""Decide which stretches of a text go to which language's model."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from gec_core.errors import InputError
from gec_core.text.dialect import detect_dialect
from gec_core.text.edits import Unchecked
from gec_core.text.language import CHINESE, ENGLISH, OTHER, detect_language, language_name
from gec_core.text.options import AUTO, LONGEST_TEXT, Options, Request
from gec_core.text.protected import code_blocks
from gec_core.text.script import detect_script
from gec_core.text.sentences import Span, cut_long, split_paragraphs, split_sentences

_SURROGATE = regex.compile("[\ud800-\udfff]")
_LANGUAGES = {ENGLISH: "English", CHINESE: "Chinese"}


class Piece(NamedTuple):
    """One model input: a sentence, or a part of a long one."""

    span: Span
    sentence: Span
    lang: str
    request: Request


@dataclass
class Plan:
    text: str
    lang: str = ENGLISH
    pieces: list[Piece] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)


def require_text(text: str) -> None:
    """Refuse what is not a string, or is past the limit."""
    if not isinstance(text, str):
        raise InputError(f"Expected text, not {type(text).__name__}.")
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"The text has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. "
            "Check it in parts."
        )


def readable(text: str) -> str:
    """Half an emoji, as a cut string may end with, would stop a tokenizer."""
    return _SURROGATE.sub("\ufffd", text)


def plan_check(text: str, options: Options) -> Plan:
    require_text(text)
    plan, text = Plan(text), readable(text)
    plan.unchecked += [Unchecked(*span, "This is a block of code.") for span in code_blocks(text)]
    varieties = {
        ENGLISH: (options.dialect, True)
        if options.dialect != AUTO
        else (detect_dialect(text), False),
        CHINESE: (options.script, True) if options.script != AUTO else (detect_script(text), False),
    }
    sizes: Counter[str] = Counter()
    overall = detect_language(text, None if options.lang == AUTO else options.lang)
    for paragraph in split_paragraphs(text):
        around = detect_language(text[slice(*paragraph)], overall)
        skipped: list[tuple[Span, str]] = []
        for sentence in split_sentences(text, paragraph):
            lang = detect_language(text[slice(*sentence)], around)
            if lang is None:
                continue
            sizes[lang] += (sentence.end - sentence.start) * (3 if lang == CHINESE else 1)
            if lang != OTHER and options.lang in (AUTO, lang):
                for span in cut_long(text, sentence):
                    request = Request(text[slice(*span)], *varieties[lang], options.explain_in)
                    plan.pieces.append(Piece(span, sentence, lang, request))
            elif (
                skipped
                and skipped[-1][1] == lang
                and text[skipped[-1][0].end : sentence.start].strip() == ""
            ):
                skipped[-1] = (Span(skipped[-1][0].start, sentence.end), lang)
            else:
                skipped.append((sentence, lang))
        plan.unchecked += [
            Unchecked(*span, _why(text[slice(*span)], lang, options)) for span, lang in skipped
        ]
    plan.lang = (
        options.lang if options.lang != AUTO else max(sizes, key=sizes.__getitem__, default=ENGLISH)
    )
    return plan


def _why(text: str, lang: str, options: Options) -> str:
    if lang == OTHER:
        return f"This looks like {language_name(text)}. Amrite checks only English and Chinese."
    return f"This is {_LANGUAGES[lang]}, and the check was set to {_LANGUAGES[options.lang]}."
