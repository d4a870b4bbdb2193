"""Run Amrite on a test file, or read another system's output, and score it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from gec_core.checker import check_many
from gec_core.corpora import Pair, read_corpus, read_lines, read_pairs
from gec_core.downloads import model_file
from gec_core.errors import InputError
from gec_core.evaluation.counts import Counts, difference, summarise, total
from gec_core.evaluation.harper import harper_results
from gec_core.text.edits import Result
from gec_core.text.language import CHINESE
from gec_core.text.options import Options, weights_name

Scores = dict[str, Any]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Task:
    gold: Path
    output: Path | None
    options: Options
    weights: Sequence[Path] = ()
    harper: bool = False
    against: Sequence[Path] = ()  # Another system's tokenised output, and the M2 file of its input.

    def check(self, texts: Sequence[str]) -> list[Result]:
        if self.harper:
            return harper_results(texts)
        return list(tqdm(check_many(texts, self.options), total=len(texts), delay=5, mininterval=5))

    def outputs(self, sources: Sequence[str]) -> list[str]:
        if self.output:
            return self.matching(read_lines(self.output), len(sources))
        return [result.corrected for result in self.check(sources)]

    def matching(self, outputs: list[Item], wanted: int) -> list[Item]:
        if len(outputs) != wanted:
            raise InputError(
                f"{self.output} has {len(outputs):,} entries, but {self.gold} has {wanted:,}."
            )
        return outputs

    def filled(self, items: list[Item]) -> list[Item]:
        if not items:
            raise InputError(f"{self.gold} holds nothing to score.")
        return items

    def pairs(self) -> list[Pair]:
        return self.filled(read_pairs(self.gold))

    def system(self, *models: str) -> Scores:
        """What was scored, so that a figure can be traced to its weights."""
        if self.output:
            return {"output": self.output.name}
        if self.harper:
            return {"harper-py": version("harper-py")}
        files = [f"{weights_name(model)}.safetensors" for model in models]
        files += [name for m in models if model_file(name := f"{m}.calibration.json").exists()]
        return fingerprints(files) | {"suggestions": self.options.suggestions}


def fingerprints(files: Sequence[str]) -> Scores:
    from gec_core.runtime.device import choose_backend

    digests = {name: digest(model_file(name)) for name in files}
    return {"files": digests, "backend": str(choose_backend())}


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]


def _errant(task: Task) -> Scores:
    from gec_core.evaluation.errant_score import errant_scores

    pairs = task.pairs()
    sentences, types, mended = errant_scores(pairs, task.outputs([pair.source for pair in pairs]))
    levels = {
        level: total(
            c for c, pair in zip(sentences, pairs, strict=True) if pair.level == level
        ).report()
        for level in sorted({pair.level for pair in pairs} - {""})
    }
    by_type = {name: counts.report() for name, counts in types.items()}
    signature = task.system(task.options.model_for("en"), "quick", "parser") | {
        "errant": version("errant")
    }
    spelling = {"put_right": sum(mended), "of": len(mended)}
    parts = {"misspellings": spelling, "levels": levels, "types": by_type}
    rival = {"against": _against(task, pairs, sentences)} if task.against else {}
    return signature | summarise(sentences) | parts | rival


def _against(task: Task, pairs: Sequence[Pair], ours: Sequence[Counts]) -> Scores:
    """Both systems on the sentences that have the same tokens, raw and in the M2 file."""
    from gec_core.evaluation.errant_score import errant_scores
    from gec_core.evaluation.m2 import read_m2
    from gec_core.spacy_model import load_spacy

    def tokens(text: str) -> tuple[str, ...]:
        return tuple(token.text for token in load_spacy().make_doc(text))

    output, inputs = task.against
    sources = [tokens(" ".join(sentence.tokens)) for sentence in read_m2(inputs)]
    theirs = replace(task, output=output, gold=inputs).matching(read_lines(output), len(sources))
    known = dict(zip(sources, theirs, strict=True))
    rows = {i: known[own] for i, p in enumerate(pairs) if (own := tokens(p.source)) in known}
    other = errant_scores([pairs[i] for i in task.filled(list(rows))], list(rows.values()))
    same = [ours[index] for index in rows]
    return {
        "output": output.name,
        "theirs": summarise(other.sentences),
        "ours": summarise(same),
        "gain": difference(same, other.sentences),
    }


def _m2(task: Task) -> Scores:
    from gec_core.evaluation.m2 import m2_counts, read_m2
    from gec_core.evaluation.tokenised import detokenise, retokenise

    gold = task.filled(read_m2(task.gold))
    if task.output:
        outputs = task.matching(read_lines(task.output), len(gold))
    else:
        raw = [detokenise(sentence.tokens) for sentence in gold]
        results = task.check([text for text, _ in raw])
        outputs = [
            retokenise(*pair, result.edits) for pair, result in zip(raw, results, strict=True)
        ]
    return task.system(task.options.model_for("en"), "quick", "parser") | summarise(
        m2_counts(gold, outputs)
    )


def _smatch(task: Task) -> Scores:
    from gec_core.amr.reading import read_graphs
    from gec_core.evaluation.smatch_score import smatch_counts
    from gec_core.parsing import parse_many

    gold = task.filled(read_graphs(read_corpus(task.gold)))
    if task.output:
        graphs = task.matching(read_graphs(read_corpus(task.output)), len(gold))
    else:
        graphs = parse_many([graph.sentence for graph in gold])
    return (
        task.system("parser")
        | {"smatch": version("smatch")}
        | summarise(smatch_counts(graphs, gold), beta=1)
    )


def _alignments(task: Task) -> Scores:
    """The aligner as a user's own graphs meet it. The gold graphs lie beside their alignments."""
    from gec_core.amr.parser import Parser
    from gec_core.amr.reading import read_graphs
    from gec_core.evaluation.smatch_score import alignment_counts
    from gec_core.runtime.weights import load_trained

    files = sorted(task.gold.parent.glob("gold.little-prince.*"))
    graphs = [graph for path in files for graph in read_graphs(read_corpus(path))]
    counts = alignment_counts(task.gold, graphs, Parser(load_trained("parser").settings).lexicon)
    return task.system("parser") | summarise(task.filled(counts), beta=1)


def _characters(task: Task) -> Scores:
    from gec_core.evaluation.characters import character_scores

    pairs = task.pairs()
    outputs = task.outputs([pair.source for pair in pairs])
    return task.system(task.options.model_for(CHINESE)) | character_scores(pairs, outputs)


def _false_alarms(task: Task) -> Scores:
    """On sentences that no annotator changed; for Chinese, on the first references."""
    pairs, lang = task.pairs(), CHINESE if task.options.lang == CHINESE else "en"
    outputs = task.outputs([pair.source for pair in pairs]) if task.output else None
    correct = [
        i
        for i, pair in enumerate(pairs)
        if set(pair.targets) == {pair.source} or (lang == CHINESE and not outputs)
    ]
    texts = task.filled([pairs[i].targets[0] for i in correct])
    changed = [outputs[i] for i in correct] if outputs else task.outputs(texts)
    flagged = sum(text != output for text, output in zip(texts, changed, strict=True))
    scores = {
        "percent": round(100 * flagged / len(texts), 2),
        "flagged": flagged,
        "sentences": len(texts),
    }
    return task.system(task.options.model_for(lang)) | scores


def _architectures(task: Task) -> Scores:
    from gec_core.evaluation.architectures import compare_architectures

    return compare_architectures(task.pairs(), task.weights)


_MEASURES: dict[str, Callable[[Task], Scores]] = {
    "errant": _errant,
    "m2": _m2,
    "smatch": _smatch,
    "alignments": _alignments,
    "characters": _characters,
    "false-alarms": _false_alarms,
    "architectures": _architectures,
}


def measure(name: str, task: Task) -> Scores:
    return {"measure": name, "gold": task.gold.name} | _MEASURES[name](task)
