"""Clicking through the evidence in Chromium: only a browser has clicks on charts, and links."""

import re

from playwright.sync_api import expect


def click(page, mark):
    """Plotly takes clicks on a sheet above its marks."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(x, y)


def test_a_bar_opens_its_measure_and_a_dot_its_card(page, address):
    page.goto(f"{address}/importance?score=ROC+AUC")
    expect(page.get_by_text("Whole groups")).to_be_visible()
    ranked = page.locator(".st-key-importance-0")
    name = ranked.locator(".annotation-text").nth(2).text_content()

    click(page, ranked.locator(".bars").last.locator(".point").nth(2))
    expect(
        page.get_by_test_id("stMain").locator("strong", has_text=name.rpartition(":")[0]).last
    ).to_be_visible()
    expect(page).to_have_url(re.compile("measure="))

    page.get_by_role("link", name="Classifiers").click()
    page.get_by_text("Two classifiers").click()
    expect(page.get_by_text("ROC AUC. In blue")).to_be_visible()
    expect(page).to_have_url(re.compile(r"score=ROC\+AUC"))

    click(page, page.locator(".st-key-two-classifiers-0 .points .point").first)
    card = page.get_by_role("dialog")
    expect(card).to_contain_text("metarec would have advised")
    expect(page).to_have_url(re.compile("table="))
    table = card.get_by_role("heading").first.text_content()

    page.reload()
    expect(card).to_contain_text(table)
