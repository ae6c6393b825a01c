"""Each evidence page's finding in one plain sentence, worked out from the numbers that it shows."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.study.benchmark.recommenders import BEST_FIXED, CHEAT_SHEET, SHIPPED, TRIAL_WINNER
from metarec.study.benchmark.rivals import CONTENDERS, MAIN_SCORES
from metarec.study.measures import groups, measures
from metarec.wording import count, join


def _compared(lead: float, error: float) -> str:
    """A lead within two standard errors is no lead."""
    if not abs(lead) > 2 * error:
        return f"about the same ({lead:+z.1f} points) as"
    return f"{abs(lead):.1f} points {'better' if lead > 0 else 'worse'} than"


def most_wins(wins: pd.Series, digits: int = 0) -> list[str]:
    """Name those with the most wins, as far as these digits can tell them apart."""
    shown = wins.round(digits)
    return [CLASSIFIERS[key].name for key in shown.index[shown == shown.max()]]


def about_classifiers(standings: pd.DataFrame) -> str:
    """Who wins most, and how far that is from winning always."""
    tables, first = round(standings.wins.sum()), most_wins(standings.wins)
    share = standings.wins.max() / tables
    lead = "No classifier is always best: " if share < 1 else ""
    who = join(first) if len(first) <= 3 else f"{len(first)} of them"
    wins = "wins most often," if len(first) == 1 else "tie for the most wins, each"
    return f"{lead}{who} {wins} on {share:.0%} of {count(tables, 'table')}."


def about_pair(record: pd.Series, first: str, second: str) -> str:
    """How one classifier does against another."""
    return (
        f"{CLASSIFIERS[first].name} beats {CLASSIFIERS[second].name} on {record.wins:.0%} of the "
        f"tables, ties on {record.ties:.0%} and loses on {record.losses:.0%}."
    )


def about_spread(scores: pd.DataFrame) -> str:
    """How much the choice of classifier matters."""
    apart = 100 * (scores.max(axis=1) - scores.min(axis=1)).median()
    return f"On a typical table, the best classifier is {apart:.1f} points ahead of the worst."


def about_cheat_sheet(judged: pd.DataFrame, questions: int) -> str:
    """How much of the full advice's gain a few questions bring."""
    regret = judged.regret
    return (
        f"With {count(questions, 'question')}, the cheat sheet ends {regret[CHEAT_SHEET]:.1f} "
        f"points behind the best classifier. The full advice ends {regret[SHIPPED]:.1f} behind, "
        f"and one choice for all tables {regret[BEST_FIXED]:.1f}."
    )


def about_rivals(leads: pd.DataFrame) -> str:
    """How the trained model did against the first rival of each corpus."""
    main = leads[leads.score == leads.corpus.map(MAIN_SCORES)].drop_duplicates("corpus")
    found = [
        f"{_compared(row.lead, row.error)} {CONTENDERS[row.rival][0]} on "
        f"{count(row.tables, f'{row.corpus} table')} ({METRICS[row.score].in_sentence})"
        for row in main.itertuples()
    ]
    return f"On held-back rows, metarec's model scored {', and '.join(found)}."


def about_advice(judged: pd.DataFrame, *, held_back: bool) -> str:
    """What the first pick gains over a forest, and over going by the trial fits alone."""
    ours = judged.loc[SHIPPED]
    found = [f"{_compared(ours.over_forest, ours.over_forest_error)} a random forest"]
    if TRIAL_WINNER in judged.index:
        rival = judged.loc[TRIAL_WINNER]
        lead = _compared(-rival.over_ours, rival.over_ours_error)
        found.append(f"{lead} the winner of its own trial fits")
    return (
        f"On {'held-back rows of ' * held_back}{ours.tables:,} tables that it had not seen, "
        f"metarec's first pick scored {', and '.join(found)}."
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


def about_importance(rows: pd.DataFrame, question: str) -> str:
    """Which group and which measure matter most, given the importances for one question."""
    group, measure = (
        rows[rows.level == level].nlargest(1, "increase").iloc[0] for level in ("group", "measure")
    )
    if group.increase <= 2 * group.error:
        return f"No group of measures clearly helps to predict {question}."
    return (
        f"“{measures()[measure.key].name}” says most about {question}. Of the groups, "
        f"“{groups()[group.key]}” does."
    )


def about_gains(gains: pd.Series) -> str:
    """Which classifiers gain and lose most between a measure's lowest band and its highest."""
    return (
        f"As it rises, {CLASSIFIERS[gains.idxmax()].name} gains most ({gains.max():+.1f} points), "
        f"and {CLASSIFIERS[gains.idxmin()].name} loses most ({gains.min():+.1f})."
    )


def about_cost(ratio: pd.Series, what: str, trying: str) -> str:
    """How often, and by how much, one beats the other. ``ratio`` is trying's time over its own."""
    cheaper, typical = (ratio > 1).sum(), ratio.median()
    tables = f"all {len(ratio):,}" if cheaper == len(ratio) else f"{cheaper:,} of {len(ratio):,}"
    times = f"{typical:,.0f} times quicker" if typical >= 2 else f"in {1 / typical:.1f} of the time"
    return f"{what} was quicker than trying {trying} on {tables} tables, typically {times}."


def about_map(wins_by_kind: pd.DataFrame, nearest: pd.Series) -> str:
    """How often the same kind of classifier wins on neighbouring tables. Ties are shared."""
    theirs = wins_by_kind.reindex(nearest[wins_by_kind.index]).set_axis(wins_by_kind.index)
    alike = (wins_by_kind * theirs).dropna().sum(axis=1).mean()
    return (
        "A table and its nearest unrelated neighbour are won by the same kind of classifier "
        f"{alike:.0%} of the time, against {(wins_by_kind.mean() ** 2).sum():.0%} for two tables "
        "picked at random."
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
        f"({own.gain:+z.2f} ± {own.error:.2f} points)."
    )
