"""Parquet, whose columns come with their types."""

from itertools import product

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import types

from metarec.errors import InputError
from metarec.tables.formats.result import Reading
from metarec.tables.limits import check_shape, check_unpacked

_WHAT = "Parquet file"
_VALUE_BYTES = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4}


def read_parquet(content: bytes) -> Reading:
    """Read the table, if it is within the limits once it is decoded."""
    try:
        # Old writers' time stamps would overflow in nanoseconds, and 9999 would become 1816.
        file = pq.ParquetFile(pa.BufferReader(content), coerce_int96_timestamp_unit="us")
        check_shape(file.metadata.num_rows, file.metadata.num_columns)
        _check_decoded_size(content, file.metadata)
        table = file.read(use_threads=False)
        table.validate(full=True)
        described = (table.schema.pandas_metadata or {}).get("columns", [])
        categorical = {c["field_name"] for c in described if c["pandas_type"] == "categorical"}
        while any(map(types.is_struct, table.schema.types)):
            table = table.flatten()
        names, columns = table.column_names, table.columns
        del table  # so that each column is let go as soon as it is converted
        cells = pd.DataFrame(
            {j: _series(columns.pop(0), name in categorical) for j, name in enumerate(names)},
            copy=False,
        ).set_axis(pd.Index(names, dtype="str"), axis="columns")
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(
            "The Parquet file is damaged or cut short. Save or download it again."
        ) from error
    unnamed_index = cells.columns.str.fullmatch(r"__index_level_\d+__")
    return Reading(cells.loc[:, ~unnamed_index] if unnamed_index.any() else cells, "Parquet")


def _series(column: pa.ChunkedArray, categorical: bool) -> pd.Series:
    kind = column.type
    if (types.is_list(kind) or types.is_large_list(kind)) and not types.is_nested(kind.value_type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "; ")
    if types.is_integer(kind) and column.null_count:  # as floats, long keys would lose digits
        whole = pd.UInt64Dtype() if types.is_unsigned_integer(kind) else pd.Int64Dtype()
        series = column.to_pandas(types_mapper=lambda _: whole)
    else:
        series = column.to_pandas(date_as_object=False)
    return (series.astype("category") if categorical else series).rename(None)


def _check_decoded_size(content: bytes, about: pq.FileMetaData) -> None:
    """A long text that is stored once can stand in millions of rows, which no footer shows."""
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    check_unpacked(sum(group.total_byte_size for group in groups), _WHAT)
    columns = [about.schema.column(j) for j in range(about.num_columns)]
    texts = [j for j, column in enumerate(columns) if column.physical_type == "BYTE_ARRAY"]
    coded = pq.ParquetFile(
        pa.BufferReader(content), metadata=about, read_dictionary=texts, pre_buffer=True
    )
    try:  # reading reports a damaged description of a column, and asking for it aborts the process
        next(coded.iter_batches(1, use_threads=False), None)
    except OSError as error:
        if "Not yet implemented" not in str(error):  # text by prefixes cannot be read as codes
            raise
    size = 0
    for j, column in enumerate(columns):
        width = max(column.length, _VALUE_BYTES.get(column.physical_type, 8))
        size += width * sum(group.column(j).num_values for group in groups)
    check_unpacked(size, _WHAT)
    plain = pq.ParquetFile(pa.BufferReader(content), metadata=about)
    for j, (i, group) in product(texts, enumerate(groups)):
        by_prefixes = "DELTA_BYTE_ARRAY" in group.column(j).encodings
        file, rows = (plain, 64) if by_prefixes else (coded, 2**18)
        for batch in file.reader.iter_batches(rows, [i], [j], use_threads=False):
            size += _text_bytes(batch.column(0))
            check_unpacked(size, _WHAT)


def _text_bytes(values: pa.Array) -> int:
    while types.is_nested(values.type) or isinstance(values, pa.ExtensionArray):
        if isinstance(values, pa.ExtensionArray):
            values = values.storage
        else:
            values = values.field(0) if types.is_struct(values.type) else values.values
    if not types.is_dictionary(values.type):
        return int(values.nbytes)
    return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
