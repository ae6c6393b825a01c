"""Which measures of a table the predictions lean on."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from metarec.classifiers.candidates import CLASSIC_KEYS
from metarec.dashboard import ui
from metarec.dashboard.charts import advice as advice_charts
from metarec.dashboard.charts import study as charts
from metarec.dashboard.charts.style import name_of
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.features.registry import GROUPS, META_FEATURES
from metarec.study import headlines, views
from metarec.study.contest.targets import shipped_row
from metarec.study.paper.importance import ALL, CHOICE, top_measures
from metarec.study.results import Study
from metarec.wording import figure

QUESTIONS = {
    ALL: "how accurate the classifiers will be",
    CHOICE: "which classifier will win",
    **{key: f"the accuracy of {name_of(key)}" for key in CLASSIC_KEYS},
}

st.title("Meta-feature importance", anchor=False)
study, finding = Study.shipped(), st.container()
st.write(
    "A meta-feature is a number that describes a whole table, such as how much its classes "
    "overlap. To see how much one matters, we shuffle it between tables, and watch how much worse "
    "the predictions for unseen tables get."
)
target = st.selectbox(
    "What matters for predicting",
    list(QUESTIONS),
    format_func=QUESTIONS.__getitem__,
    help="Accuracy depends mostly on how hard a table is. “Which classifier will win” takes that "
    "out, and looks only at each classifier's lead over the others.",
)
groups = study.importance.query("level == 'group' and target == @target").sort_values(
    "increase", ascending=False
)
with finding:
    ui.lead(headlines.about_importance(groups, QUESTIONS[target]))

st.subheader("Whole groups", anchor=False)
st.write("Similar measures stand in for each other, so each group is first shuffled as a whole.")
ui.chart(charts.importance(groups, of_groups=True), groups, "group-importance")

st.subheader("Single measures", anchor=False)
top = top_measures(study.importance, target, st.slider("How many to show", 5, 40, 20))
ui.chart(charts.importance(top), top, "importance")
st.caption("The thin lines are one standard error, over ten rounds of held-out tables.")

st.subheader("One measure up close", anchor=False)
keys = top_measures(study.importance, target, len(META_FEATURES)).key
key = st.selectbox(
    "Measure, most important first", keys, format_func=lambda key: META_FEATURES[key].name
)
feature = META_FEATURES[key]
st.write(for_markdown(feature.description))
st.caption(f"{GROUPS[feature.group]} · {for_markdown(feature.source)} · `{key}`")

yours = None
if visit := ui.current_visit():
    with suppress(InputError), st.spinner(ui.MEASURING):
        value = visit.profile().meta_features[key]
        yours = None if pd.isna(value) else float(value)
        st.write(f"For your table it is **{figure(value)}**.")
outcome = CHOICE if target == CHOICE else "accuracy"
effects = study.effects.query("key == @key and outcome == @outcome")
effects = effects[effects.classifier == target] if target in CLASSIC_KEYS else effects
ui.chart(
    charts.effect(effects, feature.name, leads=target == CHOICE, yours=yours), effects, "effect"
)
st.caption(
    "The average prediction if every table had this value and nothing else changed. Measures that "
    "move together share the credit, so one line alone understates their effect."
)

st.subheader("How few measures are enough?", anchor=False)
small, whole = views.small_sets(study), shipped_row(study.contest)
assert whole is not None
enough = headlines.enough_inputs(small, whole)
st.write(
    "Measures that repeat each other were dropped, and a search (simulated annealing) picked a "
    "small set from the rest and from the quick trial fits. "
    + (
        f"**{enough} recommend about as well as all of them.**"
        if enough
        else "**No small set did as well as all of them.**"
    )
)
ui.chart(
    advice_charts.small_sets(small, whole.regret),
    small[["regret", "regret_error"]].reset_index(),
    "small-sets",
)
with st.expander("What the search picked"):
    size = st.select_slider("For a set of at most", list(small.index), enough or small.index[-1])
    picked = study.chosen_inputs[study.chosen_inputs.method == small.method[size]]
    st.markdown(
        "\n".join(
            f"- {views.input_name(row.key)}: in {row.folds} of 10 rounds"
            for row in picked.nlargest(size, "folds").itertuples()
        )
    )
