"""A frozen matrix of a base model, with a low-rank adapter (LoRA) that we train.

Frozen values are never parameters, so a model's `state_dict` holds just what we trained.
In int8 both the forward product and the gradient's product are quantised, which halves
their cost against bf16 on a CPU.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime import kernels
from gec_core.runtime.device import Backend, has_vnni
from gec_core.runtime.kernels import GATED, GELU, PLAIN

Product = Callable[[Tensor], Tensor]
_NO_GAINS, _NO_ROWS = np.empty(0, np.float32), np.empty((0, 0), np.float32)


def quantise_rows(matrix: Tensor, largest: int = 127) -> tuple[Tensor, Tensor]:
    """Give int8 values and one scale a row, such that matrix ≈ values * scales[:, None]."""
    work = matrix.abs()
    scales = work.amax(dim=1).clamp_min(1e-12) / largest
    torch.div(matrix, scales[:, None], out=work).round_()
    return work.to(torch.int16).to(torch.int8), scales  # One cast is three times slower than two.


class RmsNorm(nn.Module):
    """T5's norm, which an int8 product can apply as it quantises."""

    gains: Tensor

    def __init__(self, gains: Tensor, epsilon: float) -> None:
        super().__init__()
        self.register_buffer("gains", gains.clone(), persistent=False)
        self.fused = self.gains.numpy(), epsilon

    def forward(self, x: Tensor) -> Tensor:
        return functional.rms_norm(x, self.gains.shape, self.gains, self.fused[1])


class Int8Product:
    """`x @ weight.T` in int8, with a scale for each row of both, and the rest of `Linear`."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, activation: int = PLAIN) -> None:
        # Without VNNI two products share a 16-bit sum; 7-bit weights cannot overflow it.
        values, self.scales = quantise_rows(weight, 127 if has_vnni() else 63)
        self.packed = torch.ops.onednn.qlinear_prepack(values.contiguous(), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        # What the 128 in each input adds. oneDNN would take it off, but more slowly than we do.
        self.offsets = values.numpy().sum(1, np.int32).astype("f") * 128 * self.scales.numpy()
        self.bias = (torch.zeros(len(weight)) if bias is None else bias).numpy()
        self.activation = activation

    def __call__(
        self, x: Tensor, norm: RmsNorm | None = None, onto: Tensor | None = None
    ) -> Tensor:
        # oneDNN compiles a kernel for each number of rows, so that number is rounded up.
        rows, width = x.shape
        spare = -rows % (4 if rows <= 32 else 8 if rows <= 128 else 16)
        values, scales = torch.empty(rows + spare, width, dtype=torch.uint8), np.empty(rows, "f")
        gains, epsilon = norm.fused if norm else (_NO_GAINS, 0.0)
        kernels.quantise(x.contiguous().numpy(), gains, epsilon, values.numpy(), scales)
        y: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            values, 1.0, 0, self.packed, self.scales, self.zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        gated = self.activation == GATED
        out = torch.empty(rows, len(self.bias) // 2) if gated else y[:rows] if spare else y
        other = out.numpy() if gated else _NO_ROWS if onto is None else onto.numpy()
        kernels.finish(y.numpy(), self.offsets, scales, self.bias, self.activation, other)
        return out


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, product: Product, transposed: Product) -> Tensor:
        ctx.transposed = transposed
        return product(x.detach()).detach()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed(gradient), None, None


def _product(weight: Tensor, backend: Backend) -> Product:
    """A product that has a gradient."""
    if backend.precision != "int8":
        dtype = torch.bfloat16 if backend.precision == "bf16" else torch.float32
        weight = weight.to(backend.device, dtype)
        return lambda x: functional.linear(x.to(dtype), weight).float()
    # Rows differ widely in size, so their sizes move onto the gradient before it is quantised.
    sizes = weight.norm(dim=1).clamp_min(1e-12)
    product, transposed = Int8Product(weight), Int8Product(weight.T / sizes)
    return lambda x: _WithGradient.apply(x, product, lambda gradient: transposed(gradient * sizes))


class Linear(nn.Module):
    """Maps [tokens, in] to [tokens, out]. Several `parts` are fused into one product.

    It also takes on the norm before it, and the activation or the residual sum after it, since
    in int8 these cost next to nothing beside the quantising and rescaling.
    """

    product: Product
    fused: Int8Product | None = None
    bias: Tensor | None
    centre: Tensor | None = None  # Taken off the input before it is quantised.

    def __init__(
        self, *parts: Tensor, rank: int = 0, bias: Tensor | None = None, activation: int = PLAIN
    ) -> None:
        super().__init__()
        self.parts, self.activation = parts, activation
        self.adapting = rank > 0
        self.register_buffer("bias", None if bias is None else bias.clone(), persistent=False)
        if rank:
            inputs, outputs = parts[0].shape[1], sum(map(len, parts))
            self.down = nn.Parameter(torch.empty(rank, inputs).uniform_(-1, 1) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(rank, outputs))

    @torch.no_grad()
    def prepare(self, backend: Backend, *, training: bool) -> None:
        """Convert the weight for `backend`. Outside training the adapter is merged into it."""
        weight, self.parts = torch.cat(self.parts).float(), ()
        if self.adapting and not training:
            weight.addmm_(self.up.T, self.down)
            self.adapting = False
            del self.up, self.down
        if backend.precision == "int8" and not training:
            bias = self.bias
            if self.centre is not None:
                bias = weight @ self.centre + (0 if bias is None else bias)
            self.fused = Int8Product(weight, bias, self.activation)
        else:
            self.product = _product(weight, backend)

    def forward(self, x: Tensor, norm: RmsNorm | None = None, onto: Tensor | None = None) -> Tensor:
        if self.fused:
            return self.fused(x if self.centre is None else x - self.centre, norm, onto)
        x = norm(x) if norm else x
        y = self._probe(x) if self.parts else self.product(x)
        if self.adapting:
            y = y.addmm_(x @ self.down.T, self.up)
        if self.bias is not None:
            y = y.add_(self.bias)
        if self.activation == GATED:
            gate, value = y.chunk(2, dim=-1)
            return functional.gelu(gate, approximate="tanh") * value
        if self.activation == GELU:
            return functional.gelu(y)
        return y if onto is None else onto + y

    def _probe(self, x: Tensor) -> Tensor:
        """A pass before `prepare` shows the usual input. It cannot be used with a fused norm.

        A few of BERT's inputs are always huge, and would leave int8 few steps for the others.
        """
        usual = x.median(dim=0).values
        if (x - usual).abs().amax(dim=1).median() < x.abs().amax(dim=1).median() / 2:
            self.centre = usual
        return torch.cat([x @ part.T for part in self.parts], dim=1)


class OutputLayer(Linear):
    """Never trains in int8, which would round away all but the peak of a softmax's gradient."""

    def prepare(self, backend: Backend, *, training: bool) -> None:
        if training and backend.precision == "int8":
            backend = Backend(backend.device, "bf16" if backend.fast_bf16 else "fp32")
        super().prepare(backend, training=training)


def prepare(model: nn.Module, backend: Backend, *, training: bool = False) -> None:
    """Make `model` ready to run on `backend`. Call it once, after loading trained weights."""
    for module in model.modules():
        if isinstance(module, Linear):
            module.prepare(backend, training=training)
    model.to(backend.device).train(training)
