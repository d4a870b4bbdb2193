"""Read PENMAN: our own, a corpus's, another parser's, or what a lecturer has just typed.

Broken syntax is refused with its place. Slips that parsers make are mended, and the graph's
`repairs` say how.
"""

import logging
from collections import defaultdict
from typing import Any

import penman
import regex

from gec_core.amr.graph import Amr, Edge, Node
from gec_core.errors import InputError
from gec_core.text.words import split_words

_TOKEN = regex.compile(r'#[^\n]*|"(?:[^"\\\n]|\\.)*"|[()"]|[^\s()"]+')
_VARIABLE = regex.compile(r"[a-z]\d*")
_DEEPEST = 200
logging.getLogger("penman").setLevel(logging.ERROR)  # It warns of what `repairs` already says.


def read_graphs(text: str) -> list[Amr]:
    """Graphs with their `# ::snt` sentences, and without `:wiki`.

    They come unaligned, unless `amrite parse` wrote them.
    """
    text = regex.sub(r"\r\n?", "\n", text).replace("\xa0", " ")  # As pasted from a slide.
    end = _check_brackets(text)
    try:
        return [_from_tree(tree) for tree in penman.iterparse(text[:end])]
    except penman.DecodeError as error:
        place = sum(len(line) + 1 for line in text.split("\n")[: (error.lineno or 1) - 1])
        reason = (error.message or "").lower().replace("role", "a role, such as :ARG0")
        raise _broken(text, place + (error.offset or 0), reason) from error


def _broken(text: str, place: int, reason: str) -> InputError:
    line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
    return InputError(f"This is not valid PENMAN. Line {line}, column {column}: {reason}.")


def _check_brackets(text: str) -> int:
    """Where the last graph ends. `penman` would stop at stray text, and drop all after it."""
    opened: list[int] = []
    end = 0
    for token in _TOKEN.finditer(text):
        if token[0] == '"':
            raise _broken(text, token.start(), "this quotation mark is never closed")
        if token[0] == "(":
            opened.append(token.start())
            if len(opened) > _DEEPEST:
                raise _broken(text, token.start(), f"it is nested more than {_DEEPEST} deep")
        elif opened and token[0] == ")":
            opened.pop()
            end = token.end()
        elif opened and token[0].startswith("# ::"):  # The next graph has begun.
            break
        elif not opened and token[0][0] != "#":
            what = "this bracket closes nothing" if token[0] == ")" else "this is outside any graph"
            raise _broken(text, token.start(), what)
    if opened:
        raise _broken(text, opened[-1], "this bracket is never closed")
    return end


def _from_tree(tree: penman.Tree) -> Amr:
    nodes: list[Node] = []
    index: dict[str, int] = {}
    links: list[tuple[int, str, int | str]] = []  # A target is a node, or still a name.
    repairs = []

    def define(variable: str | None, branches: list[tuple[str, Any]]) -> int:
        own, concept = len(nodes), dict(branches).get("/")
        nodes.append(Node(_bare(concept or "thing"), name=variable or ""))
        if not concept:
            repairs.append(f"{variable or 'A node'} had no concept, so it became “thing”.")
        if variable and index.setdefault(variable, own) != own:
            repairs.append(f"{variable} was defined twice, so it became two nodes.")
        for role, target in branches:
            if role == "/" or (role == ":wiki" and not isinstance(target, tuple)):
                continue
            if target is None:
                repairs.append(f"{role} of {variable} led nowhere, so it was dropped.")
            else:
                below = _bare(target) if isinstance(target, str) else define(*target)
                links.append((own, _bare(role), below))
        return own

    define(*tree.node)
    if len(unique := dict.fromkeys(links)) < len(links):
        repairs.append("An edge stood twice, so one was dropped.")
    edges = []
    for source, role, target in unique:
        if isinstance(target, str) and target not in index:
            if _VARIABLE.fullmatch(target):
                repairs.append(f"{target} is never defined, so it was read as text.")
                target = f'"{target}"'
            nodes.append(Node(target, constant=True, name=nodes[source].name + role))
            target = len(nodes) - 1
        edges.append(Edge(source, role, index[target] if isinstance(target, str) else target))
    sentence = tree.metadata.get("snt") or tree.metadata.get("tok", "")
    graph = Amr(sentence, split_words(sentence), nodes, edges, repairs=tuple(repairs))
    return _with_own_alignments(graph, tree.metadata)


def _with_own_alignments(graph: Amr, comments: dict[str, str]) -> Amr:
    if comments.get("tok", "").split() != [word.text for word in graph.words]:
        return graph
    words = defaultdict(list)
    for name, word in regex.findall(r"(\S+)~(\d{1,9})(?!\S)", comments.get("alignments", "")):
        if int(word) < len(graph.words):
            words[name].append(int(word))
    return graph.aligned([(words[node.name] or [None]).pop(0) for node in graph.nodes])  # type: ignore[list-item]


def _bare(symbol: str) -> str:
    """Without an alignment marker such as `~e.4`."""
    return symbol if symbol.endswith('"') else symbol.rsplit("~", 1)[0] or symbol
