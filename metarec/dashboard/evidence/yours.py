"""The visitor's table, for the evidence pages. Each of these is None if there is no usable one."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import pandas as pd
import streamlit as st

from metarec.advice.recommendation import Recommendation, advise
from metarec.dashboard import ui
from metarec.dashboard.session import current_visit
from metarec.dashboard.visit import Visit, advising_base
from metarec.errors import InputError
from metarec.features.profile import Profile
from metarec.study.bands import qualities_of
from metarec.study.benchmark.importance import inputs_of
from metarec.study.costs import costs_of
from metarec.study.measures import values_of

Result = TypeVar("Result")


def _of_visit(get: Callable[[Visit], Result], waiting: str) -> Result | None:
    if visit := current_visit():
        with suppress(InputError), st.spinner(waiting):
            return get(visit)
    return None


def profile() -> Profile | None:
    """Its meta-features."""
    return _of_visit(Visit.profile, ui.MEASURING)


def recommendation() -> Recommendation | None:
    """The advice that the Recommendation page shows."""
    return _of_visit(Visit.recommendation, ui.ADVISING)


def advice(metric: str) -> Recommendation | None:
    """The ranking of all the classifiers by a metric, whatever the visitor has filtered."""

    def of(visit: Visit) -> Recommendation:
        measured = visit.recommendation().profile  # its trials are run, and grouped as chosen
        return visit.remembered(
            f"all by {metric}",
            lambda: advise(measured, advising_base(), metric, group=False),
            measured.trials.results().to_dict(),
        )

    return _of_visit(of, ui.ADVISING)


def expected(metric: str, classifiers: pd.Index) -> pd.Series | None:
    """The score that each of these classifiers is expected to reach on it."""
    if (ranked := advice(metric)) is None:
        return None
    return ranked.ranking.set_index("classifier").expected.reindex(classifiers)


def value(key: str, metric: str) -> float | None:
    """One of its plain qualities or measures."""
    if (ranked := advice("accuracy")) is None:
        return None
    measured = values_of(
        ranked.profile.meta_features.to_frame().T, inputs_of(ranked, metric), metric
    )
    found = pd.concat([qualities_of(ranked), measured.iloc[0]]).get(key)
    return None if pd.isna(found) else float(found)


def costs() -> pd.Series | None:
    """What measuring it took, and what trying the classifiers on it would take."""
    if (ranked := advice("accuracy")) is None:
        return None
    return _of_visit(lambda visit: visit.remembered("costs", lambda: costs_of(ranked)), "Timing.")


def invite(sentence: str) -> None:
    """Say what a table would add here, unless there is one."""
    if current_visit() is None:
        st.page_link("pages/start.py", label=sentence, icon=":material/upload_file:")
