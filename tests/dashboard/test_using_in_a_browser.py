"""From the advice to predictions in Chromium, which renders Markdown and charts, and downloads."""

import re
import runpy
import sys

import joblib
import pandas as pd
import pytest
from playwright.sync_api import expect

import metarec

SOUGHT, OTHER = "![x](y) <b>", "$5 to $9 *x*"
COLUMN = "<img src=x> $a$ [l](//example.test)"


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def assert_plain_and_in_view(page, next_step):
    """No text has become a picture, link or formula, and nothing needs scrolling to."""
    button = page.get_by_role("button", name=next_step)
    for part in (button, page.locator("h4"), page.get_by_test_id("stPlotlyChart")):
        expect(part.first).to_be_in_viewport(ratio=1)
    assert page.get_by_test_id("stMain").locator("img, .katex, a[href*=example]").count() == 0


def test_every_file_carries_the_cut_off_and_the_model_opens_in_another_browser(
    page, new_page, address, download, loans, tmp_path, capsys, monkeypatch, in_process
):
    table = loans.rename(columns={"income": COLUMN}).replace({"défaut": SOUGHT, "repaid": OTHER})
    table.to_csv(file := tmp_path / "loans.csv", index=False, sep=";", decimal=",")
    page.goto(address)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Predicting “outcome”")).to_be_visible()
    page.get_by_role("link", name="Recommendation").click()
    page.get_by_text("Easy to explain").click()
    expect(page.get_by_text("Boosted forest")).to_have_count(0)
    press(page, "build my model")
    expect(page.get_by_text("Your model is ready")).to_be_visible()
    assert_plain_and_in_view(page, "Predict new rows")

    press(page, "Move the cut-off")
    page.get_by_text("Costs", exact=True).click()
    expect(page.get_by_text("from a chance of 16.7%")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"flagged as “{SOUGHT}” from a chance of 16.7%")).to_be_visible()
    assert_plain_and_in_view(page, "Try a case")

    press(page, "Try a case")
    page.get_by_role("spinbutton", name="<img").fill("9000")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"It says “{OTHER}”")).to_be_visible()
    assert_plain_and_in_view(page, "Predict new rows")

    press(page, "Predict new rows")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Predicted 120 rows")).to_be_visible()
    predicted = pd.read_csv(download("CSV"), sep=";", decimal=",")
    flagged = predicted[f"probability of {SOUGHT}"] >= 1 / 6
    assert list(predicted.prediction == SOUGHT) == list(flagged)
    assert list(metarec.read_table(download("Excel")).age) == list(table.age)

    page.get_by_role("tab", name="Your model").click()
    saved, script, report = map(download, ["The model", "A script", "A report"])
    model = metarec.load_model(saved)
    expect(page.get_by_text(model.promise)).to_be_visible()
    assert list(joblib.load(saved).predict(table)) == list(predicted.prediction)
    monkeypatch.setattr(sys, "argv", ["script", str(file)])
    runpy.run_path(str(script), run_name="__main__")
    promised = float(re.search(r"([\d.]+)%", model.promise)[1]) / 100
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(promised, abs=6e-4)

    page.goto(report.as_uri())
    expect(page.get_by_text(model.promise)).to_be_visible()
    expect(page.locator(".ytick").get_by_text(SOUGHT).first).to_be_visible()
    assert page.locator("img, a[href*=example]").count() == 0

    later = new_page()
    later.goto(f"{address}/saved_model")
    later.locator("input[type=file]").set_input_files(saved)
    later.get_by_role("tabpanel").locator("input[type=file]").set_input_files(file)
    expect(later.locator("h4")).to_contain_text(f"{flagged.sum()} “{SOUGHT}”")
