import errno
from pathlib import Path

import numba
import pandas as pd
import pytest

from metarec import InputError, storage
from metarec.compiled import compiled


def failing(code):
    def fail(*arguments, **options):
        raise OSError(code, "refused")

    return fail


def test_a_full_disk_is_named_and_the_old_file_stays(tmp_path, monkeypatch):
    (path := tmp_path / "t.csv").write_text("old")
    monkeypatch.setattr(pd.DataFrame, "to_csv", failing(errno.ENOSPC))

    with pytest.raises(InputError, match="Free some space"):
        storage.write_frame(pd.DataFrame({"a": [1]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_read_only_folder_is_refused_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "TemporaryFile", failing(errno.EROFS))  # root ignores permissions

    with pytest.raises(InputError, match="Read-only"):
        storage.check_new(tmp_path / "model", overwrite=False)
    with pytest.raises(InputError, match="Read-only"):
        storage.check_folder(tmp_path / "base")


def test_a_name_that_is_too_long_is_refused(tmp_path):
    with pytest.raises(InputError, match="too long"):
        storage.check_new(tmp_path / ("x" * 300), overwrite=False)


def double(x):
    return 2 * x


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_of_compiled_code_mends_itself(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    compiled(double)(1)
    (file,) = Path(tmp_path).rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:20])

    assert compiled(double)(2) == 4
    mended = compiled(double)
    assert mended(3) == 6
    assert mended.stats.cache_hits


def test_compiled_code_runs_on_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("os.replace", failing(errno.ENOSPC))

    assert compiled(double)(2) == 4
