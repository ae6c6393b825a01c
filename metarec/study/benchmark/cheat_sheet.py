"""A flow chart of four plain questions that leads to a classifier, learnt from the stored scores.

A node is named by the answers that lead to it: ``/`` is the first question, and ``/yn`` is reached
by yes and then no.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from metarec.advice.deltas import completed
from metarec.advice.inputs import asinh_scaled
from metarec.study.measures import trial_leads

ROOT = "/"
_MOST_QUESTIONS = 4
_SMALLEST_LEAF = 0.05


@dataclass(frozen=True)
class Question:
    """``answer`` takes the meta-model's inputs, with each trial's lead under its key."""

    text: str
    answer: Callable[[pd.DataFrame], pd.Series]
    needs_trials: bool = False


def _over(key: str, text: str, *limits: int) -> dict[str, Question]:
    def question(limit: int) -> Question:
        return Question(text.format(f"{limit:,}"), lambda known: known[key] > limit)

    return {f"{key}>{limit}": question(limit) for limit in limits}


def _beats(first: str, second: str, text: str) -> dict[str, Question]:
    question = Question(f"In a quick trial, {text}?", lambda k: k[first] > k[second], True)
    return {f"{first}>{second}": question}


QUESTIONS = {
    **_over("nr_inst", "More than {} rows?", 100, 200, 500, 1_000, 2_000, 5_000),
    **_over("nr_attr", "More than {} columns?", 5, 10, 20, 50, 100),
    **_over("nr_class", "More than {} classes?", 2, 5),
    **_over("inst_to_attr", "More than {} rows for each column?", 5, 10, 20, 50, 100),
    "nr_cat>0": Question("Does any column hold categories?", lambda known: known.nr_cat > 0),
    "nr_cat>half": Question(
        "Do most columns hold categories?", lambda known: known.nr_cat > known.nr_attr / 2
    ),
    **_beats("forest", "linear", "does a small forest beat logistic regression"),
    **_beats("shallow", "linear", "do boosted trees beat logistic regression"),
    **_beats("tight", "linear", "do support vectors beat logistic regression"),
    **_beats("shallow", "smooth", "do boosted trees beat support vectors"),
}


def answers(inputs: pd.DataFrame, metric: str, *, with_trials: bool = True) -> pd.DataFrame:
    """Answer every question for each table. What is not known counts as no."""
    known = inputs.join(trial_leads(inputs, metric))
    return pd.DataFrame(
        {key: q.answer(known) for key, q in QUESTIONS.items() if with_trials or not q.needs_trials}
    )


def learn(answered: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each node: its ``question`` or, at an end, its ``ranking`` of classifiers.

    A regression tree parts the tables by each classifier's lead. An end ranks by mean score.
    """
    scores = completed(scores)
    leads = asinh_scaled(scores.sub(scores.median(axis=1), axis=0))
    tree = DecisionTreeRegressor(
        max_leaf_nodes=_MOST_QUESTIONS + 1, min_samples_leaf=_SMALLEST_LEAF, random_state=0
    )
    nodes = tree.fit(answered, leads).tree_

    def describe(node: int, path: str, here: pd.Series) -> list[tuple[object, ...]]:
        ranking = scores[here].mean().sort_values(ascending=False, kind="stable").index
        end = [(path, None, " ".join(ranking), here.sum())]
        if nodes.feature[node] < 0:
            return list(end)
        yes = answered.iloc[:, nodes.feature[node]]
        below = describe(nodes.children_right[node], path + "y", here & yes)
        below += describe(nodes.children_left[node], path + "n", here & ~yes)
        picks = {str(row[2]).split()[0] for row in below if row[2]}
        # A question is not worth asking if every answer leads to the same classifier.
        return [(path, yes.name, None, here.sum()), *below] if len(picks) > 1 else list(end)

    rows = describe(0, ROOT, pd.Series(True, answered.index))
    return pd.DataFrame(rows, columns=["node", "question", "ranking", "tables"])


def follow(sheet: pd.DataFrame, answered: pd.DataFrame) -> pd.Series:
    """Return the end at which each table arrives."""
    ends = pd.Series(ROOT, answered.index)
    for row in sheet.dropna(subset="question").itertuples():  # a node comes before those below it
        ends = ends.mask(ends == row.node, ends + np.where(answered[row.question], "y", "n"))
    return ends


def preferences(sheet: pd.DataFrame, answered: pd.DataFrame) -> pd.DataFrame:
    """Return a number for each table and classifier, highest for the one that the sheet picks."""
    rankings = sheet.set_index("node").ranking[follow(sheet, answered)]
    return pd.DataFrame(
        [{key: -place for place, key in enumerate(ranking.split())} for ranking in rankings],
        answered.index,
    )
