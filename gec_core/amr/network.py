"""The parser's network: concepts for each word, then a score for each pair of concepts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime.packing import Layout
from gec_core.runtime.recurrent import Bidirectional
from gec_core.runtime.t5_tokens import Tokens
from gec_core.text.words import Word

SLOTS = 4  # The most nodes that one word can have.
_REACH = 12  # Words further apart than this count as equally far.


def word_tokens(tokens: Tokens, words: Sequence[Word]) -> list[range]:
    """The indexes of the tokens that overlap each word."""
    ends = tokens.ends
    return [
        range(bisect_right(ends, word.start), bisect_left(ends, word.end) + 1) for word in words
    ]


def word_features(
    states: Sequence[Tensor], layout: Layout, prefix: int, spans: Sequence[Sequence[range]]
) -> Tensor:
    """Each word's mean state at the bottom, middle and top of T5's lower encoder."""
    layers = torch.stack([states[0], states[len(states) // 2], states[-1]], dim=1)
    layers = functional.normalize(layers, dim=-1).flatten(1)
    members: list[int] = []
    offsets: list[int] = []
    first = prefix
    for length, sentence in zip(layout.lengths, spans, strict=True):
        for span in sentence:
            offsets.append(len(members))
            members += range(first + span.start, first + span.stop)
        first += length
    index, starts = (torch.tensor(values, device=layout.device) for values in (members, offsets))
    return functional.embedding_bag(index, layers, starts, mode="mean")


class PairScores(NamedTuple):
    top: Tensor  # [sentences, nodes]
    parent: Tensor  # [sentences, source, target]; a softmax over sources picks a parent.
    real: Tensor  # The same shape: which pairs are not padding.
    role: Tensor  # [real pairs, roles]; role 0 is "no edge".


class ParserNetwork(nn.Module):
    def __init__(self, inputs: int, templates: int, roles: int, width: int) -> None:
        super().__init__()
        node, pair = width // 2, width // 4
        self.standardise = nn.BatchNorm1d(3 * inputs, eps=1e-8, momentum=None, affine=False)
        self.project = nn.Linear(3 * inputs, width * 3 // 4)
        self.context = Bidirectional(nn.LSTM, width * 3 // 4, width, depth=2, dropout=0.25)
        self.slots = nn.Linear(width * 7 // 4, SLOTS * node)
        self.template = nn.Linear(node, templates)  # Template 0 is "no node".
        self.embed_template = nn.Embedding(templates, node)
        self.mix = nn.TransformerEncoderLayer(
            node, 4, width, 0.1, batch_first=True, norm_first=True
        )
        self.ends = nn.Linear(node, 2 * pair + 2 * node)
        self.distance = nn.Embedding(2 * _REACH + 1, pair)
        self.top = nn.Linear(node, 1)
        self.pair = nn.Linear(pair, 1 + roles)
        self.dropout = nn.Dropout(0.2)
        nn.init.normal_(self.embed_template.weight, std=0.3)
        nn.init.normal_(self.distance.weight, std=0.3)

    def read(self, features: Tensor, layout: Layout) -> Tensor:
        """Word features to a state for each slot: [words, SLOTS, node width]."""
        words = self.dropout(self.project(self.standardise(features)))
        states = torch.cat([words, self.context(words, layout)], dim=1)
        return functional.gelu(self.slots(states)).unflatten(1, (SLOTS, -1))

    def relate(self, states: Tensor, templates: Tensor, words: Tensor, nodes: Layout) -> PairScores:
        """Score pairs, given each node's slot state, template and word index."""
        x = nodes.pad(self.dropout(states + self.embed_template(templates)))
        x = self.mix(x, src_key_padding_mask=~nodes.real)
        node, pair = x.shape[-1], self.distance.embedding_dim
        source, target, query, key = self.ends(x).split([pair, pair, node, node], dim=-1)
        places = nodes.pad(words).flatten()
        real = nodes.real[:, :, None] & nodes.real[:, None]
        rows, first, second = real.nonzero(as_tuple=True)
        first, second = rows * nodes.width + first, rows * nodes.width + second
        apart = (places[second] - places[first]).clamp(-_REACH, _REACH) + _REACH
        hidden = source.flatten(0, 1).index_select(0, first)
        hidden += target.flatten(0, 1).index_select(0, second)
        hidden += self.distance.weight.to(source.dtype).index_select(0, apart)
        scores = self.pair(hidden.relu_()).float()
        affinity = (query @ key.transpose(1, 2)).float() / node**0.5
        parent = affinity.index_put((real,), scores[:, 0], accumulate=True)
        role = scores[:, 1:]
        role[:, 0] -= affinity[real]
        itself = torch.eye(nodes.width, dtype=torch.bool, device=x.device)
        return PairScores(
            self.top(x)[..., 0].float().masked_fill(~nodes.real, -1e9),
            parent.masked_fill(~nodes.real[:, :, None] | itself, -1e9),
            real,
            role,
        )
