"""A frozen matrix of a base model, with a low-rank adapter (LoRA) that we train.

Frozen values are never parameters, so a model's `state_dict` holds just what we trained.
In int8 both the forward product and the gradient's product are quantised, which halves
their cost against bf16 on a CPU.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gec_core.runtime.device import Backend, has_vnni

Product = Callable[[Tensor], Tensor]
_MIDDLE = torch.tensor(128.5)  # 128 is the zero point; the half makes the cast round.


def quantise_rows(matrix: Tensor, largest: int = 127) -> tuple[Tensor, Tensor]:
    """Give int8 values and one scale a row, such that matrix ≈ values * scales[:, None]."""
    work = matrix.abs()
    scales = work.amax(dim=1).clamp_min(1e-12) / largest
    torch.div(matrix, scales[:, None], out=work).round_()
    return work.to(torch.int16).to(torch.int8), scales  # One cast is three times slower than two.


class Int8Product:
    """`x @ weight.T` in int8, with a scale for each row of both."""

    def __init__(self, weight: Tensor) -> None:
        # Without VNNI two products share a 16-bit sum; 7-bit weights cannot overflow it.
        values, self.scales = quantise_rows(weight, 127 if has_vnni() else 63)
        self.packed = torch.ops.onednn.qlinear_prepack(values.contiguous(), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: Tensor) -> Tensor:
        work = x.abs().contiguous()
        scales = work.amax(1, True)  # A row of zeros gives any values, and is scaled back to 0.
        values = torch.addcdiv(_MIDDLE, x, scales, value=127, out=work).short().byte()
        # oneDNN compiles a kernel for each number of rows, so a larger number is rounded up.
        rows = len(x)
        if spare := -rows % (1 if rows <= 32 else 8 if rows <= 128 else 16):
            values.resize_(rows + spare, x.shape[1])
        product: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            values, 1 / 127, 128, self.packed, self.scales, self.zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return (product.resize_(rows, product.shape[1]) if spare else product).mul_(scales)


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, product: Product, transposed: Product) -> Tensor:
        ctx.transposed = transposed
        return product(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed(gradient), None, None


def _product(weight: Tensor, backend: Backend, *, training: bool) -> Product:
    if backend.precision != "int8":
        dtype = torch.bfloat16 if backend.precision == "bf16" else torch.float32
        weight = weight.to(backend.device, dtype)
        return lambda x: functional.linear(x.to(dtype), weight).float()
    product = Int8Product(weight)
    if not training:
        return product
    # Rows differ widely in size, so their sizes move onto the gradient before it is quantised.
    sizes = weight.norm(dim=1).clamp_min(1e-12)
    transposed = Int8Product(weight.T / sizes)
    return lambda x: _WithGradient.apply(x, product, lambda gradient: transposed(gradient * sizes))


class Linear(nn.Module):
    """Maps [tokens, in] to [tokens, out]. Several `parts` are fused into one product."""

    product: Product
    quantised: bool
    bias: Tensor | None

    def __init__(self, *parts: Tensor, rank: int = 0, bias: Tensor | None = None) -> None:
        super().__init__()
        self.parts = parts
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
        self.product = _product(weight, backend, training=training)
        self.quantised = backend.precision == "int8"

    def forward(self, x: Tensor) -> Tensor:
        y = self.product(x)
        if self.adapting:
            y = y.addmm_(x @ self.down.T, self.up)
        return y if self.bias is None else y.add_(self.bias)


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
