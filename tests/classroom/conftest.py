import pytest

from gec_core import Options
from gec_core.classroom.intake import Submission
from gec_core.classroom.store import SavedClass

ESSAYS = {
    "Ana Quill": "She have a cat. Ana said she have two dog, becuase Brandvik sold them.",
    "Bo": "It is late becuase we ran becuase it rained becuase it is May.",
    "Cy": "She have a zeppelin. I want go home.",
    "李明": "我很高性。",
    "Di": "All is well.",
}


@pytest.fixture
def unchecked(tmp_path, scripted):
    saved = SavedClass.open(tmp_path / "data" / "classes.sqlite", "9B")
    saved.add(
        "Week 1",
        [Submission(name, f"{name}.txt", text) for name, text in ESSAYS.items()],
        Options(),
    )
    return saved


@pytest.fixture
def saved(unchecked):
    list(unchecked.check_waiting())
    return unchecked
