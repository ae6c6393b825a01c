"""The ranking for the visitor's table."""

import streamlit as st

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRIC_MEANINGS, METRICS
from metarec.dashboard import ui
from metarec.dashboard.charts import your_table
from metarec.dashboard.charts.style import name_of
from metarec.wording import join

st.title("Recommended classifiers", anchor=False)
visit, _ = ui.require_profile()
metric_key = f"{visit.id} metric"
visit.metric = st.session_state.get(metric_key, visit.metric)
with st.spinner("Comparing your table with the stored ones. The first time takes a few seconds."):
    advice = visit.recommendation()
best = advice.ranking.iloc[0]

ui.lead(f"Start with: {name_of(best.classifier)}")
if advice.tied:
    st.write(f"It is nearly a tie with {join(map(name_of, advice.tied))}, so try more than one.")
expected, guessing = st.columns(2)
expected.metric(f"{METRICS[advice.metric]} to expect", f"{best.expected:.0%}", border=True)
guessing.metric("Always guessing the commonest class", f"{advice.baseline:.0%}", border=True)
if best.expected < advice.baseline + 0.02:
    st.warning("By this score, no classifier is expected to do much better than guessing.")

ui.chart(your_table.ranking(advice), advice.ranking, "ranking")
st.caption(
    "These are predictions: no classifier has been trained on your table. The dot is the score to "
    "expect on new rows, and the real score should fall within the bar four times in five."
)
st.selectbox(
    "Rank by", list(METRICS), list(METRICS).index(visit.metric), METRICS.__getitem__, key=metric_key
)
st.caption(METRIC_MEANINGS[advice.metric])
ui.findings(advice.findings)

st.subheader("What each one is", anchor=False)
for place, row in enumerate(advice.ranking.itertuples(), start=1):
    candidate = CLASSIFIERS[row.classifier]
    st.markdown(f"**{place}\\. {candidate.name}**, {row.expected:.1%}  \n{candidate.description}")
st.page_link(
    "pages/does_it_work.py",
    label="How far can this advice be trusted?",
    icon=":material/fact_check:",
)
