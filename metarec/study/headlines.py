"""Each evidence page's finding in one plain sentence, worked out from the numbers that it shows."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.registry import GROUPS
from metarec.study.methods import SHIPPED


def about_classifiers(standings: pd.DataFrame) -> str:
    """Who wins most, and how far that is from winning always."""
    share = standings.wins.iloc[0] / standings.wins.sum()
    lead = "No classifier is always best: " if share < 1 else ""
    return (
        f"{lead}{CLASSIFIERS[standings.index[0]].name} wins most often, "
        f"on {share:.0%} of {standings.wins.sum():,.0f} tables."
    )


def about_advice(gains: pd.DataFrame) -> str:
    """What the shipped advice gains, given one scheme's and one origin's rows."""
    shipped = gains[gains.method == SHIPPED].set_index("baseline")

    def against(baseline: str) -> str:
        row = shipped.loc[baseline]
        if row.low <= 0 <= row.high:
            return f"no clearly better ({row.gain:+.1f} points) than"
        return f"{abs(row.gain):.1f} points {'more' if row.gain > 0 else 'less'} accurate than"

    return (
        f"On tables it had never seen, metarec's first pick was {against('random')} a random "
        f"pick, and {against('most_frequent_winner')} always using the usual winner."
    )


def about_importance(groups: pd.DataFrame, question: str) -> str:
    """Which group of measures matters most, given the groups' rows for one question."""
    top = groups.loc[groups.increase.idxmax()]
    if top.increase <= 2 * top.error:
        return f"No group of measures clearly helps to predict {question}."
    return f"The measures that best predict {question} are those of the group “{GROUPS[top.key]}”."


def about_cost(seconds: pd.DataFrame, measures: str) -> str:
    """How often, and by how much, measuring beats trying."""
    ratio = seconds.classifiers / seconds[measures]
    cheaper = (ratio > 1).sum()
    tables = f"all {len(ratio):,}" if cheaper == len(ratio) else f"{cheaper:,} of {len(ratio):,}"
    return (
        f"Measuring was quicker than trying the classifiers on {tables} tables "
        f"({cheaper / len(ratio):.0%}), typically {ratio.median():,.0f} times quicker."
    )
