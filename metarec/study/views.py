"""The study's stored numbers, arranged and named for reading."""

import pandas as pd

from metarec.metabase.store import MetaBase
from metarec.study.claims import p_text
from metarec.study.evidence import FEATURE_SETS
from metarec.study.methods import method_name
from metarec.study.results import Study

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
