import pytest

from metarec.dashboard import visit

PAGES = ["start", "profile", "recommendation"]


@pytest.mark.parametrize("page", PAGES)
def test_every_page_leads_with_something_with_and_without_a_table(open_app, go, loans, page):
    empty, loaded = open_app(), open_app(loans)

    go(empty, page)
    text = go(loaded, page)

    assert not empty.error
    assert "#### " in text or "Predicting “outcome”" in text


def test_a_bad_file_gets_one_message_and_can_be_corrected(open_app, widget, loans):
    app = open_app(loans[["income", "age", "outcome"]].to_csv(index=False, sep=" ").encode())
    assert (len(app.error), len(app.exception)) == (1, 0)

    widget(app.selectbox, "Separator").set_value(" ").run()

    assert not app.error
    assert widget(app.selectbox, "Column to predict").value == "outcome"


def test_choices_reach_every_page_and_no_old_result_remains(
    open_app, go, widget, loans, monkeypatch
):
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


def test_a_check_survives_a_change_of_page_but_not_of_task(open_app, go, widget, loans, in_process):
    app = open_app(loans)
    go(app, "check")
    widget(app.multiselect, "Classifiers").set_value(["logistic"]).run()
    widget(app.button, "Check these").click().run()
    go(app, "runtime")
    app.session_state.visit.work().jobs["check"].wait()
    assert "of 120 unseen rows right" in go(app, "check")

    app.session_state.visit.leave_out = ["income"]

    assert "Is the advice true" in go(app, "check")


def test_two_visitors_see_only_their_own_tables(open_app, go, loans):
    first, second = open_app(loans), open_app(loans.rename(columns={"outcome": "label"}).head(50))

    assert "“outcome”" in go(first, "profile")
    assert "“label”, which has 2 classes, from 4 columns and 50 rows" in go(second, "profile")
    assert "visit" not in open_app().session_state


def test_the_leak_in_the_example_is_caught(open_app, widget):
    app = open_app()

    widget(app.button, "A leaked answer").click().run()

    assert "copy of the column to predict" in app.warning[0].value
    assert "letter sent" in app.warning[0].value
