import gzip
import hashlib
import hmac
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from hypothesis import given
from hypothesis import strategies as st

import metarec
from metarec.errors import InputError
from metarec.training import model_file, signing
from metarec.training.model import Model

PACKED = gzip.compress(b"some model", mtime=0)


@pytest.fixture
def key_file(tmp_path, monkeypatch):
    monkeypatch.setenv("METAREC_KEY_FILE", str(path := tmp_path / "new" / "signing.key"))
    return path


def test_the_signature_is_an_hmac_of_the_rest_under_a_private_key(key_file):
    with ThreadPoolExecutor(4) as pool:
        (signed,) = set(pool.map(signing.sign, [PACKED] * 8))

    comment, _, rest = signed[10:].partition(b"\0")
    expected = hmac.new(key_file.read_bytes(), signed[:10] + rest, hashlib.sha256).hexdigest()
    assert comment.decode() == f"metarec signature {expected}"
    assert gzip.decompress(signed) == b"some model"
    assert list(key_file.parent.iterdir()) == [key_file]
    assert os.name == "nt" or key_file.stat().st_mode & 0o077 == 0


@given(st.data())
def test_any_change_voids_a_signature(data):
    signed = signing.sign(PACKED)
    place = data.draw(st.integers(0, len(signed) - 1))
    changed = bytearray(signed)
    changed[place] ^= data.draw(st.integers(1, 255))

    assert signing.is_ours(signed)
    assert not any(map(signing.is_ours, [bytes(changed), signed[:place], signed + PACKED]))


def test_another_installations_signature_is_not_ours(key_file):
    signed = signing.sign(PACKED)
    key_file.unlink()

    assert not signing.is_ours(signed)


@pytest.mark.parametrize("trouble", ["empty key", "no folder"])
def test_without_a_sound_key_models_are_saved_but_cannot_be_forged(key_file, trouble):
    if trouble == "empty key":
        key_file.parent.mkdir()
        key_file.touch()
    else:
        key_file.parent.touch()
    signed = signing.sign(PACKED)

    assert signing.is_ours(signed)
    assert hmac.new(b"", signed[:10] + PACKED[10:], "sha256").hexdigest().encode() not in signed


def test_a_strangers_file_is_never_unpacked(monkeypatch):
    content = gzip.compress(pickle.dumps("a stranger's") + model_file._MARKER + b"{}")
    monkeypatch.setattr(model_file, "unpack", lambda *_: pytest.fail("it was unpacked"))

    with pytest.raises(InputError, match="was not opened"):
        Model.from_signed(content)


def test_a_signed_model_opens_everywhere_whatever_its_table_said(loans, in_process, tmp_path):
    marker = model_file._MARKER.decode() + '{"format_version": 9}'
    table = loans.replace({"Genève": marker, "repaid": f"repaid{marker}"})
    model = metarec.train(table, "outcome", classifier="logistic", folds=2).model
    model.save(path := tmp_path / "model.joblib")
    expected = list(model.predict(table).prediction)

    assert list(Model.from_signed(path.read_bytes()).predict(table).prediction) == expected
    assert list(metarec.load_model(path).predict(table).prediction) == expected
    assert list(joblib.load(path).predict(table)) == expected
