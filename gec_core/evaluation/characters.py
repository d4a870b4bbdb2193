"""Chinese scores by character: F0.5 over edits, and the BLEU-4 of the BERT-GRU paper."""

from collections.abc import Sequence

from gec_core.chinese.actions import changes, walk
from gec_core.corpora import Pair
from gec_core.evaluation.counts import Counts, best_reference, summarise


def character_edits(source: str, target: str) -> set[tuple[int, int, str]]:
    """Runs of changed characters. An exchange of two neighbouring spans is one edit."""
    return {change[:3] for change in changes(source, walk(source, target))}


def character_counts(pairs: Sequence[Pair], outputs: Sequence[str]) -> list[Counts]:
    """Each output's edits against those of its best reference."""
    return best_reference(
        [
            Counts.compare(
                character_edits(pair.source, output), character_edits(pair.source, target)
            )
            for target in pair.targets
        ]
        for pair, output in zip(pairs, outputs, strict=True)
    )


def character_bleu(pairs: Sequence[Pair], outputs: Sequence[str]) -> float:
    from sacrebleu.metrics.bleu import BLEU

    most = max(len(pair.targets) for pair in pairs)
    references = [[pair.targets[i % len(pair.targets)] for pair in pairs] for i in range(most)]
    return BLEU(tokenize="char").corpus_score(outputs, references).score


def character_scores(pairs: Sequence[Pair], outputs: Sequence[str]) -> dict[str, object]:
    """BLEU says little alone, so it always comes with the score for changing nothing."""
    return summarise(character_counts(pairs, outputs)) | {
        "bleu": round(character_bleu(pairs, outputs), 2),
        "bleu_unchanged": round(character_bleu(pairs, [pair.source for pair in pairs]), 2),
    }
