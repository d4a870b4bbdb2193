"""The app on a free port, and a real browser to visit it with."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from gec_core.errors import AmriteError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

AMRITE = [sys.executable, "-m", "gec_core"]


class App(NamedTuple):
    url: str
    process: int


def has_browser() -> bool:
    return bool(find_spec("playwright") and shutil.which("chromium"))


@contextmanager
def chromium() -> Iterator["Browser"]:
    if not has_browser():
        raise AmriteError("This needs Playwright (`amrite[bench]`), and Chromium on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@contextmanager
def running_app(*options: str) -> Iterator[App]:
    """It has a data folder of its own, so that the user's classes are left alone."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    command = [*AMRITE, "--no-browser", "--port", str(address[1]), *options]
    with (
        TemporaryDirectory() as data,
        subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"AMRITE_DATA": data}
        ) as app,
    ):
        try:
            while not _listening(address):
                if app.poll() is not None:
                    raise AmriteError("The app did not start.")
                time.sleep(0.02)
            yield App("http://{}:{}".format(*address), app.pid)
        finally:
            app.kill()


def _listening(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0
