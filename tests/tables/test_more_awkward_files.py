"""The cases of tests/fixtures/awkward-more, whose README explains the keys."""

import json
from functools import cache
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from metarec import InputError, read_table
from metarec.tables.formats.source import read_cells
from metarec.tables.preparing import prepare

FOLDER = Path(__file__).parents[1] / "fixtures" / "awkward-more"
CASES, PAIRS = (json.loads((FOLDER / f"{n}.json").read_text("utf-8")) for n in ("cases", "pairs"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_is_read_rightly(case):
    table = read_table(FOLDER / case["file"])
    dataset = prepare(table, case["target"])
    kinds = dataset.columns
    named = {name for finding in dataset.findings for name in finding.columns}
    each = {
        "numeric": lambda name: kinds[name] == "numeric",
        "dates": lambda name: kinds[name] == "date",
        "set_aside": lambda name: kinds[name] == "set_aside",
        "not_numeric": lambda name: kinds[name] != "numeric",
        "used": lambda name: kinds[name] != "set_aside",
        "not_numeric_or_named": lambda name: kinds[name] != "numeric" or name in named,
        "numeric_or_told": lambda name: kinds[name] == "numeric" or name in named,
        "must_mention": lambda word: word in " ".join(map(str, dataset.findings)),
        "no_gaps": lambda name: table[name].notna().all(),
        "below": lambda name: table[name].max() < case["below"][name],
    }

    assert (len(dataset.labels), len(dataset.class_counts)) == (case["rows"], case["classes"])
    assert not [(key, x) for key, holds in each.items() for x in case.get(key, ()) if not holds(x)]
    assert not (case.get("no_made_up_names") and any(n.startswith("column ") for n in kinds))


@cache
def cleaner_of(name, target):
    return prepare(read_table(FOLDER / name), target).cleaner


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair["new"])
def test_a_model_is_given_the_same_features_as_for_the_clean_twin(pair):
    cleaner, column = cleaner_of(pair["train"], pair["target"]), pair.get("or_names")
    clean, _ = cleaner.clean(cleaner.rows_to_predict(read_cells(FOLDER / pair["clean"])))

    try:
        new, _ = cleaner.clean(cleaner.rows_to_predict(read_cells(FOLDER / pair["new"])))
    except InputError as refusal:
        assert column and column in str(refusal)
    else:
        assert_frame_equal(new, clean)
