"""The files in a folder or a zip, without the clutter that systems leave there."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import regex

from gec_core.documents.source import MOST_FILES, decode, open_archive, read_bytes, require_size
from gec_core.errors import InputError

_CLUTTER = regex.compile(
    r"(?:^|/)(?:__MACOSX|~\$[^/]*|\.[^/.][^/]*|Thumbs\.db|desktop\.ini)(?:/|$)", regex.I
)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_UNSAFE = regex.compile(
    r'[<>:"/\\|?*\p{C}]|^[. ]+|[. ]+$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)', regex.I
)


class Member(NamedTuple):
    """A file that has not been read yet. `read` may raise `InputError`."""

    name: str
    read: Callable[[], bytes]


def _kept(members: Iterable[Member]) -> list[Member]:
    kept = list(islice((m for m in members if not _CLUTTER.search(m.name)), MOST_FILES + 1))
    if len(kept) > MOST_FILES:
        raise InputError(f"It holds more than the limit of {MOST_FILES:,} files.")
    return sorted(kept, key=lambda member: member.name.rsplit(".", 1))


def folder_members(folder: Path) -> list[Member]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}.")

    paths = (
        Path(root, name) for root, _, names in os.walk(folder, onerror=refuse) for name in names
    )
    return _kept(
        Member(
            os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace"),
            partial(read_bytes, path),
        )
        for path in paths
        if path.is_file() or path.is_symlink()
    )


def zip_members(content: bytes) -> list[Member]:
    archive = open_archive(content, ".zip")
    entries = [entry for entry in archive.infolist() if entry.filename[-1:] not in "/"]
    # Windows stores names in the local code page without saying which; zipfile guesses cp437.
    unmarked = [
        e for e in entries if not e.flag_bits & _UTF8_NAME and e.filename == e.orig_filename
    ]
    names = decode(
        b"\n".join(e.filename.replace("\n", " ").encode("cp437") for e in unmarked)
    ).split("\n")
    renamed = dict(zip(unmarked, names, strict=False))
    return _kept(
        Member(
            renamed.get(entry, entry.filename).replace("\\", "/"), partial(_unpack, archive, entry)
        )
        for entry in entries
    )


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError("The zip has a password. Unpack it, and load the folder.")
    require_size(entry.file_size)
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except (
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        EOFError,
        OSError,
        ValueError,
    ) as error:
        raise InputError("The zip is damaged here, or uses a rare kind of compression.") from error


def file_names(stems: Iterable[str], extension: str) -> list[str]:
    """Distinct names that every system accepts, for files about these people or things."""
    taken: set[str] = set()
    names = []
    for stem in stems:
        safe = _UNSAFE.sub("_", stem[:60]) or "_"
        options = (safe if n == 1 else f"{safe} ({n})" for n in range(1, len(taken) + 2))
        name = next(option for option in options if option.casefold() not in taken)
        taken.add(name.casefold())
        names.append(name + extension)
    return names


def write_zip(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
