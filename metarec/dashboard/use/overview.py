"""The tab “Your model”: what to expect of it, its files, and the way to another."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from metarec.charts import scores
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.dashboard import ui
from metarec.dashboard.use import believing, building, choices, decision, more_rows
from metarec.dashboard.use.building import Built
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.report import tables
from metarec.report.writing import report
from metarec.training.blend import BLEND
from metarec.training.learning_curve import LearningCurve
from metarec.training.results import Check
from metarec.training.script import script
from metarec.training.training import Trained

_LEADERS = 5
_TUNING_SECONDS = {0: "No", 20: "20 s", 60: "1 min", 300: "5 min"}
_MINUTES = [1, 2, 5, 10, 30]


def draw(visit: Visit, built: Built) -> None:
    """Draw the tab."""
    trained = decision.decided(visit, built.trained)
    checked, key = trained.check, trained.model.classifier
    words, picture = st.columns([5, 6], gap="medium")
    with words:
        _finding(trained)
        believing.in_short(checked)
        _files(visit, trained, more_rows.found(visit, built.trained))
        with st.container(horizontal=True, gap="xsmall"):
            choices.to_tab(visit.choices, "Predict new rows", choices.PREDICT)
            choices.to_tab(visit.choices, "Move the cut-off", choices.DECISION, main=False)
        classes = checked.plan.dataset.class_counts
        st.caption(for_markdown(tables.about_metric(checked.plan.metric, classes)))
    with picture, st.container(gap="xsmall"):
        ui.plot(scores.measured(checked, key, _LEADERS), "scores")
        st.caption(tables.about_the_scores(checked, key, trained.goal))
        st.write(for_markdown(tables.verdict(checked)))
        _alternatives(visit, checked, key)

    believing.draw(visit, checked)
    st.subheader("All the scores", anchor=False)
    st.write(for_markdown(" ".join([checked.plan.why_metric, *trained.remarks])))
    ui.text_table(tables.scores(checked))
    ui.download(checked.scores, "scores", "Download these numbers")
    for note in checked.failure_notes:
        st.warning(for_markdown(note))
    more, another = st.columns(2, gap="medium")
    with more, st.card("Check more classifiers", caption="Their scores join the table."):
        _check_more(visit, built)
    with another, st.card("Train another", caption="Your model stays until the new one is ready."):
        _train_another(visit, checked, key)


def minutes(visit: Visit) -> None:
    """Draw the choice of how long a check may take."""
    st.select_slider(
        "Minutes allowed",
        _MINUTES,
        help="A classifier that runs out of its share is left out, and the rest go on.",
        **choices.kept_in(visit.choices, "minutes", building.MINUTES, visit.id),
    )


def _finding(trained: Trained) -> None:
    metric, parts = trained.check.plan.metric, len(trained.model.members)
    with st.container(gap="xxsmall"):
        ui.lead("Your model is ready.")
        if parts > 1:
            st.write(f"A blend of {parts} classifiers, whose chances are averaged.")
        else:
            single = trained.check.candidates[next(iter(trained.model.members))]
            st.write(for_markdown(f"{single.name}, trained on all your rows."))
            st.caption(f"Standard name: {for_markdown(single.standard_name or single.name)}")
    remark = for_markdown(f"{trained.model.promise} {trained.outcome.counts_sentence}")
    baseline = trained.check.baseline
    ui.figures(metric.name, metric, trained.score, baseline, decision.moved(trained) + remark)


def _files(visit: Visit, trained: Trained, curve: LearningCurve | None) -> None:
    model, name, work = trained.model, visit.name, visit.work()
    options = visit.reading_options, visit.preparing_options

    def full_report() -> str:
        if job := work.running("importance"):
            with suppress(InputError):
                job.wait()
        return report(name, trained, curve=curve)

    files: dict[str, tuple[str, Callable[[], bytes | str], str]] = {
        "The model": (
            "model.joblib",
            model.to_bytes,
            "Open it later on “Use a saved model”, with `metarec predict`, or in Python with "
            f"`{' '.join(model.requirements)}`.",
        ),
        "A report": ("report.html", full_report, "For a colleague. It holds none of your rows."),
        "A script": (
            "reproduce.py",
            lambda: script(trained.check, name, *options, model.classifier, trained.goal),
            "Python that reproduces this score and this model from your file.",
        ),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for label, (file, content, about) in files.items():
            st.download_button(
                label, content, file, help=about, on_click="ignore", icon=":material/download:"
            )


def _alternatives(visit: Visit, checked: Check, key: str) -> None:
    """Offer the blend, the best single classifier and the best explainable one."""
    ranked = [*checked.ranked, *checked.advice.ranking.classifier, *CLASSIFIERS]
    plain = next(k for k in ranked if k in CLASSIFIERS and CLASSIFIERS[k].explainable)
    offers = {BLEND: "The blend"} if checked.blend_score is not None else {}
    offers[checked.winner] = f"{checked.name(checked.winner)} alone"
    offers[plain] = f"Easy to explain: {CLASSIFIERS[plain].name}"
    offers.pop(key, None)
    if not offers:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Use instead", width="content")
        for other, label in offers.items():
            if st.button(for_markdown(label), size="small"):
                _add(visit, [] if other == BLEND else [other], other)


def _check_more(visit: Visit, built: Built) -> None:
    checked = built.trained.check
    rest = [key for key in CLASSIFIERS if key not in checked.predictions]
    if not rest:
        st.write("All have been checked.")
        return
    keys = st.multiselect(
        "Classifiers to add",
        rest,
        format_func=lambda key: CLASSIFIERS[key].name,
        key=f"{built.trained.id} more",
    )
    minutes(visit)
    with st.container(horizontal=True):
        if st.button("Check these", disabled=not keys):
            _add(visit, keys, built.pick)
        if st.button(f"Check all {len(CLASSIFIERS)}"):
            _add(visit, rest, built.pick)


def _train_another(visit: Visit, checked: Check, key: str) -> None:
    keys = [BLEND] * (checked.blend_score is not None) + checked.ranked
    other = st.selectbox("Classifier", keys, keys.index(key), checked.name)
    seconds = st.segmented_control(
        "Tune its settings first?",
        list(_TUNING_SECONDS),
        default=0,
        required=True,
        format_func=_TUNING_SECONDS.__getitem__,
        help="Other settings are tried for this long, and kept only if they are clearly better. "
        "Of a blend, the best classifier is tuned.",
    )
    if st.button("Train again" if other == key else "Train it on all the rows"):
        _add(visit, [], other, seconds or 0)


def _add(visit: Visit, keys: list[str], pick: str | None, tune_seconds: float = 0) -> None:
    with ui.refusals():
        building.add(visit, keys, pick, tune_seconds)
    st.rerun()
