"""One visitor's table, choices and results. It lives in that visitor's session, never on disk."""

import os
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import uuid4

import pandas as pd

from metarec.advice.recommendation import Recommendation, advise
from metarec.errors import InputError
from metarec.features.profile import Profile, profile_of
from metarec.groups.finding import Groups, find_groups
from metarec.groups.methods import DEFAULT_METHOD
from metarec.metabase.store import MetaBase, open_metabase
from metarec.tables.dataset import Dataset
from metarec.tables.formats.result import Reading
from metarec.tables.formats.source import named_file, read_cells
from metarec.tables.preparing import prepare
from metarec.tables.reading import to_table
from metarec.tables.target import guess_target
from metarec.training.job import Job

Result = TypeVar("Result")

_FILE = ("file_options",)
_TABLE = (*_FILE, "value_options", "kinds")
_TASK = (*_TABLE, "chosen_target", "leave_out", "keep", "text_as")


def advising_base() -> MetaBase:
    """The meta-base that the dashboard was started with."""
    with_shipped = os.environ.get("METAREC_WITH_SHIPPED") == "1"
    return open_metabase(os.environ.get("METAREC_METABASE") or None, with_shipped=with_shipped)


class Work:
    """A visitor's background jobs by name. They outlive a change of page, but not their owner."""

    def __init__(self) -> None:
        self.jobs: dict[str, Job[Any]] = {}
        weakref.finalize(self, _cancel, self.jobs)

    def start(
        self, name: str, begin: Callable[[], Job[Any]], *, also_ending: tuple[str, ...] = ()
    ) -> None:
        """Replace a job, and end those that depend on it."""
        _cancel({old: self.jobs.pop(old) for old in (name, *also_ending) if old in self.jobs})
        self.jobs[name] = begin()


def _cancel(jobs: dict[str, Job[Any]]) -> None:
    for job in jobs.values():
        job.cancel()


@dataclass
class Visit:
    """Each result is remembered with all the choices behind it, so none can outlive a change."""

    name: str
    content: bytes
    chosen_target: str | None = None
    credit: str | None = None
    file_options: dict[str, Any] = field(default_factory=dict)
    value_options: dict[str, Any] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    leave_out: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    text_as: str = "tfidf"
    grouping: str = DEFAULT_METHOD
    metric: str = "accuracy"
    fast: bool = False
    explainable: bool = False
    id: str = field(default_factory=lambda: uuid4().hex)
    _results: dict[str, tuple[str, Any]] = field(default_factory=dict)

    def read_with(self, options: dict[str, Any]) -> None:
        """Change how the file is read. Its columns may then be others, so choices of them go."""
        if options != self.file_options:
            self.file_options, self.kinds, self.leave_out, self.keep = options, {}, [], []

    def reading(self) -> Reading:
        """The file's cells."""
        file = named_file(self.name, self.content)
        return self._remember("reading", _FILE, lambda: read_cells(file, **self.file_options))

    def table(self) -> pd.DataFrame:
        """The table, with the kinds of its columns settled."""
        return self._remember(
            "table",
            _TABLE,
            lambda: to_table(self.reading(), kinds=self.kinds, **self.value_options),
        )

    def target(self) -> str:
        """The column to predict: the visitor's choice, or else a guess."""
        if self.chosen_target is None or self.chosen_target not in self.table():
            self.chosen_target = guess_target(self.table())
        return self.chosen_target

    def dataset(self) -> Dataset:
        """The table made ready for learning."""
        table, target = self.table(), self.target()
        return self._remember(
            "dataset", _TASK, lambda: prepare(table, target, **self.preparing_options)
        )

    def profile(self) -> Profile:
        """The table's meta-features."""
        dataset = self.dataset()
        return self._remember("profile", _TASK, lambda: profile_of(dataset))

    def groups(self) -> Groups:
        """The natural groups of the rows."""
        table, target = self.table(), self.target()
        columns: dict[str, Any] = {
            "kinds": self.kinds,
            "leave_out": self.leave_out,
            "keep": self.keep,
        }
        return self._remember(
            "groups",
            (*_TASK, "grouping"),
            lambda: find_groups(table, target, method=self.grouping, **columns),
        )

    def recommendation(self) -> Recommendation:
        """The ranking for the chosen metric and filters."""
        profile, filters = self.profile(), {"fast": self.fast, "explainable": self.explainable}
        return self._remember(
            "recommendation",
            (*_TASK, "metric", *filters),
            lambda: advise(profile, advising_base(), self.metric, **filters),
        )

    @property
    def reading_options(self) -> dict[str, Any]:
        """The arguments for `read_table` that give this table."""
        return {**self.file_options, **self.value_options, "kinds": self.kinds}

    @property
    def preparing_options(self) -> dict[str, Any]:
        """The arguments for `prepare` that give this dataset."""
        return {name: getattr(self, name) for name in ("kinds", "leave_out", "keep", "text_as")}

    def work(self) -> Work:
        """The check and the training. Both are dropped if the task or metric changes."""
        return self._remember("work", (*_TASK, "metric"), Work)

    def remembered(self, stage: str, compute: Callable[[], Result], *also: object) -> Result:
        """Return any other result about the table, which may ``also`` depend on these values."""
        return self._remember(stage, _TASK, compute, *also)

    def _remember(
        self, stage: str, choices: tuple[str, ...], compute: Callable[[], Result], *also: object
    ) -> Result:
        """Return a stage's result, computing it if any of the choices behind it has changed."""
        stamp = repr([getattr(self, choice) for choice in choices] + [*also])
        if self._results.get(stage, ("", None))[0] != stamp:
            self._results.pop(stage, None)
            try:
                self._results[stage] = stamp, compute()
            except InputError as refusal:  # finding out may have been slow, so keep that too
                self._results[stage] = stamp, InputError(str(refusal))
        result: Result = self._results[stage][1]
        if isinstance(result, InputError):
            raise InputError(str(result))
        return result
