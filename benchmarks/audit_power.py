"""How often the test of a lead speaks up with time folds: rightly, and when there is no lead.

python benchmarks/audit_power.py

Two least-squares classifiers each see three columns of their own. Either both sets are equally
telling, or one is ahead by 12 points of accuracy. With “spells”, the strength of each set also
changes at random 30 times over the table.
"""

import numpy as np
import pandas as pd
from sklearn.model_selection import TimeSeriesSplit

from metarec.audit.splitting import Splitting, time_folds

RUNS, SPELLS = 1_000, 30
SHIFTS = {"no lead": (0.3, 0.3), "12 points": (0.54, 0.3)}


def accuracies(X, y, splits):
    fits = (np.linalg.lstsq(X[train], y[train])[0] for train, _ in splits)
    return np.array([np.mean(X[t] @ w * y[t] > 0) for w, (_, t) in zip(fits, splits, strict=True)])


def simulate(rows, shifts, spells, random):
    designs = {
        "five folds, corrected": (Splitting(), list(TimeSeriesSplit(5).split(range(rows)))),
        "five periods": (Splitting(time="t"), time_folds(np.arange(rows), 5)),
        "ten periods": (Splitting(time="t"), time_folds(np.arange(rows), 10)),
    }
    spell = np.arange(rows) * SPELLS // rows
    for _ in range(RUNS):
        y = random.choice([-1.0, 1.0], rows)
        strengths = [shift + spells * random.normal(0, 0.15, SPELLS)[spell] for shift in shifts]
        first, second = ((s * y)[:, None] + random.normal(size=(rows, 3)) for s in strengths)
        found = {}
        for name, (splitting, splits) in designs.items():
            lead = pd.Series(accuracies(first, y, splits) - accuracies(second, y, splits))
            found[name] = splitting.p_value(lead, splits) < 0.05
        yield found | {"mean lead": lead.mean()}


if __name__ == "__main__":
    random = np.random.default_rng(0)
    rates = {
        (truth, rows, "spells" if spells else "steady"): pd.DataFrame(
            simulate(rows, shifts, spells, random)
        ).mean()
        for truth, shifts in SHIFTS.items()
        for rows in (200, 1_000)
        for spells in (False, True)
    }
    print(pd.DataFrame(rates).T.map("{:.1%}".format).to_string())
