"""Parquet, whose columns come with their types."""

import pyarrow as pa
import pyarrow.parquet as pq

from metarec.errors import InputError
from metarec.tables.formats.result import Reading
from metarec.tables.limits import check_shape


def read_parquet(content: bytes) -> Reading:
    """Read the table, if its footer shows that it is within the limits."""
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read(use_threads=False)
        table.validate(full=True)
        cells = table.to_pandas(ignore_metadata=True, use_threads=False)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(
            "The Parquet file is damaged or cut short. Save or download it again."
        ) from error
    unnamed_index = cells.columns.str.fullmatch(r"__index_level_\d+__")
    return Reading(cells.loc[:, ~unnamed_index], "Parquet")
