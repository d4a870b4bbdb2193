"""Time a cold start: of the command, and of the app in a browser."""

import subprocess
import time
from functools import partial
from typing import TYPE_CHECKING

from gec_core.benchmark.browser import AMRITE, chromium, has_browser, running_app
from gec_core.benchmark.inputs import example_sentences
from gec_core.benchmark.timing import Figures, Tell, machine, race, spread
from gec_core.text.language import CHINESE, ENGLISH

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_REPEATS = 5


def _command(lang: str, turn: int) -> None:
    sentence = example_sentences(lang)[turn].encode()
    subprocess.run([*AMRITE, "check", "-"], input=sentence, capture_output=True, check=True)


def _until_typing(browser: "Browser") -> float:
    with browser.new_page() as page:  # A new visitor, with nothing cached.
        started = time.perf_counter()
        with running_app() as app:
            page.goto(app.url, wait_until="commit")
            page.get_by_label("Your essay").press_sequentially("a")
            return time.perf_counter() - started


def time_start(tell: Tell) -> Figures:
    """The app is timed only where Playwright and Chromium are installed."""
    commands = {lang: partial(_command, lang) for lang in (ENGLISH, CHINESE)}
    figures = {"machine": machine(), "command": race(commands, range(_REPEATS + 1), tell)}
    if has_browser():
        with chromium() as browser:
            figures["app"] = spread([_until_typing(browser) for _ in range(_REPEATS + 1)][1:])
    return figures
