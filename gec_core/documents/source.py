"""A user's file as bytes, within the limits, and bytes as text."""

import io
import zipfile
from pathlib import Path

import chardet

from gec_core.errors import InputError

MEGABYTE = 1 << 20
LARGEST_FILE = 50 * MEGABYTE
LARGEST_ARCHIVE = 500 * MEGABYTE  # Packed or unpacked. Word and Excel files are archives too.
LARGEST_XML = 40 * MEGABYTE  # Of a Word or Excel file. It takes ten times that when read.
MOST_FILES = 5000
_MOST_ENTRIES = 60 * MOST_FILES  # Clutter counts too, and so may the parts of Word files.
# What Windows, macOS and Excel save English and Chinese in.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5hkscs",
    "cp1252",
)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def require_size(size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise InputError(f"It is larger than the limit of {limit // MEGABYTE} MB.")


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        require_size(path.stat().st_size, limit)
        with path.open("rb") as file:
            content = file.read(limit + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error
    require_size(len(content), limit)
    return content


def decode(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=LARGEST_FILE, include_encodings=_ENCODINGS, compat_names=False
    )
    try:
        return content.decode(found["encoding"] or "")
    except (LookupError, UnicodeDecodeError) as error:
        raise InputError(
            "It is not plain text, or it is damaged. Save it as UTF-8 text."
        ) from error


def open_archive(content: bytes, kind: str, limit: int = LARGEST_ARCHIVE) -> zipfile.ZipFile:
    """Open a zip, or an Office file, whose contents are within the limits."""
    if not content:
        raise InputError("The file is empty.")
    if content.startswith(_OLD_OFFICE):
        raise InputError(
            f"It has a password, or is in an old Office format. Save it as a plain {kind} file."
        )
    if content.count(b"PK\x01\x02") > _MOST_ENTRIES:  # Or listing them would fill the memory.
        raise InputError(f"It holds more than the limit of {MOST_FILES:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"It is damaged, or is not a {kind} file.") from error
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise InputError(f"It unpacks to more than the limit of {limit // MEGABYTE} MB.")
    xml = (m.file_size for m in archive.infolist() if m.filename.endswith((".xml", ".rels")))
    if kind != ".zip" and sum(xml) > LARGEST_XML:
        raise InputError(f"Its text unpacks past the limit of {LARGEST_XML // MEGABYTE} MB.")
    return archive
