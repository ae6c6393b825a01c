"""Results as tables for people: plain headings, names for keys, sensible digits."""

import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.charts.style import name_of, percent
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.escaping import for_markdown
from metarec.tables.dataset import Dataset
from metarec.training.results import Check
from metarec.wording import duration, join, quote_all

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
    metric = METRICS[advice.metric]
    return pd.DataFrame(
        {
            "Classifier": name_of(row.classifier),
            "Standard name": CLASSIFIERS[row.classifier].standard_name,
            f"Expected {metric.in_sentence}": metric.format(row.expected),
            "Likely range": f"{metric.format(row.low)} to {metric.format(row.high)}",
            "Chance near the best": percent(row.chance),
            "Time to train": duration(row.seconds),
        }
        for row in advice.ranking.itertuples()
    )


def descriptions(advice: Recommendation) -> str:
    """What each ranked classifier is, in Markdown."""
    return "\n\n".join(
        f"**{for_markdown(name_of(key))}.** {for_markdown(CLASSIFIERS[key].description)}"
        for key in advice.ranking.classifier
    )


def similar(stored: pd.DataFrame) -> pd.DataFrame:
    """Some stored tables, and what won on them."""
    winners = stored.get("winners", [(key,) for key in stored.winner])
    return pd.DataFrame(
        {
            "Table": row.dataset,
            "Rows": f"{row.rows:,.0f}",
            "Columns": f"{row.features:,.0f}",
            "Winner": join(map(name_of, won)) if len(won) <= 2 else f"A tie of {len(won)}",
        }
        for row, won in zip(stored.itertuples(), winners, strict=True)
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
