import gzip
import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import metarec
from metarec import CLASSIFIERS, InputError, RecommendedClassifier
from metarec.classifiers.candidates import find_candidate
from metarec.tables.formats.source import read_cells
from metarec.training import tuning
from metarec.training.script import script
from metarec.training.training import fit_model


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


def fitted(table, key, target="outcome"):
    candidate = CLASSIFIERS[key].tuned({"n_estimators": 20} if key == "random_forest" else {})
    return fit_model(candidate, metarec.prepare(table, target))


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_the_script_reproduces_the_checked_score(
    table, key, tmp_path, capsys, monkeypatch, in_process
):
    file, target = tmp_path / 'it\'s """here""".csv', 'the "y" {0}'
    table[:40].rename(columns={"outcome": target}).to_csv(file, sep=";", decimal=",", index=False)
    checked = metarec.check(
        metarec.read_table(file), target, classifiers=key, time="day", leave_out=["age"]
    )
    (tmp_path / "s.py").write_text(
        script(checked, key, file, {}, {"leave_out": ["age"]}), encoding="utf-8"
    )
    monkeypatch.setattr(sys, "argv", ["s.py"])

    runpy.run_path(str(tmp_path / "s.py"))

    assert capsys.readouterr().out == f"accuracy: {checked.scores['mean'][0]:.4f}\n"


@pytest.mark.parametrize("key", ["c45", "svm", "boosted_forest", "xgboost"])
@pytest.mark.parametrize("target", ["outcome", "town"])
def test_a_saved_model_gives_the_candidates_labels_and_probabilities(table, key, target, tmp_path):
    fitted(table, key, target).save(tmp_path / "m")
    features = metarec.prepare(table, target).features
    expected = metarec.make_classifier(key).fit(features, table[target]).predict(features)

    found = metarec.load_model(tmp_path / "m").predict(table.drop(columns=target))

    assert list(found.prediction) == list(expected)
    assert list(found.filter(like="probability").sum(axis=1)) == pytest.approx([1] * 120, abs=1e-5)


def test_models_load_and_predict_without_metarec(table, tmp_path):
    table.to_csv(tmp_path / "rows.csv", index=False)
    models = {key: fitted(table, key) for key in ("svm", "boosted_forest", "random_forest")}
    for key, model in models.items():
        model.save(tmp_path / key)
    code = (
        "import sys; sys.modules['metarec'] = None; import joblib, pandas\n"
        "rows = pandas.read_csv('rows.csv', dtype={'postcode': str})\n"
        "for key in sys.argv[1:]: print(*joblib.load(key).predict_proba(rows)[:, 0])"
    )

    lines = subprocess.check_output(
        [sys.executable, "-c", code, *models], cwd=tmp_path, text=True
    ).splitlines()

    for line, model in zip(lines, models.values(), strict=True):
        assert list(map(float, line.split())) == pytest.approx(
            list(model.predict(table).iloc[:, -2]), abs=1e-5
        )
        assert not any("metarec" in pin for pin in model.requirements)


def test_new_rows_in_another_spelling(table):
    model, rows = fitted(table, "logistic"), table[table.day.str[3:5] <= "12"]
    other = rows.assign(
        member=rows.member.str.title(), postcode=rows.postcode.astype(int), extra="x"
    )
    other = other.rename(columns={"age": "AGE"}).drop(columns=["outcome", "key"]).iloc[:, ::-1]
    reading = read_cells(other.to_csv(sep=";", decimal=",", index=False).encode("cp1252"))

    found = model.predict_file(reading)

    assert found.findings == []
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
    assert "“Oslo”" in " ".join(map(str, model.answers(rough)[2]))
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


def test_damaged_and_incompatible_files_say_what_to_do(table, tmp_path):
    model = fitted(table, "logistic")
    content = model.to_bytes()
    cases = [
        (content[:-20], "damaged"),
        (content[:200] + bytes([content[200] ^ 1]) + content[201:], "damaged"),
        (b"a,b\n", "not a model"),
        (
            replace(model, requirements=["scikit-learn==0.24.2"]).to_bytes(),
            "pip install scikit-learn==0.24.2",
        ),
        (
            gzip.compress(
                gzip.decompress(content).replace(b'"format_version": 1', b'"format_version": 9')
            ),
            "Upgrade",
        ),
    ]
    for damaged, message in cases:
        (tmp_path / "m").write_bytes(damaged)
        with pytest.raises(InputError, match=message):
            metarec.load_model(tmp_path / "m")
    with pytest.raises(InputError, match="already exists"):
        model.save(tmp_path / "m")


def test_tuning_helps_where_it_can_and_never_sees_the_rows_that_it_reports_on(
    make_loans, in_process, monkeypatch
):
    seen, cross_validate = [], tuning.cross_validate

    def spy(candidate, dataset, splits):
        seen.append(set(dataset.labels.index))
        return cross_validate(candidate, dataset, splits)

    monkeypatch.setattr(tuning, "cross_validate", spy)
    monkeypatch.setattr(tuning, "_MOST_SETTINGS", 8)

    trained = metarec.train(make_loans(900), "outcome", classifier="knn", tune=600)

    assert trained.model.pipeline[-1].n_neighbors == trained.tuning.settings["n_neighbors"] > 3
    assert trained.score == trained.tuning.score
    assert all(len(rows) == 900 - trained.tuning.held_back_rows for rows in seen[1:-1])
    assert trained.importance.column[0] == "income"


def test_the_defaults_stay_when_nothing_is_better(loans, in_process):
    easy = loans.assign(income=loans.income + 9000 * (loans.outcome == "repaid"))

    assert metarec.train(easy, "outcome", classifier="logistic", tune=600).tuning.settings == {}


@pytest.mark.parametrize("key", CLASSIFIERS)
def test_every_search_space_names_real_settings(key):
    candidate = find_candidate(key)
    changed = candidate.tuned({name: values[0] for name, values in candidate.search_space.items()})

    assert candidate.search_space
    assert {name.split("__")[-1] for name in changed.classifier().get_params()} >= set(
        candidate.search_space
    )


@parametrize_with_checks([RecommendedClassifier()])
def test_recommended_classifier_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_recommended_classifier_in_a_pipeline_and_on_a_raw_table(table):
    y, numbers = table.outcome, table[["income", "age"]]

    assert (
        cross_val_score(
            make_pipeline(StandardScaler(), RecommendedClassifier()), numbers, y, cv=2
        ).mean()
        > 0.6
    )
    model = RecommendedClassifier().fit(table.assign(outcome=y.str.upper()), y)
    assert "outcome" not in model.model_.schema.kinds
    assert model.classifier_ == model.ranking_.classifier[0]
