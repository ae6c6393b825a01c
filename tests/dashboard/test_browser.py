"""The real server, in Chromium. Only a browser renders Markdown and charts."""

import pandas as pd
from playwright.sync_api import expect

import metarec

LABELS = [">50K", "$5 to $9", "![x](y)", "<b>", "=1+1", "www.example.test :smile:"]
TARGET = "__id__ *x*"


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


def test_from_an_upload_to_predictions(page, address, download, make_loans, tmp_path):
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
    assert "'=1+1" in set(pd.read_csv(download("Download these numbers"))["class"])

    page.get_by_role("button", name="See which classifier").click()
    names = [metarec.CLASSIFIERS[key].name for key in advice.ranking.classifier]
    expect(page.get_by_text(f"Start with: {names[0]}")).to_be_visible()
    expect(page.locator(".ytick")).to_have_text([*names, "Always guessing"])

    page.get_by_role("button", name="Check the top three").click()
    page.get_by_role("button", name="Check these").click()
    page.get_by_role("button", name="Train it on all the rows").click()
    model = metarec.load_model(download("The model"))
    assert_all_text(page)
    report = download("A report")

    page.locator("input[type=file]").set_input_files(file)
    predictions = pd.read_csv(download("Download 150 predictions"))
    assert list(predictions.prediction.str.removeprefix("'")) == list(
        model.predict(table).prediction
    )

    page.goto(report.as_uri())
    assert_all_text(page)
