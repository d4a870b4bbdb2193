"""A teacher with a pile of essays."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from gec_core.documents.bundles import write_zip
from tests.files import RICH_TEXT, pdf, rich_word_file, text_of, unzip

pytestmark = [pytest.mark.shipped, pytest.mark.browser]
FILES = {
    "Ana.docx": rich_word_file(),
    "Bo.txt": b"My father drink tea every morning. Bo stayed at home becuase it rained.",
    "Cy.pdf": pdf("She have a zeppelin in her garden."),
    "李明.txt": "每个学生都要收拾自已的书包。".encode("gbk"),
    "scan.pdf": pdf(),
    "__MACOSX/._Bo.txt": b"\0",
}
FORM = "Name;Essay\n=Bo;He go to school every day.\nCy;I am happy becuase it is sunny.\n"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def settle(page):
    page.wait_for_timeout(300)
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_visible()


def view(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def load(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def figure(page, label):
    return page.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue")


def test_the_walk_through(page, app, download):
    page.get_by_role("link", name="Classroom").click()
    page.get_by_label("Class name").fill("9B")
    press(page, "Create class")
    load(page, "week 1.zip", write_zip(FILES))
    expect(page.get_by_text("scan.pdf: The PDF has no text")).to_be_visible()
    expect(page.get_by_role("heading", name="4 essays")).to_be_visible()
    press(page, "Save and check")
    expect(figure(page, "Essays")).to_have_text("4")
    expect(page.get_by_text("Automatic: 0 of 4 essays reviewed")).to_be_visible()
    expect(page.get_by_role("combobox", name="Error type")).to_have_value("Subject–verb agreement")

    errors = int(figure(page, "Errors").inner_text())
    rows = page.locator('[class*="st-key-edit-"]')
    press(rows.filter(has_text="zeppelin"), "Dismiss")
    expect(figure(page, "Errors")).to_have_text(str(errors - 1))
    press(rows.filter(has_text="My father"), "Change")
    page.get_by_role("textbox", name="Correction").fill("drank")
    press(page, "Save")
    expect(rows.filter(has_text="My father").locator("ins")).to_have_text("drank")

    view(page, "Pupils")
    choose(page, "Pupil", "Bo")
    press(page, "Add a missed error")
    page.get_by_role("textbox", name="The pupil's words").fill("it rained")
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="Correction").fill("it rained hard")
    press(page, "Add")
    expect(page.locator(".st-key-marked-essay ins")).to_have_text(["drank", "because", "hard"])
    page.get_by_text("I have reviewed this essay").click()
    settle(page)

    view(page, "Worksheet")
    page.get_by_text("My father drink tea").click()
    settle(page)
    sheet, key = (
        text_of(download(lambda name=name: press(page, f"Download {name}")), accept=True)
        for name in ("worksheet", "key")
    )
    assert "[name] stayed at home becuase" in sheet
    assert "[name] stayed at home because" in key
    assert "father" not in sheet + key

    view(page, "Hand back and export")
    marked = unzip(download(lambda: press(page, "With tracked changes")))
    assert sorted(marked) == ["Ana.docx", "Bo.docx", "Cy.docx", "李明.docx"]
    assert text_of(marked["Ana.docx"], accept=False) == RICH_TEXT
    assert (
        text_of(marked["Bo.docx"], accept=True)
        == "My father drank tea every morning. Bo stayed at home because it rained hard."
    )
    assert "自己" in text_of(marked["李明.docx"], accept=True)
    assert "drink" in text_of(
        unzip(download(lambda: press(page, "With comments only")))["Bo.docx"], accept=True
    )

    view(page, "Add essays")
    load(page, "week 2.csv", FORM.encode("utf-16"))
    expect(page.get_by_role("combobox", name="Essay column")).to_have_value("Essay")
    press(page, "Save and check")
    expect(page.get_by_role("heading", name="Over time")).to_be_visible()

    page.reload()
    expect(page.get_by_text("Automatic: 1 of 6 essays reviewed")).to_be_visible()
    view(page, "Pupils")
    choose(page, "Pupil", "Cy")
    press(page, "Delete pupil")
    press(page, "Delete for good")
    expect(page.get_by_role("combobox", name="Pupil")).not_to_have_value("Cy")
    assert not any(b"zeppelin" in path.read_bytes() for path in app.data.iterdir())
    view(page, "Hand back and export")
    book = openpyxl.load_workbook(io.BytesIO(download(lambda: press(page, "Workbook (.xlsx)"))))
    assert [(cell.value, cell.data_type) for cell in book["Pupils"]["A"][1:]] == [
        (name, "s") for name in ("=Bo", "Ana", "Bo", "李明")
    ]
    assert "'=Bo" in download(lambda: press(page, "Edits (.csv)")).decode()


def test_checking_stops_and_resumes(page, app, tmp_path):
    for number in range(12):
        text = " ".join(f"On day {day} pupil {number} go home." for day in range(20))
        (tmp_path / f"Pupil {number}.txt").write_text(text)
    page.goto(f"{app.url}/classroom")
    expect(page.get_by_role("heading", name="Classroom")).to_be_visible()
    settle(page)
    expect(page.get_by_role("link", name="Write")).to_be_visible()
    if page.get_by_role("button", name="New class").count():
        page.get_by_role("button", name="New class").click()
    page.get_by_label("Class name").fill("10A")
    press(page, "Create class")
    page.get_by_label("Or the path of a folder").fill(str(tmp_path))
    page.keyboard.press("Enter")
    press(page, "Save and check")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    press(page, "Resume checking")
    expect(figure(page, "Essays")).to_have_text("12")
