"""Give new rows the columns, kinds and spellings of the table that a model learnt from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import pandas as pd

from metarec.errors import InputError
from metarec.tables.cells import as_text, cell_text, may_be_gaps
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.kinds import kind_of
from metarec.tables.names import unique_names
from metarec.tables.numbers import NumberTexts
from metarec.tables.preparing import plain_text, without_infinities
from metarec.tables.reading import settle_reading
from metarec.tables.variants import plain_form
from metarec.wording import count, quote, quote_all

_MOST_CATEGORIES = 1_000


@dataclass(frozen=True)
class Schema:
    """What a row's result must not depend on is settled here: the other rows that came with it.

    Attributes
    ----------
    kinds : of each column that is needed.
    categories : the commonest values of each categorical column.
    day_first : how dates were read, for new rows whose own dates leave it open.
    """

    kinds: dict[str, str]
    categories: dict[str, list[str]]
    day_first: bool | None

    @classmethod
    def of(cls, table: pd.DataFrame, texts: Collection[str], day_first: bool | None) -> "Schema":
        """Describe a settled table, in which ``texts`` are the columns of free text."""
        kinds: dict[str, str] = {
            str(name): "text" if name in texts else kind_of(column)
            for name, column in table.items()
        }
        words = [name for name, kind in kinds.items() if kind == "categorical"]
        return cls(
            kinds,
            {name: list(table[name].value_counts().index[:_MOST_CATEGORIES]) for name in words},
            day_first,
        )

    def conform(
        self, rows: Reading | pd.DataFrame, **options: Any
    ) -> tuple[pd.DataFrame, list[Finding]]:
        """Return the needed columns, settled, and what is worth knowing. No row is dropped."""
        reading = rows if isinstance(rows, Reading) else Reading(rows, "DataFrame")
        given = reading.cells.iloc[:, self._positions(reading.cells.columns)]
        given = given.set_axis(list(self.kinds), axis="columns").reset_index(drop=True)
        read = settle_reading(
            replace(reading, cells=given),
            kinds=self.kinds,
            usual_day_first=self.day_first,
            **options,
        )
        table, findings = without_infinities(plain_text(read.table))
        table = table.fillna(dict.fromkeys(read.texts, ""))
        for name, known in self.categories.items():
            table[name] = column = _respelled(as_text(given[name]), known)
            if len(unseen := column[column.notna() & ~column.isin(known)]):
                message = (
                    f"{quote(name)} has values that the model never saw, in "
                    f"{count(len(unseen), 'row')}: {quote_all(unseen.unique(), most=3)}."
                )
                advice = "Those rows are predicted from their other columns."
                findings.append(Finding("unseen_categories", "info", (name,), message, advice))
        return table, read.findings + findings

    def _positions(self, columns: Iterable[object]) -> list[int]:
        """Find each needed column by its name, or else by its name in any case."""
        exact = {name: j for j, name in enumerate(unique_names(columns)[0])}
        spare = [name for name in exact if name not in self.kinds]
        loose = {plain_form(name): exact[name] for name in spare}
        if missing := [
            name for name in self.kinds if name not in exact and plain_form(name) not in loose
        ]:
            nearest = "".join(
                f" Is it {quote(n)}?" for n in get_close_matches(missing[0], spare, 1, 0.75)
            )
            raise InputError(
                f"The table lacks {quote_all(missing, most=20)}, which the model needs. Add or "
                f"rename {'it' if len(missing) == 1 else 'them'}.{nearest}"
            )
        return [exact[name] if name in exact else loose[plain_form(name)] for name in self.kinds]


def _respelled(column: pd.Series, known: list[str]) -> pd.Series:
    """Another program may have saved TRUE as True, 01234 as 1234, or a gap as NA."""
    new = pd.Series(sorted(set(column.dropna()) - set(known)), dtype="str")
    if new.empty:
        return column
    by_form = dict(zip(_forms(known[::-1]), known[::-1], strict=True))
    meant = pd.Series([by_form.get(form) for form in _forms(list(new))], dtype="str").fillna(
        new.mask(may_be_gaps(new))
    )
    return column.where(column.isin(known), column.map(meant.set_axis(new))).astype("str")


def _forms(texts: list[str]) -> list[str]:
    numbers = NumberTexts.of(pd.Series(texts, dtype="str"))
    values = numbers.values(".").fillna(numbers.values(","))
    return [
        plain_form(text) if pd.isna(value) or abs(value) > 1e15 else cell_text(value)
        for text, value in zip(texts, values, strict=True)
    ]
