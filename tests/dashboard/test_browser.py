"""The real server, in Chromium. Only a browser renders Markdown and charts, and keeps cookies."""

import pandas as pd
from playwright.sync_api import expect

import metarec

LABELS = [">50K", "$5 to $9", "![x](y)", "<b>", "=1+1", "www.example.test :smile:"]
TARGET = "__id__ *x*"
COLUMN = "<img src=x> $a$ [l](//example.test)"


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def pick(page, label, option):
    page.get_by_label(label).first.click()
    page.get_by_role("option", name=option, exact=True).click()


def assert_all_text(page):
    """Every label can be read, and none has become a picture, link, formula or quote."""
    for label in LABELS:
        expect(page.locator(".class-legend").get_by_text(label)).to_be_visible()
    drawn = page.locator("[data-testid=stMain], body > :not(#root)")
    assert drawn.locator("img, .katex, blockquote, a[href*=example]").count() == 0


def assert_in_view(*parts):
    for part in parts:
        expect(part.first).to_be_in_viewport(ratio=1)


def test_from_an_upload_to_the_advice_and_through_a_reload(
    page, new_page, address, download, make_loans, tmp_path
):
    table = make_loans(150).drop(columns="outcome")
    table[TARGET] = pd.qcut(table.income + 900 * table.rate, 6, labels=LABELS).astype(str)
    table = table.rename(columns={"income": COLUMN})
    table.to_csv(file := tmp_path / "[a](b) _c_.csv", index=False)
    advice = metarec.recommend(table, TARGET, leave_out=["age"], metric="roc_auc")
    names = [metarec.CLASSIFIERS[key].name for key in advice.ranking.classifier]
    charts = page.get_by_test_id("stPlotlyChart")

    page.goto(address)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text(file.name).first).to_be_visible()
    page.get_by_text("Leave columns out").click()
    pick(page, "Leave out", "age")
    page.keyboard.press("Escape")
    expect(page.get_by_text("from 3 columns")).to_be_visible()
    pick(page, "Column to predict", TARGET)
    expect(page.get_by_text(f"Predicting “{TARGET}”")).to_be_visible()
    expect(page.get_by_text("Put back what was set aside")).to_be_visible()

    press(page, "See its profile")
    expect(page.get_by_text("Coloured by class")).to_be_visible()
    assert_all_text(page)
    assert_in_view(page.locator("h4"), charts, page.get_by_role("button", name="Get the rec"))
    assert pd.read_csv(download("Download these numbers")).column[0] == COLUMN

    press(page, "Get the recommendation")
    pick(page, "Rank by", "ROC AUC")
    expect(page.get_by_text("Expected ROC AUC").first).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"Start with: {names[0]}")).to_be_visible()
    expect(charts.first.locator(".ytick")).to_have_text([*names[:7], "Always guessing"])
    expect(page.locator(".xtitle").get_by_text("<img src=x>")).to_have_count(3)
    assert_all_text(page)
    assert_in_view(page.locator("h4"), charts, page.get_by_role("button", name="build my model"))

    stranger = new_page()
    stranger.goto(page.url)
    expect(stranger.get_by_text("none has been chosen")).to_be_visible()
    assert page.url == f"{address}/recommendation"
    assert "metarec" not in page.evaluate("document.cookie")

    press(page, "Start again")
    expect(page.get_by_text("Bring a table")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Bring a table")).to_be_visible()


def test_a_phone_shows_what_a_tap_or_a_refused_file_did(new_page, address, tmp_path):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(201 * 2**20)
    phone = new_page(390, 700)
    phone.goto(address)

    press(phone, "Handwriting")
    assert_in_view(task := phone.get_by_text("Predicting “digit”"))

    phone.locator("input[type=file]").set_input_files(large)
    expect(phone.get_by_text("The limit is one file of 200 MB")).to_be_visible()
    expect(task).to_be_hidden()
