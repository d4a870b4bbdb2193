"""Find the pretrained models that Amrite builds on, fetching them on first use.

A folder named by AMRITE_MODELS is searched first, then the download cache. The network is
used only when both lack the model.
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from gec_core.errors import ModelError
from gec_core.storage import ASSETS

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
OFFLINE = (
    "With no network here, run `amrite fetch FOLDER` on another machine, bring the folder, "
    "and set AMRITE_MODELS to it."
)


@dataclass(frozen=True)
class BaseModel:
    repository: str
    revision: str
    megabytes: int


BASE_MODELS = {
    "flan-t5-base": BaseModel(
        "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 990
    ),
    "flan-t5-large": BaseModel(
        "google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3130
    ),
    "bert-base-chinese": BaseModel(
        "google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", 410
    ),
}
DOWNLOADED: dict[str, int] = {}  # Megabytes so far of each download under way, for the app to show.


def supplied(name: str) -> Path | None:
    """The user's own copy of a model, if AMRITE_MODELS holds one."""
    root = os.environ.get("AMRITE_MODELS")
    return Path(root, name) if root and Path(root, name).exists() else None


def model_file(name: str) -> Path:
    """A file that ships in assets/models, or the user's replacement for it."""
    return supplied(name) or ASSETS / "models" / name


def find_base(name: str) -> Path | None:
    """The folder of a base model, if it is on this machine."""
    if folder := supplied(name):
        if missing := [file for file in BASE_FILES if not (folder / file).is_file()]:
            raise ModelError(f"{folder} lacks {', '.join(missing)}.")
        return folder
    from huggingface_hub import try_to_load_from_cache

    model = BASE_MODELS[name]
    paths = [
        try_to_load_from_cache(model.repository, f, revision=model.revision) for f in BASE_FILES
    ]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def base_folder(name: str) -> Path:
    """The folder of a base model, downloaded now if need be."""
    if folder := find_base(name):
        return folder
    from huggingface_hub import hf_hub_download

    class Progress(tqdm):  # type: ignore[misc]
        def update(self, n: float | None = 1) -> bool | None:
            DOWNLOADED[name] = int(self.n) // 1_000_000
            return super().update(n)

    model = BASE_MODELS[name]
    print(f"Downloading {name} ({model.megabytes} MB). This happens only once.", file=sys.stderr)
    DOWNLOADED[name] = 0
    try:
        paths = [
            hf_hub_download(model.repository, file, revision=model.revision, tqdm_class=Progress)
            for file in BASE_FILES
        ]
    except Exception as error:  # The client's failures share no base class.
        raise ModelError(
            f"The base model {name} ({model.megabytes} MB) is missing, and downloading it failed "
            f"({type(error).__name__}). Check the connection and free disk space, and try again. "
            + OFFLINE
        ) from error
    finally:
        DOWNLOADED.pop(name, None)
    return Path(paths[0]).parent
