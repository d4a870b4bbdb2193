"""CUDA graphs. A small pass is hundreds of tiny kernels, and a GPU mostly waits for Python."""

from collections.abc import Callable, Hashable
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only


def round_up(size: int) -> int:
    """To a power of four, so that few shapes occur."""
    return 4 ** ((max(int(size) - 1, 15).bit_length() + 1) // 2)


def _tensors(arguments: Any) -> list[Tensor]:
    return [leaf for leaf in tree_leaves(arguments) if isinstance(leaf, Tensor)]


class Replays:
    """Records a function's kernels once for each shape of its arguments, and then replays them."""

    def __init__(self) -> None:
        self._recorded: dict[Hashable, tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}
        self._pool: Any = None

    @torch.inference_mode()
    def run(self, function: Callable[..., Tensor], key: Hashable, *arguments: Any) -> Tensor:
        """`key` stands for any memory that `function` uses beside its arguments and weights."""
        given = _tensors(arguments)
        key = key, *(tensor.shape for tensor in given)
        if key not in self._recorded:
            fixed, graph = tree_map_only(Tensor, Tensor.clone, arguments), torch.cuda.CUDAGraph()
            function(*fixed)  # The first run chooses kernels, which cannot be recorded.
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                output = function(*fixed)
            self._recorded[key], self._pool = (graph, _tensors(fixed), output), graph.pool()
        graph, inputs, output = self._recorded[key]
        for place, tensor in zip(inputs, given, strict=True):
            place.copy_(tensor)
        graph.replay()
        return output.clone()
