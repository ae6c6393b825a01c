"""What a user registers reaches a profile, a build's workers and the advice."""

import os
import re
import subprocess
import sys

import pytest

import metarec
from metarec import plugins
from metarec.features.registry import GROUPS, META_FEATURES
from metarec.metabase.store import MetaBase

PLUGIN = '''
import metarec

@metarec.register_measure("Longest name", over="columns")
def name_length(features, labels):
    """How long a column's name is."""
    return [len(name) for name in features]
'''


def test_the_manuals_script_with_a_real_worker(root, tmp_path, make_loans):
    (tmp_path / "my_tables").mkdir()
    for seed in range(3):
        table = make_loans(60, seed)
        table.loc[: seed * 6 + 5, "rate"] = None
        table.to_csv(tmp_path / f"my_tables/{seed}.csv", index=False)
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/extending.md").read_text(), re.DOTALL)
    script = "\n".join(blocks).replace("data/examples", (root / "data/examples").as_posix())

    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(root)},
        text=True,
    )

    base = MetaBase.load(tmp_path / "my_base")
    assert list(base.profiles.gap_share) == pytest.approx([6 / 240, 12 / 240, 18 / 240])
    assert base.mean_scores("mcc").lda.between(-1, 1).all()
    assert printed.count("lda") == 2  # in the stored scores, and in the ranking


def test_installed_packages_are_loaded_and_a_broken_one_is_skipped(tmp_path, monkeypatch, loans):
    (about := tmp_path / "theirs-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[metarec.plugins]\nbad = absent\ngood = theirs\n")
    (tmp_path / "theirs.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    try:
        with pytest.warns(UserWarning, match="plugin 'bad' could not be loaded"):
            plugins.load_plugins()
        found = metarec.profile(loans, "outcome", groups=["own"]).meta_features
    finally:
        del GROUPS["own"], META_FEATURES["name_length.mean"], META_FEATURES["name_length.sd"]

    assert found["name_length.mean"] == len("income" + "age" + "rate" + "town") / 4


def test_a_measure_cannot_take_the_key_of_one_of_ours():
    def sil(features, labels):
        return 0

    with pytest.raises(metarec.InputError, match="is taken"):
        metarec.register_measure("Mine")(sil)
