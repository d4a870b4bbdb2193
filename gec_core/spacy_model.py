"""spaCy's small English pipeline, which ERRANT and the AMR lemmas need."""

import asyncio
import sys
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from gec_core.downloads import OFFLINE, supplied
from gec_core.errors import ModelError

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_sm"
_PACKAGE = "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_INSIDE = f"site-packages/{NAME}/{NAME}-3.8.0"


@cache
def load_spacy() -> "Language":
    import spacy

    source = spacy_folder()
    try:
        return spacy.load(source, exclude=["ner"])
    except (OSError, ValueError) as error:
        raise ModelError(f"spaCy's model in {source} is damaged: {error}") from error


def spacy_folder() -> Path:
    """The user's copy, an installed one or the cached one, which is fetched on first use."""
    package = find_spec(NAME)
    installed = Path(package.origin).parent.glob(f"{NAME}-*") if package and package.origin else ()
    return supplied(NAME) or next(iter(installed), None) or _cached()


def _cached() -> Path:
    folder = user_cache_path("amrite") / NAME
    if folder.exists():
        return folder
    print(f"Downloading spaCy's {NAME} (12 MB)…", file=sys.stderr)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as unpacked:
            asyncio.run(_download(Path(unpacked)))
            Path(unpacked, _INSIDE).rename(folder)
    except Exception as error:  # The client's failures share no base class.
        if not folder.exists():  # Another process may have finished first.
            raise ModelError(
                f"spaCy's English model {NAME} (12 MB) is missing, and downloading it failed "
                f"({type(error).__name__}). Check the connection and try again, or run "
                f"`python -m spacy download {NAME}`. {OFFLINE}"
            ) from error
    return folder


async def _download(destination: Path) -> None:
    from rattler import Channel, Client, package_streaming

    url = Channel("conda-forge").base_url + _PACKAGE
    await package_streaming.download_and_extract(Client(), url, destination, bytes.fromhex(_SHA256))
