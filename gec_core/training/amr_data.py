"""Aligned graphs for the parser to learn from, and the vocabulary that they give."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gec_core.amr.aligner import align
from gec_core.amr.graph import Amr
from gec_core.amr.lexicon import Form, Lexicon, stem, word_forms
from gec_core.amr.network import SLOTS
from gec_core.amr.reading import read_graphs
from gec_core.corpora import read_corpus, read_lines
from gec_core.text.words import split_words

# How often an epoch shows each graph of a file. Captions and queries are repetitive.
SHARES = {
    "gold.little-prince.train": 1.5,
    "gold.dictionary.train": 2.0,
    "gold.guidelines.train": 2.0,
    "gold.wiser.train": 1.5,
    "gold.qald9.train": 0.5,
    "gold.massive.train": 0.25,
    "gold.checklist.train": 0.2,
    "gold.bio.train": 0.15,
    "silver.arguments": 0.7,
    "silver.conclusions": 0.3,
    "silver.para": 0.4,
    "silver.sts": 0.3,
    "silver.sick": 0.05,
}
_LONGEST = 60  # words
_RAREST = 6  # A template or role seen fewer times is not learned.


@dataclass(frozen=True, eq=False)
class AlignedGraph:
    graph: Amr
    forms: list[Form]
    slots: dict[int, int]  # Each node's place among the nodes of its word, if it has room.
    share: float
    gold: bool


def derivations(folder: Path) -> dict[str, list[str]]:
    """For each word, the stems of the concepts that PropBank and ISI's lists derive from it."""
    derived = defaultdict(list)
    for line in read_lines(folder / "verbalization-list-v1.06.txt"):
        if match := re.match(r"(?:MAYBE-)?VERBALIZE (\S+) TO .*?(\S+)-\d\d\b", line):
            derived[match[1]].append(match[2])
    for line in read_lines(folder / "morph-verbalization-v1.01.txt"):
        verb, *nouns = re.findall(r'"([^"]+)"', line) or [""]
        for noun in nouns:
            derived[noun].append(verb)
    for frame in _frames(folder):
        for alias, _ in frame["aliases"]:
            derived[alias].append(stem(frame["id"]))
    return dict(derived)


def _frames(folder: Path) -> list[dict[str, Any]]:
    return [frame for frame in map(json.loads, read_lines(folder / "frames.jsonl")) if frame["amr"]]


def aligned_graphs(folder: Path) -> list[AlignedGraph]:
    graphs = []
    for name in SHARES:
        for graph in read_graphs(read_corpus(folder / f"{name}.amr.xz")):
            if 0 < len(graph.words) <= _LONGEST:
                graphs.append((graph, name))
                if "little-prince" in name:  # It comes tokenised, and users' text does not.
                    raw = re.sub(r" (?=[.,;:!?]|n't\b|'\w)", "", graph.sentence)
                    graphs.append((replace(graph, sentence=raw, words=split_words(raw)), name))
    derived = derivations(folder)
    examples = []
    all_forms = word_forms([graph.words for graph, _ in graphs])
    for (graph, name), forms in zip(graphs, all_forms, strict=True):
        aligned, order = align(graph, forms, derived)
        used: Counter[int | None] = Counter()
        slots = {}
        for node in order:
            word = aligned.nodes[node].word
            if used[word] < SLOTS:
                slots[node] = used[word]
                used[word] += 1
        examples.append(AlignedGraph(aligned, forms, slots, SHARES[name], name.startswith("gold")))
    return examples


def vocabulary(folder: Path, examples: Sequence[AlignedGraph]) -> dict[str, Any]:
    """The templates, roles, roots and frames that a new parser will know."""
    seen = [
        (node, example.forms[node.word], slot, example.share)
        for example in examples
        for index, slot in example.slots.items()
        if (node := example.graph.nodes[index]).word is not None
    ]
    stems: dict[str, Counter[str]] = defaultdict(Counter)
    for lemma, options in derivations(folder).items():
        stems[lemma].update(dict.fromkeys(options, 1))
    for node, form, slot, _ in seen:
        if slot == 0 and not node.constant and node.label[:3] == form.lemma[:3]:
            stems[form.lemma][stem(node.label)] += 1
    roots = {
        lemma: others[0]
        for lemma, counts in stems.items()
        if lemma.isalpha() and (others := [s for s, _ in counts.most_common() if s != lemma])
    }
    frames = {frame["id"] for frame in _frames(folder)}
    frames |= {node.label for node, _, _, _ in seen if node.label.endswith("-91")}
    lexicon = Lexicon(roots, frozenset(frames))
    templates: dict[str, float] = defaultdict(float)
    for node, form, _, share in seen:
        templates[lexicon.template(node, form)] += share
    roles = Counter(edge.role for example in examples for edge in example.graph.edges)
    return {
        "templates": ["", *sorted(name for name, count in templates.items() if count >= _RAREST)],
        "roles": ["", *sorted(role for role, count in roles.items() if count >= _RAREST)],
        "roots": roots,
        "frames": sorted(frames),
    }
