"""A small, made-up meta-base on which each part of the study shows how it behaves.

Each column has a seed of its own, so registering a measure, a trial or a metric changes no other.
"""

from dataclasses import replace
from zlib import crc32

import numpy as np
import pandas as pd

from metarec.classifiers.metrics import METRICS
from metarec.features.trial_methods import TRIALS, WHOLE
from metarec.metabase.store import MetaBase

_NAMES = pd.Index([f"t{number:02}" for number in range(40)], name="dataset")
TRAIN, TEST = np.arange(36), np.arange(36, 40)
"""The positions of the tables in the one fold that a probe runs."""

_COUNTS = {"nr_inst": 5_000, "nr_attr": 60, "nr_class": 5, "nr_cat": 3}
_SHARES = (
    *("cor.mean", "attr_ent.mean", "nodes_per_inst", "sil"),
    *("one_nn.mean", "linear_discr.mean", "naive_bayes.mean"),
)
_FOLLOWED = {"logistic": "linear", "extra_trees": "forest", "svm": "smooth"}


def _drawn(name: str) -> pd.Series:
    return pd.Series(np.random.default_rng(crc32(name.encode())).random(len(_NAMES)), _NAMES)


def made_up_base() -> MetaBase:
    """Return 40 tables in 20 families, on which three classifiers follow their trial fits."""
    profiles = pd.DataFrame(
        {key: (2 + most * _drawn(key)).round() for key, most in _COUNTS.items()}
        | {key: _drawn(key) for key in _SHARES}
    )
    profiles["freq_class.sd"] = 0.1 * _drawn("freq_class.sd").round(1)
    profiles.loc[_NAMES[::7], "cor.mean"] = np.nan
    level = 0.5 + 0.2 * profiles["one_nn.mean"]
    trials = {
        f"{trial}.{metric}": level + 0.2 * _drawn(trial) + 0.02 * _drawn(f"{trial}.{metric}")
        for trial in (*TRIALS, WHOLE)
        for metric in METRICS
    }
    scores = {
        key: pd.DataFrame(
            {metric: level + 0.2 * _drawn(trial) + 0.05 * _drawn(key) for metric in METRICS}
        ).assign(fold=0, cpu_seconds=profiles.nr_inst / 1_000, decision_rules=True)
        for key, trial in _FOLLOWED.items()
    }
    tables = {
        "family": pd.Series([f"f{number // 2}" for number in range(len(_NAMES))], _NAMES),
        "rows": profiles.nr_inst,
        "features": profiles.nr_attr,
    }
    return replace(
        MetaBase.empty(),
        tables=pd.DataFrame(tables),
        profiles=profiles,
        trials=pd.DataFrame(trials).assign(encoded_columns=profiles.nr_attr),
        scores=pd.concat(scores, names=["classifier"]).reset_index(),
        groups=_drawn("agreement").reset_index(name="agreement"),
    )
