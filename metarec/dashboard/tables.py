"""Results as tables for people: plain headings, names for keys, sensible digits."""

import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.dashboard.charts.style import name_of
from metarec.tables.dataset import Dataset
from metarec.training.results import Check
from metarec.wording import duration, quote_all

KIND_NAMES = {
    "numeric": "numbers",
    "categorical": "categories",
    "date": "dates",
    "text": "free text",
    "list": "lists of options",
    "set_aside": "not used",
}


def columns(dataset: Dataset) -> pd.DataFrame:
    """Which columns were used as what."""
    by_kind = pd.Series(list(dataset.columns)).groupby(
        [KIND_NAMES[kind] for kind in dataset.columns.values()]
    )
    return (
        by_kind.agg(lambda names: quote_all(names, most=40))
        .rename_axis("Used as")
        .reset_index(name="Columns")
    )


def ranking(advice: Recommendation) -> pd.DataFrame:
    """The ranking."""
    return pd.DataFrame(
        {
            "Classifier": name_of(row.classifier),
            "Expected": f"{row.expected:.1%}",
            "Likely range": f"{row.low:.0%} to {row.high:.0%}",
            "Chance near the best": f"{row.chance:.0%}",
            "Time to train": duration(row.seconds),
        }
        for row in advice.ranking.itertuples()
    )


def similar(stored: pd.DataFrame) -> pd.DataFrame:
    """Some stored tables, and what won on them."""
    return pd.DataFrame(
        {
            "Table": row.dataset,
            "Winner": name_of(row.winner),
            "Its score": f"{row.score:.1%}",
            "Rows": f"{row.rows:,.0f}",
            "Columns": f"{row.features:,.0f}",
        }
        for row in stored.itertuples()
    )


def scores(checked: Check) -> pd.DataFrame:
    """The measured scores beside the predicted, and always guessing."""
    rows = [
        (
            name_of(row.classifier),
            _percent(row.mean),
            f"± {100 * row.std:.1f}",
            _percent(row.expected),
            duration(row.cpu_seconds),
        )
        for row in checked.scores.fillna({"std": 0}).itertuples()
    ]
    rows.append(("Always guessing", _percent(checked.baseline), "", "", ""))
    return pd.DataFrame(
        rows, columns=["Classifier", "Measured", "Between rounds", "Predicted", "Took"]
    )


def by_class(checked: Check, key: str) -> pd.DataFrame:
    """Recall and precision, in plain words."""
    rows = [
        (name, f"{n:,}", _percent(recall), _percent(precision))
        for name, n, precision, recall in checked.by_class(key).to_numpy()
    ]
    return pd.DataFrame(
        rows, columns=["Class", "Rows", "Share found (recall)", "Right when it says so (precision)"]
    )


def _percent(share: float) -> str:
    return "–" if pd.isna(share) else f"{share:.1%}"
