"""The model file: gzip of a pickled pipeline, followed by a marker and a description in JSON.

``joblib.load`` stops at the end of the pickle, and so gives the bare pipeline. metarec reads the
description first, and checks the versions before it unpickles anything.
"""

import gzip
import json
import pickle
import warnings
import zlib
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from sklearn.pipeline import Pipeline

from metarec.errors import InputError
from metarec.wording import quote

FORMAT_VERSION = 1
_MARKER = b"\n--- metarec model ---\n"
_MUST_MATCH = ("scikit-learn",)  # it promises nothing about pickles of another minor release


def requirements(pipeline: Pipeline) -> list[str]:
    """Pin the libraries that a fitted pipeline needs."""
    classify = pipeline[-1]
    encoders = [step for _, step, _ in getattr(pipeline["encode"], "transformers", [])]
    inner = [classify, *getattr(classify, "estimators_", [])[:1], *encoders]
    modules = {
        "numpy",
        "pandas",
        "scipy",
        "sklearn",
        *(type(part).__module__.split(".")[0] for part in inner),
    }
    installed = {**packages_distributions(), "metarec": ["metarec"]}
    return sorted({f"{name}=={version(name)}" for module in modules for name in installed[module]})


def pack(pipeline: Pipeline, about: dict[str, Any]) -> bytes:
    """Return a model file's content."""
    description = json.dumps({"format_version": FORMAT_VERSION, **about}).encode()
    return gzip.compress(
        pickle.dumps(pipeline, protocol=5) + _MARKER + description, compresslevel=3, mtime=0
    )


def unpack(path: Path) -> tuple[Pipeline, dict[str, Any]]:
    """Return the pipeline and its description, or say what is wrong and what to do."""
    try:
        pickled, marker, description = gzip.decompress(path.read_bytes()).rpartition(_MARKER)
        about = json.loads(description if marker else b"")
        found, needed = about.pop("format_version"), list(about["requirements"])
    except (
        gzip.BadGzipFile,
        EOFError,
        zlib.error,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(
            f"{quote(path.name)} is damaged, or is not a model that metarec saved. Copy or "
            "download it again, or train a new one."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot open {quote(path, 300)}: {error.strerror}. Check the path."
        ) from error
    if found != FORMAT_VERSION:
        raise InputError(
            f"{quote(path.name)} has format version {quote(found)}. Upgrade metarec, or train a "
            "new model."
        )

    remedy = f"Train it again, or install what it was made with: pip install {' '.join(needed)}"
    for name, _, release in (pin.partition("==") for pin in needed):
        if name in _MUST_MATCH and release.split(".")[:2] != version(name).split(".")[:2]:
            raise InputError(
                f"The model was made with {name} {release}, and this is {version(name)}. {remedy}"
            )
    try:
        with warnings.catch_warnings():
            # Only the patch release can differ.
            warnings.filterwarnings("ignore", "Trying to unpickle")
            return pickle.loads(pickled), about
    except Exception as error:  # a library that is missing or has changed can raise anything
        raise InputError(
            f"The model cannot be loaded with the libraries installed here. {remedy}"
        ) from error
