"""The ranking for the visitor's table, how sure it is, and why."""

import streamlit as st

from metarec.charts import your_table
from metarec.charts.style import name_of
from metarec.dashboard import tables, ui
from metarec.dashboard.sections import borders, check, first_pick
from metarec.dashboard.use import standby
from metarec.escaping import for_markdown

LEADERS = 7

ui.header("Recommended classifiers")
visit, profile = ui.require_profile()
words, picture = st.columns([5, 6], gap="medium")
picture = picture.container(gap="xsmall")
with picture:
    first_pick.controls(visit)
with words, ui.refusals():
    with st.spinner(ui.ADVISING):
        advice = visit.recommendation()
    first_pick.draw(visit, advice)
with picture:
    ui.plot(your_table.ranking(advice, LEADERS), "ranking")
    st.caption(
        "Predicted, not yet tested. The dot is the score to expect when a classifier is checked on "
        "your table (cross-validated). Four times in five, that score falls within the bar. "
        + tables.about_the_unranked(advice)
    )
ui.findings(finding for finding in advice.findings if finding.severity == "warning")
borders_place = st.container()

st.subheader(for_markdown(f"Why {name_of(advice.ranking.classifier.iloc[0])}?"), anchor=False)
reasons, similar = st.columns([5, 6], gap="medium")
with reasons:
    st.markdown("\n\n".join(f"1. {for_markdown(reason)}" for reason in advice.reasons))
    st.page_link(
        "pages/does_it_work.py",
        label="How far can this advice be trusted?",
        icon=":material/fact_check:",
    )
with similar, st.container(gap="xsmall"):
    st.markdown("**What won on the stored tables most like yours**")
    ui.text_table(tables.similar(advice.similar))
ui.findings(f for f in advice.findings if f.severity == "info" and f not in profile.findings)

st.subheader("The whole ranking", anchor=False)
with st.container(key="whole-ranking"):
    ui.text_table(tables.ranking(advice))
ui.download(advice.ranking, "ranking", "Download these numbers")
ui.panel("What each one is").markdown(tables.descriptions(advice))

with borders_place:  # last, because it takes a moment
    borders.draw(visit, advice)
if not check.has_begun(visit):
    standby.get_ready()
