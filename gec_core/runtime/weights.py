"""Read base models, and store the weights that we train."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from gec_core.downloads import model_file
from gec_core.errors import ModelError
from gec_core.runtime.linear import quantise_rows
from gec_core.storage import write_whole

_SCALES = ":scales"


def _read(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            return {
                name: file.get_tensor(name) for name in list(file.keys())
            }, file.metadata() or {}
    except (OSError, SafetensorError) as error:
        raise ModelError(f"The weights in {path} are missing or damaged: {error}") from error


class Base:
    """A pretrained model in Hugging Face's layout. Its file stays mapped while this lives."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._tensors, _ = _read(folder / "model.safetensors")

    def __getitem__(self, name: str) -> Tensor:
        return self._tensors[name]

    def size(self, prefix: str) -> int:
        """How many weights have names that start so."""
        return sum(t.numel() for name, t in self._tensors.items() if name.startswith(prefix))

    def matrices(self, prefix: str, *names: str) -> list[Tensor]:
        return [self[f"{prefix}.{name}.weight"] for name in names]


@dataclass(frozen=True)
class Trained:
    """Trained tensors, and the settings needed to rebuild their model."""

    tensors: Mapping[str, Tensor]
    settings: dict[str, Any]

    def save(self, path: Path) -> None:
        """Write safetensors, with matrices as int8 rows to keep the file small."""
        stored = {}
        for name, tensor in self.tensors.items():
            stored[name] = tensor.detach().cpu().contiguous()
            if tensor.ndim == 2 and tensor.is_floating_point():
                stored[name], stored[name + _SCALES] = quantise_rows(stored[name])
        write_whole(path, save(stored, {"settings": json.dumps(self.settings)}))

    @classmethod
    def load(cls, path: Path) -> "Trained":
        stored, metadata = _read(path)
        if "settings" not in metadata:
            raise ModelError(f"{path} was not written by `amrite train`.")
        tensors = {
            name: tensor * stored[name + _SCALES][:, None] if name + _SCALES in stored else tensor
            for name, tensor in stored.items()
            if not name.endswith(_SCALES)
        }
        return cls(tensors, json.loads(metadata["settings"]))


def load_trained(name: str) -> Trained:
    """Weights that ship with Amrite, unless AMRITE_MODELS holds a file of the same name."""
    return Trained.load(model_file(f"{name}.safetensors"))
