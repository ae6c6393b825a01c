"""Fetch tables from OpenML by their ids, through scikit-learn and its cache."""

import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.sparse import issparse
from sklearn.datasets import fetch_openml
from sklearn.externals._arff import BadAttributeType

from metarec.metabase.journal import Record

_SILENT_SECONDS = 20


def fetch(
    ids: Iterable[int], folder: Path
) -> tuple[dict[str, Path], dict[str, Record], dict[str, Record]]:
    """Write each table into ``folder``. Returns the files, their credits, and the failures."""
    files, credits, failures = {}, {}, {}
    for number in dict.fromkeys(ids):
        name = f"openml_{number}"
        try:
            with _timing_out():
                table, title = _table(number)
            table.to_parquet(folder / f"{name}.parquet")
        except Exception as error:  # one bad id must not stop the rest
            failures[name] = {"failure": f"It could not be fetched from OpenML: {error}"}
            continue
        files[name] = folder / f"{name}.parquet"
        # Versions of one data set share its name, and are one family.
        credits[name] = {"family": title, "origin": "OpenML", "openml_id": number}
    return files, credits, failures


@contextmanager
def _timing_out() -> Iterator[None]:
    """Give up on a silent server. `fetch_openml` has no time-out, and takes the default one."""
    before = socket.getdefaulttimeout()
    socket.setdefaulttimeout(_SILENT_SECONDS)
    try:
        yield
    finally:
        socket.setdefaulttimeout(before)


def _table(number: int) -> tuple[pd.DataFrame, str]:
    """Return a table with its label as ``target``, and its name."""
    # Fetched as a target, a column with one missing value would be refused.
    whole = partial(fetch_openml, data_id=number, target_column=None, n_retries=1)
    try:
        found = whole(parser="liac-arff")  # the other parser fails on categories coded in digits
    except BadAttributeType:
        found = whole(parser="pandas")  # but it alone reads dates
    data = found.data.toarray() if issparse(found.data) else found.data
    table = pd.DataFrame(data, columns=found.feature_names)
    target = found.details.get("default_target_attribute")
    if target not in table:
        raise ValueError("it does not have exactly one default target")
    labels = table.pop(target)
    table = table.rename(columns={"target": "target (feature)"})
    return table.assign(target=labels), found.details["name"]
