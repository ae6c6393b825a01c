import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from metarec.dashboard import ui, visit

PAGES = [
    "start",
    "profile",
    "recommendation",
    "check",
    "classifiers",
    "does_it_work",
    "importance",
    "runtime",
    "dataset_map",
]


@pytest.fixture
def open_app(root, monkeypatch):
    monkeypatch.setattr(st, "App", lambda main: main())
    monkeypatch.setattr(ui, "warm_up", lambda base: None)

    def open_app(table=None):
        app = AppTest.from_file(str(root / "app.py"), default_timeout=180).run()
        if table is not None:
            content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
            app.file_uploader[0].set_value(("t.csv", content, "text/csv")).run()
        return app

    return open_app


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return " ".join(element.value for element in app.markdown).replace("\\", "")


def widget(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_leads_with_something_with_and_without_a_table(open_app, loans, page):
    empty, loaded = open_app(), open_app(loans)

    go(empty, page)
    text = go(loaded, page)

    assert not empty.error
    assert "#### " in text or "Predicting “outcome”" in text


@pytest.mark.parametrize("page", PAGES[4:-1])
def test_every_filter_of_the_evidence_draws(open_app, page):
    app = open_app()
    before = go(app, page)

    for position in range(len(app.selectbox)):
        app.selectbox[position].select_index(len(app.selectbox[position].options) - 1).run()
        assert not app.exception

    assert go(app, page) != before


def test_a_bad_file_gets_one_message_and_can_be_corrected(open_app, loans):
    app = open_app(loans[["income", "age", "outcome"]].to_csv(index=False, sep=" ").encode())
    assert (len(app.error), len(app.exception)) == (1, 0)

    widget(app.selectbox, "Separator").set_value(" ").run()

    assert not app.error
    assert widget(app.selectbox, "Column to predict").value == "outcome"


def test_choices_reach_every_page_and_no_old_result_remains(open_app, loans, monkeypatch):
    measured, profile_of = [], visit.profile_of
    monkeypatch.setattr(
        visit, "profile_of", lambda dataset: measured.append(dataset) or profile_of(dataset)
    )
    app = open_app(loans.assign(key=[f"K{n}" for n in range(120)]))
    assert "“outcome”, which has 2 classes, from 4 columns" in go(app, "profile")
    app.text_input[0].set_value("tree").run()
    go(app, "recommendation")
    widget(app.selectbox, "Rank by").set_value("roc_auc").run()
    assert len(measured) == 1

    go(app, "start")
    widget(app.selectbox, "Column to predict").set_value("town").run()
    widget(app.multiselect, "Put back").select("key").run()

    assert "“town”, which has 3 classes, from 5 columns" in go(app, "profile")


def test_a_check_survives_a_change_of_page_but_not_of_task(open_app, loans, in_process):
    app = open_app(loans)
    go(app, "check")
    widget(app.multiselect, "Classifiers").set_value(["logistic"]).run()
    widget(app.button, "Check these").click().run()
    go(app, "runtime")
    app.session_state.visit.work().jobs["check"].wait()
    assert "of 120 unseen rows right" in go(app, "check")

    app.session_state.visit.leave_out = ["income"]

    assert "Is the advice true" in go(app, "check")


def test_two_visitors_see_only_their_own_tables(open_app, loans):
    first, second = open_app(loans), open_app(loans.rename(columns={"outcome": "label"}).head(50))

    assert "“outcome”" in go(first, "profile")
    assert "“label”, which has 2 classes, from 4 columns and 50 rows" in go(second, "profile")
    assert "visit" not in open_app().session_state


def test_a_stored_table_appears_on_the_map_beside_itself(open_app):
    app = open_app()
    go(app, "dataset_map")

    widget(app.button, "Tumours").click().run()
    for colouring in ("group", "score"):
        app.radio[0].set_value(colouring).run()

    assert not app.exception
    assert app.dataframe[0].value.Table[0] == "wdbc"


def test_the_leak_in_the_example_is_caught(open_app):
    app = open_app()

    widget(app.button, "A leaked answer").click().run()

    assert "copy of the column to predict" in app.warning[0].value
    assert "letter sent" in app.warning[0].value
