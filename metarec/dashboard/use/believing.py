"""“Can I believe this score?”: the audit's questions, and the visitor's own say in the splits."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from metarec.audit.results import Question
from metarec.dashboard import ui
from metarec.dashboard.use import building
from metarec.dashboard.visit import Visit
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.report import tables
from metarec.tables.kinds import kind_of
from metarec.training.results import Check
from metarec.wording import quote

_LINK = "[See below.](#believe)"
_OURS = "Let metarec decide"
_PASTED = {None: _OURS, True: "Keep them together", False: "They are different cases"}


def in_short(checked: Check) -> None:
    """Say beside the score if something may flatter it, or what was done about that."""
    splitting = checked.plan.splitting
    doubts = [q.text for q in checked.audit.questions if q.finding.severity == "warning"]
    doubts += [f.message for f in checked.findings if f.kind == "above_range"]
    if doubts:
        st.warning(f"**This score may be too good.** {for_markdown(doubts[0])} {_LINK}")
    elif splitting.group or splitting.time:
        st.caption(f"{for_markdown(tables.how_tested(checked)[1])} {_LINK}")


def draw(visit: Visit, checked: Check) -> None:
    """Draw the section."""
    st.subheader("Can I believe this score?", anchor="believe")
    questions = sorted(checked.audit.questions, key=lambda q: q.finding.severity != "warning")
    tested = " ".join(tables.how_tested(checked))
    st.write(for_markdown(tested if questions else f"{tested} {tables.NOTHING_TO_ASK}"))
    for number, question in enumerate(questions):
        _ask(visit, question, number)
    put_back(visit)
    shown_on_start = [f for f in checked.plan.dataset.findings if f.severity == "info"]
    told = (*checked.audit.findings, *shown_on_start)
    ui.findings(finding for finding in checked.findings if finding not in told)
    with ui.panel("Choose how the rows are split", icon=":material/call_split:"):
        chosen = splitting_controls(visit)
        if st.button("Check again this way"):
            change(visit, splitting=chosen)


def put_back(visit: Visit) -> None:
    """Offer to undo each answer that left a column out."""
    for name in filter(visit.leave_out.__contains__, visit.choices.get("left out here", [])):
        label = for_markdown(f"{quote(name, 40)} is left out, as you asked. Put it back")
        if st.button(label, key=f"put back {name}", icon=":material/undo:", type="tertiary"):
            change(visit, leave_out=[other for other in visit.leave_out if other != name])


def splitting_controls(visit: Visit) -> dict[str, Any]:
    """Draw the choices of group, time and pasted rows. Returns those that were made."""
    source, now = visit.dataset().source, visit.splitting_options
    ordered = [name for name, column in source.items() if kind_of(column) in ("numeric", "date")]

    def choose(label: str, option: str, names: Mapping[Any, str], about: str) -> Any:
        values = list(dict.fromkeys([*names, now.get(option)]))
        place = st.selectbox(
            label,
            range(len(values)),
            values.index(now.get(option)),
            lambda place: names.get(values[place], values[place]),
            help=about,
        )
        return values[place]

    def columns(names: list[str]) -> dict[Any, str]:
        return {None: _OURS, False: "None", **{name: name for name in names}}

    with st.grid(3):
        chosen = {
            "group": choose(
                "Group column",
                "group",
                columns(list(source)),
                "If one customer or patient has several rows, name the column that says whose "
                "they are. They are then never split between learning and testing.",
            ),
            "time": choose(
                "Time column",
                "time",
                columns(ordered),
                "Only earlier rows are then used to predict later ones.",
            ),
            "pasted": choose(
                "Rows that are exactly alike",
                "pasted",
                _PASTED,
                "A row that was pasted twice must not be both learnt from and tested on.",
            ),
        }
    return {option: value for option, value in chosen.items() if value is not None}


def _ask(visit: Visit, question: Question, number: int) -> None:
    is_open = question.finding.severity == "warning"
    icon = ":orange[:material/warning:]" if is_open else ":blue[:material/verified_user:]"
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"{icon} **{for_markdown(question.text)}**")
        words, *places = st.columns([5, 3, 3], gap="medium")
        words.write(for_markdown(question.finding.message))
        scored = zip(places, question.answers, tables.answers(question), strict=True)
        for place, answer, score in scored:
            with place, st.container(gap="xxsmall"):
                if st.button(answer.text, key=f"answer {number} {answer.text}", width="stretch"):
                    _answer(visit, answer.options)
                notes = [score] * bool(score) + ["current choice"] * answer.in_use
                st.markdown(" · ".join(notes), text_alignment="center")
        st.caption(for_markdown(tables.about_answers(question)))


def _answer(visit: Visit, options: Mapping[str, Any]) -> None:
    lists = {name: list(options.get(name, [])) for name in ("leave_out", "keep")}
    splitting = {name: value for name, value in options.items() if name not in lists}
    here = [*visit.choices.get("left out here", []), *lists["leave_out"]]
    visit.choices["left out here"] = list(dict.fromkeys(here))
    change(
        visit,
        splitting=visit.splitting | splitting,
        leave_out=list(dict.fromkeys([*visit.leave_out, *lists["leave_out"]])),
        keep=[name for name in [*visit.keep, *lists["keep"]] if name not in lists["leave_out"]],
    )


def change(visit: Visit, classifiers: list[str] | None = None, **changes: Any) -> None:
    """Build the model again under other choices. Those that are refused are not kept."""
    before = {name: getattr(visit, name) for name in changes}
    vars(visit).update(changes)
    try:
        with st.spinner(ui.ADVISING):
            building.from_the_start(visit, classifiers)
    except InputError as refusal:
        vars(visit).update(before)
        st.error(for_markdown(refusal))
    else:
        st.rerun()
