"""From English sentences to typed, explained and guarded proposals."""

from collections.abc import Sequence
from dataclasses import replace

from gec_core.amr.reading import read_graphs
from gec_core.downloads import base_folder
from gec_core.english.annotation import differences_of
from gec_core.english.decoding import rewrite_all, second_opinions
from gec_core.english.drafting import trusting_decode
from gec_core.english.graph_source import GraphSource
from gec_core.english.model import AmrGec
from gec_core.english.sentence import Sentence, view_of
from gec_core.english.spelling import mend_spelling
from gec_core.runtime.device import choose_backend
from gec_core.runtime.linear import prepare
from gec_core.runtime.weights import Base, Trained
from gec_core.text.calibration import Proposal
from gec_core.text.options import Request


class EnglishCorrector:
    """A `second` corrector says how likely it finds this one's edits, which is good evidence."""

    def __init__(
        self, model: AmrGec, source: GraphSource, second: "EnglishCorrector | None" = None
    ) -> None:
        self.model, self.source, self.second = model, source, second

    @classmethod
    def load(cls, trained: Trained, second: "EnglishCorrector | None" = None) -> "EnglishCorrector":
        settings, backend = trained.settings, choose_backend()
        model = AmrGec(Base(base_folder(settings["base"])), settings)
        model.load_state_dict(trained.tensors)
        prepare(model, backend)
        if second:
            return cls(model, replace(second.source, reader=second.model.lower), second)
        return cls(model, GraphSource.load(settings, backend))

    def propose(self, requests: Sequence[Request]) -> list[list[Proposal] | None]:
        """The proposals for each sentence, or None where the model wrote another sentence."""
        views = list(map(view_of, requests))
        graphs = self.source.preferring(
            (view.text, read_graphs(request.graph)[0])
            for view, request in zip(views, requests, strict=True)
            if request.graph
        )
        texts = [view.text for view in views]
        rewrites = rewrite_all(self.model, texts, graphs, trusting_decode, mend_spelling)
        sentences = list(map(Sentence, requests, views, rewrites))
        changed = [sentence for sentence in sentences if sentence.changed]
        if self.second:
            own = [sentence.rewrite for sentence in changed]
            reviewed = second_opinions(self.second.model, replace(graphs, reader=None), own)
            for sentence, rewrite in zip(changed, reviewed, strict=True):
                sentence.rewrite = rewrite
        pairs = [(sentence.view.text, sentence.rewrite.output.text) for sentence in changed]
        for sentence, found in zip(changed, differences_of(pairs), strict=True):
            sentence.changes = found
        misspelt = [sentence for sentence in sentences if sentence.missed]
        pairs = [(sentence.view.text, sentence.respelled) for sentence in misspelt]
        for sentence, found in zip(misspelt, differences_of(pairs), strict=True):
            sentence.spellings = found
        return [None if sentence.refused else sentence.proposals() for sentence in sentences]
