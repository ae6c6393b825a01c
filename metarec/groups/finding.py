"""Do a table's rows fall into groups, and do those match its labels?"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.utils.extmath import randomized_svd

from metarec.blas import one_blas_thread
from metarec.errors import InputError
from metarec.groups.marks import marks
from metarec.groups.methods import DEFAULT_METHOD, as_points, distinctness, group_numbers
from metarec.groups.oddities import fence, near_duplicates
from metarec.summaries import Summarised
from metarec.tables.dataset import Dataset
from metarec.tables.findings import Finding
from metarec.tables.limits import MIN_ROWS
from metarec.tables.preparing import prepare
from metarec.tables.table import as_reading
from metarec.wording import count, quote

_PICTURED = 2_000
_EXAMINED = 20_000
_MOST_DESCRIBED = 12
_CLEAR, _LOOSE = 0.5, 0.25  # Kaufman and Rousseeuw's reading of the silhouette
_AGREEMENT = {
    0.7: "closely match",
    0.3: "partly match",
    0.05: "only faintly follow",
    -1: "do not follow",
}


@dataclass(frozen=True, repr=False)
class Groups(Summarised):
    """The groups of a table's rows. No label had a part in finding them.

    Attributes
    ----------
    numbers : each row's group. The largest is 1.
    distinctness : the mean silhouette. Above 0.5 groups are clear; below 0.25 they blend.
    agreement : the adjusted Rand index with the classes: 1 if the same, 0 by chance. Or None.
    described : the 12 largest groups: ``group``, ``rows``, ``marks``, and with a target a
        phrase on their commonest ``classes``.
    outliers, near_duplicates : positions of such rows, among a sample of at most 20,000.
    picture : up to 2,000 rows on the two main directions: ``x``, ``y``, ``group``, ``class``.
    """

    method: str
    numbers: np.ndarray
    distinctness: float
    agreement: float | None
    described: pd.DataFrame
    outliers: np.ndarray
    near_duplicates: np.ndarray
    picture: pd.DataFrame
    findings: tuple[Finding, ...]

    @cached_property
    def summary(self) -> str:
        """The answer in plain words."""
        groups = int(self.numbers.max())
        if groups == 1:
            return "The rows do not fall into groups."
        how = "clear" if self.distinctness >= _CLEAR else "loose"
        text = f"The rows fall into {groups} {how} groups."
        if self.distinctness < _LOOSE:
            flat = pairwise_distances(self.picture[["x", "y"]].to_numpy())
            text = (
                f"The rows fall into {groups} groups that differ clearly in some ways."
                if distinctness(flat, self.picture.group.to_numpy()) >= _CLEAR
                else f"The rows form no clear groups, and the best split is into {groups} parts."
            )
            text += " Over all the columns, rows differ almost as much within them as between them."
        if self.agreement is None:
            return text
        match = next(words for least, words in _AGREEMENT.items() if self.agreement >= least)
        return f"{text} They {match} the classes."

    @property
    def oddities(self) -> str:
        """How many rows stand out, in a sentence."""
        return (
            f"Far from every group: {count(len(self.outliers), 'row')}. "
            f"Almost the same as another: {count(len(self.near_duplicates), 'row')}."
        )

    def by_row(self) -> pd.DataFrame:
        """Return each row's group, and whether it was found far out or with a twin."""
        rows = np.arange(len(self.numbers))
        return pd.DataFrame(
            {
                "natural group": self.numbers,
                "far from every group": np.isin(rows, self.outliers),
                "almost the same as another": np.isin(rows, self.near_duplicates),
            }
        )

    def _summary(self) -> tuple[list[str], pd.DataFrame | None]:
        return [self.summary, self.oddities], self.described


def find_groups(
    table: Any,
    target: str | None = None,
    *,
    method: str = DEFAULT_METHOD,
    threshold: float | None = None,
    kinds: Mapping[str, str] | None = None,
    leave_out: Collection[str] = (),
    keep: Collection[str] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Groups:
    """Give every row a group, labelled or not, and compare the groups with the classes.

    Parameters
    ----------
    target : a column of labels to compare with. It, and any copy of it, is not used for grouping.
    method : ``"kmeans"``, with the clearest number of groups from 2 to 10, or ``"icnbcf"``.
    threshold : ICNBCF's threshold. By default it is computed.
    table, kinds, leave_out, keep : as for `profile`.
    decimal, day_first : as for `read_table`, if the table is a file.
    """
    reading = as_reading(table)
    dataset = prepare(
        reading,
        target,
        kinds=kinds,
        leave_out=leave_out,
        keep=keep,
        decimal=decimal,
        day_first=day_first,
    )
    return groups_of(dataset, reading, method=method, threshold=threshold)


@one_blas_thread()
def groups_of(
    dataset: Dataset, table: Any, *, method: str = DEFAULT_METHOD, threshold: float | None = None
) -> Groups:
    """Group a table that has been prepared. Its rows without a label come from ``table``."""
    rows, labels = dataset, dataset.labels if dataset.target else None
    if len(as_reading(table).cells) > len(dataset.labels):
        features = dataset.cleaner.clean(table)[0]
        rows = replace(
            dataset,
            features=features,
            labels=dataset.labels.reindex(features.index),
            duplicates=np.zeros(len(features), dtype=bool),
            source=features[[]],
        )
    if len(rows.features) < MIN_ROWS:
        raise InputError(f"Finding groups needs at least {MIN_ROWS} rows.")
    points, order = as_points(rows)
    numbers = group_numbers(points, order, method, threshold)
    examined, shown = order[:_EXAMINED], order[:_PICTURED]
    sample, of_sample = rows.take(examined), numbers[examined]

    described = pd.Series(numbers).value_counts().sort_index().head(_MOST_DESCRIBED)
    described = described.rename_axis("group").reset_index(name="rows")
    described["marks"] = [marks(sample, of_sample == group) for group in described.group]
    centred = points[shown] - points[shown].mean(axis=0)
    flat = centred @ randomized_svd(centred, 2, random_state=0)[2].T
    picture = pd.DataFrame({"x": flat[:, 0], "y": flat[:, -1], "group": numbers[shown]}, shown)

    agreement = None
    if labels is not None:
        agreement = float(adjusted_rand_score(labels, numbers[labels.index]))
        shares = pd.crosstab(numbers[labels.index], labels.to_numpy(), normalize="index")
        commonest = {g: f"{s.max():.0%} are {quote(s.idxmax())}" for g, s in shares.iterrows()}
        described["classes"] = [commonest.get(group, "") for group in described.group]
        picture["class"] = labels

    centres = pd.DataFrame(points[examined]).groupby(of_sample).transform("median")
    gaps = np.linalg.norm(points[examined] - centres, axis=1)
    alone = np.bincount(of_sample)[of_sample] <= max(2, len(examined) / 500)
    return Groups(
        method=method,
        numbers=numbers,
        distinctness=distinctness(pairwise_distances(points[shown]), numbers[shown]),
        agreement=agreement,
        described=described,
        outliers=np.sort(examined[alone | (gaps > fence(gaps))]),
        near_duplicates=np.sort(examined[near_duplicates(points[examined])]),
        picture=picture.sort_index(),
        findings=dataset.findings,
    )
