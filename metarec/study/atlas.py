"""The stored tables laid out in two dimensions, so that similar profiles lie close together."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from metarec.advice.deltas import Standardiser
from metarec.advice.inputs import MEASURES
from metarec.classifiers.candidates import CLASSIFIERS, MODEL_FAMILIES
from metarec.features.profile import Profile
from metarec.groups.methods import kmeans
from metarec.metabase.store import MetaBase
from metarec.study import probe
from metarec.study.part import Part
from metarec.study.standings import comparable, win_shares, winners

TIE = "A tie between kinds"
_NEIGHBOURS = 5
_REGIONS = 6  # the tables blend into each other, so this is a choice, not a finding


def atlas_part(base: MetaBase) -> Part:
    """The map as a unit of work. Rounding changes a t-SNE wholly, so its params stand for it."""
    measures = _mapped_measures(base)
    layout = TSNE(perplexity=min(30, len(measures) / 4), random_state=0)
    return Part(
        "atlas",
        (measures, base.tables.family, repr(layout)),
        lambda: {"atlas": regions(probe.made_up_base())},
        lambda _: {"atlas": _lay_out(base, layout)},
        2,
        ("atlas",),
    )


def _mapped_measures(base: MetaBase) -> pd.DataFrame:
    """The measures that do not depend on units."""
    return base.profiles.reindex(columns=MEASURES).sort_index()


def _lay_out(base: MetaBase, layout: TSNE) -> pd.DataFrame:
    measures = _mapped_measures(base)
    x, y = layout.fit_transform(Standardiser(measures)(measures)).astype(float).round(2).T
    return regions(base).assign(x=x, y=y)


def regions(base: MetaBase) -> pd.DataFrame:
    """Return each table's region, numbered by its typical rows, and its nearest unrelated table."""
    measures = _mapped_measures(base)
    X = Standardiser(measures)(measures)
    labels = kmeans(_REGIONS).fit_predict(X)
    numbers = measures.nr_inst.groupby(labels).median().rank(method="first").astype(int)
    families = base.tables.family[measures.index].to_numpy(object)
    distances = np.where(families[:, None] == families, np.inf, cdist(X, X))
    return pd.DataFrame(
        {
            "dataset": measures.index,
            "region": numbers[labels].to_numpy(),
            "nearest": measures.index[distances.argmin(axis=1)],
        }
    )


def wins_by_kind(accuracy: pd.DataFrame) -> pd.DataFrame:
    """Return the share of each table's win that goes to each model family."""
    kinds = [MODEL_FAMILIES[CLASSIFIERS[key].family] for key in accuracy]
    return win_shares(accuracy).T.groupby(kinds).sum().T


def mapped_accuracy(base: MetaBase) -> pd.DataFrame:
    """Return the accuracies by which the map tells who won."""
    return comparable(base.mean_scores("accuracy").filter(list(CLASSIFIERS)))


def with_details(atlas: pd.DataFrame, base: MetaBase) -> pd.DataFrame:
    """Add each table's shape and origin, its ``winners`` with their kind and score, and its region.

    A region is described by its median table, so that its name claims nothing of any one member.
    """
    accuracy = mapped_accuracy(base)
    shares = wins_by_kind(accuracy)
    won = pd.DataFrame(
        {
            "winners": winners(accuracy),
            "kind": shares.idxmax(axis=1).where((shares > 0).sum(axis=1) == 1, TIE),
            "score": accuracy.max(axis=1),
        }
    )
    about = base.tables[["rows", "features", "classes", "origin"]]
    tables = atlas.set_index("dataset").join(about).join(won, how="inner")
    typical = tables.groupby("region")[["rows", "features", "score"]].median()
    names = {
        region: f"{region}: median {rows:,.0f} rows, {columns:,.0f} columns, {score:.0%} right"
        for region, rows, columns, score in typical.itertuples()
    }
    return tables.assign(region=tables.region.map(names))


def neighbours(measured: Profile, base: MetaBase, among: pd.Index) -> pd.Series:
    """Return the distances to the five of these stored tables with the most similar profiles."""
    measures = _mapped_measures(base)
    standardise = Standardiser(measures)
    distances = cdist(standardise(measured.meta_features.to_frame().T), standardise(measures))
    return pd.Series(distances[0], measures.index)[among].nsmallest(_NEIGHBOURS)


def place_among(tables: pd.DataFrame, distances: pd.Series) -> pd.Series:
    """Put a table between its neighbours, and much closer to the nearest."""
    weights = (distances + 1e-9) ** -4 / np.arange(1, len(distances) + 1)
    return weights @ tables.loc[distances.index, ["x", "y"]] / weights.sum()
