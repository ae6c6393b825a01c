"""The stored study is what today's code would compute, and the manual gives its figures."""

from metarec.metabase.staleness import awaited_study_parts
from metarec.paths import DATA
from metarec.study import views
from metarec.study.benchmark.recommenders import ANNEALED
from metarec.study.benchmark.targets import by_method
from metarec.study.results import Study
from metarec.study.run import stale_results
from metarec.study.sources import Sources


def test_nothing_is_stale():
    """If this fails, run `metarec study`, and bring the manual's figures up to date."""
    assert stale_results(Sources()) == []


def test_only_stored_parts_await_a_rebuild():
    study = Study.shipped()
    files = study.predictions, study.advice_importance, study.cheat_sheet, study.atlas

    assert awaited_study_parts(DATA) <= {part for rows in files for part in rows.part.unique()}


def test_the_docs_give_the_stored_verdicts(root):
    text = " ".join(
        (root / "docs" / name).read_text("utf-8") for name in ("study.md", "evidence.md")
    )
    study = Study.shipped()

    for row in [*study.claims.itertuples(), *study.targets.itertuples()]:
        assert f"| {row.ours} | {row.verdict} |" in text


def test_the_docs_give_the_stored_regrets(root):
    text, study = (root / "docs/evidence.md").read_text("utf-8"), Study.shipped()
    same_rows = by_method(study.benchmark).drop(ANNEALED).regret

    for method, held_back in by_method(study.holdout).regret[same_rows.index].items():
        assert (
            f"| {views.recommender_name(method)} | {held_back:.2f} | {same_rows[method]:.2f} |"
            in text
        )
