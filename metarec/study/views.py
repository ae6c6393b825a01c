"""The study's stored numbers, arranged and named for reading."""

import pandas as pd

from metarec.advice.inputs import ANCHOR
from metarec.classifiers.metrics import METRICS
from metarec.features.registry import META_FEATURES
from metarec.features.trial_methods import TRIALS
from metarec.metabase.store import MetaBase
from metarec.study.contest.designs import DESIGNS, SMALL_DESIGNS
from metarec.study.contest.judging import FLAML, FOREST
from metarec.study.contest.ranking_quality import DEPTHS
from metarec.study.paper.claims import p_text
from metarec.study.paper.evidence import FEATURE_SETS
from metarec.study.paper.methods import method_name
from metarec.study.results import Study
from metarec.study.subsets import ALL_ORIGINS

_TESTS = {
    "blocked_anova": "Blocked ANOVA",
    "dunnett": "Dunnett",
    "rank_anova": "Blocked ANOVA on ranks",
    "paired_t": "Paired t-test",
}
_RESPONSES = {"error": "Prediction error", "accuracy": "Accuracy of the pick"}


def gain_table(gains: pd.DataFrame) -> pd.DataFrame:
    """Lay out the rows of one scheme, origin and baseline, best first."""
    return pd.DataFrame(
        {
            "Method": method_name(row.method),
            "Gain (points)": f"{row.gain:+.2f} ± {row.error:.2f}",
            "95% interval": f"{row.low:+.2f} to {row.high:+.2f}",
            "Behind the best": f"{row.regret:.2f}",
            "Best": f"{row.best:.0%}",
            "Within a point": f"{row.within_a_point:.0%}",
        }
        for row in gains.sort_values("regret").itertuples()
    )


def test_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Lay out one scheme's tests."""

    def name(key: str) -> str:
        return {"any": "Any method", **FEATURE_SETS}.get(key) or method_name(key)

    return pd.DataFrame(
        {
            "On": _RESPONSES[row.response],
            "Test": _TESTS[row.test],
            "Of": name(row.method),
            "Against": name(row.against),
            "Difference": round(row.difference, 4),
            "t or F": round(row.statistic, 2),
            "Result": p_text(row.p),
        }
        for row in tests.itertuples()
    )


def predicted_and_actual(study: Study, base: MetaBase, scheme: str, method: str) -> pd.DataFrame:
    """Return one method's predicted accuracy beside the stored one, by table and classifier."""
    rows = study.predictions.query(
        "scheme == @scheme and method == @method and metric == 'accuracy'"
    )
    actual = base.mean_scores("accuracy").stack().rename("actual")
    return rows[["dataset", "classifier", "predicted"]].join(actual, on=["dataset", "classifier"])


def design_name(method: str) -> str:
    """Return the plain name of a design, or of a rival."""
    rivals = {FOREST: "Always a random forest", FLAML: "FLAML's zero-shot default"}
    return rivals.get(method) or (DESIGNS | SMALL_DESIGNS)[method].name


def contest_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Lay out the designs of one metric and subset, best first."""
    headings = {"regret": "First pick behind", "regret_three": "Best of three behind", "map": "MAP"}
    headings |= {f"ndcg_{k}": f"NDCG@{k}" for k in DEPTHS} | {
        f"precision_{k}": f"Precision@{k}" for k in DEPTHS
    }
    table = rows.sort_values("regret").set_index("method")[list(headings)].round(2)
    return table.rename(index=design_name, columns=headings).reset_index(names="Method")


def small_sets(study: Study) -> pd.DataFrame:
    """Return the annealed designs' results on all tables, indexed by their most inputs."""
    rows = study.contest[
        (study.contest.subset == ALL_ORIGINS) & study.contest.method.isin(SMALL_DESIGNS)
    ]
    return rows.set_axis(rows.method.str.removeprefix("annealed_").astype(int)).sort_index()


def input_name(key: str) -> str:
    """Return the plain name of one of the meta-model's inputs."""
    measure = key.removeprefix("lead:")
    if measure in META_FEATURES:
        return META_FEATURES[measure].name + (
            ", lead over the other quick classifiers" if measure != key else ""
        )
    trial, _, metric = measure.partition(".")
    if trial in TRIALS:
        return f"Trial fit of {TRIALS[trial].name}, lead in {METRICS[metric].name}"
    return {
        ANCHOR: "Average score of the trial fits",
        "encoded_columns": "Columns, counting each category",
    }[key]
