"""Average two stages of one model's training, which undoes some of the later one's overfitting."""

from gec_core.errors import InputError
from gec_core.runtime.weights import Trained

_GRAPH_RESIDUAL = "graph.output.weight"


def average(earlier: Trained, later: Trained) -> Trained:
    """Parts that only the later stage has are kept. The graph's residual began at zero."""
    tensors = dict(later.tensors)
    if any(
        name not in tensors or tensors[name].shape != old.shape
        for name, old in earlier.tensors.items()
    ):
        raise InputError("The second weights did not come from training the first ones further.")
    for name, tensor in later.tensors.items():
        if tensor.is_floating_point() and (name in earlier.tensors or name == _GRAPH_RESIDUAL):
            tensors[name] = (tensor + earlier.tensors.get(name, 0)) / 2
    return Trained(tensors, later.settings | {"averaged_with": earlier.settings.get("history")})
