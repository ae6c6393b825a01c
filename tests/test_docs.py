import re
import runpy

import pytest

from metarec.study.results import Study


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_python_examples_run(root, page, monkeypatch, capsys, in_process):
    monkeypatch.chdir(root)

    for example in re.findall(r"```python\n(.*?)```", (root / page).read_text("utf-8"), re.DOTALL):
        exec(example, {})

    assert "expected" in capsys.readouterr().out


def test_the_glossary_is_current(root, capsys):
    runpy.run_path(str(root / "benchmarks/write_glossary.py"))

    assert capsys.readouterr().out == (root / "docs/glossary.md").read_text("utf-8")


def test_the_docs_give_the_stored_verdicts(root):
    text = " ".join((root / "docs" / page).read_text("utf-8") for page in ("study.md", "advice.md"))
    study = Study.shipped()

    for row in [*study.claims.itertuples(), *study.targets.itertuples()]:
        assert f"| {row.ours} | {row.verdict} |" in text
