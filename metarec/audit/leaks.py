"""Find what nearly gives the answer away: a column, one value, empty cells, or a pair of columns.

Each suspect is a rule that sorts the rows into two sides. Its strength for a class is the share of
that class on one side, less the share of the other rows there (Youden's J), so that a rare class
counts in full. No model is fitted here.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types
from scipy.stats import rankdata

from metarec.tables.dataset import Dataset
from metarec.wording import quote, quote_all

_NEARLY = 0.9
_FEWEST_ROWS = 15
_MOST_PAIRS = 300
_MOST_CLASSES = 6
_GLANCE_ROWS = 300


@dataclass(frozen=True)
class Suspect:
    """A rule that tells the class.

    Attributes
    ----------
    what : the rule, as the subject of a sentence.
    columns : the columns that it uses.
    strength : from 0 to 1.
    values : what a pair of columns comes to in each row, which trees are slow to work out.
    """

    what: str
    columns: tuple[str, ...]
    strength: float
    values: np.ndarray | None = None


def find_suspects(sample: Dataset) -> list[Suspect]:
    """Return the rules that nearly give the answer away, the simplest kinds first."""
    used = [name for name, kind in sample.columns.items() if kind != "set_aside"]
    source = sample.source[used]
    flagged = [name for f in sample.findings if f.kind == "suspicious" for name in f.columns]
    suspects = [Suspect(quote(name), (name,), 1) for name in flagged if name in used]
    sizes = np.bincount(sample.y)
    classes = np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]
    classes = classes[np.minimum(sizes, len(sample.y) - sizes)[classes] >= _FEWEST_ROWS]
    if len(sizes) == 2:
        classes = classes[:1]
    if not len(classes):
        return suspects
    marks = sample.y == classes[:, None]
    suspects = [*_values(source, marks), *suspects]
    return suspects or [*_gaps(source, marks)] or _pairs(source, marks)


def _strength(sides: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Return the strength of each row of ``sides``, for the class that it tells best."""
    return np.asarray(np.abs(sides @ _weights(marks).T).max(axis=-1))


def _weights(marks: np.ndarray) -> np.ndarray:
    inside = marks.sum(axis=1, keepdims=True)
    return np.where(marks, 1 / inside, -1 / (marks.shape[1] - inside))


def _values(source: pd.DataFrame, marks: np.ndarray) -> Iterator[Suspect]:
    weights = _weights(marks)
    for name, column in source.items():
        codes, values = pd.factorize(column, use_na_sentinel=False)
        strengths = np.max([np.abs(np.bincount(codes, w)) for w in weights], axis=0)
        if strengths.max() >= _NEARLY:
            value = values[int(strengths.argmax())]
            shown = f"{value:g}" if isinstance(value, float) else quote(value)
            what = f"Whether {quote(name)} is {'empty' if pd.isna(value) else shown}"
            yield Suspect(what, (str(name),), strengths.max())


def _gaps(source: pd.DataFrame, marks: np.ndarray) -> Iterator[Suspect]:
    """Gather columns, one at a time, of which any is empty (or any filled) in one class alone."""
    empty = source.isna().to_numpy().T
    names, empty = source.columns[empty.any(axis=1)], empty[empty.any(axis=1)]
    for cells in (empty, ~empty) if len(names) > 1 else ():
        chosen, side, strength = list[str](), np.zeros(len(source), dtype=bool), 0.0
        while (found := _strength(cells | side, marks)).max() > strength + 0.02:
            best = int(found.argmax())
            side, strength = side | cells[best], found[best]
            chosen.append(str(names[best]))
        if strength >= _NEARLY:
            yield Suspect(f"Which of {quote_all(chosen)} are empty", tuple(chosen), strength)
            return


def _pairs(source: pd.DataFrame, marks: np.ndarray) -> list[Suspect]:
    found = [*_differences(source, marks), *_matches(source, marks)]
    return sorted(found, key=lambda suspect: -suspect.strength)[:1]


def _cut_strength(values: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Return the strength of the best threshold on each row of ``values``. Gaps sort last."""
    values = np.nan_to_num(values, nan=np.inf)
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    cuts = ordered[:, 1:] != ordered[:, :-1]
    sums = (np.abs(w[order].cumsum(axis=1)[:, :-1] * cuts).max(axis=1) for w in _weights(marks))
    return np.asarray(np.max(list(sums), axis=0))


def _differences(source: pd.DataFrame, marks: np.ndarray) -> Iterator[Suspect]:
    """Try the difference and the ratio of the columns that go together most closely."""
    numbers = {
        str(name): (column - pd.Timestamp(0)).dt.total_seconds() if dated else column
        for name, column in source.items()
        if (dated := types.is_datetime64_any_dtype(column)) or types.is_numeric_dtype(column)
    }
    if len(numbers) < 2:
        return
    names, X = list(numbers), np.array(list(numbers.values()), dtype=float)
    shuffled = np.random.default_rng(0).permutation(X.shape[1])
    each = _GLANCE_ROWS // (len(marks) + 1)
    glance = np.unique(
        np.concatenate([shuffled[m[shuffled]][:each] for m in (*marks, ~marks.any(axis=0))])
    )
    seen, seen_marks = X[:, glance], marks[:, glance]
    with np.errstate(all="ignore"):
        closeness = np.corrcoef(rankdata(np.nan_to_num(seen), axis=1))
        first, second = np.triu_indices(len(names), 1)
        close = np.argsort(-np.nan_to_num(closeness[first, second]), kind="stable")[:_MOST_PAIRS]
        first, second = first[close], second[close]
        for word, combine in (("difference between", np.subtract), ("ratio of", np.divide)):
            rough = _cut_strength(combine(seen[first], seen[second]), seen_marks)
            for pair in np.argsort(-rough, kind="stable")[:3]:
                a, b = first[pair], second[pair]
                values = combine(X[a], X[b])
                strength, *alone = _cut_strength(np.array([values, X[a], X[b]]), marks)
                if strength >= 0.85 and 1 - strength <= (1 - max(alone)) / 4 and max(alone) < 0.8:
                    what = f"The {word} {quote(names[a])} and {quote(names[b])}"
                    yield Suspect(what, (names[a], names[b]), strength, values)


def _matches(source: pd.DataFrame, marks: np.ndarray) -> Iterator[Suspect]:
    """Try whether two columns hold the same value, as what was ordered and what was sent."""
    cells = source.iloc[:, :40].select_dtypes(exclude="datetime")
    codes = pd.factorize(cells.to_numpy(dtype=object).T.ravel())[0].reshape(-1, len(cells))
    for a in range(len(codes) - 1):
        same = codes[a] == codes[a + 1 :]
        strengths = _strength(same, marks)
        if strengths.max() >= _NEARLY:
            b = int(strengths.argmax())
            pair = str(cells.columns[a]), str(cells.columns[a + 1 + b])
            what = f"Whether {quote_all(pair)} are the same"
            yield Suspect(what, pair, strengths[b], same[b] * 1.0)
