"""“Check and use”, through Streamlit's AppTest."""


import pytest

from metarec.dashboard.use import building, decision

QUICK = ["logistic", "naive_bayes"]


def text_of(app):
    assert not app.exception
    shown = [*app.markdown, *app.info, *app.warning, *app.error]
    return " ".join(element.value for element in shown).replace("\\", "")


def finish(app):
    """Wait for the visitor's jobs, and draw the page again."""
    for job in list(app.session_state.visit.work().jobs.values()):
        job._thread.join()
    return text_of(app.run())


def model_of(app):
    visit = app.session_state.visit
    return decision.decided(visit, building.built(visit).trained)


def open_tab(app, tab):
    app.session_state.visit.choices["tab"] = tab
    app.run()
    return finish(app)


@pytest.fixture
def build(open_app, go, widget, in_process):
    """Upload a table, and build a model from some quick classifiers."""

    def build(table, classifiers=QUICK):
        app = open_app(table)
        go(app, "check")
        widget(app.multiselect, "Classifiers").set_value(classifiers)
        widget(app.button, "Check these").click().run()
        finish(app)
        return app

    return build


def test_every_tab_is_drawn(build, loans):
    app = build(loans)
    assert model_of(app).model.promise in text_of(app)
    for tab in [tab.label for tab in app.tabs]:
        assert "#### " in open_tab(app, tab)
    open_tab(app, "Predict new rows")
    app.file_uploader[0].set_value(("n.csv", loans.to_csv().encode(), "text/csv")).run()
    assert "Predicted 120 rows" in text_of(app)
    from metarec.report.writing import report

    report("x", model_of(app))
