"""What the model writes for one sentence when it is given a particular graph."""

import math
from typing import NamedTuple

from gec_core.amr.sequence_graph import SequenceGraph
from gec_core.english.decoding import rewrite_all
from gec_core.english.drafting import draft_decode
from gec_core.english.model import AmrGec


class Trial(NamedTuple):
    text: str
    probability: float


def try_graph(model: AmrGec, sentence: str, graph: SequenceGraph | None) -> Trial:
    """Without a `graph`, the graph encoder is left out."""
    graphs = (lambda *_: [graph]) if graph else None
    (rewrite,) = rewrite_all(model, [sentence], graphs, draft_decode)
    likelihood = sum(step.options[step.token] for step in rewrite.path)
    return Trial(rewrite.output.text, math.exp(likelihood))
