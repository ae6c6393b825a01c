"""Two ways to open the dashboard: Streamlit's AppTest, and the real server in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
import streamlit as st
from playwright.sync_api import expect, sync_playwright
from streamlit.testing.v1 import AppTest

from metarec.dashboard import ui
from metarec.dashboard.use import standby

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PATIENCE_MILLISECONDS = 180_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture
def open_app(root, monkeypatch):
    """Open the Start page as a new visitor, and upload a frame or bytes if given any."""
    monkeypatch.setattr(st, "App", lambda main, **_: main())
    monkeypatch.setattr(ui, "warm_up", lambda base: None)
    monkeypatch.setattr(standby, "get_ready", lambda: None)

    def open_app(table=None, name="t.csv"):
        app = AppTest.from_file(str(root / "app.py"), default_timeout=180).run()
        if table is not None:
            content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
            app.file_uploader[0].set_value((name, content, "text/csv")).run()
        return app

    return open_app


@pytest.fixture
def go():
    """Go to a page, and return its text."""

    def go(app, page):
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception
        return " ".join(element.value for element in app.markdown).replace("\\", "")

    return go


@pytest.fixture
def widget():
    """Find a widget by the start of its label."""
    return lambda widgets, label: next(each for each in widgets if each.label.startswith(label))


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """One server for all the tests of a pytest worker."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen(
        [sys.executable, "-m", "metarec", "app", *flags],
        cwd=tmp_path_factory.mktemp("elsewhere"),
        stdout=subprocess.DEVNULL,
    ) as server:
        try:
            for _ in range(PATIENCE_MILLISECONDS // 100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def new_page(browser, address):
    """Open a browser with no cookies. A request to anything but our server fails the test."""
    contexts, strays = [], []

    def new_page(width=1280, height=720):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": height}))
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.route(
            lambda url: url.startswith("http") and not url.startswith(address),
            lambda route: (strays.append(route.request.url), route.abort()),
        )
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert strays == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def download(page, tmp_path):
    """Press a button of the page, and return the path of the file that it gives."""

    def download(name):
        with page.expect_download() as started:
            page.get_by_role("button", name=name).first.click()
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    return download
