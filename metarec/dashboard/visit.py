"""One visitor's table, choices and results. It lives in memory, never on disk."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from metarec.advice.recommendation import Recommendation, advise
from metarec.audit.auditing import with_grouped_trials
from metarec.classifiers.default_metric import AUTO, choose_metric
from metarec.dashboard.upload import Result, Results, Upload
from metarec.dashboard.work import Work
from metarec.features.column_summary import summarise
from metarec.features.profile import Profile, profile_of
from metarec.groups.finding import Groups, groups_of
from metarec.groups.methods import DEFAULT_METHOD
from metarec.metabase.store import MetaBase, open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.names import unique_names
from metarec.tables.preparing import prepare
from metarec.tables.reading import to_table
from metarec.tables.target import guess_target

_MOST_TASKS = 4


def metabase_options() -> tuple[Path | None, bool]:
    """The user's own meta-base, if the dashboard was started with one, and ``with_shipped``."""
    folder = os.environ.get("METAREC_METABASE")
    return Path(folder) if folder else None, os.environ.get("METAREC_WITH_SHIPPED") == "1"


def advising_base() -> MetaBase:
    """The meta-base that the dashboard was started with."""
    folder, with_shipped = metabase_options()
    return open_metabase(folder, with_shipped=with_shipped)


@dataclass(eq=False)
class Visit(Upload):
    """A table and what to predict from it.

    Reading the file another way may give other columns. Choices about columns that are gone lie
    dormant, and apply again if the columns come back.

    Attributes
    ----------
    targets : the visitor's choices, latest first, and then our guesses.
    target_in_use : the first of them that the table had when it was last read.
    splitting : the visitor's ``group``, ``time`` and ``pasted``, for the check.
    choices : those of a page's controls that are to outlive a reload.
    """

    targets: list[str] = field(default_factory=list)
    target_in_use: str | None = None
    credit: str | None = None
    kinds: dict[str, str] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    text_as: str = "tfidf"
    grouping: str = DEFAULT_METHOD
    metric: str = AUTO
    fast: bool = False
    explainable: bool = False
    splitting: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    _works: dict[str, Work] = field(default_factory=dict, repr=False)

    def column_names(self) -> list[str]:
        """The names of the columns, as the file is now read."""
        cells = self.reading().cells
        return self.remember("names", lambda: unique_names(cells.columns)[0], self.file_options)

    @property
    def preparing_options(self) -> dict[str, Any]:
        """The arguments for `prepare` that give this dataset."""
        names = set(self.column_names())
        return {
            "kinds": {name: kind for name, kind in self.kinds.items() if name in names},
            "leave_out": [name for name in self.leave_out if name in names],
            "keep": [name for name in self.keep if name in names],
            "text_as": self.text_as,
        }

    @property
    def reading_options(self) -> dict[str, Any]:
        """The arguments for `read_table` that give this table."""
        return {**self.file_options, **self.value_options, "kinds": self.preparing_options["kinds"]}

    @property
    def splitting_options(self) -> dict[str, Any]:
        """The arguments for `check` that split the rows as the visitor said."""
        usable = set(self.column_names()) - {self.target()}
        return {
            option: choice
            for option, choice in self.splitting.items()
            if not isinstance(choice, str) or choice in usable
        }

    def table(self) -> pd.DataFrame:
        """The table, with the kinds of its columns settled."""
        reading, options = self.reading(), self.reading_options
        return self.remember(
            "table",
            lambda: to_table(reading, kinds=options["kinds"], **self.value_options),
            options,
        )

    def target(self) -> str:
        """The column to predict: the visitor's choice, or else a guess."""
        names = self.column_names()
        if not any(name in names for name in self.targets):
            self.targets.append(guess_target(self.table()))
        self.target_in_use = next(name for name in self.targets if name in names)
        return self.target_in_use

    def predict(self, target: str) -> None:
        """Choose the column to predict."""
        self.targets = list(dict.fromkeys([target, *self.targets]))
        self.target_in_use = target

    def dataset(self) -> Dataset:
        """The table made ready for learning."""
        reading, target = self.reading(), self.target()
        options = self.preparing_options | self.value_options
        return self.remembered("dataset", lambda: prepare(reading, target, **options))

    def profile(self) -> Profile:
        """The table's meta-features."""
        dataset = self.dataset()
        return self.remembered("profile", lambda: profile_of(dataset))

    def column_summary(self) -> pd.DataFrame:
        """What each column says about the answer."""
        dataset = self.dataset()
        return self.remembered("column summary", lambda: summarise(dataset))

    def groups(self) -> Groups:
        """The natural groups of the rows."""
        dataset, reading, method = self.dataset(), self.reading(), self.grouping
        return self.remembered(
            f"groups by {method}", lambda: groups_of(dataset, reading, method=method)
        )

    def recommendation(self) -> Recommendation:
        """The ranking for the chosen metric and filters."""
        profile, metric, group = self.profile(), self.metric, self.splitting_options.get("group")
        filters = {"fast": self.fast, "explainable": self.explainable}
        # Grouped here, so that another metric or filter need not run the trials again.
        grouped = self.remembered("trials", lambda: with_grouped_trials(profile, group), group)
        return self.remembered(
            f"recommendation {metric} {filters}",
            lambda: advise(grouped, advising_base(), metric, group=False, **filters),
            group,
        )

    def remembered(self, name: str, compute: Callable[[], Result], *also: object) -> Result:
        """Return any result about the task, which may ``also`` depend on these values."""
        task = self.reading_options, self.target(), self.preparing_options
        return self.remember("task", Results, *task).get(name, compute, *also)

    def work(self) -> Work:
        """The check and the model for the present task and score.

        It goes by what the classifiers would be given, so a choice that changes nothing loses
        nothing. The last few are kept, so undoing a choice brings its results back.
        """
        dataset = self.dataset()
        learnt_from = dataset.digest, dataset.columns, dataset.texts
        answers = dataset.target, list(dataset.class_counts.index)
        metric, _ = choose_metric(self.metric, dataset.class_counts)
        task = repr([learnt_from, answers, metric.key])
        work = self._works.pop(task, None) or Work()
        used = [(other, kept) for other, kept in self._works.items() if kept.jobs]
        self._works = dict([*used, (task, work)][-_MOST_TASKS:])
        return work

    @property
    def has_work(self) -> bool:
        """Whether any check or training was started."""
        return any(work.jobs for work in self._works.values())

    def close(self) -> None:
        """Stop its jobs and let go of the table, whoever still refers to this visit."""
        for work in self._works.values():
            work.cancel()
        vars(self).update(vars(Visit("", b"")))

    @property
    def is_closed(self) -> bool:
        """Whether it has been emptied."""
        return not self.name
