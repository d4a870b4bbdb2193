"""A learner with an essay due."""

import re

import pytest
from playwright.sync_api import expect

from gec_core.documents.essay import read_essay
from tests.files import pdf, rich_word_file, settled

pytestmark = [pytest.mark.shipped, pytest.mark.browser]
ESSAY = (
    "👩‍👩‍👧 My father drink tea every morning.\n\n"
    "My sister wants to become engineer. I stayed at home becuase it rained.\n"
)


def check(page, text=None):
    if text is not None:
        page.get_by_label("Your essay").fill(text)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Checked")


def click_underline(page, text):
    underline = page.locator(".mark", has_text=text)
    underline.scroll_into_view_if_needed()
    box = underline.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return page.get_by_role("dialog", name="Suggestion")


def upload(page, name, content):
    page.locator("#file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_the_walk_through(page, download):
    essay, underlines = page.get_by_label("Your essay"), page.locator(".mark.open")
    check(page, ESSAY)
    expect(underlines).to_have_text(["drink", "", "becuase"])

    card = click_underline(page, "drink")
    expect(card).to_contain_text("The subject “father” is singular, so the verb is “drinks”")
    expect(card).to_contain_text("R:VERB:SVA")
    card.get_by_role("button", name="Accept").click()
    expect(card).to_contain_text("engineer")
    page.keyboard.press("a")
    page.keyboard.press("Control+z")
    page.keyboard.press("r")
    mended = ESSAY.replace("drink ", "drinks ")
    expect(essay).to_have_value(mended)

    essay.click(position={"x": 5, "y": 5})
    page.keyboard.type("Dear Kim,\n\nShe have two dogs. ")
    mended = "Dear Kim,\n\nShe have two dogs. " + mended
    page.keyboard.press("Control+Enter")
    expect(underlines).to_have_text(["have", "becuase"])
    page.get_by_text("Progress over drafts").click()
    for part in (
        "Gone: 1 · drink → drinks",
        "Still there: 1 · becuase",
        "New: 1 · have",
        "Per 100 words",
    ):
        expect(page.locator("#progress")).to_contain_text(part)

    click_underline(page, "becuase").get_by_role("button", name="Add to my words").click()
    page.reload()
    expect(essay).to_have_value(mended)
    check(page)
    expect(underlines).to_have_text(["have"])

    page.get_by_label("Hint mode").check()
    card = click_underline(page, "have")
    expect(card).not_to_contain_text("agreement")
    card.get_by_label("Your attempt").fill("haves")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("Try again")
    card.get_by_role("button", name="What kind of error?").click()
    expect(card).to_contain_text("Subject–verb agreement")
    expect(page.locator(".surface ins, #open-list ins")).to_have_count(0)
    card.get_by_label("Your attempt").fill("has")
    page.keyboard.press("Enter")
    mended = mended.replace("She have", "She has")
    expect(essay).to_have_value(mended)

    page.get_by_role("button", name="Sentence graph").click()
    expect(page.locator("#graph-penman")).to_contain_text("dog")
    assert (
        page.locator("#graph-image").evaluate("image => image.decode().then(() => image.width)")
        > 50
    )
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == mended
    menu = page.get_by_label("Download")
    assert download(lambda: menu.select_option("txt")).decode() == mended
    assert read_essay("a.docx", download(lambda: menu.select_option("docx"))) == mended

    page.get_by_role("button", name="Clear everything").click()
    expect(page.locator("#status")).to_contain_text("cleared")
    assert page.evaluate("localStorage.getItem('amrite')") is None
    page.reload()
    expect(essay).to_have_value("")


def test_chinese_through_an_input_method(page):
    essay, keyboard = page.get_by_label("Your essay"), page.context.new_cdp_session(page)
    check(page, "😀我以經把功課寫完了。")
    essay.click(position={"x": 5, "y": 5})
    for typed in ("ni", "nihao"):
        keyboard.send(
            "Input.imeSetComposition",
            {"text": typed, "selectionStart": len(typed), "selectionEnd": len(typed)},
        )
    keyboard.send("Input.insertText", {"text": "你好"})
    expect(page.locator(".mark.open")).to_have_text(["以"])
    expect(click_underline(page, "以")).to_contain_text("“已經” (yǐ jīng)")
    page.get_by_role("button", name="Accept all").click()
    expect(essay).to_have_value("你好😀我已經把功課寫完了。")
    page.get_by_text("Settings").click()
    page.get_by_label("Chinese characters").select_option("simplified")
    expect(page.locator(".mark.open")).to_have_text(["經", "課", "寫"])


def test_settings_unchecked_text_and_markup(page):
    check(
        page,
        "I like the color red. <img src=x onerror=alert(1)>\n\n"
        "Nous avons mangé une très bonne soupe.",
    )
    expect(page.locator(".mark.unchecked")).to_have_text("Nous avons mangé une très bonne soupe.")
    expect(page.locator("#unchecked-list")).to_contain_text("French")
    expect(page.locator("#mirror img")).to_have_count(0)
    page.get_by_text("Settings").click()
    page.get_by_label("English spelling").select_option("british")
    expect(page.locator("#open-list")).to_contain_text("color → colour")


def test_files_come_back_as_they_went_in(page, download):
    menu, status = page.get_by_label("Download"), page.locator("#status")
    upload(page, "scan.pdf", pdf())
    expect(status).to_contain_text("scan.pdf: The PDF has no text")
    upload(page, "essay.txt", "She have a café.\r\n\r\nIt is small.\r\n".encode("cp1252"))
    page.get_by_role("button", name="Accept all").click()
    assert (
        download(lambda: menu.select_option("txt")).decode()
        == "She has a café.\r\n\r\nIt is small.\r\n"
    )
    upload(page, "essay.docx", rich_word_file())
    expect(page.get_by_label("Your essay")).to_have_value(re.compile("^My pets"))
    page.get_by_role("button", name="Accept all").click()
    page.reload()
    italic = [
        c
        for c, style in settled(download(lambda: menu.select_option("docx")), accept=True)
        if style == ["i"]
    ]
    assert "".join(italic).startswith("dogs.")


def test_a_restart_of_the_app_loses_nothing(page, app):
    check(page, "My father drink tea. She have two dogs.")
    click_underline(page, "drink").get_by_role("button", name="Reject").click()
    app.kill()
    page.keyboard.press("a")  # The next card is open, and deciding needs no server.
    app.start()
    page.get_by_label("Your essay").fill(
        "My father drink tea. She has two dogs. He go to school every day."
    )
    check(page)
    expect(page.locator(".mark.open")).to_have_text(["go"])
