"""Weka's ARFF, dense or sparse.

liac-arff reads the values. It is stricter than Weka, so lines are first put in its plain form.
"""

import datetime as dt
import io
import re
from collections.abc import Iterator
from itertools import chain

import arff
import pandas as pd

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.findings import Finding
from metarec.tables.formats.grid import to_frame
from metarec.tables.formats.result import Reading
from metarec.tables.limits import check_shape
from metarec.wording import quote

_QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
_DECLARATION = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)[ \t]*(.*)$")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=[0-9])%(?=[,}}]))*+")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*\{\s*([0-9.eE+-]+)\s*\}$")
# Java's letters for the parts of a date, by letter and then by how many stand together.
_DATE_PARTS = {"y": "YyY", "M": "mmbB", "E": "aaaA", "d": "d", "D": "j", "H": "H", "h": "I"}
_DATE_PARTS |= {"m": "M", "s": "S", "S": "f", "a": "p", "Z": "z", "X": "z"}


def read_arff(text: str) -> Reading:
    """Read a file whose header declares each column."""
    header, *data = re.split(r"(?im)^[ \t]*@data[ \t]*(?:%.*)?$", text, maxsplit=1)
    declared = [
        (_unquoted(name), _uncommented(kind)) for name, kind in _DECLARATION.findall(header)
    ]
    if not data or not declared:
        raise InputError("The ARFF file has no @attribute or no @data line. It may be cut short.")
    if nested := [name for name, kind in declared if kind.lower() == "relational"]:
        raise InputError(
            f"The ARFF file has a whole table in each cell of {quote(nested[0])}. "
            "Save it with one row for each case."
        )
    check_shape(sum(1 for _ in re.finditer(r"(?m)^[ \t]*[^%\s]", data[0])), len(declared))

    # liac-arff refuses dates and repeated names, and cuts the fractions off integers.
    lines = ["@relation table"]
    for j, (_, kind) in enumerate(declared):
        kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
        kind = f"{{{_with_commas(kind[1:-1])}}}" if re.fullmatch(r"\{.*\}", kind) else kind
        lines.append(f"@attribute c{j} {re.sub('(?i)^date.*', 'string', kind)}")
    lines += [""] * (header.count("\n") - len(lines))  # so that errors give the file's own line
    number, weights = 0, set()

    def plain(line: str) -> str:
        line = _uncommented(line)
        if line.endswith("}") and (weight := _WEIGHT.search(line, max(len(line) - 60, 0))):
            line = line[: weight.start()]
            weights.add(float(weight[1]))
        if line.startswith("{"):
            return re.sub(rf"({_QUOTED})|\t", lambda found: found[1] or " ", line)
        return _with_commas(line) if len(declared) > 1 else line

    def counted() -> Iterator[str]:
        nonlocal number
        for line in chain(lines, ["@data"], io.StringIO(data[0].removeprefix("\n"))):
            number += 1
            yield plain(line) if number > len(lines) + 1 else line

    try:
        rows = arff.load(counted(), return_type=arff.DENSE_GEN)["data"]
        cells = to_frame(([cell_text(value) for value in row] for row in rows), len(declared))
    except InputError:
        raise
    except (arff.ArffException, ValueError, IndexError) as error:
        raise InputError(
            f"The ARFF file is damaged or cut short near line {number:,}: it does not fit the "
            "header. Correct it, or save the table as CSV."
        ) from error
    for j, (name, kind) in enumerate(declared):
        if kind.startswith("{"):
            cells[j] = cells[j].astype("category")
        elif pattern := re.fullmatch(r"(?i)date\s+(.+)", kind):
            cells[j] = _dates(cells[j], _unquoted(pattern[1]), name)
    message = "Some rows have weights, which are not used."
    weighted = Finding("row_weights", "warning", (), message, "Every row counts the same.")
    cells = cells.set_axis([name for name, _ in declared], axis="columns")
    return Reading(cells, "ARFF", (weighted,) if weights - {1} else ())


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] in "'\"" else text


def _uncommented(line: str) -> str:
    code = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (code[0] if code else line).strip()


def _with_commas(values: str) -> str:
    """Weka parts values at tabs and spaces too. Beside commas, a space may be inside a value."""
    if "\t" not in values and (" " not in values or "," in re.sub(_QUOTED, "", values)):
        return values
    gap = r" *[\t,][\t ]*(?:,[\t ]*)?" if "," in re.sub(_QUOTED, "", values) else r"\s+"
    return re.sub(rf"({_QUOTED})|{gap}", lambda found: found[1] or ",", values.strip())


def _dates(column: pd.Series, pattern: str, name: str) -> pd.Series:
    """Read dates by their declared pattern. One that Python cannot follow leaves them as text."""
    parts = []
    for literal, run, letter, other in re.findall(r"'([^']*)'|(([A-Za-z])\3*)|(.)", pattern):
        if letter and letter not in _DATE_PARTS:
            return column
        codes = _DATE_PARTS.get(letter, "")
        parts.append(
            f"%{codes[: len(run)][-1]}" if codes else (literal or other).replace("%", "%%")
        )
    dates: dict[str, dt.datetime | None] = {"": None}
    for text in set(column.unique()) - {""}:
        try:
            dates[text] = dt.datetime.strptime(text, "".join(parts)).replace(tzinfo=None)
        except (ValueError, re.error):
            raise InputError(
                f"{quote(text)} in {quote(name)} is not a date of the declared pattern "
                f"{quote(pattern)}. Correct the one or the other."
            ) from None
    return column.map(dates).astype("datetime64[us]")
