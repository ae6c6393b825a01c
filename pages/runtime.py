"""What measuring a table costs, beside trying the classifiers on it."""

import streamlit as st

from metarec.dashboard import ui
from metarec.dashboard.charts import classifiers as charts
from metarec.metabase.store import MetaBase
from metarec.study import headlines
from metarec.study.standings import measuring_costs
from metarec.study.subsets import origin_groups

MEASURES = {
    "all": "All measures",
    "standard": "Standard measures",
    "clustering": "Clustering measures",
}

st.title("Runtime cost", anchor=False)
base, finding = MetaBase.shipped(), st.container()
left, right = st.columns(2)
with left:
    _, tables = ui.choose_origin(origin_groups(base))
measures = right.selectbox("Cost of", list(MEASURES), format_func=MEASURES.__getitem__)

seconds = measuring_costs(base.costs).filter(tables, axis="index").rename_axis("dataset")
with finding:
    ui.lead(headlines.about_cost(seconds, measures))
st.write(
    "Advice is worth having only if it costs less than finding out. Each dot is a table. On the "
    "dashed line both cost the same; below it, measuring is quicker. Each grid line is ten times "
    "the last."
)
ui.chart(charts.runtime(seconds, measures), seconds.reset_index(), "runtime")
st.caption(
    "Seconds of one processor core. Trying a classifier means training and testing it ten times "
    "(10-fold cross-validation). “All measures” adds the two sets' times, although they share "
    "some work."
)
