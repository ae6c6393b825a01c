"""A program that makes one reading with pyreadstat, whose C library crashes on some damaged files.

It takes its orders on standard input and answers on standard output, both pickled. It imports
nothing else, so that it starts quickly.
"""

import io
import pickle
import sys

import pyreadstat

if __name__ == "__main__":
    function, content, encoding, most_cells, most_bytes = pickle.load(sys.stdin.buffer)
    read, options = getattr(pyreadstat, function), {"encoding": encoding, "output_format": "dict"}
    cells, about = read(io.BytesIO(content), metadataonly=True, **options)
    rows, most_rows = about.number_rows or 0, most_cells // max(about.number_columns, 1)
    # Only SPSS's compressed form can hold far more than its own size.
    size = rows * sum(about.variable_storage_width.values()) * content.startswith(b"$FL3")
    if rows <= most_rows and size <= most_bytes:  # though a file need not say how many rows
        cells, about = read(io.BytesIO(content), row_limit=most_rows + 1, **options)
        rows = about.number_rows
    pickle.dump((cells, about.variable_value_labels, rows, size), sys.stdout.buffer)
