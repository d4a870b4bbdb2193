"""A worksheet and its key, from the class's own sentences."""

import io
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import docx
import regex

from gec_core.classroom.counts import Counts
from gec_core.documents.word_text import writable
from gec_core.english.guards import CALENDAR_AND_PEOPLES
from gec_core.text.dialect import is_word
from gec_core.text.edits import Edit, apply_edits
from gec_core.text.protected import LINK, word_list_pattern
from gec_core.text.script import HAN

_LONGEST = 130  # characters. Longer sentences are used last.
_INNER_CAPITAL = regex.compile(r"(?<=[\p{Ll},] |\b(?:Mr|Mrs|Ms|Dr)\. )\p{Lu}\p{Ll}+")


class Exercise(NamedTuple):
    """A sentence with the errors of one kind left in, and all its others mended."""

    id: int
    kind: str
    question: str
    answer: str
    explanation: str


def exercises(counts: Counts, kinds: Sequence[str], each: int) -> list[Exercise]:
    """For each kind, clear examples from as many different pupils as possible."""
    errors = counts.errors
    sentences = errors.groupby(["essay", "sentence_start"]).indices
    found = []
    for kind in kinds:
        own = errors[errors["kind"] == kind].drop_duplicates(["essay", "sentence_start"])
        own = own.assign(long=own["sentence_end"] - own["sentence_start"] > _LONGEST)
        own = own.sort_values(["long", "confidence"], ascending=[True, False])
        own = own.assign(turn=own.groupby("pupil").cumcount()).sort_values(
            ["long", "turn"], kind="stable"
        )
        for edit_id, row in own.head(each).iterrows():
            rows: list[Any] = list(
                errors.iloc[sentences[row["essay"], row["sentence_start"]]].itertuples()
            )
            start, end = row["sentence_start"], max(r.sentence_end for r in rows)
            sentence = str(counts.essays.at[row["essay"], "text"])[start:end]
            edits = [
                Edit(r.start - start, r.end - start, r.replacement, group=r.group) for r in rows
            ]
            asked = {r.group for r in rows if r.kind == kind}
            question = apply_edits(sentence, (edit for edit in edits if edit.group not in asked))
            why = " ".join(r.explanation for r in rows if r.group in asked)
            texts = (
                " ".join(text.split()) for text in (question, apply_edits(sentence, edits), why)
            )
            found.append(Exercise(int(str(edit_id)), kind, *texts))
    return found


def likely_names(counts: Counts, chosen: Iterable[Exercise]) -> list[str]:
    """The pupils' names, and the other names that stand in these sentences."""
    parts = {
        part for pupil in counts.essays["pupil"] for part in regex.findall(r"\p{L}{2,}", pupil)
    }
    parts |= {part[1:] for part in parts if len(part) == 3 and HAN.match(part)}
    text = "\n".join(exercise.answer for exercise in chosen)
    names = {p for p in parts if regex.search(regex.escape(p.title()) + r"(?!\p{Ll})", text)}
    capitalised = (name for name in _INNER_CAPITAL.findall(text) if not is_word(name.lower()))
    unknown = {name for name in capitalised if not CALENDAR_AND_PEOPLES.fullmatch(name)}
    return sorted({name.title() for name in names} | unknown)


def without_names(exercise: Exercise, names: Iterable[str]) -> Exercise:
    """Links and e-mail addresses go too. An ordinary lower-case word, like "will", stays."""
    pattern = word_list_pattern(names)

    def hide(match: regex.Match[str]) -> str:
        return (
            match[0]
            if match[0].islower() and is_word(match[0])
            else "某某"
            if HAN.match(match[0])
            else "[name]"
        )

    texts = [LINK.sub("[link]", text) for text in exercise[2:]]
    return Exercise(
        exercise.id,
        exercise.kind,
        *(pattern.sub(hide, text) if pattern else text for text in texts),
    )


def write_worksheet(title: str, chosen: Sequence[Exercise], *, key: bool) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(writable(title) + ": key" * key, level=1)
    if not key:
        document.add_paragraph("Name: " + "_" * 40)
        document.add_paragraph(
            "Each sentence has an error of the kind named above it. Write it correctly."
        )
    kind = None
    for number, exercise in enumerate(chosen, 1):
        if exercise.kind != kind:
            kind = exercise.kind
            document.add_heading(kind, level=2)
        first = document.add_paragraph(
            writable(f"{number}. {exercise.answer if key else exercise.question}")
        )
        first.paragraph_format.keep_with_next = True
        lines = "\n".join(["_" * 76] * (1 + len(exercise.question) // 70))
        document.add_paragraph().add_run(
            writable(exercise.explanation) if key else lines
        ).italic = key
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()
