"""Results as tables for people: plain headings, names for keys, sensible digits."""

import pandas as pd

from metarec.advice.recommendation import Recommendation
from metarec.charts.style import name_of, percent
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.escaping import for_markdown
from metarec.report.tables import unranked
from metarec.wording import duration, join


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


def about_the_unranked(advice: Recommendation) -> str:
    """Say, in Markdown, which classifiers the check tries although the ranking lacks them."""
    if not (keys := unranked(advice, advice.to_check)):
        return ""
    return (
        "The check also tries all-rounders that tune themselves. They have no stored results yet, "
        f"so they are not ranked here, but may win: {for_markdown(join(map(name_of, keys)))}."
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
