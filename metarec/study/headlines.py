"""Each evidence page's finding in one plain sentence, worked out from the numbers that it shows."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.registry import GROUPS
from metarec.wording import count


def about_classifiers(standings: pd.DataFrame) -> str:
    """Who wins most, and how far that is from winning always."""
    share = standings.wins.iloc[0] / standings.wins.sum()
    lead = "No classifier is always best: " if share < 1 else ""
    return (
        f"{lead}{CLASSIFIERS[standings.index[0]].name} wins most often, "
        f"on {share:.0%} of {standings.wins.sum():,.0f} tables."
    )


def about_advice(contest: pd.Series, fresh: pd.Series | None) -> str:
    """What the shipped advice gains over a forest, on fresh rows where that was measured."""
    if fresh is None:
        gain, error, where = contest.forest_regret - contest.regret, contest.regret_error, "tables"
    else:
        gain, error, where = fresh.over_forest, fresh.over_forest_error, "tables and rows"
    verdict = f"{abs(gain):.1f} points {'higher' if gain > 0 else 'lower'} than"
    if abs(gain) <= 2 * error:
        verdict = f"about the same ({gain:+.1f} points) as"
    return (
        f"On {where} it had never seen, metarec's first pick scored {verdict} always using "
        "a random forest."
    )


def about_claims(claims: pd.DataFrame) -> str:
    """How the paper's claims fared."""
    whole, part, none = (
        (claims.verdict == v).sum() for v in ("Holds", "Partly holds", "Does not hold")
    )
    return (
        f"Of the paper's {len(claims)} claims, {count(whole, 'holds', 'hold')} here, "
        f"{count(part, 'holds', 'hold')} in part, and {count(none, 'does', 'do')} not."
    )


def enough_inputs(small: pd.DataFrame, whole: pd.Series) -> int | None:
    """The smallest annealed set whose regret is within a standard error of that with all inputs."""
    enough = small.index[small.regret <= whole.regret + whole.regret_error]
    return int(enough.min()) if len(enough) else None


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


def about_map(tables: pd.DataFrame) -> str:
    """How often the same kind of classifier wins on neighbouring tables, beside chance."""
    alike = (tables.kind == tables.nearest.map(tables.kind)).mean()
    by_chance = (tables.kind.value_counts(normalize=True) ** 2).sum()
    return (
        f"A table and its nearest unrelated neighbour are won by the same kind of classifier "
        f"{alike:.0%} of the time, against {by_chance:.0%} for two tables picked at random."
    )


def about_agreement(rows: pd.DataFrame) -> str:
    """Whether the indices help more where groups match classes, and whether the match helps."""
    picks = rows[rows.question == "indices_pick"]
    least, most, own = picks.iloc[1], picks.iloc[-1], rows[rows.question == "as_input"].iloc[0]
    more = most.gain - least.gain > 2 * (most.error**2 + least.error**2) ** 0.5
    return (
        f"The clustering measures {'help' if more else 'do not clearly help'} more where a table's "
        "natural groups match its classes. Telling metarec how well they match "
        f"{'improves' if own.gain > 2 * own.error else 'does not clearly improve'} its picks "
        f"({own.gain:+.2f} ± {own.error:.2f} points)."
    )
