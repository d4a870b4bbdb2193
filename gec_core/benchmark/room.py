"""Time a room of learners, each in a real browser, who all press Check at about the same time."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gec_core.benchmark.browser import chromium, running_app
from gec_core.benchmark.inputs import take_essays
from gec_core.benchmark.timing import Figures, machine, peak_megabytes, spread
from gec_core.checker import check

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

_LEARNERS, _WITHIN = 30, 10  # seconds
_PATIENCE = 600_000  # milliseconds
# The page notes the times itself, so that waiting for one learner does not delay another's.
_SEND = """(status, at) => {
  new MutationObserver(() => {
    if (status.textContent.startsWith("Checked")) window.answered ??= Date.now();
  }).observe(status, { childList: true });
  setTimeout(() => {
    window.sent = Date.now();
    status.getRootNode().querySelector("#check").click();
  }, at - Date.now());
}"""


def seat(browser: "Browser", url: str, essay: str) -> "Page":
    page = browser.new_page()
    page.set_default_timeout(_PATIENCE)
    page.goto(url)
    page.get_by_label("Your essay").fill(essay)
    return page


def send(pages: Sequence["Page"], within: float) -> list[tuple[float, float]]:
    """When each page sent its essay and had its whole answer, in seconds from the first."""
    start = 1000 * (time.time() + 0.2 * len(pages))
    for number, page in enumerate(pages):
        page.locator("#status").evaluate(_SEND, start + 1000 * within * number / len(pages))
    for page in pages:
        page.wait_for_function("window.answered", polling=500)
    times = (page.evaluate("[window.sent, window.answered]") for page in pages)
    return [((sent - start) / 1000, (answered - start) / 1000) for sent, answered in times]


def accepted(page: "Page") -> str:
    """The page's text with every suggestion taken."""
    page.locator("#accept-all").dispatch_event("click")
    return page.get_by_label("Your essay").input_value()


def time_room(sentences: Sequence[str], size: int | None) -> Figures:
    essays = take_essays(sentences, size, _LEARNERS)
    with chromium() as browser, running_app("--shared") as app:
        pages = [seat(browser, app.url, essay) for essay in essays]
        times = send(pages, _WITHIN)
        answers, memory = list(map(accepted, pages)), peak_megabytes(app.process)
    alone = [check(essay).corrected for essay in essays]
    return {
        "learners": len(pages),
        "last_sent": round(max(sent for sent, _ in times), 1),
        "last_answer": round(max(answered for _, answered in times), 1),
        "wait": spread([answered - sent for sent, answered in times]),
        "same_as_alone": sum(map(str.__eq__, answers, alone)),
        "peak_megabytes": memory,
    } | machine()
