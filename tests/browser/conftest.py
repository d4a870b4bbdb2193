"""The real app with the shipped models, in a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # Milliseconds. A first check loads a model.
expect.set_options(timeout=PATIENCE)


class App:
    def __init__(self, data):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.data = f"http://127.0.0.1:{self.port}", data

    def start(self):
        command = [sys.executable, "-m", "gec_core", "--no-browser", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=os.environ | {"AMRITE_DATA": str(self.data)})
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.1)
        pytest.fail("The app did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    from gec_core.downloads import base_folder

    for name in ("flan-t5-base", "bert-base-chinese"):
        base_folder(name)
    running = App(tmp_path_factory.mktemp("data"))
    running.start()
    yield running
    running.kill()


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.fail("These tests need Chromium on PATH, or its path in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def page(browser, app):
    """A new visitor. No script may fail, and nothing may be asked of any other host."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 1000}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("dialog", lambda dialog: dialog.accept())
    context.route(
        lambda url: not url.startswith(app.url),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    tab.goto(app.url)
    yield tab
    context.close()
    assert faults == []


@pytest.fixture
def download(page):
    def saved(act):
        with page.expect_download() as started:
            act()
        return started.value.path().read_bytes()

    return saved
