import io
import runpy
import subprocess
import sys
from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier

import metarec
from metarec import CLASSIFIERS, Goal, InputError
from metarec.examples import examples
from metarec.tables.formats.source import read_cells
from metarec.training import tuning
from metarec.training.checking import check
from metarec.training.script import script

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture(scope="module")
def table(make_loans):
    random = np.random.default_rng(0)
    return make_loans().assign(
        member=random.choice(["TRUE", "FALSE"], 120),
        postcode=random.choice(["01234", "20095"], 120),
        day=(
            pd.Timestamp("2024") + pd.to_timedelta(random.integers(300, size=120), unit="D")
        ).strftime("%m/%d/%Y"),
        key=[f"K{n}" for n in range(120)],
    )


def quick(key):
    many_trees = "n_estimators" in CLASSIFIERS[key].params
    return CLASSIFIERS[key].tuned({"n_estimators": 10} if many_trees else {})


def fitted(table, key, target="outcome", **options):
    return metarec.train(table, target, classifier=quick(key), folds=2, **options).model


def run_script(text, tmp_path, monkeypatch, capsys, *arguments):
    (tmp_path / "s.py").write_text(text, encoding="utf-8")
    monkeypatch.setattr(sys, "argv", ["s.py", *map(str, arguments)])
    runpy.run_path(str(tmp_path / "s.py"), run_name="__main__")
    return capsys.readouterr().out.partition("\n")[::2]


def assert_alike(bare, rows, found):
    features = bare[:1].transform(rows)
    assert list(bare[1:].predict(features)) == list(found.prediction)
    assert bare[1:].predict_proba(features) == pytest.approx(found.filter(like="probab"), abs=1e-5)


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_the_bare_pipeline_the_script_and_the_model_answer_alike(
    make_loans, key, tmp_path, capsys, monkeypatch
):
    file, new, target = tmp_path / 'it\'s """here""".csv', tmp_path / "new.csv", 'the "y" {0}'
    rows = make_loans(70, seed=len(key))[["income", "town", "outcome"]]
    grades = pd.qcut(rows.income.rank() + np.arange(70), [0, 0.6, 0.8, 1], labels=["a", "b", "c"])
    rows[target] = grades if len(key) % 2 else rows.outcome
    rows.loc[::5, "town"] = rows.town.str.upper()
    rows[:50].to_csv(file, index=False)
    rows[50:].to_csv(new, index=False)
    preparing = {"leave_out": ["outcome"]}
    trained = metarec.train(file, target, classifier=quick(key), folds=2, cutoff=0.3, **preparing)

    text = script(trained.check, file, {}, preparing, goal=trained.goal)
    score, printed = run_script(text, tmp_path, monkeypatch, capsys, file, new)

    assert score == f"{trained.check.metric}: {trained.score:.4f}"
    found = trained.model.predict(new)
    assert printed.splitlines() == found.to_csv(index=False).splitlines()
    assert_alike(joblib.load(io.BytesIO(trained.model.to_bytes())), pd.read_csv(new), found)


def test_any_few_new_rows_get_the_same_answers_by_either_route(table, tmp_path):
    rows, new = table.assign(rate=table.age.astype(str) + "%"), tmp_path / "new.csv"
    rows[:90].to_csv(new, index=False)
    keys = ["svm", "knn", "logistic"]
    model = metarec.train(metarec.read_table(new), "outcome", classifiers=keys, folds=2).model
    bare, everyone = joblib.load(io.BytesIO(model.to_bytes())), model.predict(rows)

    @settings(max_examples=5)
    @given(st.lists(st.integers(90, 119), min_size=1, max_size=4))
    def these_rows(places):
        rows.iloc[places].to_csv(new, index=False)
        assert_alike(bare, pd.read_csv(new), found := model.predict(new))
        assert list(found.iloc[:, -1]) == list(everyone.iloc[places, -1])

    these_rows()


@pytest.mark.parametrize("key", ["c45", "svm", "xgboost"])
def test_a_model_gives_the_labels_of_make_classifier(table, key):
    X, y = table.drop(columns=["outcome", "key"]), table.outcome

    found = fitted(table, key).predict(X)

    assert list(found.prediction) == list(metarec.make_classifier(key).fit(X, y).predict(X))


def test_a_blend_of_any_candidates_with_a_cut_off_loads_without_metarec(table, tmp_path):
    table.to_csv(tmp_path / "rows.csv", index=False)
    portable = [quick(key) for key in CLASSIFIERS if key != "c45"]
    checked = metarec.check(table, "town", classifiers=portable, folds=2, leave_out=["outcome"])
    checked.blend.weights.update(dict.fromkeys(checked.ranked, 1 / len(portable)))
    checked.blend.calibrations.update(dict.fromkeys(checked.ranked, checked.blend.calibration))
    model = metarec.train_checked(checked, "blend", Goal("Genève", cutoff=0.3)).model
    model.save(tmp_path / "m")
    code = (
        "import sys; sys.modules['metarec'] = None; import joblib, pandas\n"
        "model, rows = joblib.load('m'), pandas.read_csv('rows.csv', dtype={'postcode': str})\n"
        "pandas.DataFrame(model.predict_proba(rows), model.predict(rows)).to_csv('found.csv')"
    )

    subprocess.check_call([sys.executable, "-c", code], cwd=tmp_path)

    found, expected = pd.read_csv(tmp_path / "found.csv", index_col=0), model.predict(table)
    assert len(model.members) == len(portable)
    assert list(found.index) == list(expected.prediction)
    assert found.to_numpy() == pytest.approx(expected.filter(like="probability"), abs=1e-5)
    needed = {pin.partition("==")[0].removesuffix("-cpu") for pin in model.requirements}
    assert needed - {"pyarrow"} == {
        "lightgbm",
        "numpy",
        "pandas",
        "scikit-learn",
        "scipy",
        "xgboost",
    }


@pytest.mark.parametrize("labels", [[0, 1], [False, True], [2, 10]])
def test_labels_keep_their_type(loans, labels):
    y = np.where(loans.income > 3000, labels[1], labels[0])

    model = fitted(loans.assign(outcome=y), "c45", keep=["income"])

    for found in (model.predict(loans).prediction.to_numpy(), model.pipeline.predict(loans)):
        assert found.dtype == y.dtype
        assert list(found) == list(y)


def test_polars_frames_and_arrays(loans):
    numbers = loans.drop(columns="town").assign(outcome=(loans.outcome == "repaid") * 1)
    expected = list(fitted(numbers, "logistic").predict(numbers).prediction)
    frame, array = polars.from_pandas(numbers), numbers.to_numpy()

    assert list(fitted(frame, "logistic").predict(frame).prediction) == expected
    assert list(fitted(array, "logistic", 3).predict(array[:, :3]).prediction) == expected


def test_the_model_learns_from_every_repeated_row(loans):
    pasted = pd.concat([loans, *[loans[loans.outcome == "repaid"]] * 2])

    trained = metarec.train(pasted, "outcome", classifier=DummyClassifier(), pasted=True, folds=2)

    learnt = trained.model.predict(loans)["probability of repaid"][0]
    assert learnt == pytest.approx((pasted.outcome == "repaid").mean(), abs=1e-5)


def test_a_class_whose_rows_have_no_time_is_named_and_left_out(loans):
    dated = loans.assign(day=pd.date_range("2024", periods=120).where(loans.index > 0))
    dated.loc[0, "outcome"] = "a stray"

    trained = metarec.train(dated, "outcome", classifier="logistic", time="day", folds=2)

    assert list(trained.model.labels) == ["défaut", "repaid"]
    assert any("none of its rows has a “day”: “a stray”" in note for note in trained.check.notes)


def test_a_fit_that_cannot_finish_in_time_learns_from_a_sample(make_loans):
    checked = check(make_loans(600), "outcome", classifiers="svm", folds=2)
    slow = replace(checked.predictions["svm"], cpu_seconds=np.array([100.0, 100.0]))

    trained = metarec.train_checked(checked.with_result(CLASSIFIERS["svm"], slow), budget=60)

    assert "learnt from 300 of the 600 rows" in trained.notes[0]
    assert len(trained.model.predict(make_loans(5))) == 5


def test_a_member_that_cannot_be_trained_leaves_the_best_of_the_rest(loans):
    checked = check(loans, "outcome", classifiers=["logistic", "knn"], folds=2)
    broken = CLASSIFIERS["logistic"].tuned({"C": -1})

    trained = metarec.train_checked(checked.with_result(broken, checked.predictions["logistic"]))

    assert trained.model.classifier == "knn"
    assert trained.score == pytest.approx(checked.fold_scores().knn.mean())


def test_new_rows_in_another_spelling(table):
    model, rows = fitted(table, "logistic"), table[table.day.str[3:5] <= "12"]
    other = rows.assign(
        member=rows.member.str.title(), postcode=rows.postcode.astype(int), extra="x"
    )
    other = other.rename(columns={"age": "AGE"}).drop(columns=["outcome", "key"]).iloc[:, ::-1]
    reading = read_cells(other.to_csv(sep=";", decimal=",", index=False).encode("cp1252"))

    found = model.predict_file(reading)

    assert [finding.kind for finding in found.findings] == ["assumed_encoding"]
    assert found.table.iloc[:, : other.shape[1]].equals(reading.cells)
    assert found.table.iloc[:, -1].tolist() == model.predict(rows).iloc[:, -1].tolist()


def test_no_row_is_dropped_and_trouble_is_named(table):
    model = fitted(table, "logistic")
    rough = table.head(3).assign(
        town=["Oslo", None, "Genève"], income=[np.inf, None, None], day=None
    )

    assert len(model.predict(rough)) == 3
    assert len(model.predict(rough.head(1))) == 1
    with_empty_row = read_cells(table.reindex([0, -1, 1, -2]).to_csv(index=False).encode())
    assert list(model.predict_file(with_empty_row).table.key) == ["K0", "", "K1"]
    assert "“Oslo”" in " ".join(map(str, model.cleaner.clean(rough)[1]))
    with pytest.raises(InputError, match=r"lacks “income”.*“incme”"):
        model.predict(rough.rename(columns={"income": "incme"}))


def test_a_rows_answer_does_not_depend_on_its_company(table):
    regions = table.assign(
        town=table.town.map({"Zürich": "NA", "Genève": "EU", "Bern, BE": "APAC"})
    )
    model, north = fitted(regions, "logistic"), regions.town == "NA"

    assert model.predict(regions[north]).equals(model.predict(regions)[north])


def test_a_class_of_one_row_still_gets_probabilities(table):
    model = fitted(table.assign(outcome=["rare", *table.outcome[1:]]), "svm")

    assert model.predict(table).filter(like="probability").shape == (120, 3)


def test_tuning_helps_where_it_can_and_its_search_never_sees_the_held_out_rows(
    make_loans, monkeypatch
):
    seen, tested = [], tuning.tested

    def spy(job, candidate, dataset, *more):
        seen.append(len(dataset.y))
        return tested(job, candidate, dataset, *more)

    monkeypatch.setattr(tuning, "tested", spy)
    monkeypatch.setattr(tuning, "_MOST_TRIED", 8)

    trained = metarec.train(make_loans(900), "outcome", classifier="knn", tune=600)

    assert (
        trained.model.settings["knn"]["n_neighbors"] == trained.tuning.settings["n_neighbors"] > 3
    )
    assert trained.tuning.score > trained.tuning.default_score
    assert seen[1:9] == [900 - trained.tuning.held_back_rows] * 8
    assert trained.importance.column[0] == "income"


def test_tuning_claims_no_gain_that_did_not_hold(root, monkeypatch):
    monkeypatch.setattr(tuning, "_MOST_TRIED", 12)
    (travel,) = (example for example in examples() if example.file == "travel.csv")

    found = metarec.train(travel.path, travel.target, classifier="knn", tune=600).tuning

    assert found.score >= found.default_score
    assert ("one was clearly better" in found.summary) == (found.score > found.default_score)


def test_the_defaults_stay_when_nothing_is_better(loans, in_process):
    easy = loans.assign(income=loans.income + 9000 * (loans.outcome == "repaid"))

    assert metarec.train(easy, "outcome", classifier="logistic", tune=600).tuning.settings == {}


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_every_search_space_names_real_settings(key):
    candidate = CLASSIFIERS[key]
    changed = candidate.tuned({name: values[0] for name, values in candidate.search_space.items()})

    assert candidate.search_space
    assert {name.split("__")[-1] for name in changed.classifier().get_params()} >= set(
        candidate.search_space
    )
