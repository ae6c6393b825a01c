"""Fetch tables from OpenML by their ids, through scikit-learn and its cache."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from sklearn.datasets import fetch_openml

from metarec.metabase.journal import Record


def fetch(
    ids: Iterable[int], folder: Path
) -> tuple[dict[str, Path], dict[str, Record], dict[str, Record]]:
    """Write each table into ``folder``. Returns the files, their credits, and the failures."""
    files, credits, failures = {}, {}, {}
    for number in dict.fromkeys(ids):
        name = f"openml_{number}"
        try:
            found = fetch_openml(data_id=number, n_retries=1)
            if found.target is None or found.target.ndim != 1:
                raise ValueError("it does not have exactly one default target")
            data = found.data.toarray() if hasattr(found.data, "toarray") else found.data
            table = pd.DataFrame(data, columns=found.feature_names).rename(
                columns={"target": "target (feature)"}
            )
            table.assign(target=found.target).to_parquet(folder / f"{name}.parquet")
        except Exception as error:  # one bad id must not stop the rest
            failures[name] = {"failure": f"It could not be fetched from OpenML: {error}"}
            continue
        files[name] = folder / f"{name}.parquet"
        # Versions of one data set share its name, and are one family.
        credits[name] = {"family": found.details["name"], "origin": "OpenML", "openml_id": number}
    return files, credits, failures
