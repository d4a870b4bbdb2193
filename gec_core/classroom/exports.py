"""The workbook, and the Word files to hand back."""

from collections.abc import Sequence

import pandas as pd

from gec_core.classroom.counts import Counts
from gec_core.classroom.intake import Problem
from gec_core.classroom.store import SavedClass
from gec_core.documents.bundles import file_names
from gec_core.documents.sheets import write_workbook
from gec_core.documents.word_marks import marked_copy


def workbook(counts: Counts, problems: Sequence[Problem] = ()) -> bytes:
    tables = {
        "Error types": counts.by_kind().assign(Counts=counts.status),
        "Pupils": counts.by_pupil(),
        "Essays": counts.by_essay(),
        "Edits": counts.edit_list(),
    }
    if len(counts.assignments) > 1:
        tables["Over time"] = counts.over_time()
    if problems:
        tables["Not read"] = pd.DataFrame(problems, columns=["Source", "Reason"])
    return write_workbook(tables)


def hand_back(
    saved: SavedClass, counts: Counts, *, comments_only: bool = False
) -> dict[str, bytes]:
    """A marked Word file for each essay, by file name."""
    essays = [saved.essay(essay) for essay in counts.essays.index]
    several = len(counts.assignments) > 1
    names = file_names(
        (f"{e.pupil} - {e.assignment}" if several else e.pupil for e in essays), ".docx"
    )
    return {
        name: marked_copy(
            essay.text,
            essay.edits,
            essay.original,
            comments_only=comments_only,
            reader=essay.options.explain_in,
        )
        for name, essay in zip(names, essays, strict=True)
    }
