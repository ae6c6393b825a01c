"""The model file: gzip of a pickled pipeline, followed by a marker and a description in JSON.

``joblib.load`` stops at the end of the pickle, and so gives the bare pipeline. metarec reads the
description first, and checks the versions before it unpickles anything. `signing` marks the file
as this installation's.
"""

import gzip
import json
import pickle
import warnings
import zlib
from typing import Any

from sklearn.pipeline import Pipeline

from metarec.errors import InputError
from metarec.portable import pipe
from metarec.tables.cleaner import Cleaner
from metarec.training import releases, signing
from metarec.wording import quote

FORMAT_VERSION = 2
_MARKER = b"\n--- metarec model ---\n"
_DAMAGE = (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError)


def pack(pipeline: Pipeline, about: dict[str, Any]) -> bytes:
    """Return a model file's content."""
    header = {"format_version": FORMAT_VERSION, "python": releases.PYTHON}
    try:
        pickled = pickle.dumps(pipeline, protocol=5)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"The model cannot be saved: {error}. Define your estimator's functions in a module."
        ) from error
    description = json.dumps(header | about, default=repr).encode()
    return signing.sign(gzip.compress(pickled + _MARKER + description, compresslevel=1, mtime=0))


def unpack(content: bytes, name: str) -> tuple[Pipeline, dict[str, Any]]:
    """Return the pipeline and its description, or say what is wrong and what to do."""
    try:
        pickled, marker, description = gzip.decompress(content).rpartition(_MARKER)
        about = json.loads(description if marker else b"")
        found, pins = about.pop("format_version"), list(about["requirements"])
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged, or is not a model that metarec saved. Copy or download it again, "
            "or train a new one."
        ) from error
    if found not in (1, FORMAT_VERSION):
        raise InputError(
            f"{name} has format version {quote(found)}. Upgrade metarec, or train a new model."
        )

    python = about.setdefault("python", _python_for(pins))
    with releases.or_remedy(pins, python), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about other releases, which the probes put to the test
        if not about.get("probes"):  # scikit-learn promises nothing across minor releases
            wanted, here = releases.differing(pins).get("scikit-learn", ("", ""))
            if wanted.split(".")[:2] != str(here).split(".")[:2]:
                raise ValueError("another release of scikit-learn")
        if found == 1:
            return _from_version_1(pickled, about)
        return pickle.loads(pickled), about


def _python_for(pins: list[str]) -> str:
    """Version 1 does not say. These are the releases of libraries that have left Python 3.11."""
    minor = {n: tuple(map(int, v.split(".")[:2])) for n, v in (p.split("==") for p in pins)}
    last = {"scikit-learn": (1, 9), "numpy": (2, 4), "scipy": (1, 17), "xgboost-cpu": (3, 2)}
    return (
        "3.12" if any(minor.get(name, ()) > release for name, release in last.items()) else "3.11"
    )


def _from_version_1(pickled: bytes, about: dict[str, Any]) -> tuple[Pipeline, dict[str, Any]]:
    """It held one classifier, with a schema in place of a cleaner."""
    pipeline, key = pickle.loads(pickled), about["classifier"]
    encode, last = pipeline["encode"], pipeline[-1]
    if hasattr(last, "calibrated_classifiers_"):  # its labels were the votes', even where they tie
        inner = last.calibrated_classifiers_[0].estimator
        last.predict = pipe(inner.predict, inner.classes_.searchsorted, last.classes_.take)
    features = list((last if encode == "passthrough" else encode).feature_names_in_)
    schema = about.pop("schema")
    return pipeline, about | {
        "cleaner": Cleaner.from_schema(schema, features).to_dict(),
        "members": {key: 1.0},
        "settings": {key: about["settings"]},
        "decision": None,
        "promise": "",
        "probes": None,
    }
