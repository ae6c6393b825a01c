"""The evidence pages' filters. Each is kept in the link, and outlives a change of page.

Their options come from the meta-base and the registries, never from a visitor's table.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from metarec.advice.meta_dataset import advising_metric
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.evidence import stored
from metarec.metabase.store import MetaBase
from metarec.study.measures import measures
from metarec.study.subsets import ALL_ORIGINS

SCORE, TABLE, MEASURE = "score", "table", "measure"
"""The names in the link of the choices that several pages share."""
A_TRIAL = "A trial fit is a quick test of a small version of a classifier, on a sample of the rows."
A_POINT = "A point is one hundredth of the score: for accuracy, one more right answer in a hundred."


def linked(key: str) -> dict[str, Any]:
    """The arguments that keep a widget's value in the link and in the session."""
    return {"key": key, "bind": "query-params", "persist_state": "session"}


def choose(label: str, options: Mapping[Any, str], key: str, **more: Any) -> Any:
    """Choose one of the keys, by its name."""
    return st.selectbox(
        label, list(options), format_func=options.__getitem__, **linked(key), **more
    )


def choose_view(views: Sequence[str], key: str) -> str:
    """Choose which of a page's questions to see."""
    view = st.segmented_control(
        "Question",
        views,
        default=views[0],
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **linked(key),
    )
    return view or views[0]


def choose_metric() -> str:
    """Choose the score."""
    meanings = "\n".join(f"- **{metric.name}:** {metric.meaning}" for metric in METRICS.values())
    names = {key: metric.name for key, metric in METRICS.items()}
    return str(choose("Score", names, SCORE, help=meanings))


def advised_by(base: MetaBase, metric: str) -> str:
    """Return the metric that the advice for this one is learnt from, and say so if they differ."""
    if (used := advising_metric(base, metric)) != metric:
        wanted, stand_in = METRICS[metric].in_sentence, METRICS[used].in_sentence
        st.info(
            f"Asked for {wanted}, metarec ranks the classifiers by {stand_in}, because this "
            f"meta-base has no {wanted} of models as they are now trained. So these figures are "
            f"in {stand_in}."
        )
    return used


def choose_collection(base: MetaBase) -> tuple[str, pd.Index]:
    """Narrow the evidence to one collection. Returns it, and its tables."""
    origins = stored.origins(base)
    origin = st.selectbox(
        "Tables from",
        [ALL_ORIGINS, *sorted(set(origins))],
        help="The collection that published the tables. Results can differ between them.",
        **linked("from"),
    )
    return origin, origins.index if origin == ALL_ORIGINS else origins.index[origins == origin]


def measure_names() -> dict[str, str]:
    """Each measure's names and key, so that typing any of them finds it."""
    return {
        key: " · ".join(dict.fromkeys(filter(None, [measure.name, measure.standard_name, key])))
        for key, measure in measures().items()
    }


def show_if_clicked(choice: str) -> None:
    """Scroll to a choice's widget if a click has just set it, and it is out of sight."""
    if click := st.session_state.pop(f"clicked {choice}", None):
        with st.container(key=f"unseen-{choice}"):
            st.html(
                f"<script>/* {click} */ {{ const box = document.querySelector('.st-key-{choice}');"
                "const top = box.getBoundingClientRect().top;"
                "if (top < 0 || top > innerHeight - 200) box.scrollIntoView({block: 'center'}) }"
                "</script>",
                unsafe_allow_javascript=True,
            )


def clickable(
    figure: go.Figure, numbers: pd.DataFrame, name: str, caption: str = "", sets: str = TABLE
) -> None:
    """Draw a chart in which a click gives the choice ``sets`` the mark's ``customdata``."""
    clicks = st.session_state.get(f"clicks on {name}", 0)
    key = f"{name} {clicks}"  # a new chart has nothing selected, so a mark can be clicked again

    def take_click() -> None:
        st.session_state[f"clicks on {name}"] = clicks + 1
        for point in st.session_state[key].selection.points:
            if point.get("customdata"):
                st.session_state[sets], st.session_state[f"clicked {sets}"] = (
                    point["customdata"][0],
                    key,
                )

    ui.chart(figure, numbers, name, caption, key=key, on_select=take_click, selection_mode="points")
