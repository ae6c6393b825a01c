"""Find what nearly gives the answer away: a column, one value, empty cells, or a pair of columns.

Each suspect is a rule that sorts the rows into two sides. Its strength is how well those match one
class and the rest: the Matthews correlation, which is 1 only if the rule makes no mistake either
way, however rare the class. No model is fitted here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from metarec.audit.arithmetic import OPERATIONS, as_amounts
from metarec.tables.dataset import Dataset
from metarec.wording import quote, quote_all

_NEARLY = 0.88
_EXACTLY = 0.98
_FEWEST_ROWS = 15
_MOST_CLASSES = 6
_MOST_COLUMNS = 500
_MOST_PAIRS = 300
_MOST_CATEGORIES = 20
_GLANCE_ROWS = 240
_PLANNED = re.compile(r"(?i)sched|plan|expect|promis|estim|due|target|budget|limit|deadline|order")


@dataclass(frozen=True)
class Suspect:
    """A rule that tells the class.

    Attributes
    ----------
    what : the rule, as the subject of a sentence.
    columns, blamed : the columns that it uses, and those that seem to be filled in afterwards.
    label : the class that it tells, if there are more than two.
    values : what a pair of columns comes to in each row, which trees are slow to work out.
    flagged : whether preparing the table already warned of this column.
    """

    what: str
    columns: tuple[str, ...]
    blamed: tuple[str, ...]
    label: str | None = None
    values: np.ndarray | None = None
    flagged: bool = False


def find_suspects(sample: Dataset) -> list[Suspect]:
    """Return the rules that nearly give the answer away. No two blame the same column."""
    source = sample.source[[name for name, kind in sample.columns.items() if kind != "set_aside"]]
    flagged = {name for f in sample.findings if f.kind == "suspicious" for name in f.columns}
    found = {n: Suspect(quote(n), (n,), (n,), flagged=True) for n in source if n in flagged}
    counts = sample.class_counts.head(_MOST_CLASSES if len(sample.class_counts) > 2 else 1)
    labels = counts.index[np.minimum(counts, len(source) - counts) >= _FEWEST_ROWS]
    if labels.empty:
        return list(found.values())
    marks = np.array([sample.labels == label for label in labels])
    rules = _Rules(marks, [label if len(counts) > 1 else None for label in labels], flagged)
    found |= {suspect.columns[0]: suspect for suspect in rules.values(source)}
    rest = source.drop(columns=list(found))
    combined = (
        next(search(rest), None) for search in (rules.gaps, rules.sums, rules.matches, rules.cells)
    )
    return [*filter(None, [next(filter(None, combined), None)]), *found.values()]


@dataclass(frozen=True)
class _Rules:
    """The searches. ``marks`` has a row for each class, which marks the table's rows in it."""

    marks: np.ndarray
    labels: list[str | None]
    flagged: set[str]

    def values(self, source: pd.DataFrame) -> Iterator[Suspect]:
        """Try whether a column holds one value, or none."""
        inside = self.marks.sum(axis=1, keepdims=True)
        for key, column in source.items():
            name, (codes, values) = str(key), pd.factorize(column, use_na_sentinel=False)
            sizes, hits = np.bincount(codes), np.array([np.bincount(codes, m) for m in self.marks])
            strengths = _correlation(hits, sizes, self.marks)
            c, best = np.unravel_index(strengths.argmax(), strengths.shape)
            # A value may also mark most of the rarer of two classes, and none of the other.
            rare, in_rare = len(codes) - inside[0, 0], sizes[best] - hits[0, best]
            marks_most = in_rare >= max(0.6 * rare, 0.99 * sizes[best], 2 * _FEWEST_ROWS)
            if strengths[c, best] >= _NEARLY or (self.labels == [None] and marks_most):
                value = values[best]
                shown = f"{value:.10g}" if isinstance(value, float) else quote(value)
                what = f"Whether {quote(name)} is {'empty' if pd.isna(value) else shown}"
                yield Suspect(what, (name,), (name,), self.labels[c], None, name in self.flagged)

    def gaps(self, source: pd.DataFrame) -> Iterator[Suspect]:
        """Gather columns, one at a time, of which some are empty (or filled) in one class alone."""
        empty = source.isna().to_numpy().T
        names, empty = source.columns[empty.any(axis=1)], empty[empty.any(axis=1)]
        for cells in (empty, ~empty) if len(names) > 1 else ():
            chosen, side, strength, c = list[str](), np.zeros(len(source), dtype=bool), 0.0, 0
            while (found := self._strengths(cells | side)).max() > strength + 0.01:
                c, best = divmod(int(found.argmax()), len(cells))
                side, strength = side | cells[best], found.max()
                chosen.append(str(names[best]))
            if strength >= _NEARLY:
                what = f"Which of {quote_all(chosen)} are empty"
                yield Suspect(what, (*chosen,), (*chosen,), self.labels[c], side * 1.0)

    def sums(self, source: pd.DataFrame) -> Iterator[Suspect]:
        """Try the arithmetic of two columns: first on a few rows, and the best of those on all."""
        ordered = source.select_dtypes(["number", "datetime", "datetimetz"]).iloc[:, :_MOST_COLUMNS]
        numbers = {str(name): as_amounts(c) for name, c in ordered.items() if c.nunique() > 2}
        if len(numbers) < 2:
            return
        names, X = list(numbers), np.array(list(numbers.values()), dtype=float)
        shuffled = np.random.default_rng(0).permutation(X.shape[1])
        sides = np.vstack([self.marks, ~self.marks.any(axis=0)])
        few = np.concatenate([shuffled[m[shuffled]][: _GLANCE_ROWS // len(sides)] for m in sides])
        seen, (first, second) = X[:, few], np.triu_indices(len(names), 1)
        found: list[tuple[float, int, str, int, int, int, np.ndarray]] = []
        with np.errstate(all="ignore"):
            closeness = np.corrcoef(rankdata(np.nan_to_num(seen), axis=1))[first, second]
            close = np.argsort(-np.nan_to_num(closeness), kind="stable")[:_MOST_PAIRS]
            first, second = first[close], second[close]
            for word, combine, exact in OPERATIONS:
                enough = _EXACTLY if exact else _NEARLY
                rough = _best_cuts(combine(seen[first], seen[second]), self.marks[:, few]).max(0)
                for pair in np.argsort(-rough, kind="stable")[: min(3, (rough > 0.8).sum())]:
                    a, b = first[pair], second[pair]
                    values = combine(X[a], X[b])
                    strengths = _best_cuts(np.array([values, X[a], X[b]]), self.marks)
                    for c, (strength, *alone) in enumerate(strengths):
                        if strength >= max(enough, self._beyond_luck(c)) and max(alone) < 0.75:
                            found.append((-strength, len(found), word, a, b, c, values))
        if found:
            *_, word, a, b, c, values = min(found)
            what = f"The {word} {quote(names[a])} and {quote(names[b])}"
            yield self._pair(what, source[[names[a], names[b]]], c, values)

    def matches(self, source: pd.DataFrame) -> Iterator[Suspect]:
        """Try whether two columns hold the same value, as what was ordered and what was sent."""
        for kind in ("str", "number"):
            columns = source.select_dtypes(kind).iloc[:, : 2 * _MOST_CATEGORIES]
            cells = columns.to_numpy().T
            codes = pd.factorize(cells.ravel())[0].reshape(cells.shape)
            for a in range(len(codes) - 1):
                same = codes[a] == codes[a + 1 :]
                if (strengths := self._strengths(same)).max() >= _NEARLY:
                    c, b = divmod(int(strengths.argmax()), len(same))
                    pair = columns.iloc[:, [a, a + 1 + b]]
                    yield self._pair(f"Whether {quote_all(pair)} match", pair, c, same[b] * 1.0)

    def cells(self, source: pd.DataFrame) -> Iterator[Suspect]:
        """Try whether two columns of few values settle the class, though neither does alone."""
        columns = source.iloc[:, :_MOST_COLUMNS].items()
        coded = {n: pd.factorize(c, use_na_sentinel=False)[0] for n, c in columns}
        few = [name for name, codes in coded.items() if codes.max() < _MOST_CATEGORIES]
        y = np.where(self.marks.any(axis=0), self.marks.argmax(axis=0), len(self.marks))

        def mistakes(codes: np.ndarray) -> float:
            """Count the rows outside their value's usual class, and one for each value."""
            counts = np.bincount(codes * 8 + y, minlength=8 * codes.max() + 8).reshape(-1, 8)
            return float(len(y) - np.maximum(counts.max(axis=1) - 0.2, 0).sum())

        alone = {name: mistakes(coded[name]) for name in few[:_MOST_CATEGORIES]}
        for a, b in combinations(alone, 2):
            both = coded[a] * _MOST_CATEGORIES + coded[b]
            if mistakes(both) <= min(alone[a], alone[b]) / 15:
                what = f"The combination of {quote_all([a, b])}"
                yield self._pair(what, source[[a, b]], None, both * 1.0)

    def _strengths(self, sides: np.ndarray) -> np.ndarray:
        return _correlation(self.marks @ sides.T.astype(float), sides.sum(axis=1), self.marks)

    def _beyond_luck(self, c: int) -> float:
        """Among hundreds of pairs, one fits a small class well by chance."""
        return float(0.84 + 0.7 / np.sqrt(min(self.marks[c].sum(), (~self.marks[c]).sum())))

    def _pair(self, what: str, pair: pd.DataFrame, c: int | None, values: np.ndarray) -> Suspect:
        """Blame what happened, not what was planned: it has more values, or stands further on."""
        a, b = map(str, pair)
        planned = [bool(_PLANNED.search(name)) for name in (a, b)]
        finer = pair[a].nunique() > 1.1 * pair[b].nunique()
        blamed = a if (planned[1] if planned[0] != planned[1] else finer) else b
        return Suspect(what, (a, b), (blamed,), None if c is None else self.labels[c], values)


def _correlation(hits: np.ndarray, sizes: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Return each rule's strength for each class, from the rows on one side and ``hits`` there."""
    n, inside = marks.shape[1], marks.sum(axis=1, keepdims=True) * 1.0
    spread = np.sqrt(inside * (n - inside) * sizes * (n - sizes))
    return np.asarray(np.abs(n * hits - inside * sizes) / np.maximum(spread, 1))


def _best_cuts(values: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """For each class, the strength of the best threshold on each row of ``values``.

    Rows without a value go to whichever side suits the rule.
    """
    best = np.zeros((len(marks), len(values)))
    for signed in (values, -values) if np.isnan(values).any() else (values,):
        order = np.argsort(signed, axis=1)
        ordered = np.take_along_axis(signed, order, axis=1)
        cuts = (ordered[:, 1:] != ordered[:, :-1]) & ~np.isnan(ordered[:, :-1])
        for c, marked in enumerate(marks):
            hits = marked[order].cumsum(axis=1)[:, :-1]
            strengths = _correlation(hits, np.arange(1, len(marked)), marked[None])
            best[c] = np.maximum(best[c], (strengths * cuts).max(axis=1))
    return best
