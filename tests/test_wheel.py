"""The wheel holds all that the app and the commands need, and runs from another folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest

FIRST_PAGE = """
import streamlit as st
from streamlit.testing.v1 import AppTest
from metarec.dashboard import ui
from metarec.paths import ROOT

st.App, ui.warm_up = lambda main: main(), lambda base: None
app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).run()
app.switch_page("pages/does_it_work.py").run()
print(ROOT.name, (ROOT / ".streamlit/config.toml").exists(), app.title[0].value, len(app.exception))
"""


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """Run Python with the wheel's files ahead of the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.check_call(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=root
    )
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    environment = {**os.environ, "PYTHONPATH": str(folder / "site")}
    return lambda *arguments: subprocess.check_output(
        [sys.executable, *arguments], cwd=folder, env=environment, text=True
    )


def test_the_dashboard_finds_its_pages_and_data(installed):
    assert installed("-c", FIRST_PAGE).strip() == "_bundle True Does it work? 0"


def test_a_command_finds_the_meta_base(installed, root):
    printed = installed(
        "-m",
        "metarec",
        "recommend",
        root / "data/examples/penguins.csv",
        "--target",
        "species",
        "--json",
    )

    assert len(json.loads(printed)["ranking"]) > 5
