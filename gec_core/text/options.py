"""What a writer can choose about a check."""

from dataclasses import dataclass
from typing import NamedTuple

from gec_core.errors import InputError
from gec_core.text.dialect import AMERICAN, BRITISH
from gec_core.text.language import CHINESE, ENGLISH
from gec_core.text.script import SIMPLIFIED, TRADITIONAL

AUTO = "auto"
LONGEST_TEXT = 1_000_000  # characters
# The first model of each language is its default.
MODELS = {
    ENGLISH: ("quick", "careful"),
    CHINESE: ("bert-gru", "bert-lstm", "bert-trans", "gru-gru", "lstm-lstm", "trans-trans"),
}
# How each setting moves the confidence that an edit needs.
SUGGESTIONS = {"fewer": 0.2, "normal": 0.0, "more": -0.15}
CHOICES = {
    "lang": (AUTO, ENGLISH, CHINESE),
    "model": (AUTO, *MODELS[ENGLISH], *MODELS[CHINESE]),
    "dialect": (AUTO, BRITISH, AMERICAN),
    "script": (AUTO, SIMPLIFIED, TRADITIONAL),
    "suggestions": tuple(SUGGESTIONS),
    "explain_in": (ENGLISH, CHINESE),
}


def weights_name(model: str) -> str:
    """The file of a model's weights. Those that share one BERT adapter share a file."""
    return "bert-all" if model in ("bert-lstm", "bert-trans") else model


@dataclass(frozen=True)
class Options:
    lang: str = AUTO
    model: str = AUTO
    dialect: str = AUTO
    script: str = AUTO
    suggestions: str = "normal"
    explain_in: str = ENGLISH
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} cannot be {value!r}. Choose from {', '.join(choices)}.")
        if self.lang != AUTO and self.model not in (AUTO, *MODELS[self.lang]):
            raise InputError(f"The model {self.model} does not correct the language {self.lang}.")

    def model_for(self, lang: str) -> str:
        return self.model if self.model in MODELS[lang] else MODELS[lang][0]


class Request(NamedTuple):
    """One sentence for a corrector, with all else that its edits depend on."""

    sentence: str
    variety: str | None  # The essay's dialect or script, if it has one.
    chosen: bool  # Whether the writer asked for that variety.
    explain_in: str
    graph: str = ""  # PENMAN, to use in place of our parser's graph.
