import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import metarec
from metarec.training.script import script

FILLER = ["we", "ordered", "it", "and", "then", "really", "that", "this", "was", "such"]
TELLING = {"yes": ["gem", "bargain", "miracle"], "no": ["junk", "rubbish", "disaster"]}


@pytest.fixture(scope="module")
def reviews():
    """Only a word in the review tells the answer."""
    random = np.random.default_rng(0)
    happy = random.choice(["yes", "no"], 90)
    texts = [" ".join([*random.choice(FILLER, 6), random.choice(TELLING[h])]) for h in happy]
    texts[3] = None
    return pd.DataFrame(
        {
            "the 'review' {0}": texts,
            "price": random.random(90),
            "shop": random.choice(["north", "south"], 90),
            "happy": happy,
        }
    )


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        (lambda n: f"really quite good, number {n}", "text"),
        (lambda n: f"PRINTER ON FLOOR {n} IS BROKEN", "text"),
        (lambda n: f"Why The Council Closed Bridge {n} Again", "text"),
        (lambda n: f"这个产品质量很好我非常喜欢{n}", "text"),
        (
            lambda n: f"Braund{'abcdefghij'[n % 10]}{'xyz' * (n // 10)}, Mr. Owen Harris",
            "set_aside",
        ),
        (lambda n: f"{n} High Street, Leeds", "set_aside"),
        (lambda n: f"user{n}@example.org", "set_aside"),
        (lambda n: f"I agree with this statement to degree {n % 5}", "categorical"),
    ],
)
def test_tells_free_text_from_names_and_categories(loans, cell, kind):
    table = loans.assign(words=[cell(n) for n in range(len(loans))])

    assert metarec.prepare(table, "outcome").columns["words"] == kind


def test_a_chosen_kind_survives_reading(loans, tmp_path):
    loans.to_csv(tmp_path / "t.csv", index=False)

    table = metarec.read_table(tmp_path / "t.csv", kinds={"town": "text"})

    assert metarec.prepare(table, "outcome").columns["town"] == "text"


def test_the_advice_sees_the_text_and_sends_it_to_the_check(reviews):
    advice, shuffled = (metarec.recommend(t, "happy") for t in (reviews, reviews[::-1]))

    assert advice.ranking.expected[0] > 0.8
    assert list(advice.ranking.expected) == pytest.approx(list(shuffled.ranking.expected))
    assert any("Run the check first" in note for note in advice.notes)
    assert "logistic" in advice.to_check


@pytest.mark.parametrize("text_as", ["tfidf", "chains"])
@pytest.mark.parametrize("key", ["c45", "logistic", "boosted_forest", "svm_tight"])
def test_check_script_and_model_all_use_the_text(
    reviews, key, text_as, tmp_path, capsys, monkeypatch, in_process
):
    reviews.to_csv(file := tmp_path / "t.csv", index=False)
    trained = metarec.train(
        metarec.read_table(file), "happy", classifier=key, text_as=text_as, folds=5
    )
    (tmp_path / "s.py").write_text(script(trained.check, file, {}, {"text_as": text_as}))
    monkeypatch.setattr(sys, "argv", ["s.py"])
    runpy.run_path(str(tmp_path / "s.py"), run_name="__main__")
    new = reviews.head(3).assign(**{reviews.columns[0]: ["a GEM", "such junk", None]})

    assert trained.score > 0.85
    assert capsys.readouterr().out == f"accuracy: {trained.score:.4f}\n"
    assert trained.importance.column[0] == reviews.columns[0]
    assert list(trained.model.predict(new).prediction[:2]) == ["yes", "no"]
    needs_us = any(pin.startswith("metarec") for pin in trained.model.requirements)
    assert needs_us == (key == "c45" or text_as == "chains")


def test_the_words_are_learnt_from_the_training_rows_alone(reviews):
    table = reviews.copy()
    table.iloc[-1, 0] = "a word that only the test rows have: zebra"
    dataset = metarec.prepare(table, "happy")
    encoder = metarec.Encoder().fit(dataset.features[:-1])

    without = dataset.features[-1:].replace(": zebra", "", regex=True)

    assert (encoder.transform(dataset.features[-1:]) != encoder.transform(without)).nnz == 0


def test_a_tfidf_model_loads_without_metarec(reviews, tmp_path, in_process):
    model = metarec.train(reviews, "happy", classifier="logistic", folds=2).model
    model.save(tmp_path / "m")
    reviews.to_csv(tmp_path / "t.csv", index=False)
    code = (
        "import sys, joblib, pandas; sys.modules['metarec'] = None;"
        "print(*joblib.load('m').predict(pandas.read_csv('t.csv')))"
    )

    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)

    assert printed.split() == list(model.predict(reviews).prediction)


@pytest.mark.parametrize(
    "make", [metarec.RecommendedClassifier, lambda: metarec.make_classifier("logistic")]
)
def test_the_estimators_take_a_column_of_text_alone(reviews, make):
    X, y = reviews.iloc[:, :1], reviews.happy

    assert make().fit(X[:70], y[:70]).score(X[70:], y[70:]) > 0.85


@pytest.mark.parametrize("cells", [[None, None], [np.nan, np.nan], [12, 13]])
def test_new_rows_whose_text_has_no_known_word_are_predicted_as_if_empty(
    reviews, cells, in_process
):
    model = metarec.train(reviews, "happy", classifier="logistic", folds=2).model

    found, empty = (
        model.predict(reviews.head(2).assign(**{reviews.columns[0]: texts}))["probability of no"]
        for texts in (cells, ["", ""])
    )

    assert list(found) == list(empty)
