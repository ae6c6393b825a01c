"""Weka's ARFF, dense or sparse."""

import io
import re
from collections.abc import Iterator
from itertools import chain

import arff

from metarec.errors import InputError
from metarec.tables.cells import cell_text
from metarec.tables.formats.decoding import decode
from metarec.tables.formats.grid import to_frame
from metarec.tables.formats.result import Reading
from metarec.tables.limits import check_shape

_DECLARATION = re.compile(
    r"""(?im)^[ \t]*@attribute[ \t]+('(?:\\.|[^'\n])*'|"(?:\\.|[^"\n])*"|[^\s{]+)[ \t]*(.*)$"""
)


def read_arff(content: bytes, *, encoding: str | None) -> Reading:
    """Read a file whose header declares each column."""
    text, encoding = decode(content, encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header, *data = re.split(r"(?im)^[ \t]*@data[ \t]*$", text, maxsplit=1)
    declared = _DECLARATION.findall(header)
    if not data or not declared:
        raise InputError("The ARFF file has no @attribute or no @data line. It may be cut short.")
    check_shape(sum(1 for _ in re.finditer(r"(?m)^[ \t]*[^%\s]", data[0])), len(declared))

    # liac-arff refuses dates and repeated names, and cuts the fractions off integers.
    lines = ["@relation table"]
    for j, (_, kind) in enumerate(declared):
        kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
        lines.append(f"@attribute c{j} {re.sub('(?i)^date.*', 'string', kind)}")
    lines += [""] * (header.count("\n") - len(lines))  # so that errors give the file's own line
    number = 0

    def counted() -> Iterator[str]:
        nonlocal number
        for line in chain(lines, ["@data"], io.StringIO(data[0].removeprefix("\n"))):
            number += 1
            yield line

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
    nominal = {j: "category" for j, (_, kind) in enumerate(declared) if kind.startswith("{")}
    names = [
        re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name for name, _ in declared
    ]
    return Reading(cells.astype(nominal).set_axis(names, axis="columns"), "ARFF", encoding=encoding)
