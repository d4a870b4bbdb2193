"""Where Amrite's own files are, and how it writes a file without risking the old one."""

import shutil
from collections.abc import Collection
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries app.py, pages/ and assets/ inside the package; a checkout has them beside it.
# They have a folder of their own there, because Streamlit makes all beside app.py importable.
ROOT = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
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
    except OSError as error:  # Name the user's file, not ours.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def copy_whole(source: Path, target: Path, only: Collection[str] | None = None) -> None:
    """Copy a folder, or `only` these of its files. The copy appears when it is complete."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        for path in source.rglob("*"):
            if path.is_file() and (only is None or path.name in only):
                copy = partial / path.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        partial.rename(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
