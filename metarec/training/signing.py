"""Sign a model file, so that this installation can later tell that it wrote it.

A model file is a pickle, and so can run code. The dashboard opens only those whose signature is
right. It is an HMAC of every byte of the file as it was compressed, so it is checked before
anything is unpacked, and no text inside can pass for it. It stands in the comment of the gzip
header, which other readers skip.
"""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

_KEY_BYTES = 32
_HEADER_BYTES, _FLAGS, _HAS_COMMENT = 10, 3, 0x10  # RFC 1952
_LABEL = b"metarec signature "
_COMMENT_BYTES = len(_LABEL) + 64 + 1
_PASSING_KEY = secrets.token_bytes(_KEY_BYTES)


def sign(compressed: bytes) -> bytes:
    """Return what `gzip.compress` gave, with a signature."""
    header, rest = bytearray(compressed[:_HEADER_BYTES]), memoryview(compressed)[_HEADER_BYTES:]
    header[_FLAGS] |= _HAS_COMMENT
    return b"".join([header, _comment(bytes(header), rest), rest])


def is_ours(content: bytes) -> bool:
    """Tell whether this installation signed exactly these bytes."""
    end = _HEADER_BYTES + _COMMENT_BYTES
    expected = _comment(content[:_HEADER_BYTES], memoryview(content)[end:])
    return hmac.compare_digest(content[_HEADER_BYTES:end], expected)


def key_file() -> Path:
    """Where the key is kept."""
    chosen = os.environ.get("METAREC_KEY_FILE")
    return Path(chosen) if chosen else platformdirs.user_data_path("metarec") / "signing.key"


def _comment(header: bytes, rest: memoryview) -> bytes:
    signature = hmac.new(_key(), header, "sha256")
    signature.update(rest)
    return _LABEL + signature.hexdigest().encode() + b"\0"


def _key() -> bytes:
    """Where no sound key can be kept, models are still saved, under one that ends with this run."""
    path = key_file()
    with suppress(OSError):
        if not path.exists():
            _make_key(path)
        if len(key := path.read_bytes()) >= _KEY_BYTES:
            return key
    return _PASSING_KEY


def _make_key(path: Path) -> None:
    """A link appears whole or not at all, and of two processes only the first makes it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as private, suppress(FileExistsError):
        scratch = Path(private, "key")
        scratch.touch(mode=0o600)
        scratch.write_bytes(secrets.token_bytes(_KEY_BYTES))
        path.hardlink_to(scratch)
