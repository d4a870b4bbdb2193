"""The loops between the CPU's matrix products, compiled by Numba.

In PyTorch each of these is several passes over memory and as many calls, and together they
cost more than the products. They run on one thread: a second pool would fight PyTorch's.
All arrays are contiguous, and all floats have 32 bits.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import float32 as f32
from numpy import uint64 as u64  # Numba wraps a signed index around, which prevents vectors.

Array = np.ndarray[Any, Any]
PLAIN, GELU, GATED = 0, 1, 2  # Activations. GATED is GELU of a row's first half, times its second.

_inlined = njit(fastmath=True, error_model="numpy", forceinline=True)
_intrinsic: Any = intrinsic(prefer_literal=True)


def _compiled(function: Callable[..., None]) -> Callable[..., None]:
    compiled = njit(fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # With no folder to write to, each start compiles again.
        compiled.enable_caching()
    return compiled


@_inlined
def _exp(x: f32) -> f32:
    """A short series for a small exponent, raised to the 64th. The C library's has no vectors."""
    x = min(max(x, f32(-30)), f32(30)) * f32(1 / 64)
    y = f32(1 / 6) + x * (f32(1 / 24) + x * f32(1 / 120))
    y = f32(1) + x * (f32(1) + x * (f32(1 / 2) + x * y))
    y = (y * y) * (y * y)
    y = (y * y) * (y * y)
    return (y * y) * (y * y)


@_inlined
def _gelu(x: f32) -> f32:
    """T5's form, with tanh written as a sigmoid. BERT's differs by far less than int8 rounds."""
    return x / (f32(1) + _exp(x * (f32(-1.5957691) - f32(0.0713548) * x * x)))


@_compiled
def quantise(x: Array, gains: Array, epsilon: float, values: Array, scales: Array) -> None:
    """Fill bytes and a scale for each row, such that x ≈ (values - 128) * scales[:, None].

    With `gains`, it is T5's norm of x that they stand for.
    """
    width = x.shape[1]
    for row in range(len(x)):
        # A float's bits without the sign order it by size, and integers' maximum has vectors.
        bits, squares = np.int32(1 << 26), f32(0)
        if len(gains):
            for i in range(width):
                squares += x[row, i] * x[row, i]
                bits = max(bits, np.int32(f32(x[row, i] * gains[i]).view(np.int32) & 0x7FFFFFFF))
        else:
            for i in range(width):
                bits = max(bits, np.int32(f32(x[row, i]).view(np.int32) & 0x7FFFFFFF))
        step = np.int32(bits).view(f32) / f32(127)
        steps = f32(1) / step
        if len(gains):
            scales[row] = step / np.sqrt(squares / width + epsilon)
            for i in range(width):
                values[row, i] = np.int32(x[row, i] * gains[i] * steps + f32(128.5))
        else:
            scales[row] = step
            for i in range(width):
                values[row, i] = np.int32(x[row, i] * steps + f32(128.5))


@_compiled
def finish(
    y: Array, offsets: Array, scales: Array, bias: Array, activation: int, other: Array
) -> None:
    """Make each row (y - offsets) * scale + bias. Then activate it, or add any `other` rows.

    Gated rows have no bias, and are written to `other`.
    """
    width = y.shape[1]
    for row in range(len(scales)):
        scale, half = scales[row], u64(width // 2)
        if activation == GATED:
            for i in range(half):
                value = (y[row, half + u64(i)] - offsets[half + u64(i)]) * scale
                other[row, i] = _gelu((y[row, i] - offsets[i]) * scale) * value
        elif activation == GELU:
            for i in range(width):
                y[row, i] = _gelu((y[row, i] - offsets[i]) * scale + bias[i])
        elif len(other):
            for i in range(width):
                y[row, i] = (y[row, i] - offsets[i]) * scale + bias[i] + other[row, i]
        else:
            for i in range(width):
                y[row, i] = (y[row, i] - offsets[i]) * scale + bias[i]


@_compiled
def likeliest(logits: Array, tokens: Array, scores: Array) -> None:
    """Fill in each row's best tokens, best first, and their log probabilities."""
    last = tokens.shape[1] - 1
    for row in range(len(logits)):
        for place in range(last + 1):
            scores[row, place] = -1e30
        for first in range(0, logits.shape[1], 128):
            block, better, least = logits[row, first : first + 128], False, scores[row, last]
            for i in range(len(block)):
                better |= block[i] > least
            for i in range(len(block) if better else 0):
                place = last
                while place >= 0 and block[i] > scores[row, place]:
                    if place < last:
                        scores[row, place + 1] = scores[row, place]
                        tokens[row, place + 1] = tokens[row, place]
                    scores[row, place], tokens[row, place] = block[i], first + i
                    place -= 1
        top, total = scores[row, 0], f32(0)
        for i in range(logits.shape[1]):
            total += _exp(logits[row, i] - top)
        for place in range(last + 1):
            scores[row, place] -= top + np.log(total)


@_intrinsic  # type: ignore[untyped-decorator]
def _registers(_: Any, size: Any = None) -> Any:
    """So many floats on the stack, which the compiler can keep in vector registers."""

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(types.f4), size.literal_value)

    return types.CPointer(types.f4)(size), generate


@cache
def attention(size: int) -> Callable[..., None]:
    """The loop for heads of this size. `runtime.attention` explains its arguments."""

    def attend(
        queries: Array, store: Array, slots: Array, counts: Array, lengths: Array,
        bias: Array, causal: bool, scale: float, scores: Array, out: Array,
    ) -> None:  # fmt: skip
        query, mixed = _registers(size), _registers(size)
        width, last = out.shape[1], 0
        for row in range(len(lengths)):
            own, last = slots[row], last + lengths[row]
            for head in range(len(bias)):
                at = u64(head * size)
                keys, values = u64(store.shape[1] - 2 * width), u64(store.shape[1] - width)
                for token in range(last - lengths[row], last):
                    position = max(counts[row] - last + token, 0)  # Across, queries may be more.
                    seen = position + 1 if causal else counts[row]
                    for i in range(size):
                        query[i] = queries[u64(token), at + u64(i)] * f32(scale)
                    top, total, first = f32(-1e30), f32(0), u64(len(own) - 1 - position)
                    for j in range(seen):
                        score, slot = f32(0), u64(own[j])
                        for i in range(size):
                            score += query[i] * store[slot, keys + at + u64(i)]
                        scores[j] = score = score + bias[head, first + u64(j)]
                        top = max(top, score)
                    for j in range((seen + 15) // 16 * 16):
                        scores[j] = _exp(scores[j] - top) if j < seen else f32(0)
                        total += scores[j]
                    for i in range(size):
                        mixed[i] = 0
                    for j in range(seen):
                        weight, slot = scores[j], u64(own[j])
                        for i in range(size):
                            mixed[i] += weight * store[slot, values + at + u64(i)]
                    for i in range(size):
                        out[u64(token), at + u64(i)] = mixed[i] / total

    attend.__qualname__ += str(size)  # Else Numba's cache can link one size's code to another.
    return _compiled(attend)
