import io

import openpyxl
import pytest

from gec_core import Edit, InputError, Options
from gec_core.classroom.counts import RATE, Counts
from gec_core.classroom.exports import hand_back, workbook
from gec_core.classroom.intake import Submission
from gec_core.classroom.overrides import add_edit, change_edit, set_dismissed
from gec_core.classroom.store import SavedClass
from gec_core.classroom.worksheet import exercises, likely_names, without_names, write_worksheet
from tests.files import text_of

AGREEMENT = "Subject–verb agreement"


def edit_id(saved, pupil, replacement):
    edits = Counts.of(saved).suggestions
    return int(edits.index[(edits["pupil"] == pupil) & (edits["replacement"] == replacement)][0])


def handed_back(saved, pupil):
    return text_of(hand_back(saved, Counts.of(saved))[f"{pupil}.docx"], accept=True)


def test_types_are_ranked_by_pupils_and_rated_against_their_own_language(saved):
    table = Counts.of(saved).by_kind().set_index("Error type")
    assert list(table.index[:2]) == ["Spelling", AGREEMENT]
    assert table.loc["Spelling"].tolist() == [2, 4, round(400 / 38, 2)]
    assert table.loc["Chinese: Sound-alike character", RATE] == 25


def test_a_pupil_without_errors_has_a_row(saved):
    table = Counts.of(saved).by_pupil().set_index("Pupil")
    assert table.loc["Di", ["Words", "Errors", "Spelling"]].tolist() == [3, 0, 0]
    assert table.loc["Bo", "Spelling"] == 3


def test_a_class_without_errors_still_exports(saved):
    clean = SavedClass.open(saved.path, "9C")
    clean.add("Week 1", [Submission("Di", "Di.txt", "All is well.")], Options())
    list(clean.check_waiting())
    book = openpyxl.load_workbook(io.BytesIO(workbook(Counts.of(clean))))
    assert list(book["Pupils"].values)[1] == ("Di", 3, 0, 0)


def test_assignments_compare_over_time(saved):
    saved.add("Week 2", [Submission("Bo", "Bo.txt", "She have it now.")], Options())
    list(saved.check_waiting())
    table = Counts.of(saved).over_time().set_index(["Assignment", "Error type"])[RATE]
    assert (table["Week 2", AGREEMENT], table["Week 2", "Spelling"]) == (25, 0)


def test_overrides_flow_into_counts_and_exports(saved):
    essay = int(Counts.of(saved).essays.query("pupil == 'Cy'").index[0])
    set_dismissed(saved, edit_id(saved, "Bo", "because"), dismissed=True)
    change_edit(saved, edit_id(saved, "Cy", "has"), "had", "VERB:TENSE", "Write has.")
    change_edit(saved, edit_id(saved, "Cy", "to "), "to now", "VERB:FORM", "My note")
    add_edit(saved, essay, Edit(9, 19, "a big zeppelin", "en", "ADJ"))
    saved.mark_reviewed(essay, reviewed=True)

    assert handed_back(saved, "Cy") == "She had a big zeppelin. I want to now go home."
    assert handed_back(saved, "Bo").count("becuase") == 1
    book = openpyxl.load_workbook(io.BytesIO(workbook(Counts.of(saved))))
    kinds = {row[0]: row[2] for row in book["Error types"].values}
    assert [kinds[name] for name in ("Spelling", AGREEMENT, "Verb tense", "Adjective choice")] == [
        3,
        2,
        1,
        1,
    ]
    assert book["Error types"]["E2"].value == "Automatic: 1 of 5 essays reviewed"
    assert [(row[3], row[8], row[10]) for row in book["Edits"].values if row[1] == "Cy"] == [
        ("R:VERB:TENSE", "", "teacher"),
        ("M:ADJ", "", "teacher"),
        ("M:VERB:FORM", "My note", "teacher"),
    ]


def test_a_word_that_the_teacher_deletes_leaves_one_space(saved):
    change_edit(saved, edit_id(saved, "Cy", "has"), "", "VERB", "")
    assert handed_back(saved, "Cy").startswith("She a zeppelin.")


def test_corrections_cannot_overlap(saved):
    has, essay = edit_id(saved, "Cy", "has"), 3
    with pytest.raises(InputError, match="Another correction"):
        add_edit(saved, essay, Edit(4, 8, "owns", "en", "VERB"))
    set_dismissed(saved, has, dismissed=True)
    add_edit(saved, essay, Edit(4, 8, "owns", "en", "VERB"))
    with pytest.raises(InputError, match="Another correction"):
        set_dismissed(saved, has, dismissed=False)


def test_a_worksheet_leaves_in_one_kind_of_error_and_no_names(saved):
    counts = Counts.of(saved)
    found = exercises(counts, ["Singular or plural", AGREEMENT], each=2)
    names = likely_names(counts, found)
    found = [without_names(exercise, names) for exercise in found]
    assert [exercise.question for exercise in found] == [
        "[name] said she has two dog, because [name] sold them.",
        "She have a cat.",
        "She have a zeppelin.",
    ]
    sheet, key = (
        text_of(write_worksheet("Fix", found, key=key), accept=True) for key in (False, True)
    )
    assert ("2. She have a cat." in sheet, "She has a cat." in sheet) == (True, False)
    assert "2. She has a cat.\nWrite has." in key
