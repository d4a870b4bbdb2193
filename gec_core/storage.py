"""Where Amrite's own files are, and how it writes a file without risking the old one."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries app.py, pages/ and assets/ inside the package; a checkout has them beside it.
ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves what was there."""
    if path.exists() and not path.is_file():  # A pipe or a device; a folder raises here.
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
