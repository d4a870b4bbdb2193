"""Harper, an offline checker built on rules, as a system to score. It needs `amrite[bench]`."""

from collections.abc import Sequence
from importlib.util import find_spec

from gec_core.errors import InputError
from gec_core.text.dialect import AMERICAN, detect_dialect
from gec_core.text.edits import Edit, Result
from gec_core.text.language import ENGLISH


def harper_results(texts: Sequence[str]) -> list[Result]:
    """Harper's first suggestion for each problem, in each text's own dialect, or else British."""
    if not find_spec("harper"):
        raise InputError("Scoring Harper needs the harper-py package, from `amrite[bench]`.")
    from harper import Dialect, Language, Linter, SuggestionKind

    american, british = Linter(Dialect.AMERICAN), Linter(Dialect.BRITISH)
    results = []
    for text in texts:
        linter = american if detect_dialect(text) == AMERICAN else british
        edits: list[Edit] = []
        lints = linter.lint(text, language=Language.PLAINTEXT)
        for lint in sorted(lints, key=lambda lint: lint.span.start):
            if lint.suggestions and (not edits or edits[-1].end <= lint.span.start):
                first, span = lint.suggestions[0], lint.span
                start = span.end if first.kind == SuggestionKind.INSERT_AFTER else span.start
                edits.append(Edit(start, span.end, first.replacement_text))
        results.append(Result(text, ENGLISH, edits))
    return results
