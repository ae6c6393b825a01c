"""The model from `metarec train` against other tools, from the runs stored in ``rivals.csv``."""

import pandas as pd

from metarec.study.inference import family_error

OURS = "metarec"
CONTENDERS = {
    "autogluon": (
        "AutoGluon",
        "its default preset without fastai, for at most 90 seconds",
    ),
    "catboost": ("CatBoost", "its defaults"),
    "random_forest": ("A random forest", "500 trees"),
    "fixed_blend": (
        "A fixed blend",
        "the same four classifiers on every table, with no advice or check",
    ),
}
"""Each rival's name, and what it was given."""
SCORES = {
    "roc_auc": "ROC AUC",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "brier": "Brier score",
}
MAIN_SCORES = {"business": "roc_auc", "research": "accuracy"}
"""The score by which each corpus is judged first."""


def leads(runs: pd.DataFrame, families: pd.Series) -> pd.DataFrame:
    """Return metarec's ``lead`` in points, by corpus, score and rival, on the tables both ran on.

    ``time`` is metarec's total CPU time over the rival's. A table of no known family is its own.
    """
    found = []
    for corpus, of_corpus in runs.groupby("corpus"):
        by_table = of_corpus.pivot(index="dataset", columns="contender")
        related = families.reindex(by_table.index).fillna(by_table.index.to_series())
        contenders = set(of_corpus.contender)
        for rival in [key for key in CONTENDERS if {OURS, key} <= contenders]:
            for score in SCORES:
                both = by_table[score][[OURS, rival]].dropna()
                lead = (-100 if score == "brier" else 100) * (both[OURS] - both[rival])
                seconds = by_table["cpu_seconds"].loc[both.index].sum()
                found.append(
                    (
                        *(corpus, score, rival, len(both), *both.mean()),
                        *(lead.mean(), family_error(lead, related), seconds[OURS] / seconds[rival]),
                    )
                )
    columns = ["corpus", "score", "rival", "tables", "ours", "theirs", "lead", "error", "time"]
    return pd.DataFrame(found, columns=columns)
