"""Write a file so that a reader, or a kill, never meets half of it."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

import pandas as pd

from metarec.errors import InputError
from metarec.wording import quote

# Each page is compressed alone, so large pages keep the shipped results small.
_COMPACT: dict[str, Any] = {
    "compression": "zstd",
    "compression_level": 12,
    "data_page_size": 2**24,
    "max_rows_per_page": 2**21,
}


class CannotWriteError(InputError, OSError):
    """A full disk or a read-only folder. Users get its message, and a cache can pass over it."""


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write a file or folder into a plain message."""
    try:
        yield
    except CannotWriteError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "Free some space, or choose another disk" if full else "Choose another place"
        raise CannotWriteError(f"Cannot write {quote(path, 300)}: {cause}. {remedy}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, and move what was written there to ``path``."""
    scratch = path.with_name(f".{path.name[:40]}.{uuid4().hex[:8]}.part")
    try:
        with writing_to(path):
            yield scratch
            scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write a table as Parquet or CSV, by the path's ending."""
    with replacing(path) as scratch:
        if path.suffix == ".parquet":
            repetitive = list(frame.select_dtypes(exclude="floating"))
            frame.to_parquet(scratch, index=False, use_dictionary=repetitive, **_COMPACT)
        else:
            frame.to_csv(scratch, index=False, float_format="%.6g", lineterminator="\n")


def read_frame(path: Path) -> pd.DataFrame:
    """Read what `write_frame` wrote. A table called 007 or NA keeps its name."""
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    names = dict.fromkeys(["dataset", "family", "origin", "digest"], "str")
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])


def write_json(content: Any, path: Path) -> None:
    """Write strict JSON."""
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def check_folder(folder: Path) -> None:
    """Make a folder, and refuse it before any work is done if it cannot be written to."""
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        _try_writing(folder)


def check_new(path: Path, *, overwrite: bool) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    with writing_to(path):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(
                f"Cannot write {quote(path, 300)}: give a file's name, in a folder that exists."
            )
        if path.exists() and not overwrite:
            raise InputError(
                f"{quote(path, 300)} already exists. Choose another name, or ask to overwrite it."
            )
        _try_writing(path.parent)


def _try_writing(folder: Path) -> None:
    """Permissions do not show a full disk or a read-only mount, and one byte does."""
    with TemporaryFile(dir=folder, buffering=0) as trial:
        trial.write(b"\0")


def write_new(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Write something for a user, and never over a file by accident."""
    check_new(path, overwrite=overwrite)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
