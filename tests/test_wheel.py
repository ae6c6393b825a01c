"""The wheel holds all that the app and the commands need, and runs from another folder."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

FIRST_PAGE = """
import streamlit as st
from streamlit.testing.v1 import AppTest
from metarec.dashboard import ui
from metarec.paths import ROOT

st.App, ui.warm_up = lambda main, **_: main(), lambda base: None
app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).run()
app.switch_page("pages/does_it_work.py").run()
print(ROOT.name, (ROOT / ".streamlit/config.toml").exists(), app.title[0].value, len(app.exception))
"""
EVERY_COMMAND = """
import shutil
from pathlib import Path
from metarec.cli import main
from metarec.paths import DATA

Path("tables").mkdir()
table = str(shutil.copy(DATA / "examples/penguins.csv", "tables"))
task = [table, "--target", "species"]
commands = [
    ["profile", *task],
    ["groups", *task],
    ["recommend", *task],
    ["check", *task, "--classifier", "logistic", "--report", "report.html"],
    ["train", *task, "--classifier", "logistic", "--out", "model"],
    ["predict", "model", table, "--out", "predictions.csv"],
    ["build", "tables", "--target", "species", "--only", "knn", "--jobs", "1"],
    ["study"],
]
print("Statuses:", *[main(command) for command in commands])
"""


@pytest.fixture(scope="module")
def site(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.check_call(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=root
    )
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    # Take over the checkout's compiled loops, which numba trusts if the source has the same time.
    for compiled in (root / "metarec").rglob("__pycache__/*.nb[ci]"):
        source = compiled.parents[1] / f"{compiled.name.partition('.')[0]}.py"
        there = folder / "site" / compiled.relative_to(root)
        there.parent.mkdir(exist_ok=True)
        shutil.copy(compiled, there)
        if source.exists():
            shutil.copystat(source, folder / "site" / source.relative_to(root))
    return folder / "site"


def run(code, site, folder):
    """Run Python with the wheel's files ahead of the checkout."""
    environment = {**os.environ, "PYTHONPATH": str(site)}
    return subprocess.check_output(
        [sys.executable, "-c", code], cwd=folder, env=environment, text=True
    )


def test_the_wheel_carries_the_results_on_fresh_rows(site):
    assert (site / "metarec/_bundle/data/fresh").is_dir()


@pytest.mark.parametrize(
    ("installed", "pinned"), [(None, True), ("1.10.0", False), ("1.6.1", True)]
)
def test_an_install_leaves_a_tested_scikit_learn_alone(root, tmp_path, installed, pinned):
    if installed:
        (about := tmp_path / f"scikit_learn-{installed}.dist-info").mkdir()
        (about / "METADATA").write_text(f"Name: scikit-learn\nVersion: {installed}\n")
    dependencies = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = runpy.run_path(str(root / "hatch_build.py"))["pins"]

    found = pins(root / "lock/models.txt", dependencies, [str(tmp_path)])

    assert ("scikit-learn==1.9.1" in found) == pinned


def test_every_dependency_is_locked(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    lines = [line for file in root.glob("lock/*.txt") for line in file.read_text().splitlines()]
    locked = [re.match(r"(.*?)==(\S*)", line).groups() for line in lines if line[0] != "#"]

    for wanted in map(Requirement, project["dependencies"]):
        assert any(name == wanted.name and v in wanted.specifier for name, v in locked), wanted


def test_the_dashboard_finds_its_pages_and_data(site, tmp_path):
    assert run(FIRST_PAGE, site, tmp_path).strip() == "_bundle True Does it work? 0"


def test_a_command_finds_the_meta_base(site, root, tmp_path):
    file = str(root / "data/examples/penguins.csv")
    command = ["recommend", file, "--target", "species", "--json"]

    printed = run(f"from metarec.cli import main; main({command!r})", site, tmp_path)

    assert len(json.loads(printed)["ranking"]) > 5


def test_every_command_runs_and_leaves_the_package_alone(site, tmp_path):
    def files():
        paths = (p for p in site.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
        return {path: path.stat().st_mtime_ns for path in paths}

    before = files()

    assert run(EVERY_COMMAND, site, tmp_path).splitlines()[-1] == "Statuses:" + " 0" * 8
    assert len((tmp_path / "predictions.csv").read_text().splitlines()) == 1 + 344
    assert files() == before
