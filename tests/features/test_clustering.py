import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn import datasets
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import scale

import metarec
from metarec.features.clustering import clustering_indices

FOLDER = Path(__file__).parents[1] / "fixtures" / "clustering"
REFERENCE = json.loads((FOLDER / "clustering.json").read_text())


def load(name):
    if (FOLDER / f"{name}.csv").exists():
        table = pd.read_csv(FOLDER / f"{name}.csv")
        return table.iloc[:, :-1], table.iloc[:, -1]
    X, y = getattr(datasets, f"load_{name.removesuffix('_x10')}")(return_X_y=True)
    return (np.round(10 * X) if name.endswith("_x10") else X), y


@pytest.mark.parametrize("name", REFERENCE["tables"])
def test_agrees_with_the_reference_values(name):
    found = clustering_indices(*load(name))

    assert list(found) == REFERENCE["index_order"]
    for key, want in REFERENCE["tables"][name]["indices"].items():
        if want["value"] is None:
            assert np.isnan(found[key]), key
        else:
            assert abs(found[key] - want["value"]) <= want["atol"] + want["rtol"] * abs(
                want["value"]
            ), key


@pytest.mark.parametrize("name", REFERENCE["edge_cases"])
def test_edge_cases(name):
    case = REFERENCE["edge_cases"][name]
    expected = {key: np.nan if value is None else value for key, value in case["values"].items()}

    assert clustering_indices(case["X"], case["y"]) == pytest.approx(
        expected, nan_ok=True, abs=1e-9
    )


def slow_connectivity(X, y):
    total, weights = 0.0, np.append(1 / np.arange(1, 11), np.zeros(len(X)))
    for i, row in enumerate(squareform(pdist(X))):
        others = np.delete(np.arange(len(X)), i)
        ordered = np.sort(row[others])
        total += sum(
            weights[: len(others)][ordered == row[j]].mean() for j in others if y[j] != y[i]
        )
    return total


@given(st.integers(0, 10**6), st.integers(5, 130), st.integers(2, 6))
def test_ties_on_small_grids_agree_with_brute_force(seed, rows, values):
    random = np.random.default_rng(seed)
    X, y = random.integers(values, size=(rows, 3)), random.permutation(rows) % 3
    distances, same = pdist(X), pdist(y[:, None]) == 0
    signs = np.sign(distances[~same][None] - distances[same][:, None])

    found = clustering_indices(X, y)

    assert found["cn"] == pytest.approx(slow_connectivity(X, y))
    assert found["gamma"] == pytest.approx(signs.sum() / np.abs(signs).sum())


LARGE = {
    "smooth": lambda X: X,
    "few whole numbers": np.round,
    "many whole numbers": lambda X: np.round(100 * X),
    "half the rows tied": lambda X: np.vstack([np.sign(X[:1_300]), X[1_300:]]),
    "one far outlier": lambda X: np.vstack([X[1:], X[:1] * 1e9]),
}


@pytest.mark.parametrize("shape", LARGE)
def test_a_table_too_large_to_sort_agrees_with_sorting(shape):
    X, y = datasets.make_classification(2_600, 8, n_informative=4, n_classes=3, random_state=0)
    X = LARGE[shape](X)
    distances, same = pdist(X), pdist(y[:, None]) == 0
    within, between, ordered = np.sort(distances[same]), distances[~same], np.sort(distances)
    between.sort()
    longer = (len(between) - np.searchsorted(between, within, side="right")).sum()
    shorter = np.searchsorted(between, within).sum()
    least, most = ordered[: len(within)].sum(), ordered[-len(within) :].sum()

    found = clustering_indices(X, y)

    assert found["gamma"] == pytest.approx((longer - shorter) / (longer + shorter), abs=2e-7)
    assert found["c_index"] == pytest.approx((within.sum() - least) / (most - least), abs=2e-7)
    assert found["sil"] == pytest.approx(
        pd.Series(silhouette_samples(X, y)).groupby(y).mean().mean()
    )
    assert found["vdu"] == pytest.approx(distances[~same].min() / distances[same].max(), rel=1e-9)


def test_equal_rows_far_from_the_origin_are_exactly_zero_apart():
    X = np.random.default_rng(0).normal(1e6, 1, size=(200, 30))
    X[1] = X[0]

    found = clustering_indices(X, np.arange(200) % 2)

    assert found["vdu"] == 0
    assert np.isnan(found["xb"])


def test_a_profile_standardises_first():
    wine = datasets.load_wine(as_frame=True)
    expected = clustering_indices(scale(wine.data), wine.target)

    found = metarec.profile(wine.frame, "target").meta_features

    assert found[list(expected)].to_dict() == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1], [2]], [0, 0], "one class"),
        ([[1], [np.nan]], [0, 1], "missing"),
        ([["a"], ["b"]], [0, 1], "only numbers"),
        ([[1], [2]], [0, 1, 1], "each row"),
        (np.zeros((30_001, 1)), np.arange(30_001) % 2, "30,000"),
    ],
)
def test_refusals(X, y, cause):
    with pytest.raises(metarec.InputError, match=cause):
        clustering_indices(X, y)


def test_distances_that_are_equal_on_paper_tie_in_a_profile():
    """With every mix of levels equally often, distances rank as the numbers of differing cells."""
    codes = np.tile(np.indices((3, 3, 3)).reshape(3, -1).T, (8, 1))
    y = (codes[:, 0] + np.random.default_rng(0).integers(3, size=len(codes))) > 2
    table = pd.DataFrame(np.array(["red", "green", "blue"])[codes]).assign(y=y)
    differing, same = pdist(codes, "hamming"), pdist(y[:, None]) == 0
    within, between = (np.bincount((3 * differing[m]).round().astype(int)) for m in (same, ~same))
    comparisons = np.outer(within, between)
    shorter, longer = np.triu(comparisons, 1).sum(), np.tril(comparisons, -1).sum()

    found = metarec.profile(table, "y").meta_features

    assert found["gamma"] == pytest.approx((shorter - longer) / (shorter + longer), rel=1e-12)
