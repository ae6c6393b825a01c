import json
from pathlib import Path

import pytest

from metarec.cli import main

FOLDER = Path(__file__).parents[1] / "fixtures" / "awkward"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_has_the_right_outcome(case, capsys):
    status = main(["recommend", str(FOLDER / case["file"]), "--target", case["target"], "--json"])
    out, error = capsys.readouterr()

    if case["expect"] == "refuses":
        assert (status, out) == (2, "")
        assert all(name in error for name in case["must_mention"])
        return
    result = json.loads(out)
    assert status == 0
    assert result["ranking"]
    assert case["rows"] in (None, result["rows"])
    assert case["classes"] in (None, len(result["classes"]))
    assert all(result["columns"][name] == "numeric" for name in case["numeric"])
    if case["set_aside"] is not None:
        assert [n for n, kind in result["columns"].items() if kind == "set_aside"] == case[
            "set_aside"
        ]
    assert all(name in " ".join(result["notes"]) for name in case["must_mention"])
