"""The meta-base that the dashboard was started with, its study, and what all visitors share."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from metarec.advice.inputs import model_inputs
from metarec.advice.meta_dataset import signed_scores
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard.visit import metabase_options
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.metabase.store import MetaBase
from metarec.study.bands import stored_qualities
from metarec.study.costs import stored_costs
from metarec.study.measures import values_of
from metarec.study.paper.dataset import paper_dataset
from metarec.study.results import Study, open_study
from metarec.study.sources import Sources
from metarec.study.standings import comparable, stored_metrics
from metarec.study.subsets import origin_groups

_kept = lru_cache(maxsize=12)
metrics, origins, costs = _kept(stored_metrics), _kept(origin_groups), _kept(stored_costs)


def sources() -> Sources:
    """Where the evidence comes from."""
    return Sources(*metabase_options())


def study() -> Study | None:
    """The study, if it has been made."""
    return open_study(sources())


def require_study(what: str) -> Study:
    """Return the study, or say how to make it and stop."""
    if (found := study()) is None:
        offer_study(what)
        st.stop()
    return found


def offer_study(what: str) -> None:
    """Give the command that makes the study, or the reason why it cannot run."""
    st.info(f"{what} needs a study of this meta-base, and there is none of its present scores.")
    try:
        paper_dataset(sources().base)
        st.write("Run this in a terminal, and then open this page again:")
    except InputError as reason:
        st.write(f"{for_markdown(reason)} Then run:")
    st.code(sources().command, language=None, wrap_lines=True)


@_kept
def scores(base: MetaBase, metric: str) -> pd.DataFrame:
    """The signed scores of the tables on which the classifiers can be compared."""
    return comparable(signed_scores(base, metric).filter(list(CLASSIFIERS)))


@_kept
def inputs(base: MetaBase, metric: str) -> pd.DataFrame:
    """What the meta-model is told about each stored table."""
    return model_inputs(base.profiles, base.trials.reindex(base.profiles.index), metric)


@_kept
def values(base: MetaBase, metric: str) -> pd.DataFrame:
    """Each stored table's plain qualities and measures."""
    return stored_qualities(base).join(values_of(base.profiles, inputs(base, metric), metric))
