"""Which character parts a text file's cells, and columns that are only lined up with spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from metarec.errors import InputError
from metarec.tables.limits import MAX_COLUMNS, check_shape
from metarec.wording import quote

# On a tie the comma loses, since it is the one that turns up inside values.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_MOST_LINED_UP_BYTES = 20 * 2**20


def checked(separator: str) -> str:
    """Return the character that a user means."""
    separator = {**SEPARATORS, "\\t": "\t"}.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{quote(separator)} cannot be the separator. Give one character, or comma, "
            "semicolon, tab, bar or space."
        )
    return separator


def guess(head: list[str]) -> str:
    """Return the separator that splits the first lines most evenly."""
    head = [line[: 10 * MAX_COLUMNS] for line in head]
    fits = {mark: _fit(head, mark) for mark in SEPARATORS.values() if mark != " "}
    best = max(fits, key=fits.__getitem__)
    lower = "".join(head[len(head) // 2 :])[: 100 * MAX_COLUMNS]
    # Spaces are in most files, so they part the cells only where nothing else does.
    unconvincing = (
        fits[best] < 1
        or (best == "," and "," not in re.sub(r"(?<!\S)-?\d+,\d+(?!\S)", "", lower))
        or (best == "\t" and len(re.findall(r"\d  +-?\d", lower)) >= len(head) / 2)
    )
    return " " if unconvincing and _parted_by_spaces(head) else best


def _split(lines: list[str], separator: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _fit(head: list[str], separator: str) -> float:
    """Score a separator by the share of rows that it splits, and that it splits alike."""
    rows = _split(head, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    torn_quotes = sum(any(cell.count('"') % 2 for cell in row[:50]) for row in rows)
    return (widths.total() + max(widths.values(), default=0) - torn_quotes / 2) / max(len(rows), 1)


def _parted_by_spaces(head: list[str]) -> bool:
    """Tell a table from a single column of values that hold spaces."""
    if len(head) > 2 and sum("  " in line.strip() for line in head) >= 0.9 * len(head):
        return True
    widths = [len(row) for row in _split([_single_spaced(line) for line in head], " ")]
    usual = max(set(widths), key=widths.count, default=0)
    if usual < 2 or (widths[0] == 1 and (usual < 3 or len(head) < 10)):
        return False
    return widths.count(usual) >= min(0.9 * len(widths), max(len(widths) - 1, 2))


def _single_spaced(line: str) -> str:
    return line.replace("\t", " ").strip()


def with_plain_spaces(utf8: bytes) -> bytes:
    """Leave only spaces between the cells, and none around them."""
    plain = io.BytesIO()
    plain.writelines(line.replace(b"\t", b" ").strip() + b"\n" for line in io.BytesIO(utf8))
    return plain.getvalue() if utf8.endswith(b"\n") else plain.getvalue()[:-1]


def lined_up_rows(utf8: bytes) -> Iterator[list[str]] | None:
    """Read columns by their places, if cells with spaces or empty cells make that necessary."""
    if b"  " not in utf8 or b'"' in utf8 or b"\t" in utf8 or len(utf8) > _MOST_LINED_UP_BYTES:
        return None
    check_shape(utf8.count(b"\n") - 1, 1)
    lines = utf8.decode().split("\n")
    in_table = ["  " in line.rstrip() and not line.startswith("# ") for line in lines]
    table = [line for line, inside in zip(lines, in_table, strict=True) if inside]
    widths = {len(line.split()) for line in table}
    if len(widths) < 2 or len(table) < sum(map(bool, lines)) / 2:
        return None
    check_shape(len(table), max(widths))
    rows = [re.split("  +", line.strip()) for line in table]
    if len({len(row) for row in rows}) > 1:
        text = io.StringIO("\n".join(table))
        frame = pd.read_fwf(text, header=None, dtype=str, na_filter=False, infer_nrows=5000)
        rows = frame.to_numpy().tolist()
    cut = iter(rows)
    return (next(cut) if inside else [line] for line, inside in zip(lines, in_table, strict=True))
