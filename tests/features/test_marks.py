"""The quick ways through categories and through tied distances give the plain ways' answers."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import metarec
from metarec.features import pairs, tally
from metarec.features.columns import Encoded
from metarec.features.marks import rare_marks
from metarec.features.profile import measure
from metarec.features.workbench import Workbench, matrix


@pytest.fixture(scope="module")
def dataset():
    """Categories of many and of two values, a number, gaps, and some rows that are alike."""
    random = np.random.default_rng(0)
    codes = random.integers([40, 25, 3, 2], size=(300, 4))
    table = pd.DataFrame(np.char.add("kind ", codes.astype(str))).add_prefix("c")
    table["flag"] = np.where(random.random(300) < 0.1, np.nan, codes[:, 0] % 2)
    table["amount"] = random.normal(size=300)
    table.iloc[:5] = table.iloc[5:10].to_numpy()
    label = (codes[:, 0] % 3 + (table.amount > 0) + (random.random(300) < 0.3)) % 3
    return metarec.prepare(table.assign(label=label), "label", keep=list(table))


def test_trees_from_marks_are_those_from_sorted_columns(dataset, monkeypatch):
    keys = [
        f.key for f in metarec.META_FEATURES.values() if f.group in ("model-based", "landmarking")
    ]
    from_marks = measure(dataset, keys).meta_features
    monkeypatch.setattr(Encoded, "is_two_valued", False)

    assert from_marks.to_dict() == pytest.approx(measure(dataset, keys).meta_features.to_dict())


def test_distances_from_marks_are_scipys(dataset):
    bench = Workbench.of(dataset)
    distances = squareform(pdist(matrix(bench)))

    totals = pairs.pair_totals(bench)

    assert rare_marks(bench) is not None
    assert totals.class_sums == pytest.approx(np.eye(3)[bench.y].T @ distances, rel=1e-9)
    assert totals.ranking.shortest_between == distances[bench.y[:, None] != bench.y].min() == 0


def test_the_discriminant_on_dependent_marks_is_scikit_learns(dataset):
    bench = Workbench.of(dataset)
    X, y = matrix(bench), bench.y
    expected = [
        LinearDiscriminantAnalysis().fit(X[~test], y[~test]).score(X[test], y[test])
        for test in (bench.folds == fold for fold in range(10))
    ]

    found = measure(dataset, ["linear_discr.mean"]).meta_features.item()

    assert found == pytest.approx(np.mean(expected))


def test_nearly_tied_distances_are_counted_again_finely(monkeypatch):
    random = np.random.default_rng(0)
    y = random.integers(2, size=400)
    X = random.integers(3, size=(400, 3)) * [1, 1.00001, 1.00003] + np.outer(y, [1, 0, 0])
    by_sorting, recounts, recounted = metarec.clustering_indices(X, y), [], tally.Tally._recounted
    monkeypatch.setattr(pairs, "MOST_SORTED_ROWS", 0)
    monkeypatch.setattr(tally.Tally, "_recounted", lambda *a: recounts.append(a) or recounted(*a))

    by_counting = metarec.clustering_indices(X, y)

    assert len(recounts) == 1
    assert by_counting["c_index"] == pytest.approx(by_sorting["c_index"], abs=2e-7)
    within, between = (
        pdist(X).round(9)[(pdist(y[:, None]) == 0) == same] for same in (True, False)
    )
    above = len(between) - np.searchsorted(np.sort(between), within, "right")
    below = np.searchsorted(np.sort(between), within)
    assert by_counting["gamma"] == pytest.approx((above - below).sum() / (above + below).sum())
