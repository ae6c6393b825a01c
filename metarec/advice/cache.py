"""Keep a fitted meta-model in the user's cache folder. No user's table is part of it."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import platformdirs
import sklearn

from metarec.storage import replacing

Model = TypeVar("Model")


def cached(fit: Callable[[], Model], digest: str) -> Model:
    """Return ``fit()``, from disk if it was made under this digest by the same libraries."""
    folder = Path(os.environ.get("METAREC_CACHE") or platformdirs.user_cache_dir("metarec"))
    versions = "-".join(library.__version__ for library in (sklearn, np, pd))
    path = folder / f"model-{digest}-{versions}.pickle"
    with suppress(Exception):  # whatever is wrong with the file, fitting again mends it
        model: Model = pickle.loads(path.read_bytes())
        return model
    model = fit()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(model))
    return model
