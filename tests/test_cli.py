import json

import pandas as pd
import pytest

from metarec import CLASSIFIERS
from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, loans, in_process):
    monkeypatch.chdir(tmp_path)
    loans.to_csv("loans.csv", index=False)

    def run(command):
        status = main(command.split())
        return status, *capsys.readouterr()

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_json_has_the_documented_keys(run, loans):
    loans.assign(number=range(120)).to_csv("loans.csv", index=False)
    profile, advice, checked = (
        strict(
            run(
                f"{command} --json loans.csv --target outcome --leave-out rate --kind "
                "age=categorical"
            )[1]
        )
        for command in ("profile", "recommend", "check --classifiers knn")
    )

    for result in (profile, advice, checked):
        assert (result["rows"], result["classes"]) == (120, loans.outcome.value_counts().to_dict())
        assert result["columns"] == {
            "income": "numeric",
            "age": "categorical",
            "rate": "set_aside",
            "town": "categorical",
            "number": "set_aside",
        }
        assert any("“number”" in note for note in result["notes"])
    assert len(profile["meta_features"]) == 129
    assert profile["meta_features"]["can_cor.sd"] is None
    assert {"classifier", "expected", "low", "high"} <= set(advice["ranking"][0])
    assert {"classifier", "mean", "std", "expected"} <= set(checked["scores"][0])
    assert advice["metric"] == checked["metric"] == "accuracy"
    assert checked["validation"] == {"group": None, "time": None}
    assert checked["score_after_choosing"] == pytest.approx(checked["scores"][0]["mean"])


def test_a_cut_off_from_training_to_a_ranked_list(run):
    flags = "--classifiers logistic svm --metric log_loss --positive repaid --costs 4 1"
    trained = strict(run(f"train loans.csv --target outcome --out m --json {flags}")[1])

    said = run("predict m loans.csv --out p.csv --ranked r.xlsx")[1]

    found, ranked = pd.read_csv("p.csv"), pd.read_excel("r.xlsx", engine="calamine")
    flagged = found["probability of repaid"] >= 0.2
    assert trained["decision"]["cutoff"] == 0.2
    assert list(found.prediction == "repaid") == list(flagged)
    assert f"{flagged.sum()} “repaid”" in said
    assert ranked["probability of repaid"].is_monotonic_decreasing


def test_plain_output(run):
    assert (
        "missing, because there is only one value" in run("profile loans.csv --target outcome")[1]
    )
    advice = run("recommend loans.csv --target outcome")[1]
    assert all(CLASSIFIERS[key].name in advice for key in CLASSIC_KEYS)
    assert "The score is accuracy, because" in advice


def test_from_training_to_predictions_with_text_that_stays_text(run, loans, tmp_path):
    labels = loans.outcome.map({"repaid": "=1+1", "défaut": "</script><b>"})
    loans.assign(outcome=labels).to_csv("odd.csv", index=False)
    loans.drop(columns="outcome").assign(note="@cmd", change="-3.5").to_csv("new.csv", index=False)

    assert (
        run(
            "train odd.csv --target outcome --classifier logistic --out m --report r.html "
            "--script s.py"
        )[0]
        == 0
    )
    assert run("predict m new.csv --out p.csv")[0] == 0

    predictions = pd.read_csv("p.csv")
    assert list(predictions.income) == list(loans.income)
    assert (predictions.prediction.str.removeprefix("'") == labels).mean() > 0.7
    assert (predictions.note[0], predictions.change[0]) == ("'@cmd", -3.5)
    assert "'=1+1" in set(predictions.prediction)
    assert "</script><b>" not in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "already exists" in run("predict m new.csv --out p.csv")[2]
    assert "already used" in run("predict m new.csv --out new.csv --overwrite")[2]
    assert run("predict m new.csv --out p.csv --overwrite")[0] == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("profile none.csv --target y", "Cannot open"),
        ("recommend loans.csv --target outcom --json", "Did you mean"),
        ("recommend loans.csv --target outcome --metric f1", "no metric"),
        ("recommend loans.csv --target outcome --metabase .", "not a meta-base"),
        ("app --metabase nowhere", "not a meta-base"),
        ("train loans.csv --target outcome --out no/such/m", "folder that exists"),
        ("predict loans.csv loans.csv --out p.csv", "not a model"),
        ("build nowhere", "no folder"),
    ],
)
def test_a_refusal_is_one_message_and_status_2(run, command, cause):
    status, out, error = run(command)

    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_groups_gives_each_row_a_number_with_or_without_a_target(run):
    alone, compared = (
        strict(run(f"groups loans.csv --json {flags}")[1])
        for flags in ("--leave-out outcome --method icnbcf", "--target outcome --method icnbcf")
    )

    assert len(alone["groups"]) == 120
    assert alone["groups"] == compared["groups"]
    assert alone["agreement"] is None
    assert "Group 1: " in run("groups loans.csv --target outcome")[1]
