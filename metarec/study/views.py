"""The study's stored numbers, arranged and named for reading."""

import pandas as pd

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.metabase.store import MetaBase
from metarec.study.benchmark.judging import FLAML, FOREST
from metarec.study.benchmark.ranking_quality import DEPTHS
from metarec.study.benchmark.recommenders import ANNEALED, RECOMMENDERS
from metarec.study.benchmark.targets import by_method
from metarec.study.measures import measure_of, measures
from metarec.study.paper.claims import p_text
from metarec.study.paper.dataset import FEATURE_SETS
from metarec.study.paper.methods import method_name
from metarec.study.results import Study

RESPONSES = {"error": "The error of the predicted accuracy", "accuracy": "The pick's accuracy"}
_TESTS = {
    "blocked_anova": "Blocked ANOVA",
    "dunnett": "Dunnett",
    "rank_anova": "Blocked ANOVA on ranks",
    "paired_t": "Paired t-test",
}


def who_won(winners: tuple[str, ...]) -> str:
    """Name a table's one winner, or count those that tie."""
    return CLASSIFIERS[winners[0]].name if len(winners) == 1 else f"A tie of {len(winners)}"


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


def tests_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Lay out the tests of one scheme and response."""

    def compared(method: str, against: str) -> str:
        first, second = (FEATURE_SETS.get(key) or method_name(key) for key in (method, against))
        return f"{first} against “{second}”"

    return pd.DataFrame(
        {
            "Test": f"{_TESTS[row.test]}: "
            + ("any difference" if row.method == "any" else compared(row.method, row.against)),
            "Difference": "" if pd.isna(row.difference) else f"{row.difference:.3g}",
            "t or F": f"{row.statistic:.1f}",
            "Result": p_text(row.p),
        }
        for row in tests.itertuples()
    )


def predicted_and_actual(study: Study, base: MetaBase, scheme: str, method: str) -> pd.DataFrame:
    """Return one of the paper's methods' predictions beside the stored accuracies."""
    rows = study.predictions[study.predictions.part == f"{method}/{scheme}"]
    actual = base.mean_scores("accuracy").stack().rename("actual")
    return rows[["dataset", "classifier", "predicted"]].join(actual, on=["dataset", "classifier"])


def recommender_name(method: str) -> str:
    """Return the plain name of a recommender, or of a rival."""
    rivals = {FOREST: "Always a random forest", FLAML: "FLAML's zero-shot LightGBM"}
    return rivals.get(method) or (RECOMMENDERS | ANNEALED)[method].name


def ranking_table(judged: pd.DataFrame) -> pd.DataFrame:
    """Lay out how good each method's whole rankings were, best first."""
    headings = {"regret": "First pick behind", "regret_three": "Best of three behind", "map": "MAP"}
    headings |= {f"ndcg_{k}": f"NDCG@{k}" for k in DEPTHS}
    headings |= {f"precision_{k}": f"Precision@{k}" for k in DEPTHS}
    table = judged.sort_values("regret")[list(headings)].dropna().round(2)
    return table.rename(index=recommender_name, columns=headings).reset_index(names="Method")


def small_sets(study: Study) -> pd.DataFrame:
    """Return the annealed recommenders' results on all tables, indexed by their most inputs."""
    rows = by_method(study.benchmark).loc[list(ANNEALED)].reset_index()
    return rows.set_axis(rows.method.str.removeprefix("annealed_").astype(int).rename("inputs"))


def input_name(column: str) -> str:
    """Return the plain name of one of the meta-model's inputs, with the form that it has."""
    key, metric = measure_of(column), column.rpartition(".")[2]
    form = f", by {METRICS[metric].in_sentence}" if metric in METRICS else ", as a lead"
    return measures()[key].name + form * (key != column)
