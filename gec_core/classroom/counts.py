"""A class's errors as pandas tables. The page and every export read these."""

from dataclasses import dataclass

import pandas as pd

from gec_core.classroom.database import transaction
from gec_core.classroom.store import SavedClass
from gec_core.text.kinds import kind_name
from gec_core.text.language import CHINESE, ENGLISH

RATE = "Per 100 words"  # Characters, for Chinese.
_SIZES = {ENGLISH: "words", CHINESE: "characters"}


@dataclass(frozen=True)
class Counts:
    essays: pd.DataFrame  # The checked essays, by id.
    suggestions: pd.DataFrame  # Their edits by id, dismissed ones too.

    @classmethod
    def of(cls, saved: SavedClass) -> "Counts":
        with transaction(saved.path) as db:
            db.row_factory = None
            essays = pd.read_sql(
                "SELECT id, assignment, pupil, source, reviewed, words, characters,"
                " json_array_length(unchecked) AS unchecked, text"
                " FROM essays WHERE class = ? AND checked ORDER BY id",
                db, "id", params=(saved.id,),
            )  # fmt: skip
            edits = pd.read_sql(
                "SELECT edits.*, assignment, pupil FROM edits JOIN essays ON essay = essays.id"
                ' WHERE class = ? AND checked ORDER BY essay, start, "end"',
                db, "id", params=(saved.id,),
            )  # fmt: skip
        texts = essays["text"].to_dict()
        spans = {
            "lead": ("sentence_start", "start"),
            "original": ("start", "end"),
            "trail": ("end", "sentence_end"),
        }
        for column, (start, end) in spans.items():
            rows = zip(edits["essay"], edits[start], edits[end], strict=True)
            edits[column] = pd.Series(
                [texts[essay][a:b] for essay, a, b in rows], edits.index, "str"
            )
        edits["grouped"] = edits.duplicated(["essay", "group"], keep=False)
        # Both languages have punctuation and word order, counted against different lengths.
        edits["kind"] = [
            "Chinese: " * (lang == CHINESE) + kind_name(lang, edit_type)
            for lang, edit_type in zip(edits["lang"], edits["type"], strict=True)
        ]
        return cls(essays, edits.astype({"dismissed": bool, "replacement": "str", "kind": "str"}))

    @property
    def errors(self) -> pd.DataFrame:
        return self.suggestions[~self.suggestions["dismissed"]]

    @property
    def assignments(self) -> list[str]:
        """In the order that they were added."""
        return list(self.essays["assignment"].unique())

    @property
    def status(self) -> str:
        """Says how far the counts are the model's own."""
        reviewed = int(self.essays["reviewed"].sum())
        if reviewed and reviewed == len(self.essays):
            return "Reviewed by the teacher"
        return f"Automatic: {reviewed} of {len(self.essays)} essays reviewed"

    def only(self, assignment: str | None) -> "Counts":
        if assignment is None:
            return self
        return Counts(
            *(table[table["assignment"] == assignment] for table in (self.essays, self.suggestions))
        )

    def by_kind(self) -> pd.DataFrame:
        """Ranked by pupils affected, so that one long essay cannot set the lesson."""
        table = self.errors.groupby(["kind", "lang"]).agg(
            Pupils=("pupil", "nunique"), Errors=("pupil", "size")
        )
        sizes = [max(self.essays[_SIZES[lang]].sum(), 1) for _, lang in table.index]
        table[RATE] = (100 * table["Errors"] / pd.Series(sizes, table.index, float)).round(2)
        table = table.droplevel("lang").rename_axis("Error type").reset_index()
        return table.sort_values(
            ["Pupils", RATE, "Error type"], ascending=[False, False, True], ignore_index=True
        )

    def by_pupil(self) -> pd.DataFrame:
        """A row for each pupil, even one without errors, and a column for each type."""
        sizes = self.essays.groupby("pupil")[["words", "characters"]].sum().sum(axis="columns")
        kinds = self.errors.groupby(["pupil", "kind"]).size().unstack(fill_value=0)
        kinds = kinds.reindex(index=sizes.index, columns=self.by_kind()["Error type"], fill_value=0)
        errors = kinds.sum(axis="columns").astype(int)
        totals = pd.DataFrame({"Words": sizes, "Errors": errors, RATE: _rate(errors, sizes)})
        return totals.join(kinds.rename_axis(columns=None)).rename_axis("Pupil").reset_index()

    def by_essay(self) -> pd.DataFrame:
        essays = self.essays
        errors = self.errors.groupby("essay").size().reindex(essays.index, fill_value=0)
        sizes = essays["words"] + essays["characters"]
        return pd.DataFrame(
            {
                "Assignment": essays["assignment"],
                "Pupil": essays["pupil"],
                "Source": essays["source"],
                "Words": sizes,
                "Errors": errors,
                RATE: _rate(errors, sizes),
                "Passages not checked": essays["unchecked"],
                "Counts": essays["reviewed"].map({0: "automatic", 1: "reviewed"}),
            }
        )

    def over_time(self) -> pd.DataFrame:
        """`by_kind` for each assignment, with zeros where a type did not occur."""
        kinds = pd.Index(self.by_kind()["Error type"])
        tables = {
            name: self.only(name).by_kind().set_index("Error type").reindex(kinds, fill_value=0)
            for name in self.assignments
        }
        return pd.concat(tables, names=["Assignment"]).reset_index() if tables else self.by_kind()

    def edit_list(self) -> pd.DataFrame:
        errors = self.errors
        reviewed = errors["essay"].map(self.essays["reviewed"])
        return pd.DataFrame(
            {
                "Assignment": errors["assignment"],
                "Pupil": errors["pupil"],
                "Error type": errors["kind"],
                "Code": errors["type"],
                "Written": errors["original"].str.strip(),
                "Correction": errors["replacement"].str.strip(),
                "Sentence": errors["lead"] + errors["original"] + errors["trail"],
                "Corrected sentence": errors["lead"] + errors["replacement"] + errors["trail"],
                "Explanation": errors["explanation"],
                "Confidence": errors["confidence"],
                "Marked by": (errors["by_teacher"] * 2)
                .clip(lower=reviewed)
                .map({0: "automatic", 1: "reviewed", 2: "teacher"}),
            }
        )


def _rate(errors: pd.Series, sizes: pd.Series) -> pd.Series:
    return (100 * errors / sizes.clip(lower=1)).round(2)
