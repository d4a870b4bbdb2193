"""Read the training and evaluation files in a data folder."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path

from gec_core.errors import InputError


@dataclass(frozen=True)
class Pair:
    """A text and one or more corrections of it."""

    source: str
    targets: tuple[str, ...]
    level: str = ""

    @property
    def has_error(self) -> bool:
        return self.source not in self.targets


def read_corpus(path: Path) -> str:
    """The text of a UTF-8 file, which is compressed if its name ends in .xz."""
    try:
        content = path.read_bytes()
        return (lzma.decompress(content) if path.suffix == ".xz" else content).decode("utf-8-sig")
    except (OSError, lzma.LZMAError, UnicodeDecodeError) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from error


def read_lines(path: Path) -> list[str]:
    return [line.rstrip("\r") for line in read_corpus(path).removesuffix("\n").split("\n")]


def read_pairs(path: Path) -> list[Pair]:
    """Lines of `{"source": …, "targets": […]}`."""
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                row = json.loads(line)
                pairs.append(Pair(row["source"], tuple(row["targets"]), row.get("level", "")))
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(
                    f'{path}, line {number}: expected JSON with "source" and "targets".'
                ) from error
    return pairs
