"""The map of the stored tables, and the visitor's neighbours on it."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.charts import maps
from metarec.dashboard.evidence import controls, stored, yours
from metarec.dashboard.sections.choosing import example_cards
from metarec.metabase.store import MetaBase
from metarec.study import atlas, headlines
from metarec.study.results import Study
from metarec.study.views import who_won

_COLOURINGS = {"kind": "The winner's kind", "region": "Region", "score": "Difficulty"}
_HEADINGS = {
    "dataset": "Table",
    "winners": "Winner",
    "score": "Its accuracy",
    "rows": "Rows",
    "features": "Columns",
    "classes": "Classes",
    "kind": "The winner's kind",
    "region": "Region",
    "x": "Across",
    "y": "Up",
}


@lru_cache(maxsize=2)
def _mapped(study: Study, base: MetaBase) -> tuple[pd.DataFrame, str]:
    tables = atlas.with_details(study.atlas, base)
    wins = atlas.wins_by_kind(atlas.mapped_accuracy(base)).loc[tables.index]
    return tables, headlines.about_map(wins, tables.nearest)


def _named(tables: pd.DataFrame) -> pd.DataFrame:
    rows = tables.assign(dataset=tables.index, winners=tables.winners.map(who_won))
    return rows[list(_HEADINGS)].rename(columns=_HEADINGS)


def draw(base: MetaBase) -> None:
    """Draw the page."""
    tables, finding = _mapped(stored.require_study("The map"), base)
    ui.lead(finding)
    picture, words = st.columns([2, 1], gap="medium")
    with words:
        by = controls.choose("Colour by", _COLOURINGS, "colour")
    chart = maps.stored_tables(tables, by)
    if measured := yours.profile():
        distances = atlas.neighbours(measured, base, tables.index)
        maps.add_visitor(chart, atlas.place_among(tables, distances), tables.loc[distances.index])
        with words:
            _neighbours(_named(tables.loc[distances.index]))
    with picture:
        controls.clickable(
            chart,
            _named(tables),
            "dataset-map",
            f"Each dot is one of {len(tables):,} stored tables: click it for its card. Similar "
            "profiles lie close together, and the directions mean nothing.",
        )
    if measured is None:
        words.write("Choose a table, and it appears on the map as a star.")
        example_cards()


def _neighbours(nearest: pd.DataFrame) -> None:
    st.markdown("**Your table's neighbours**")
    ui.text_table(nearest[["Table", "Winner"]])
    st.caption(
        "These go by the profile alone. The similar tables on the Recommendation page also go by "
        "the trial fits, so they may differ."
    )
