"""The real server, in Chromium. Only a browser renders Markdown and charts."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import metarec

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
LABELS = [">50K", "$5 to $9", "![x](y)", "<b>", "=1+1", "www.example.test :smile:"]
TARGET = "__id__ *x*"

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "metarec",
        "app",
        "--server.port",
        str(port),
        "--server.headless",
        "true",
    ]
    with subprocess.Popen(
        command, cwd=tmp_path_factory.mktemp("elsewhere"), stdout=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def page(address):
    """A page that may reach only our server. Any other request fails the test."""
    with sync_playwright() as playwright:
        page, strays = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.set_default_timeout(120_000)
        page.route(
            lambda url: url.startswith("http") and not url.startswith(address),
            lambda route: (strays.append(route.request.url), route.abort()),
        )
        yield page
        assert strays == []


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def assert_all_text(page):
    """Every label can be read in a chart, and none has become a picture, link, formula or quote."""
    for label in LABELS:
        expect(page.locator(".ytick").get_by_text(label[:11]).first).to_be_visible()
    assert (
        page.locator("[data-testid=stMain], body > :not(#root)")
        .locator("img, .katex, blockquote, a[href*=example]")
        .count()
        == 0
    )


def test_from_an_upload_to_predictions(page, address, make_loans, tmp_path):
    table = make_loans(150).drop(columns="outcome")
    table[TARGET] = pd.qcut(table.income + 2000 * table.rate, 6, labels=LABELS).astype(str)
    table.loc[0, TARGET] = "![rare](z) www.example.test"
    table.to_csv(file := tmp_path / "[a](b) _c_.csv", index=False)
    advice = metarec.recommend(table, TARGET)

    page.goto(address)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name=file.name)).to_be_visible()
    page.get_by_label("Column to predict").click()
    page.get_by_role("option", name=TARGET).click()
    expect(page.get_by_text(f"Predicting “{TARGET}”")).to_be_visible()

    page.get_by_role("button", name="See its profile").click()
    expect(page.get_by_text("Coloured by class")).to_be_visible()
    assert_all_text(page)
    assert "'=1+1" in set(pd.read_csv(download(page, "Download these numbers", tmp_path))["class"])

    page.get_by_role("button", name="See which classifier").click()
    names = [metarec.CLASSIFIERS[key].name for key in advice.ranking.classifier]
    expect(page.get_by_text(f"Start with: {names[0]}")).to_be_visible()
    expect(page.locator(".ytick")).to_have_text([*names, "Always guessing"])

    page.get_by_role("button", name="Check the top three").click()
    page.get_by_role("button", name="Check these").click()
    page.get_by_role("button", name="Train it on all the rows").click()
    model = metarec.load_model(download(page, "The model", tmp_path))
    assert_all_text(page)
    report = download(page, "A report", tmp_path)

    page.locator("input[type=file]").set_input_files(file)
    predictions = pd.read_csv(download(page, "Download 150 predictions", tmp_path))
    assert list(predictions.prediction.str.removeprefix("'")) == list(
        model.predict(table).prediction
    )

    page.goto(report.as_uri())
    assert_all_text(page)


def test_a_direct_link_works(page, address):
    page.goto(f"{address}/does_it_work")

    expect(page.get_by_text("metarec's first pick scored")).to_be_visible()

    page.get_by_role("link", name="Dataset map").click()
    page.get_by_role("button", name="Penguins").click()
    expect(page.locator(".legendtext").get_by_text("Your table")).to_be_visible()
