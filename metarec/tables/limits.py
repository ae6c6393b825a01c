"""How large a table may be, and the refusals for one that is larger."""

from metarec.errors import InputError

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_UNPACKED_MEGABYTES = 400
MAX_SHEET_CELLS = 20_000_000
MAX_ODS_CELLS = 10_000_000  # its reader holds every cell twice
MAX_JSON_VALUES = 6_000_000  # of one document, which is parsed whole
MAX_ROWS = 2_000_000
MAX_LINES = 5 * MAX_ROWS  # of a text file, in which some are blank or continue a cell
MAX_COLUMNS = 20_000
MAX_CELLS = 110_000_000  # a little more than the largest text file can hold
MAX_WRITTEN_CELLS = 3_000_000  # of a workbook, which is put together in memory
MAX_CLASSES = 100
MIN_ROWS = 10


def check_size(size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MAX_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_MEGABYTES} MB. "
            "Save a random sample of its rows, and use that."
        )


def check_unpacked(size: int, what: str, megabytes: int = MAX_UNPACKED_MEGABYTES) -> None:
    """Refuse a small file that would unpack to too many bytes."""
    if size > megabytes * 2**20:
        raise InputError(
            f"The {what} unpacks to more than the limit of {megabytes} MB. "
            "Save fewer rows or columns, and use that."
        )


def check_shape(rows: int, columns: int, cells: int = MAX_CELLS) -> None:
    """Refuse a table of too many rows, columns or cells."""
    for found, limit, unit, remedy in (
        (rows, MAX_ROWS, "rows", "Save a random sample of its rows"),
        (columns, MAX_COLUMNS, "columns", "Save only the columns that matter"),
        (rows * columns, cells, "cells", "Save fewer rows or columns"),
    ):
        if found > limit:
            raise InputError(
                f"The table has more than the limit of {limit:,} {unit}. {remedy}, and use that."
            )
