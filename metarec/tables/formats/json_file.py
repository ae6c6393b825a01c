"""JSON: a list of records, a record on each line, or a table by columns."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from metarec.errors import InputError
from metarec.tables.formats.grid import find_table, to_frame
from metarec.tables.formats.result import Reading
from metarec.tables.limits import MAX_JSON_VALUES, MAX_SHEET_CELLS, check_shape

# Numbers stay as they were written, so that a long key keeps every digit.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_TWO_RECORDS = re.compile(rb"\s*\{[^\n]*\}[ \t]*\n\s*\{")


def read_json(utf8: bytes, *, header_row: int | None) -> Reading:
    """Read records, whose nested objects become columns such as ``address.town``."""
    try:
        if _TWO_RECORDS.match(utf8):
            return _from_records(lambda: _lines(utf8), "JSON Lines")
        rows = _rows_in(_parsed(utf8))
        if rows and isinstance(rows[0], list):
            texts = ([_text(value) for value in _as_list(row)] for row in rows)
            return find_table(texts, header_row, "JSON").reading
        return _from_records(lambda: rows, "JSON")
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON file is damaged or cut short at line {error.lineno:,}, character "
            f"{error.colno:,}. Save or download it again, or correct it there."
        ) from error
    except (RecursionError, UnicodeError) as error:
        raise InputError(
            "The JSON file is nested too deeply, or holds broken letters. Save the table as CSV."
        ) from error


def _parsed(utf8: bytes) -> Any:
    if len(utf8) > MAX_JSON_VALUES and sum(map(utf8.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise InputError(
            f"The JSON file has more than the limit of {MAX_JSON_VALUES:,} values. Save it with a "
            "record on each line (JSON Lines), or as CSV."
        )
    return _DECODER.decode(utf8.decode())


def _lines(utf8: bytes) -> Iterator[Any]:
    check_shape(utf8.count(b"}\n"), 1)
    for number, line in enumerate(io.BytesIO(utf8), start=1):
        try:
            yield from [_parsed(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            error.lineno, error.colno = number, error.pos + 1
            raise


def _rows_in(document: Any) -> list[Any]:
    """Find the rows, in the shapes that web services and pandas write."""
    if not isinstance(document, dict):
        return _as_list(document)
    if all(isinstance(document.get(key), list) for key in ("columns", "data")):
        names = [_text(name) for name in document["columns"]]
        return [dict(zip(names, _as_list(row), strict=False)) for row in document["data"]]
    if wrapped := max(_lists_of_records(document), key=len, default=None):
        return wrapped
    parts = list(document.values())
    if all(isinstance(part, list) for part in parts) and len({len(part) for part in parts}) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if not parts or not all(isinstance(part, dict) for part in parts):
        return [document]
    inner = list(dict.fromkeys(key for part in parts for key in part))
    by_column = all(map(str.isdigit, inner)) or len(inner) > len(parts)
    if all(map(str.isdigit, document)) or not by_column:
        return parts
    check_shape(len(inner), len(parts), MAX_JSON_VALUES)
    return [{name: part.get(key) for name, part in document.items()} for key in inner]


def _lists_of_records(document: dict[str, Any]) -> Iterator[list[Any]]:
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
        elif isinstance(value, dict) and key != "schema":  # pandas describes its columns there
            yield from _lists_of_records(value)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _from_records(records: Callable[[], Iterable[Any]], file_format: str) -> Reading:
    """Go through the records twice, for the names and for the cells, so that few are held."""
    names: dict[str, Any] = {}
    for rows, record in enumerate(records(), start=1):
        if not isinstance(record, dict):
            raise InputError(
                f"The JSON file is not a table: its item {rows:,} is no record of names and values."
                " Save it as a list of records, or as CSV."
            )
        names |= _flat(record)
        check_shape(rows, len(names), MAX_SHEET_CELLS)
    # A name that is null in one record and an object in others is no column of its own.
    parents = {name.rpartition(".")[0] for name in names}
    columns = [name for name in names if name not in parents or names[name] is not None]
    if not columns:
        raise InputError("The table is empty: the JSON file has no records with values.")
    texts = ([_text(flat.get(name)) for name in columns] for flat in map(_flat, records()))
    return Reading(to_frame(texts, len(columns)).set_axis(columns, axis="columns"), file_format)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": part for inner, part in _flat(value).items()}
        else:
            flat[name] = value
    return flat


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(map(_text, value))
    return "" if value is None else json.dumps(value, ensure_ascii=False)
