"""The paper's Table 1: beam search and a reranking ensemble. Also a vote, edit by edit."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from gec_core.engine import english_corrector
from gec_core.english.corrector import EnglishCorrector
from gec_core.english.decoding import BEAM, beam_decode
from gec_core.evaluation.errant_score import TokenEdits
from gec_core.experiments.scoring import Record, Setting, compare_systems
from gec_core.experiments.variants import branch

_THIRD = "gcn-subgraph"


def agreed(systems: Sequence[Sequence[TokenEdits]], votes: int) -> list[TokenEdits]:
    """For each sentence, the edits that at least `votes` of the systems made."""
    found = []
    for own in zip(*systems, strict=True):
        counts = Counter(edit for edits in own for edit in edits)
        found.append({e: kind for edits in own for e, kind in edits.items() if counts[e] >= votes})
    return found


def compare_searches(setting: Setting) -> Record:
    members = {name: english_corrector(name) for name in ("quick", "careful")}
    members[_THIRD] = EnglishCorrector.load(branch(_THIRD, setting))
    outputs = {name: setting.outputs(c.model, c.source) for name, c in tqdm(members.items())}
    # Where the members agree there is nothing to rank.
    candidates = [list(dict.fromkeys(own)) for own in zip(*outputs.values(), strict=True)]
    disputed = [own if len(own) > 1 else [] for own in candidates]
    losses = [setting.losses(c.model, c.source, disputed) for c in tqdm(members.values())]
    outputs["reranked"] = [
        own[np.sum(scores, axis=0).argmin() if len(own) > 1 else 0]
        for own, *scores in zip(candidates, *losses, strict=True)
    ]
    quick = members["quick"]
    outputs["quick, beam"] = setting.outputs(quick.model, quick.source, beam_decode)
    edits = setting.edits(outputs)
    voters = [edits[name] for name in members]
    edits |= {
        "two of three agree": agreed(voters, 2),
        "all three agree": agreed(voters, 3),
        "quick and careful agree": agreed(voters[:2], 2),
    }
    return {"beam_width": BEAM, "members": list(members), "rows": compare_systems(edits)}
