"""Time a cold start: of the command, and of the app in a browser."""

import shutil
import socket
import subprocess
import sys
import time
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from gec_core.benchmark.inputs import example_sentences
from gec_core.benchmark.timing import Figures, Tell, machine, race, spread
from gec_core.errors import AmriteError
from gec_core.text.language import CHINESE, ENGLISH

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_AMRITE = [sys.executable, "-m", "gec_core"]
_REPEATS = 5


def _command(lang: str, turn: int) -> None:
    sentence = example_sentences(lang)[turn].encode()
    subprocess.run([*_AMRITE, "check", "-"], input=sentence, capture_output=True, check=True)


def _until_typing(browser: "Browser") -> float:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    page = browser.new_page()  # A new visitor, with nothing cached.
    started = time.perf_counter()
    command = [*_AMRITE, "--no-browser", "--port", str(address[1])]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as app:
        try:
            while not _listening(address):
                if app.poll() is not None:
                    raise AmriteError("The app did not start.")
                time.sleep(0.02)
            page.goto("http://{}:{}".format(*address), wait_until="commit")
            page.get_by_label("Your essay").press_sequentially("a")
            return time.perf_counter() - started
        finally:
            app.kill()
            page.close()


def _listening(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def time_start(tell: Tell) -> Figures:
    """The app is timed only where Playwright and Chromium are installed."""
    commands = {lang: partial(_command, lang) for lang in (ENGLISH, CHINESE)}
    figures = {"machine": machine(), "command": race(commands, range(_REPEATS + 1), tell)}
    if find_spec("playwright") and (chromium := shutil.which("chromium")):
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
            figures["app"] = spread([_until_typing(browser) for _ in range(_REPEATS + 1)][1:])
    return figures
