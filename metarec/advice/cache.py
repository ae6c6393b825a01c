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

from metarec.fingerprints import hash_of
from metarec.storage import replacing

Model = TypeVar("Model")

_MOST_KEPT = 20


def cached(fit: Callable[[], Model], fingerprint: str) -> Model:
    """Return ``fit()``, from disk if it was made under this fingerprint by the same code."""
    folder = Path(os.environ.get("METAREC_CACHE") or platformdirs.user_cache_dir("metarec"))
    versions = "-".join(library.__version__ for library in (sklearn, np, pd))
    code = hash_of(*(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))
    path = folder / f"model-{fingerprint}-{code}-{versions}.pickle"
    with suppress(Exception):  # whatever is wrong with the file, fitting again mends it
        model: Model = pickle.loads(path.read_bytes())
        return model
    model = fit()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(model))
        for old in sorted(folder.glob("model-*.pickle"), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
    return model
