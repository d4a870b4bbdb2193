"""Align AMR nodes to words by rule, in the manner of JAMR (Flanigan et al. 2014).

    The teacher can't swim.    (p / possible-01 :polarity -
                                  :ARG1 (s / swim-01 :ARG0 (p2 / person :ARG0-of (t / teach-01))))

First, nodes take the words that they match: swim-01 by its lemma, teach-01 by derivation,
possible-01 and `-` by cue words. Where a word occurs twice, the one nearer to the node's
aligned neighbours wins. Then the other nodes join a neighbour: person joins teach-01.
"""

from collections.abc import Collection, Mapping, Sequence

import regex
from rapidfuzz.distance import Prefix

from gec_core.amr.graph import Amr, Node
from gec_core.amr.lexicon import Form, stem

# Function words that stand for a concept without resembling it.
_CUES = {
    label: frozenset(words.split())
    for label, words in {
        "-": "not n't no never without nor neither none nothing nobody cannot non unless",
        "+": "please",
        "i": "me my mine myself",
        "you": "your yours yourself yourselves",
        "he": "him his himself",
        "she": "her hers herself",
        "it": "its itself",
        "we": "us our ours ourselves 's",
        "they": "them their theirs themselves",
        "this": "these",
        "that": "those",
        "person": "people who one those",
        "thing": "what",
        "ever": "never",
        "and": "; & also plus",
        "or": "nor either",
        "possible": "can ca could may might maybe perhaps cannot able",
        "obligate": "must have shall need ought",
        "recommend": "should ought",
        "contrast": "but however while yet whereas",
        "cause": "because so since therefore thus why due for as hence",
        "resemble": "like as",
        "have-concession": "although though but despite yet however nevertheless",
        "have-condition": "if unless",
        "be-located-at": "be",
        "exemplify": "example instance",
        "include": "of among",
        "mean": ":",
        "say": "according",
        "before": "ago",
        "rate-entity": "every per",
        "equal": "as",
        "percentage-entity": "% percent",
        "dollar": "$",
        "amr-unknown": "what who whom whose which where when why how ?",
        "interrogative": "? whether",
        "expressive": "!",
        "good": "better best well",
        "bad": "worse worst",
    }.items()
}
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
# Whom an unmatched node would rather join: the role of its edge to that neighbour.
_JOINS = (":name", ":unit", ":ARG0-of", ":ARG1-of", ":ARG2-of", ":ARG2", ":op1", ":value")
_WORDLESS = regex.compile(r"-(?:91|entity|quantity)$|^(?:and|multi-sentence|imperative)$")
EXACT, DERIVED, CUED, PREFIX, PART = 5, 4, 3, 2, 1


def align(
    graph: Amr, forms: Sequence[Form], derived: Mapping[str, Collection[str]], *, guess: bool = True
) -> tuple[Amr, list[int]]:
    """Give a word to each node that lacks one. Also returns the order in which they got one.

    `derived` lists, for a lemma, the stems of concepts that it may stand for. Without `guess`,
    a node stays unaligned unless it matches a word, or is a kind that has no word of its own.
    """
    if not forms:
        return graph, []
    neighbours: list[list[int]] = [[] for _ in graph.nodes]
    for source, _, target in graph.edges:
        neighbours[source].append(target)
        neighbours[target].append(source)
    matches = [
        {i: score for i, form in enumerate(forms) if (score := _match(node, form, derived))}
        for node in graph.nodes
    ]
    words = {index: node.word for index, node in enumerate(graph.nodes) if node.word is not None}
    _take_matches(matches, neighbours, words)
    if guess and not words:
        words[graph.top] = 0
    _join_neighbours(graph, forms, words, guess=guess)
    return graph.aligned([words.get(node) for node in range(len(graph.nodes))]), list(words)


def _match(node: Node, form: Form, derived: Mapping[str, Collection[str]]) -> int:
    """How surely `form` is the word of `node`; 0 for not at all."""
    label, word = stem(node.label), form.text.lower().replace("’", "'")
    spellings = (word, form.lemma)
    if label in (*spellings, form.number) and label not in ("-", "+", "name"):
        return EXACT
    if label in derived.get(form.lemma, ()) or label in derived.get(word, ()):
        return DERIVED
    if not _CUES.get(label, frozenset()).isdisjoint(spellings):
        return CUED
    if label == "name":  # Most are the `name` of a named entity, which has no word of its own.
        return EXACT if node.label != label and label in spellings else 0
    if label == "-":
        return PART if word.startswith(_NEGATIVE_PREFIXES) or word.endswith("less") else 0
    if label in ("more", "most"):
        ending = "er" if label == "more" else "est"
        return PART if word.endswith(ending) and word != form.lemma else 0
    if node.label.endswith(("-91", "-entity", "-quantity")):
        return 0
    first = label.replace(".", "-").split("-")[0]
    if first in spellings:
        return CUED
    bare = [word.removeprefix(prefix) for prefix in _NEGATIVE_PREFIXES]
    shared = max(Prefix.similarity(first, text) for text in (*spellings, *bare))
    return PREFIX if shared >= 4 or shared == len(first) == 3 < len(word) < 8 else 0


def _take_matches(
    matches: list[dict[int, int]], neighbours: list[list[int]], words: dict[int, int]
) -> None:
    """Align the surest node first, again and again. Only a PART match shares a word."""
    while True:
        taken = set(words.values())
        best: tuple[tuple[float, ...], int, int] | None = None
        for node, scores in enumerate(matches):
            if node in words or not scores:
                continue
            near = [words[other] for other in neighbours[node] if other in words] or [
                words[far]
                for other in neighbours[node]
                for far in neighbours[other]
                if far in words
            ]
            free = {
                word: score
                for word, score in scores.items()
                if (word in near if score == PART else word not in taken)
            }
            for word, score in free.items():
                distance = sum(abs(word - other) for other in near) / len(near) if near else 99
                rank = (score > PREFIX, len(free) == 1, score - distance / 2, -word)
                if best is None or rank > best[0]:
                    best = (rank, node, word)
        if best is None:
            return
        words[best[1]] = best[2]


def _join_neighbours(
    graph: Amr, forms: Sequence[Form], words: dict[int, int], *, guess: bool
) -> None:
    def preference(role: str) -> int:
        return _JOINS.index(role) if role in _JOINS else len(_JOINS)

    # Each option is (node, the neighbour to join): children by role, and last the parents.
    options = [(e.source, e.target) for e in sorted(graph.edges, key=lambda e: preference(e.role))]
    options += [(edge.target, edge.source) for edge in graph.edges]
    if not guess:
        heads = {edge.source for edge in graph.edges if edge.role in _JOINS}
        options = [o for o in options if o[0] in heads or _WORDLESS.search(graph.nodes[o[0]].label)]
    while option := next((o for o in options if o[0] not in words and o[1] in words), None):
        node, word = option[0], words[option[1]]
        if graph.nodes[node].label in ("and", "multi-sentence"):
            parts = [words[e.target] for e in graph.edges if e.source == node and e.target in words]
            between = range(min(parts, default=0), max(parts, default=0))
            word = next((i for i in reversed(between) if forms[i].text in ",;.:!?-"), word)
        words[node] = word
