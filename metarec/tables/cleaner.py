"""The cleaner: it learns how each column is written once, and reads any later table that way."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial
from operator import itemgetter, methodcaller
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from metarec.errors import InputError
from metarec.portable import pipe
from metarec.tables.categories import Category, Text
from metarec.tables.column_format import ColumnFormat
from metarec.tables.dates import Date
from metarec.tables.findings import Finding
from metarec.tables.formats.result import Reading
from metarec.tables.inference import read_values
from metarec.tables.kinds import Kind, plain_text
from metarec.tables.lists import Options
from metarec.tables.names import unique_names
from metarec.tables.number_format import LARGEST_NUMBER, Number
from metarec.tables.steps import UNCHANGED
from metarec.tables.table import as_frame, as_reading, hints_for, infer_types
from metarec.tables.variants import plain_form
from metarec.wording import quote, quote_all

_FORMATS: dict[str, type[ColumnFormat]] = {
    f.kind: f for f in (Number, Category, Date, Text, Options)
}


class Cleaner(TransformerMixin, BaseEstimator):
    """Turn a table as it comes into features, using every column.

    Numbers, the parts of dates and the options of lists are ``float64``, categories are ``str``,
    and free text is ``object``, so an encoder can choose columns by their dtypes.

    Attributes
    ----------
    formats_ : how each needed column is written.
    features_ : the features that each needed column gives.
    """

    formats_: dict[str, ColumnFormat]
    features_: dict[str, list[str]]

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's type and format."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Learn them, and return the same rows' features."""
        read = infer_types(X)
        values = plain_text(read.values)
        self.n_features_in_ = values.shape[1]
        return self.learn(without_infinities(values)[0], read.formats)[0]

    def transform(self, X: Any) -> pd.DataFrame:
        """Return a later table's features. An array's columns are taken in training's order."""
        check_is_fitted(self)
        rows = as_frame(X)
        if not hasattr(X, "columns") and rows.shape[1] == getattr(self, "n_features_in_", None):
            rows = rows.set_axis(list(self.formats_), axis="columns")
        return self.clean(rows)[0]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the features: first the columns that stay whole, then the parts of the others."""
        columns = sorted(self.features_, key=lambda name: self.features_[name] != [name])
        names = dict.fromkeys(feature for name in columns for feature in self.features_[name])
        return np.array(list(names), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    @property
    def kinds_(self) -> dict[str, Kind]:
        """The kind of each needed column."""
        return {name: known.kind for name, known in self.formats_.items()}

    def learn(
        self, values: pd.DataFrame, formats: Mapping[str, ColumnFormat]
    ) -> tuple[pd.DataFrame, list[Finding]]:
        """Fit on columns that have been read in these formats, and return their features."""
        self.formats_, findings = {}, []
        for name, column in values.items():
            self.formats_[name], found = formats[name].fitted(column)
            findings += found
        self.features_ = {name: list(known.parts(name)) for name, known in self.formats_.items()}
        return self._features(values), findings

    def only(self, features: Iterable[str]) -> Self:
        """Return a cleaner that gives just these features, and needs only their columns."""
        wanted, fewer = set(features), copy(self)
        kept = {name: [f for f in parts if f in wanted] for name, parts in self.features_.items()}
        fewer.features_ = {name: parts for name, parts in kept.items() if parts}
        fewer.formats_ = {name: self.formats_[name] for name in fewer.features_}
        return fewer

    def clean(
        self, rows: Any, *, decimal: str | None = None, day_first: bool | None = None
    ) -> tuple[pd.DataFrame, list[Finding]]:
        """Return the features of every row, and what is worth knowing.

        Columns are found by name, in any order or case. Each is read as it was in training,
        unless ``decimal`` or ``day_first`` say otherwise, or the new cells prove it.
        """
        reading = as_reading(rows)
        given = self.needed(reading.cells)
        read = read_values(
            given, self.formats_, hints_for(reading, decimal, day_first), training=False
        )
        values, about_infinities = without_infinities(read.values)
        return self._features(values), [*reading.findings, *read.findings, *about_infinities]

    def rows_to_predict(self, reading: Reading) -> Reading:
        """Put back a file's empty rows, and the last rows that only looked like totals or notes.

        Such a row is a case if it starts with a category of training, or fills every column.
        """
        cases = 0
        if len(reading.foot):
            places = dict(
                zip(self._positions(reading.foot.columns), self.formats_.values(), strict=True)
            )
            for number, row in enumerate(reading.foot.to_numpy(), start=1):
                filled = [place for place, cell in enumerate(row) if cell.strip()]
                first = places.get(filled[0]) if filled else None
                if isinstance(first, Category):
                    is_case = (
                        first.read(pd.Series([row[filled[0]].strip()])).isin(first.known).all()
                    )
                else:
                    has_words = any(known.kind != "numeric" for known in places.values())
                    is_case = has_words and places.keys() <= set(filled)
                cases = number if is_case else cases
        return reading.with_foot(cases).with_empty_rows()

    def export(self) -> FunctionTransformer:
        """Return this cleaner in pandas' and scikit-learn's own parts, to load without metarec.

        It takes a table as ``pandas.read_csv`` gives it, written as in training. A cell that it
        cannot be sure of raises a ValueError.
        """
        features = list(self.get_feature_names_out())
        sources = {part: name for name, parts in self.features_.items() for part in parts}
        readers = {name: known.exported() for name, known in self.formats_.items()}
        parts = {
            part: step
            for name, known in self.formats_.items()
            for part, step in known.parts(name).items()
        }
        headings = pipe(str, partial(unicodedata.normalize, "NFC"), str.split, " ".join)
        return FunctionTransformer(
            pipe(
                pd.DataFrame,
                methodcaller("rename", columns=headings),
                methodcaller("rename", columns=_as_pandas_names(self.formats_)),
                itemgetter(list(readers)),
                methodcaller("reset_index", drop=True),
                methodcaller("apply", readers, by_row=False),
                itemgetter([sources[feature] for feature in features]),
                methodcaller("set_axis", features, axis="columns"),
                methodcaller(
                    "apply", {feature: parts[feature] for feature in features}, by_row=False
                ),
            )
        )

    def made_up_rows(self, rows: int) -> pd.DataFrame:
        """Return cells like training's, but of no real row, and the same at every call."""
        random = np.random.default_rng(0)
        cells = {name: known.made_up(random, rows) for name, known in self.formats_.items()}
        return pd.DataFrame(cells, dtype="str")

    def to_dict(self) -> dict[str, Any]:
        """Describe the cleaner in JSON's types."""
        return {
            "columns": {
                name: {"kind": known.kind, "features": self.features_[name], **asdict(known)}
                for name, known in self.formats_.items()
            }
        }

    @classmethod
    def from_dict(cls, description: Mapping[str, Any]) -> Self:
        """Return the cleaner that `to_dict` described."""
        cleaner, columns = cls(), {name: dict(c) for name, c in description["columns"].items()}
        cleaner.features_ = {name: column.pop("features") for name, column in columns.items()}
        cleaner.formats_ = {name: _FORMATS[c.pop("kind")](**c) for name, c in columns.items()}
        return cleaner

    @classmethod
    def from_schema(cls, schema: Mapping[str, Any], feature_names: Iterable[str]) -> Self:
        """Return the cleaner of a model file of version 1, which knew less of each column."""
        cleaner = cls()
        plain = {"numeric": Number(missing=[]), "date": Date(schema["day_first"]), "text": Text([])}
        cleaner.formats_ = {
            name: plain.get(kind) or Category(schema["categories"][name])
            for name, kind in schema["kinds"].items()
        }
        cleaner.features_ = {name: list(f.parts(name)) for name, f in cleaner.formats_.items()}
        return cleaner.only(feature_names)

    def _features(self, values: pd.DataFrame) -> pd.DataFrame:
        made = {
            feature: step(values[name])
            for name, known in self.formats_.items()
            for feature, step in known.parts(name).items()
            if step is not UNCHANGED and feature in self.features_[name]
        }
        names = list(self.get_feature_names_out())
        whole = values[[name for name in names if name not in made]]
        if not made:
            return whole
        return pd.concat([whole, pd.DataFrame(made, values.index)], axis="columns")[names]

    def needed(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the cells of the needed columns as they are, under training's names."""
        given = pd.DataFrame(table).iloc[:, self._positions(table.columns)]
        return given.set_axis(list(self.formats_), axis="columns").reset_index(drop=True)

    def _positions(self, columns: Iterable[object]) -> list[int]:
        """Find each needed column by its name, or else by its name in any case."""
        needed = self.formats_
        exact = {name: j for j, name in enumerate(unique_names(columns)[0])}
        spare = [name for name in exact if name not in needed]
        loose = {plain_form(name): exact[name] for name in spare}
        if missing := [
            name for name in needed if name not in exact and plain_form(name) not in loose
        ]:
            nearest = "".join(
                f" Is it {quote(n)}?" for n in get_close_matches(missing[0], spare, 1, 0.75)
            )
            raise InputError(
                f"The table lacks {quote_all(missing, most=20)}, which the model needs. Add or "
                f"rename {'it' if len(missing) == 1 else 'them'}.{nearest}"
            )
        return [exact[name] if name in exact else loose[plain_form(name)] for name in needed]


def _as_pandas_names(names: Collection[str]) -> dict[str, str]:
    """Map the names that pandas makes up for blank and repeated headings to ours."""
    theirs: dict[str, str] = {}
    for name in names:
        if blank := re.fullmatch("column ([0-9]+)", name):
            place = int(blank[1]) - 1
            theirs |= {f"Unnamed: {place}": name, str(place): name}
        elif again := re.fullmatch(r"(.*) \(([0-9]+)\)", name):
            theirs[f"{again[1]}.{int(again[2]) - 1}"] = name
    return {old: new for old, new in theirs.items() if old not in names}


def without_infinities(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Finding]]:
    """Make the infinities among a table's values missing, and say where they were."""
    numbers = table.loc[:, table.dtypes == "float64"]
    beyond = (numbers.max() > LARGEST_NUMBER) | (numbers.min() < -LARGEST_NUMBER)
    if not (infinite := list(numbers.columns[beyond])):
        return table, []
    table = table.copy(deep=False)
    for name in infinite:
        table[name] = table[name].mask(table[name].abs() > LARGEST_NUMBER)
    message = f"Infinite values in {quote_all(infinite)} are treated as empty cells."
    advice = "They often come from a division by zero."
    return table, [Finding("infinite_values", "info", tuple(infinite), message, advice)]
