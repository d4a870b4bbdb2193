"""Time the app's pages in a real browser, from a click to what its user waits for."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gec_core.benchmark.browser import chromium, running_app
from gec_core.benchmark.inputs import zip_of
from gec_core.benchmark.room import seat, send
from gec_core.benchmark.timing import seconds

if TYPE_CHECKING:
    from playwright.sync_api import Locator, Page

_SIGNS = {"Graphs": ".node", "Speed": ".vega-embed", "Models": ".vega-embed"}


def _click(control: "Locator", until: "Locator") -> float:
    control.wait_for()
    return seconds(control.click) + seconds(until.first.wait_for)


def _classroom(page: "Page", essays: Sequence[str]) -> Iterator[tuple[str, float]]:
    page.get_by_role("link", name="Classroom").click()
    name, another = page.get_by_label("Class name"), page.get_by_role("button", name="New class")
    name.or_(another).first.wait_for()
    if another.is_visible():
        another.click()
    name.fill(f"Of {len(essays)}")
    page.get_by_role("button", name="Create class").click()
    page.keyboard.press("Escape")
    upload = {"name": "a.zip", "mimeType": "application/zip", "buffer": zip_of(essays)}
    page.locator("input[type=file]").set_input_files(upload)  # type: ignore[arg-type]
    save = page.get_by_role("button", name="Save and check")
    yield "Read a class's zip", seconds(save.wait_for)
    yield "Check a class", _click(save, page.get_by_text(f"of {len(essays)} essays reviewed"))
    pupils = page.get_by_role("radio", name="Pupils")
    yield "Open a pupil's essay", _click(pupils, page.locator(".st-key-marked-essay"))
    page.get_by_role("radio", name="Hand back and export").click()
    button = page.get_by_role("button", name="With tracked changes")
    button.wait_for()

    def download() -> None:
        with page.expect_download():
            button.click()

    yield "Hand a class back", seconds(download)


def time_pages(warm_up: str, sets: dict[int, list[str]]) -> Iterator[tuple[str, int, float]]:
    """`sets` holds essays, by their total words. A page that has no input has the size 0."""
    with chromium() as browser, running_app() as app:
        send([seat(browser, app.url, warm_up)], 0)  # This loads the model.
        for size, essays in sets.items():
            page = seat(browser, app.url, "\n".join(essays))
            ((sent, answered),) = send([page], 0)
            yield "Check", size, answered - sent
            yield from ((name, size, taken) for name, taken in _classroom(page, essays))
        for title, sign in _SIGNS.items():
            page.goto(app.url)
            link = page.get_by_role("link", name=title)
            yield f"Open {title}", 0, _click(link, page.locator(sign))
