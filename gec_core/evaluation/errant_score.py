"""ERRANT's span-based correction score (Bryant et al. 2017), overall and by type."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gec_core.corpora import Pair
from gec_core.english.annotation import annotator
from gec_core.evaluation.counts import Counts, best_reference
from gec_core.spacy_model import load_spacy
from gec_core.text.dialect import is_word
from gec_core.text.kinds import kind_of

TokenEdits = dict[tuple[int, int, str], str]  # From a token span and its correction to a type.


class ErrantScores(NamedTuple):
    sentences: list[Counts]
    types: dict[str, Counts]
    misspellings: list[bool]  # Whether each of the references' was put right.


def token_edits(
    sources: Sequence[str], versions: Sequence[Sequence[str]]
) -> list[list[TokenEdits]]:
    """ERRANT's edits from each raw source to each of its versions."""
    rows = [[source, *texts] for source, texts in zip(sources, versions, strict=True)]
    found = []
    for first in range(0, len(rows), 256):
        chunk = rows[first : first + 256]
        needed = dict.fromkeys(text for row in chunk if len(set(row)) > 1 for text in row)
        docs = dict(zip(needed, load_spacy().pipe(needed, batch_size=64), strict=True))
        for source, *texts in chunk:
            edits = {t: annotator().annotate(docs[source], docs[t]) for t in set(texts) - {source}}
            found.append(
                [{(e.o_start, e.o_end, e.c_str): e.type for e in edits.get(t, [])} for t in texts]
            )
    return found


def counts_by_type(own: TokenEdits, reference: TokenEdits) -> dict[str, Counts]:
    """As in ERRANT, a right edit counts under the reference's type."""
    types: dict[str, Counts] = defaultdict(Counts)
    for edit, kind in (own | reference).items():
        found, wanted = int(edit in own), int(edit in reference)
        types[kind_of(kind)] += Counts(found * wanted, found, wanted)
    return types


def _mended(source: str, own: TokenEdits, reference: TokenEdits) -> list[bool]:
    """For each SPELL edit of a word in no dictionary, whether `own` wrote the same word there."""
    return [
        any(a <= start and end <= b and word in new.split() for a, b, new in own)
        for (start, end, word), kind in reference.items()
        if kind == "R:SPELL" and not is_word(load_spacy().make_doc(source)[start].text)
    ]


def errant_scores(pairs: Sequence[Pair], outputs: Sequence[str]) -> ErrantScores:
    versions = [[output, *pair.targets] for pair, output in zip(pairs, outputs, strict=True)]
    edits = token_edits([pair.source for pair in pairs], versions)
    options = [
        [Counts.compare(own.keys(), other.keys()) for other in others] for own, *others in edits
    ]
    chosen = best_reference(options)
    types: dict[str, Counts] = defaultdict(Counts)
    misspellings: list[bool] = []
    for pair, (own, *references), choices, counts in zip(
        pairs, edits, options, chosen, strict=True
    ):
        reference = references[choices.index(counts)]
        misspellings += _mended(pair.source, own, reference)
        for kind, found in counts_by_type(own, reference).items():
            types[kind] += found
    commonest = dict(sorted(types.items(), key=lambda item: -item[1].wanted))
    return ErrantScores(chosen, commonest, misspellings)
