"""A room of learners on one shared app."""

import pytest
from playwright.sync_api import expect

from gec_core.benchmark.browser import running_app
from gec_core.benchmark.room import accepted, seat, send

pytestmark = [pytest.mark.shipped, pytest.mark.browser]
ESSAYS = {
    "My zebra drink tea every morning.": "My zebra drinks tea every morning.",
    "I stayed with the walrus becuase it rained.": "I stayed with the walrus because it rained.",
    "今天我很高性。": "今天我很高兴。",
}


def test_each_gets_their_own_answer_and_nothing_of_the_teachers(browser, app, capfd):
    with running_app("--shared") as room:
        pages = [seat(browser, room.url, essay) for essay in ESSAYS]
        send(pages, 0)
        assert list(map(accepted, pages)) == list(ESSAYS.values())

        page = pages[0]
        expect(page.locator("#english option")).to_have_text(["Quick"])
        page.get_by_role("link", name="Speed").click()
        page.get_by_role("tab", name="This machine").click()
        expect(page.get_by_text("Measuring is off").last).to_be_attached()
        expect(page.get_by_role("button", name="Measure this machine")).to_have_count(0)
        page.goto(f"{room.url}/classroom")
        expect(page.get_by_label("Your essay")).to_be_attached()
        expect(page.get_by_text("Classroom", exact=True)).to_have_count(0)
        for page in pages:
            page.close()
    assert not {"zebra", "walrus"} & set("".join(capfd.readouterr()).split())
