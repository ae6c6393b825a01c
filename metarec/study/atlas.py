"""The stored tables laid out in two dimensions, so that similar profiles lie close together."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from metarec.advice.gaps import Standardiser
from metarec.advice.inputs import MEASURES
from metarec.classifiers.candidates import CLASSIFIERS, MODEL_FAMILIES
from metarec.features.profile import Profile
from metarec.groups.methods import kmeans
from metarec.metabase.store import MetaBase

_NEIGHBOURS = 5
_GROUPS = 6  # the tables blend into each other, so this is a choice, not a finding
_ENDS = {
    "nr_inst": ("few rows", "many rows"),
    "nr_attr": ("few columns", "many columns"),
    "nr_class": ("few classes", "many classes"),
    "sil": ("overlapping classes", "separate classes"),
    "attr_ent.mean": ("coarse values", "fine values"),
}


def mapped_measures(base: MetaBase) -> pd.DataFrame:
    """The measures that the map is made from: those that do not depend on units."""
    return base.profiles.reindex(columns=MEASURES).sort_index()


def lay_out(base: MetaBase) -> pd.DataFrame:
    """Return each table's place by t-SNE, its group, and its nearest unrelated table."""
    measures = mapped_measures(base)
    X = Standardiser(measures)(measures)
    places = TSNE(perplexity=min(30, len(X) / 4), random_state=0).fit_transform(X)
    labels = kmeans(_GROUPS).fit_predict(X)
    centres = pd.DataFrame(X, columns=measures.columns)[list(_ENDS)].groupby(labels).mean()
    names = {
        group: f"{group + 1}: "
        + ", ".join(_ENDS[key][int(centre[key] > 0)] for key in centre.abs().nlargest(2).index)
        for group, centre in centres.iterrows()
    }
    families = base.tables.family[measures.index].to_numpy(object)
    distances = np.where(families[:, None] == families, np.inf, cdist(X, X))
    return pd.DataFrame(
        {
            "dataset": measures.index,
            "x": places[:, 0].astype(float).round(2),
            "y": places[:, 1].astype(float).round(2),
            "group": [names[label] for label in labels],
            "nearest": measures.index[distances.argmin(axis=1)],
        }
    )


def with_details(atlas: pd.DataFrame, base: MetaBase) -> pd.DataFrame:
    """Add each table's shape and origin, its winner with its kind and score, and its difficulty."""
    accuracy = base.mean_scores("accuracy")
    tables = atlas.set_index("dataset").join(base.tables[["rows", "features", "classes", "origin"]])
    tables = tables.assign(winner=accuracy.idxmax(axis=1), score=accuracy.max(axis=1))
    return tables.assign(kind=[MODEL_FAMILIES[CLASSIFIERS[key].family] for key in tables.winner])


def neighbours(measured: Profile, base: MetaBase) -> pd.Series:
    """Return the distances to the five stored tables with the most similar profiles."""
    measures = mapped_measures(base)
    standardise = Standardiser(measures)
    distances = cdist(standardise(measured.meta_features.to_frame().T), standardise(measures))
    return pd.Series(distances[0], measures.index).nsmallest(_NEIGHBOURS)


def place_among(tables: pd.DataFrame, distances: pd.Series) -> pd.Series:
    """Put a table between its neighbours, and much closer to the nearest."""
    weights = (distances + 1e-9) ** -4 / np.arange(1, len(distances) + 1)
    return weights @ tables.loc[distances.index, ["x", "y"]] / weights.sum()
