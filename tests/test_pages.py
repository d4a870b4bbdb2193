"""What the pages do without a browser."""

import logging

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from gec_core import engine
from gec_core.cli.logs import private_record
from gec_core.cli.serve import SHARED
from gec_core.errors import ModelError
from gec_core.storage import ROOT
from pages.widgets import editor_service, loading, sharing

REQUEST = {"action": "check", "text": "She have one.", "options": {}, "models": {}, "words": []}


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(loading, "_LOADS", {})


@pytest.mark.parametrize(
    ("address", "titles"),
    [("127.0.0.1", ["Classroom"]), ("0.0.0.0", []), (None, [])],
)
def test_the_classroom_exists_only_on_loopback(monkeypatch, address, titles):
    offered = []
    monkeypatch.setattr(
        "streamlit.get_option",
        lambda name: address if name == "server.address" else config.get_option(name),
    )
    monkeypatch.setattr("streamlit.Page", lambda path, title, **_: title)
    monkeypatch.setattr(
        "streamlit.navigation",
        lambda pages, **_: offered.extend(pages) or type("Page", (), {"run": list}),
    )
    AppTest.from_file(ROOT / "app.py", default_timeout=30).run()
    assert offered == ["Write", *titles, "Graphs", "Speed", "Models"]


def test_the_classroom_shows_nothing_if_it_is_reached_without_the_navigation():
    page = AppTest.from_file(ROOT / "pages/classroom.py", default_timeout=30).run()
    assert (list(page.title), list(page.exception)) == ([], [])


def test_a_failed_load_is_shown_and_the_next_check_tries_again(monkeypatch, scripted):
    def fail(name):
        raise ModelError("The base model is missing.")

    service = editor_service.EditorService()
    with monkeypatch.context() as patch:
        patch.setattr(engine, "engine", fail)
        assert service.answer(REQUEST | {"id": 1}) == {
            "id": 1,
            "error": "The base model is missing.",
        }
    assert service.answer(REQUEST | {"id": 2})["edits"][0]["kind"] == "Subject–verb agreement"


def test_a_repeated_request_is_answered_once(scripted):
    service = editor_service.EditorService()
    long = REQUEST | {"id": 1, "text": " ".join(f"On day {n} she have fun." for n in range(60))}
    first = service.answer(long)
    assert first["more"]
    assert service.answer(long) == first
    assert len(service.answer(long | {"id": 2})["edits"]) == 60


def test_each_language_gets_its_own_chosen_model(monkeypatch, scripted):
    loaded, load = [], engine.engine
    monkeypatch.setattr(engine, "engine", lambda name: loaded.append(name) or load(name))
    service, models = editor_service.EditorService(), {"en": "careful", "zh": "bert-lstm"}
    for number, text in enumerate(("She have one.", "我很高性。")):
        assert service.answer(REQUEST | {"id": number, "text": text, "models": models})["edits"]
    assert set(loaded) == {"careful", "bert-lstm"}


def test_a_rooms_visitor_gets_only_the_default_models(monkeypatch, scripted):
    loaded, load = [], engine.engine
    monkeypatch.setattr(engine, "engine", lambda name: loaded.append(name) or load(name))
    monkeypatch.setenv(SHARED, "1")
    service = editor_service.EditorService(sharing.offered_models())
    assert service.answer(REQUEST | {"id": 1, "models": {"en": "careful"}})["edits"]
    assert set(loaded) == {"quick"}


def test_a_fault_is_answered_and_logged_without_the_writers_text(scripted, caplog):
    def propose(requests):
        logging.getLogger("some.library").warning("Odd: %s", requests[0].sentence)
        raise KeyError(requests[0].sentence)

    scripted.propose, usual = propose, logging.getLogRecordFactory()
    logging.setLogRecordFactory(private_record)
    try:
        reply = editor_service.EditorService().answer(REQUEST | {"id": 1})
    finally:
        logging.setLogRecordFactory(usual)
    assert "went wrong" in reply["error"]
    assert "in propose" in caplog.text
    assert "KeyError" in caplog.text
    assert REQUEST["text"] not in caplog.text


def test_a_text_in_another_language_is_answered_as_not_checked(scripted):
    request = REQUEST | {"id": 1, "text": "Nous avons mangé une très bonne soupe."}
    assert "French" in editor_service.EditorService().answer(request)["unchecked"][0]["reason"]
