"""What is known about an English edit. The calibration weighs it into a confidence."""

import math
from collections.abc import Sequence
from statistics import fmean

from gec_core.english.annotation import Difference
from gec_core.english.rewrite import Lookup, Rewrite, overlapping
from gec_core.text.dialect import is_word

# Errors in anyone's writing. Other edits are often a matter of taste in a fluent writer's.
_FIRM = ("SPELL", "VERB:SVA", "VERB:FORM", "VERB:INFL", "NOUN:INFL", "ADJ:FORM")


def evidence_for(
    rewrite: Rewrite, difference: Difference, found: Sequence[Difference]
) -> dict[str, float]:
    old, new = difference.old, difference.new
    others = [other.old for other in found if other is not difference]
    article = {difference.old_text.lower(), difference.new_text.lower()} == {"a", "an"}
    evidence = rewrite.evidence(difference.old_chars, difference.new_chars) | {
        "constant": 1.0,
        difference.category: 1.0,
        difference.type: 1.0,
        "words": math.log(max(len(old), len(new), 1)),
        "a or an": article,
        "non-word": any(token.is_alpha and not is_word(token.text) for token in old),
        "beside another": any(o.start == old.end or o.end == old.start for o in others),
        "other edits": math.log1p(len(others)),
        "sentence length": math.log(len(old.doc) / 20),
        "at the end": old.end == len(old.doc),
    }
    if lookups := rewrite.lookups_in(difference.old_chars):
        # The model is unsure of a rare word's pieces even when it is right, so its odds say less.
        own = {
            f"dictionary, {n}": evidence[n] for n in ("first", "whole", "second") if n in evidence
        }
        return lookup_evidence(rewrite, lookups[0]) | own
    if article or difference.category in _FIRM:
        return evidence
    kind = "mark" if difference.category == "PUNCT" else "wording"
    return evidence | {f"{kind}: {name}": x for name, x in _fluency(rewrite).items()}


def lookup_evidence(rewrite: Rewrite, lookup: Lookup) -> dict[str, float]:
    doubt = max(rewrite.doubts[token] for token in overlapping(rewrite.source, lookup[:2]))
    signs = _fluency(rewrite)
    fluency = {f"dictionary: {name}": signs[name] for name in ("rarity", "doubt overall")}
    return {"constant": 1.0, "dictionary: doubt": doubt, **lookup.evidence} | fluency


def _fluency(rewrite: Rewrite) -> dict[str, float]:
    """Signs of who wrote the sentence. T5's tokens are numbered from the commonest."""
    text, ids = rewrite.source.text, rewrite.source.ids
    words = text.split()
    return {
        "rarity": fmean(math.log1p(token) for token in ids) - 5.5,
        "rare tokens": 5 * fmean(token > 6000 for token in ids),
        "tokens a word": min(len(ids) / len(words), 2.5) - 1.4,
        "doubt overall": math.log(fmean(0.501 + math.tanh(d / 2) / 2 for d in rewrite.doubts)) + 2,
        "capitals": 3 * sum(word[0].isupper() and word != "I" for word in words[1:]) / len(words),
        "digits": any(map(str.isdigit, text)),
        "rarer marks": any(mark in text for mark in '();"—–-'),
    }
