import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest

import metarec
from metarec import InputError
from metarec.training.model import Model

RELEASED = [
    "logistic",
    "chains",
    "svm",
    "c45",
    "c45_text",
    "random_forest",
    "xgboost",
    "boosted_forest",
]


@pytest.mark.parametrize("name", RELEASED)
def test_a_model_of_format_1_gives_the_predictions_that_it_gave(root, name, tmp_path):
    folder = root / "tests/fixtures/released"
    expected = pd.read_csv(folder / "predictions.csv").query("model == @name").drop(columns="model")
    model = metarec.load_model(folder / f"{name}.joblib")
    model.save(tmp_path / "again")

    for opened in (model, metarec.load_model(tmp_path / "again")):
        found = opened.predict(folder / "new.csv")[expected.columns]
        pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), atol=2e-6)


@pytest.fixture(scope="module")
def model(make_loans):
    return metarec.RecommendedClassifier().fit(*_features_and_labels(make_loans())).model_


def _features_and_labels(table):
    return table.drop(columns="outcome"), table.outcome


def edited(content, edit):
    pickled, marker, about = gzip.decompress(content).rpartition(b"\n--- metarec model ---\n")
    about = json.loads(about)
    edit(about)
    return gzip.compress(pickled + marker + json.dumps(about).encode())


def test_under_other_releases_a_model_opens_only_if_its_probes_agree(model, loans):
    content = replace(model, requirements=["metarec==0.0.1", "scikit-learn==1.10.0"]).to_bytes()
    changed = edited(content, lambda about: about["probes"]["probabilities"].reverse())

    assert Model.from_bytes(content).predict(loans).equals(model.predict(loans))
    with pytest.raises(InputError, match=r"Python 3\.\d+, .* pip install scikit-learn==1.10.0$"):
        Model.from_bytes(changed)


def test_the_probes_are_none_of_the_users_rows(model, loans):
    probes = []
    edited(model.to_bytes(), lambda about: probes.append(pd.DataFrame(about["probes"]["rows"])))

    assert not pd.to_numeric(probes[0].income).isin(loans.income).any()


def test_format_1_from_a_newer_scikit_learn_names_the_python_that_has_it(root):
    content = (root / "tests/fixtures/released/logistic.joblib").read_bytes()
    newer = edited(content, lambda about: about.update(requirements=["scikit-learn==1.99.0"]))

    with pytest.raises(InputError, match=r"Python 3\.12.*scikit-learn==1.99.0"):
        Model.from_bytes(newer)


def test_damaged_files_say_what_to_do(model, tmp_path):
    content = model.to_bytes()
    cases = [
        (content[:-20], "damaged"),
        (content[:200] + bytes([content[200] ^ 1]) + content[201:], "damaged"),
        (b"a,b\n", "not a model"),
        (edited(content, lambda about: about.update(format_version=9)), "Upgrade"),
    ]
    for damaged, message in cases:
        (tmp_path / "m").write_bytes(damaged)
        with pytest.raises(InputError, match=message):
            metarec.load_model(tmp_path / "m")
    with pytest.raises(InputError, match="already exists"):
        model.save(tmp_path / "m")
