import re
import runpy

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_python_examples_run(root, page, monkeypatch, capsys, in_process):
    monkeypatch.chdir(root)

    for example in re.findall(r"```python\n(.*?)```", (root / page).read_text("utf-8"), re.DOTALL):
        exec(example, {})

    assert "expected" in capsys.readouterr().out


def test_the_glossary_is_current(root, capsys):
    runpy.run_path(str(root / "benchmarks/write_glossary.py"))

    assert capsys.readouterr().out == (root / "docs/glossary.md").read_text("utf-8")
