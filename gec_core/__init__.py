"""Offline grammar correction for learners of English and Chinese.

Importing this is quick: torch and the models load on the first `check` or `parse`.
"""

from typing import TYPE_CHECKING

from gec_core.checker import check, check_many
from gec_core.errors import AmriteError, InputError, ModelError
from gec_core.text.edits import Edit, Result, Unchecked, apply_edits
from gec_core.text.options import Options

if TYPE_CHECKING:
    from gec_core.amr.given import GivenGraphs
    from gec_core.amr.graph import Amr

__all__ = [
    "AmriteError",
    "Edit",
    "InputError",
    "ModelError",
    "Options",
    "Result",
    "Unchecked",
    "apply_edits",
    "check",
    "check_many",
    "load_graphs",
    "parse",
]


def parse(sentence: str) -> "Amr":
    """The AMR graph of an English sentence. `str` of it is PENMAN, with its alignments."""
    from gec_core.parsing import parse_many

    return parse_many([sentence])[0]


def load_graphs(penman: str) -> "GivenGraphs":
    """Another parser's output, with `# ::snt` lines, for the `graphs` of `check`."""
    from gec_core.amr.given import GivenGraphs

    return GivenGraphs(penman)
