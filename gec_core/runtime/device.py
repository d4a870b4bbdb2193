"""Choose a device, and a precision that is both fast and right on it."""

import os
from dataclasses import dataclass

import torch

from gec_core.errors import InputError

PRECISIONS = ("int8", "bf16", "fp32")  # Never fp16: T5's activations overflow it.


@dataclass(frozen=True)
class Backend:
    """Where the models run, and the number format of their frozen matrix products."""

    device: torch.device
    precision: str

    def __str__(self) -> str:
        return f"{self.device.type}, {self.precision}"

    def tensor(self, values: object) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)

    @property
    def fast_bf16(self) -> bool:
        """Whether bf16 is allowed, and beats fp32 on this hardware."""
        native = self.precision == "int8" and torch.cpu.get_capabilities().get("avx512_bf16")
        return self.precision == "bf16" or bool(native)

    def autocast(self) -> torch.autocast:
        """Run trainable layers in bf16 where that is fast."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.fast_bf16)


def choose_backend(device: torch.device | None = None) -> Backend:
    """Take CUDA, MPS or the CPU, unless AMRITE_DEVICE or AMRITE_PRECISION says otherwise."""
    device = device or _device()
    precision = os.environ.get("AMRITE_PRECISION") or _precision(device)
    if precision not in PRECISIONS:
        raise InputError(f"AMRITE_PRECISION is {precision!r}; use {', '.join(PRECISIONS)}.")
    if precision == "int8" and not _runs_int8(device):
        raise InputError("AMRITE_PRECISION=int8 needs an x86 CPU with AVX2. Use fp32.")
    return Backend(device, precision)


def has_vnni() -> bool:
    """Whether the CPU sums int8 products in 32 bits. Older ones saturate at 16."""
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_vnni") or features.get("avx_vnni"))


def _device() -> torch.device:
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [name for name, found in present.items() if found]
    name = os.environ.get("AMRITE_DEVICE") or usable[0]
    if name not in usable:
        raise InputError(f"AMRITE_DEVICE is {name!r}; this machine has {', '.join(usable)}.")
    return torch.device(name)


def _precision(device: torch.device) -> str:
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bf16"
    return "int8" if _runs_int8(device) else "fp32"


def _runs_int8(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and bool(torch.cpu.get_capabilities().get("avx2"))
    )
