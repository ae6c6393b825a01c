"""How the classifiers did on the stored tables."""

import streamlit as st

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import classifiers as charts
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.standings import head_to_head, standings
from metarec.study.subsets import origin_groups

st.title("Classifiers", anchor=False)
base, finding = MetaBase.shipped(), st.container()
left, right = st.columns(2)
with left:
    _, tables = ui.choose_origin(origin_groups(base))
metric = right.selectbox("Score", list(METRICS), format_func=lambda key: METRICS[key].name)
st.caption(
    f"{METRICS[metric].name}: {METRICS[metric].meaning} "
    "It is always taken on rows kept out of training."
)

classic = st.toggle("Only the five classic classifiers of the paper")
scores = base.mean_scores(metric).reindex(tables)
scores = (scores[list(CLASSIC_KEYS)] if classic else scores).dropna()
table = standings(scores)
scores = scores[table.index]
with finding:
    ui.lead(headlines.about_classifiers(table))

st.subheader("Who wins", anchor=False)
st.write("Each table gives one win to its best classifier. A tie is shared.")
ui.chart(charts.wins(table), table.reset_index(), "wins")

st.subheader("Head to head", anchor=False)
st.write(
    "On what percentage of the tables the classifier on the left beats the one whose number is on "
    "top. A tie counts half."
)
shares = head_to_head(scores)
ui.chart(charts.head_to_head(shares), shares.reset_index(), "head-to-head")

st.subheader("Scores on every table", anchor=False)
st.write(
    "Each dot is a table. The box holds the middle half of them, and its line is the middle one."
)
ui.chart(charts.spread(scores, METRICS[metric].name), scores.reset_index(), "scores")
