"""Start, Profile and Recommendation, without a browser."""

import io

import pandas as pd
import pytest

import metarec
from metarec.dashboard import visit
from metarec.training.job import Job


@pytest.fixture
def customers(root):
    return pd.read_csv(root / "data/examples/customers.csv")


@pytest.mark.parametrize("page", ["profile", "recommendation"])
def test_a_page_about_no_table_offers_the_examples(open_app, go, widget, page):
    app = open_app()

    assert "none has been chosen" in go(app, page)
    assert widget(app.button, "Penguins")


def test_a_bad_reading_gets_one_message_and_can_be_corrected(open_app, widget, loans):
    app = open_app(loans)

    widget(app.number_input, "Header row").set_value(500).run()
    assert (len(app.error), len(app.exception)) == (1, 0)
    widget(app.number_input, "Header row").set_value(1).run()

    assert not app.error
    assert widget(app.selectbox, "Column to predict").value == "outcome"


def test_the_sheet_and_header_controls_keep_the_choices(open_app, widget, loans):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        loans.to_excel(writer, sheet_name="May", index=False)
        loans.drop(columns="rate").to_excel(writer, sheet_name="June", index=False)
    app = open_app(file.getvalue(), "t.xlsx")
    widget(app.selectbox, "Column to predict").set_value("town").run()
    widget(app.multiselect, "Leave out").set_value(["rate", "income"]).run()
    widget(app.multiselect, "Treat as categories").set_value(["age"]).run()

    widget(app.number_input, "Header row").set_value(1).run()
    for sheet, left_out in (("June", ["income"]), ("May", ["rate", "income"])):
        widget(app.selectbox, "Sheet").set_value(sheet).run()

        assert widget(app.multiselect, "Leave out").value == left_out
        assert widget(app.multiselect, "Treat as categories").value == ["age"]
        assert widget(app.selectbox, "Column to predict").value == "town"


def test_an_encoding_is_chosen_by_how_the_words_look(open_app, widget, loans):
    polish = loans.assign(town=["Łódź", "Kraków"] * 60, outcome=["tak"] * 60 + ["nie"] * 60)
    app = open_app(polish.to_csv(index=False).encode("cp1250"))
    letters = widget(app.selectbox, "Do these words look right?")
    assert "Łódź" not in letters.options[0]
    assert any("Łódź" in option and "Central European" in option for option in letters.options)

    letters.set_value("cp1250").run()

    assert set(app.dataframe[0].value.town) == {"Łódź", "Kraków"}
    assert "Łódź" in widget(app.selectbox, "Do these words look right?").options[0]


def test_choices_reach_every_page_and_no_old_result_remains(
    open_app, go, widget, loans, monkeypatch
):
    measured, profile_of = [], visit.profile_of
    monkeypatch.setattr(
        visit, "profile_of", lambda dataset: measured.append(dataset) or profile_of(dataset)
    )
    app = open_app(loans.assign(key=[f"K{n}" for n in range(120)]))
    assert "“income” says the most about “outcome”" in go(app, "profile")
    for query, found in (("entropy", "attr_ent"), ("class balance", "class"), ("zebra", "No mea")):
        app.text_input[0].set_value(query).run()
        assert found in app.markdown[-1].value
    assert "Start with" in go(app, "recommendation")
    widget(app.selectbox, "Rank by").set_value("log_loss").run()
    assert app.metric[0].label == "Expected log loss"
    assert 0.3 < float(app.metric[0].value) < 0.7
    assert len(measured) == 1

    go(app, "start")
    widget(app.selectbox, "Column to predict").set_value("town").run()
    widget(app.multiselect, "Put back").select("key").run()

    assert "“town”, which has 3 classes, from 5 columns" in go(app, "profile")


def test_a_rare_class_is_scored_by_balanced_accuracy_and_the_page_says_why(
    open_app, go, widget, make_loans
):
    table = make_loans(200).assign(outcome=lambda t: t.income > t.income.quantile(0.9) - 9 * t.age)
    app = open_app(table)
    text = go(app, "recommendation")

    assert app.metric[0].label == "Expected balanced accuracy"
    assert any("balanced accuracy, because" in c.value.replace("\\", "") for c in app.caption)
    assert "new rows" not in text
    assert len(app.get("plotly_chart")) == 1 + 3


def test_the_stored_copy_of_the_rare_example_is_left_out(customers):
    assert metarec.recommend(customers, "outcome").left_out == ("mlc_churn",)


def test_two_visitors_see_only_their_own_tables(open_app, go, widget, loans):
    first, second = open_app(loans), open_app(loans.rename(columns={"outcome": "label"}).head(50))

    assert "“outcome”" in go(first, "start")
    assert "“label”, which has 2 classes, from 4 columns and 50 rows" in go(second, "start")
    assert "visit" not in open_app().session_state


def test_start_again_lets_go_of_the_table(open_app, go, widget, loans):
    app = open_app(loans)
    held = app.session_state.visit

    widget(app.button, "Start again").click().run()

    assert held.content == b""
    assert "Bring a table" in go(app, "start")


def test_a_table_with_results_can_be_gone_back_to(open_app, go, widget, loans):
    app = open_app(loans)
    work = app.session_state.visit.work()
    work.start("check", lambda: Job(lambda job: "done", workers=0))
    widget(app.button, "Penguins").click().run()

    widget(app.button, "Go back to").click().run()

    assert app.session_state.visit.work() is work


def test_the_leak_in_the_example_is_caught(open_app, widget):
    app = open_app()

    widget(app.button, "A leaked answer").click().run()

    assert "copy of the column to predict" in app.warning[0].value
    assert "letter sent" in app.warning[0].value
