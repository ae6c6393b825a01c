"""The ranking for the visitor's table, how sure it is, and why."""

import streamlit as st

from metarec.classifiers.candidates import CLASSIFIERS
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import tables, ui
from metarec.dashboard.charts import your_table
from metarec.dashboard.charts.style import name_of
from metarec.escaping import for_markdown
from metarec.wording import count, join

ui.header("Recommended classifiers")
visit, _ = ui.require_profile()
finding = st.container()

score, filters = st.columns(2, vertical_alignment="bottom")
with score:
    st.selectbox(
        "Rank by",
        list(METRICS),
        list(METRICS).index(visit.metric),
        lambda key: METRICS[key].name,
        **ui.bound_to(visit, "metric"),
    )
with filters, st.container(horizontal=True):
    st.toggle(
        "Fast",
        visit.fast,
        help="Only the half that should train fastest on your table.",
        **ui.bound_to(visit, "fast"),
    )
    st.toggle(
        "Easy to explain",
        visit.explainable,
        help="Only those whose answers a person can follow.",
        **ui.bound_to(visit, "explainable"),
    )
st.caption(METRICS[visit.metric].meaning)

with finding:
    with ui.refusals(), st.spinner(ui.ADVISING):
        advice = visit.recommendation()
    best = advice.ranking.iloc[0]
    has_text = bool(advice.profile.dataset.texts)
    if has_text:
        ui.lead("Your table has free text, so check before you choose.")
        ui.next_step("Check the likeliest on your table", "pages/check.py")
    ui.lead(f"{'A first guess' if has_text else 'Start with'}: {name_of(best.classifier)}")
    st.write(CLASSIFIERS[best.classifier].description)
    if advice.tied:
        rivals = (
            join(map(name_of, advice.tied))
            if len(advice.tied) <= 3
            else count(len(advice.tied), "other")
        )
        st.write(f"It is **a tie** with {rivals}: they are within half a point of it.")
    expected, guessing, chance = st.columns(3)
    expected.metric(f"{METRICS[advice.metric].name} to expect", f"{best.expected:.1%}", border=True)
    guessing.metric(
        "Always guessing",
        f"{advice.baseline:.1%}",
        border=True,
        help="The score of always answering with the commonest class.",
    )
    chance.metric(
        "Chance it is near the best",
        f"{best.chance:.0%}",
        border=True,
        help="Within one point of the best of all the classifiers.",
    )
    if best.expected < advice.baseline + 0.02:
        st.warning("By this score, no classifier is expected to do much better than guessing.")
    if not has_text:
        ui.next_step("Check the top three on your table", "pages/check.py")

ui.chart(your_table.ranking(advice), advice.ranking, "ranking")
st.caption(
    "These are predictions, from your table's profile and a few quick trials. The dot is the score "
    "to expect on new rows, and the real score should fall within the bar four times in five."
)
ui.findings(advice.findings)

st.subheader(f"Why {name_of(best.classifier)}?", anchor=False)
st.markdown("\n".join(f"- {for_markdown(reason)}" for reason in advice.reasons))
st.write("The most similar stored tables, and what won on them:")
st.dataframe(tables.similar(advice.similar), hide_index=True)

st.subheader("All the classifiers", anchor=False)
ui.text_table(tables.ranking(advice))
with st.expander("What each one is"):
    for key in advice.ranking.classifier:
        st.markdown(f"**{name_of(key)}.** {CLASSIFIERS[key].description}")
st.page_link(
    "pages/does_it_work.py",
    label="How far can this advice be trusted?",
    icon=":material/fact_check:",
)
