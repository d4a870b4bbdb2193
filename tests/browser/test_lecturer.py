"""A lecturer showing AMR, and then decoding speeds."""

import re
from xml.etree import ElementTree

import penman
import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.shipped, pytest.mark.browser]
SPRING = b"""# ::snt The cat sleep on the mat .
(z0 / sleep-01 :ARG0 (z1 / cat) :location (z2 / mat) :time (z3 / forever) :ARG1)"""


def visit(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()


def enter(page, label, text, key="Enter"):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press(key)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_the_walk_through(page, download):
    visit(page, "Graphs")
    enter(page, "An English sentence", "The girl don't want to sing.")
    view = page.get_by_role("tabpanel", name="AMR graph")
    text, drawing = page.get_by_label("PENMAN: edit it"), view.locator("#canvas svg")
    expect(text).to_have_value(re.compile("sing-01"))
    expect(view).to_contain_text("who or what does it")

    view.get_by_role("button", name="girl").click()
    expect(view.locator(".node.lit text")).to_have_text(["girl"])
    view.locator(".node", has_text="sing-01").click()
    expect(view.locator("#words .lit")).to_have_text(["sing"])

    fitted = drawing.get_attribute("viewBox")
    view.get_by_role("button", name="Zoom in").click()
    zoomed = drawing.get_attribute("viewBox")
    view.locator("#canvas").drag_to(view.locator("#canvas"), target_position={"x": 40, "y": 40})
    assert len({fitted, zoomed, drawing.get_attribute("viewBox")}) == 3
    view.get_by_role("button", name="Fit").click()
    expect(drawing).to_have_attribute("viewBox", fitted)

    svg, png, amr = (
        download(view.get_by_role("button", name=f"Save as {kind}").click)
        for kind in ("SVG", "PNG", "PENMAN")
    )
    assert "sing-01" in ElementTree.fromstring(svg).itertext()
    assert png.startswith(b"\x89PNG")
    assert penman.decode(amr.decode()).metadata["snt"] == "The girl don't want to sing."

    original = text.input_value()
    enter(page, "PENMAN: edit it", original[:-1], "Control+Enter")
    expect(view).to_contain_text(re.compile("Line 1.*column 1.*never closed"))
    enter(page, "PENMAN: edit it", original[:-1] + " :time (t / today))", "Control+Enter")
    expect(view.locator(".node.unaligned text")).to_have_text(["today"])

    view = tab(page, "What the corrector reads")
    expect(view.locator(".edge.forward")).to_have_count(9)
    view.locator("button", has_text="forward").click()
    expect(view.locator(".edge.forward")).to_have_count(0)
    expect(view.locator(".edge.backward")).to_have_count(9)

    view = tab(page, "Before and after")
    expect(view.get_by_label("The correction")).to_have_value("The girl doesn't want to sing.")
    expect(view).to_contain_text(re.compile(r"Smatch \d\d\.\d"))
    expect(view.locator(".node:has([stroke='#7a3fb8']) text")).to_have_text(["today"])

    view = tab(page, "Masks and corrections")
    view.get_by_role("slider").press("End")
    expect(view.locator(".node.masked")).to_have_count(10)
    view.get_by_text("Subgraphs").click()
    expect(view.locator(".node.masked")).to_have_count(4)
    expect(view.locator(".marked")).to_have_count(5)
    expect(view.locator(".marked").last).to_contain_text("doesn")

    tab(page, "AMR graph").get_by_role("button", name="Undo my edits").click()
    expect(text).to_have_value(original)
    expect(tab(page, "Before and after")).to_contain_text("The two graphs are the same")


def test_odd_sentences_and_another_parsers_file(page):
    visit(page, "Graphs")
    odd = 'He said "<img src=x onerror=alert(1)>" (twice) \\N *now*.'
    enter(page, "An English sentence", odd)
    expect(page.locator("#words")).to_have_text(odd.replace(" ", ""))
    expect(page.locator(".viewer img")).to_have_count(0)
    for typed, answer in (
        ("", "Type an English"),
        ("word " * 99, "at most 400"),
        ("我很好。", "for English"),
    ):
        enter(page, "An English sentence", typed)
        expect(page.get_by_role("main")).to_contain_text(answer)

    page.get_by_role("button", name="Load PENMAN").click()
    file = {"name": "spring.amr", "mimeType": "text/plain", "buffer": SPRING}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".node.unaligned text")).to_have_text(["forever"])
    expect(page.get_by_role("alert")).to_contain_text("Repaired graph")


def test_the_speed_page_races_and_stops(page):
    visit(page, "Speed")
    expect(page.get_by_role("tabpanel", name="English")).to_contain_text("CTranslate2")
    expect(tab(page, "Chinese")).to_contain_text("bert-gru on bert-trans, beam")

    view = tab(page, "This machine")
    view.get_by_role("button", name="Measure this machine").click()
    expect(view).to_contain_text("Timing")
    view.get_by_role("button", name="Stop").click()
    expect(view.get_by_role("progressbar")).to_have_count(0)

    view = tab(page, "Race")
    enter(page, "Your own text", "She have two dogs.", "Control+Enter")
    view.get_by_role("button", name="Race").click()
    expect(view).to_contain_text("times as fast as")
    expect(view).to_contain_text("Draft: She has two dogs.")


def test_the_models_page_draws_every_view(page):
    visit(page, "Models")
    for name, shown in {
        "Does the graph help?": "DeepGCN",
        "Search and ensembles": "two of three agree",
        "Chinese": "The input, unchanged",
        "Test sets": "T5-11B",
        "Confidence": "Perfect calibration",
        "Cards": "Non-commercial use only",
        "English": "CEFR A",
    }.items():
        expect(tab(page, name)).to_contain_text(shown)
    expect(page.get_by_test_id("stException")).to_have_count(0)
