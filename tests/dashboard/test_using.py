"""“Check and use” and “Use a saved model”, through Streamlit's AppTest."""

import gc
import gzip
import threading
import weakref

import numpy as np
import pandas as pd
import pytest
from streamlit.runtime.state.common import TESTING_KEY

import metarec
from metarec.dashboard.use import admission, building, columns, decision
from metarec.errors import InputError
from metarec.training.job import Job

QUICK = ["logistic", "knn"]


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
    return text_of(app.run())


def upload(app, content, name="new.csv"):
    return text_of(app.file_uploader[-1].set_value((name, content, "text/csv")).run())


@pytest.fixture
def build(open_app, go, widget, in_process, monkeypatch):
    """Upload a table, and build a model from some quick classifiers on three folds."""
    plan_check = building.plan_check
    monkeypatch.setattr(building, "plan_check", lambda *a, **k: plan_check(*a, **k, folds=3))
    monkeypatch.setattr(columns, "begin", lambda *_: None)

    def build(table, classifiers=QUICK):
        app = open_app(table)
        go(app, "check")
        widget(app.multiselect, "Classifiers").set_value(classifiers)
        widget(app.button, "Check these").click().run()
        finish(app)
        return app

    return build


@pytest.fixture
def hold(monkeypatch):
    """Make one fit wait to be cancelled. Returns the event of its being reached."""

    def hold(but=None):
        reached, real = threading.Event(), Job.call

        def call(job, function, candidate, *data, **options):
            if not reached.is_set() and candidate.key != but:
                reached.set()
                while not job.cancelled:
                    threading.Event().wait(0.01)
            return real(job, function, candidate, *data, **options)

        monkeypatch.setattr(Job, "call", call)
        return reached

    return hold


def test_each_way_to_a_cut_off_reaches_the_sentences_and_the_predictions(build, widget, loans):
    app = build(loans)
    before = model_of(app).model.predict(loans)
    chances = before["probability of repaid"]
    open_tab(app, "Your decision")
    widget(app.selectbox, "Answer to look for").set_value("repaid").run()

    widget(app.select_slider, "Flag when").set_value(80.0).run()
    assert "flagged as “repaid” from a chance of 80%" in text_of(app)
    assert model_of(app).outcome.counts_sentence in text_of(app)

    app.segmented_control[0].set_value("Cases I can act on").run()
    widget(app.number_input, "I can act on").set_value(25).run()
    assert model_of(app).outcome.flagged == pytest.approx(0.25, abs=0.05)

    app.segmented_control[0].set_value("Costs").run()
    widget(app.number_input, "A miss").set_value(3.0).run()
    assert "from a chance of 25%" in text_of(app)  # 1 / (3 + 1)
    assert model_of(app).model.promise in open_tab(app, "Your model")

    open_tab(app, "Predict new rows")
    flagged = (chances >= 0.25).sum()
    assert f"{flagged} “repaid”" in upload(app, loans.to_csv(index=False).encode())
    assert flagged != (before.prediction == "repaid").sum()


def test_a_file_to_predict_can_be_corrected_and_explained(build, widget, loans):
    app = build(loans)
    open_tab(app, "Predict new rows")
    content = ("a,b,c,d,e\n" + loans.head(20).to_csv(index=False)).encode()

    assert "lacks “income”" in upload(app, content)
    widget(app.number_input, "Header row").set_value(2).run()
    assert "Predicted 20 rows" in text_of(app)

    app.toggle[0].set_value(True).run()
    finish(app)
    assert app.dataframe[0].value["reason 1"].str.match("income is|town is").mean() > 0.7


def test_a_case_follows_its_form_and_the_other_tabs_answer(build, widget, loans):
    app = build(loans)
    open_tab(app, "Try a case")
    widget(app.number_input, "Start from row").set_value(3).run()
    assert widget(app.number_input, "income").value == loans.income[2]

    for income, label in [(6000.0, "repaid"), (500.0, "défaut")]:
        widget(app.number_input, "income").set_value(income).run()
        assert f"It says “{label}”" in text_of(app)
    assert "“income” raises the chance most" in text_of(app)
    widget(app.button, "Undo").click().run()
    assert widget(app.number_input, "income").value == loans.income[2]

    open_tab(app, "What matters")
    assert "relies most on “income”" in finish(app)
    open_tab(app, "Would more rows help?")
    assert "going from 40 to 80 rows" in finish(app)


def test_a_model_stays_until_a_new_one_exists(build, go, widget, hold, loans):
    app = build(loans)
    first = model_of(app)

    reached = hold()
    widget(app.button, "Train again").click().run()
    assert reached.wait(120)
    go(app, "runtime")
    assert first.model.promise in go(app, "check")
    widget(app.button, "Cancel").click().run()
    assert "Cancelled. Your earlier model stays." in finish(app)
    assert model_of(app) is first

    widget(app.multiselect, "Classifiers to add").set_value(["svm"]).run()
    widget(app.button, "Check these").click().run()
    finish(app)
    checked = model_of(app).check
    assert set(checked.predictions) == {*QUICK, "svm"}
    assert checked.predictions["logistic"] is first.check.predictions["logistic"]

    widget(app.selectbox, "Classifier").set_value("knn").run()
    widget(app.button, "Train").click().run()
    finish(app)
    assert model_of(app).model.members == {"knn": 1}


def test_a_cancelled_check_counts_once_and_crowns_nobody(build, widget, hold, loans):
    app = build(loans, [])
    assert "Is the advice true" in text_of(app)
    reached = hold(but="logistic")

    widget(app.multiselect, "Classifiers").set_value(["logistic", "svm", "knn"])
    widget(app.button, "Check these").click().run()
    assert reached.wait(120)
    widget(app.button, "Cancel").click().run()

    text = finish(app)
    assert text.count("1 of 3 finished") == 1
    assert not any(words in text for words in ["scored best", "is ready", "has no score"])


def test_the_audit_is_answered_in_one_click_and_then_asks_no_more(build, widget):
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 6)
    sick = random.random(40) < 0.5
    table = pd.DataFrame(
        {
            "Patient": random.permutation(40)[patient] + 100,
            "height": (random.normal(170, 9, 40)[patient] + random.normal(0, 0.1, 240)).round(1),
            "pulse": random.normal(70, 8, 240).round(),
            "pills": np.where(sick[patient], 20, 0) + random.integers(0, 15, 240),
            "state": np.where(sick[patient], "sick", "well"),
        }
    )
    app = build(table, ["knn"])
    visit = app.session_state.visit
    assert "on new values of “Patient”" in text_of(app)
    assert "This score may be too good." in text_of(app)
    leaky = model_of(app).score

    widget(app.button, "No, leave it out").click().run()
    assert "too good" not in finish(app)
    assert "pills" not in model_of(app).model.cleaner.formats_
    assert model_of(app).score < leaky - 0.2

    widget(app.button, "The same ones").click().run()
    assert "same patients" not in finish(app)
    assert model_of(app).check.validation["group"] is None
    assert visit.splitting_options == {"group": False}


def test_one_click_from_the_advice_gives_an_explainable_model_if_asked(
    open_app, go, widget, loans, in_process
):
    app = open_app(loans)
    go(app, "recommendation")
    widget(app.toggle, "Easy to explain").set_value(True).run()
    widget(app.button, "Check the best").click().run()
    finish(app)

    assert "Your model is ready" in go(app, "check")
    assert metarec.CLASSIFIERS[model_of(app).model.classifier].explainable


def test_a_saved_model_predicts_with_no_table_and_others_are_refused(
    open_app, go, loans, in_process
):
    model = metarec.train(loans, "outcome", classifier="logistic", folds=2).model
    unsigned = gzip.compress(gzip.decompress(model.to_bytes()))
    app = open_app()
    go(app, "saved_model")

    assert "was not opened" in upload(app, unsigned, "model.joblib")
    assert "predicts “outcome”" in upload(app, model.to_bytes(), "model.joblib")
    repaid = (model.predict(loans).prediction == "repaid").sum()
    assert f"{repaid} “repaid”" in upload(app, loans.to_csv(index=False).encode())

    app.file_uploader[0].set_value(("other.joblib", unsigned, "")).run()
    assert "was not opened" in text_of(app)
    assert f"{repaid} “repaid”" in text_of(app)


def test_jobs_take_turns_and_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(admission, "_RUNNING", threading.Semaphore(1))
    monkeypatch.setattr(admission, "_ADMITTED", threading.Semaphore(2))
    started, go_on, ran = threading.Event(), threading.Event(), []
    first = admission.admitted(lambda job: started.set() or go_on.wait())
    started.wait()
    second = admission.admitted(ran.append)

    with pytest.raises(InputError, match="busy"):
        admission.admitted(ran.append)
    second.cancel()
    second._thread.join()
    third = admission.admitted(lambda job: "its turn")
    assert not third.done
    go_on.set()

    assert (first.wait(), third.wait(), ran) == (True, "its turn", [])


def test_a_job_borrows_only_the_turns_that_are_free_and_gives_them_back(monkeypatch):
    monkeypatch.setattr(admission, "_RUNNING", threading.BoundedSemaphore(3))

    def task(job):
        with admission.spare_workers(job, 5):
            return job.at_once

    assert [admission.admitted(task).wait() for _ in range(2)] == [3, 3]


def is_freed(rows, app):
    app._page_hash = app._finished_page_script_hash = ""  # AppTest runs a page without app.py
    assert not app.run().exception
    app.session_state[TESTING_KEY].clear()  # AppTest's own record of the widgets
    gc.collect()  # ends the jobs
    gc.collect()
    return rows() is None


def test_starting_again_frees_the_rows_behind_a_model(build, loans, widget):
    app = build(loans)
    rows = weakref.ref(app.session_state.visit.dataset())

    widget(app.button, "Clear everything").click().run()

    assert is_freed(rows, app)


def test_a_table_that_one_can_no_longer_go_back_to_is_freed(build, go, loans):
    app = build(loans)
    rows = weakref.ref(app.session_state.visit.dataset())
    go(app, "start")
    upload(app, loans.head(100).to_csv(index=False).encode())
    app.session_state.visit.work().start("build", lambda: Job(lambda job: None))
    gc.collect()
    assert rows() is not None

    upload(app, loans.head(90).to_csv(index=False).encode())

    assert is_freed(rows, app)
