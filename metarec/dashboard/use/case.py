"""“Try a case”: a form filled from a real row, its prediction, and the values that pushed it."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from metarec.charts import explaining
from metarec.charts.style import GREY, percent
from metarec.dashboard import ui
from metarec.dashboard.upload import Upload
from metarec.dashboard.use import choices
from metarec.errors import InputError
from metarec.escaping import for_markdown
from metarec.tables.categories import Category
from metarec.tables.cells import cell_text
from metarec.tables.number_format import Number
from metarec.tables.table import as_reading
from metarec.training.explanations import Explanation, about_pushes
from metarec.training.model import Model
from metarec.wording import join, quote

_FIELDS_IN_VIEW, _MOST_FIELDS = 8, 60
_ROWS_LOOKED_AT = 200
_OTHER_CLASSES = 3


@st.fragment
def draw(
    model: Model,
    colours: list[str],
    upload: Upload,
    kept: dict[str, Any],
    onward: str | None = None,
) -> None:
    """Draw the form for a row of ``upload``. The row's number and the changes stay in ``kept``."""
    try:
        _draw(model, colours, upload, kept, onward)
    except InputError as refusal:
        st.error(for_markdown(refusal), icon=":material/error:")


def _draw(
    model: Model, colours: list[str], upload: Upload, kept: dict[str, Any], onward: str | None
) -> None:
    cells, options = model.cleaner.needed(upload.reading().cells), upload.value_options
    about = model.cleaner.kinds_, upload.file_options, options
    first = upload.remember("first case", lambda: _likeliest(model, cells, options), *about)
    case = kept.setdefault("case", {})
    if case.get("of") != (of := repr([upload.id, *about])):
        case.clear()
    case["of"] = of

    finding = st.container()
    form, picture = st.columns([5, 6], gap="medium")
    with form, st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            row = st.number_input(
                f"Start from row (of {len(cells):,})",
                1,
                max(len(cells), 2),
                disabled=len(cells) == 1,
                **choices.kept_in(case, "row", first + 1, upload.id),
            )
            changes = case.setdefault(f"changes to {row}", {})
            st.button(
                "Undo my changes", on_click=changes.clear, disabled=not changes, type="tertiary"
            )
        real = cells.iloc[[min(row, len(cells)) - 1]].astype(object)
        order = upload.remember("fields", lambda: _order(model, real, options), row, *about)
        _form(model, real, order, changes, upload)
    tried = pd.DataFrame([real.iloc[0].to_dict() | changes], dtype=object)

    found = model.predict_file(as_reading(tried), **options)
    labels = [*map(str, model.labels)]
    chances, said = pd.Series(found.chances[0], labels), str(found.table.prediction.iloc[0])
    shown = labels[found.positive] if len(labels) == 2 else said
    with finding:
        link = ", with a chance of" if said == shown else f". The chance of {quote(shown, 40)} is"
        ui.lead(f"It says {quote(said, 40)}{link} {percent(chances[shown])}.")
    with picture, st.container(gap="xsmall"):
        k, rule = labels.index(shown), model.decision
        cutoff = rule.cutoff if rule and rule.positive == k else None
        ui.plot(explaining.chance(chances.iloc[k], cutoff, colours[k]), "chance")
        if len(chances) > 2:
            st.write(for_markdown(_about_the_others(chances, shown)))
        if model.usual:
            _pushes(model.explain(tried, **options), k, colours)
        if onward:
            choices.to_tab(kept, onward, onward)
    ui.findings(finding for finding in found.findings if set(finding.columns) & set(changes))


def _likeliest(model: Model, cells: pd.DataFrame, options: dict[str, Any]) -> int:
    """Begin with a row that leans to the class sought, yet can still be tipped."""
    found = model.predict_file(as_reading(cells.head(_ROWS_LOOKED_AT)), **options)
    return int(abs(found.chances[:, found.positive] - 0.8).argmin())


def _order(model: Model, real: pd.DataFrame, options: dict[str, Any]) -> list[str]:
    """The columns that push this row most come first."""
    if not model.usual:
        return list(real)[:_MOST_FIELDS]
    explanation = model.explain(real, **options)
    sizes = pd.Series(abs(explanation.pushes[0]).max(axis=1), explanation.cells.columns)
    return list(dict.fromkeys([*sizes.sort_values(ascending=False).index, *real]))[:_MOST_FIELDS]


def _about_the_others(chances: pd.Series, said: str) -> str:
    others = chances.drop(said).nlargest(_OTHER_CLASSES)
    listed = join(f"{quote(label, 24)} has {percent(chance)}" for label, chance in others.items())
    why = " The likeliest class is passed over, so that rarer ones are found."
    return f"{listed}.{why * bool(chances.idxmax() != said)}"


def _pushes(explanation: Explanation, k: int, colours: list[str]) -> None:
    pushes, usual = explanation.of(0, k), percent(explanation.usual_chances[0, k])
    st.markdown(f"**{for_markdown(about_pushes(pushes))}**")
    away = colours[1 - k] if len(colours) == 2 else GREY
    ui.plot(explaining.pushes(pushes, colours[k], away), "pushes")
    st.caption(
        f"With usual values the chance would be {usual}. Each bar is the points that one value "
        "adds or takes away. The model leans on it, but it need not be a cause. (Standard name: "
        "Shapley value.)"
    )


def _form(
    model: Model, real: pd.DataFrame, order: list[str], changes: dict[str, Any], upload: Upload
) -> None:
    values = model.cleaner.clean(real, **upload.value_options)[0].iloc[0]

    def fields(names: list[str]) -> None:
        with st.grid(2, min_column_width=150, gap="xsmall"):
            for name in names:
                _field(model, name, real[name].iloc[0], values.get(name), changes, upload.id)

    fields(order[:_FIELDS_IN_VIEW])
    if rest := order[_FIELDS_IN_VIEW:]:
        with ui.panel("The other columns") as panel:
            if panel.open:
                fields(rest)


def _field(
    model: Model, name: str, cell: object, value: Any, changes: dict[str, Any], owner: str
) -> None:
    """Plain numbers and categories get their own controls. The rest is typed as in the file."""
    known, label = model.cleaner.formats_[name], for_markdown(quote(name, 30)[1:-1])
    value = None if pd.isna(value) else value

    def kept(default: Any) -> dict[str, Any]:
        return choices.kept_in(changes, name, default, f"{owner} field {known.kind}")

    if isinstance(known, Category):
        seen = [*known.known, value, changes.get(name)]
        options = list(dict.fromkeys(option for option in seen if option is not None))
        st.selectbox(label, options, None, placeholder="empty", **kept(value))
    elif isinstance(known, Number) and not (known.percent or known.seconds):
        low, high = known.span or (0, 10)
        step = 10 ** np.floor(np.log10(max(high - low, 1e-9) / 5))
        step = max(step, 1) if all(n % 1 == 0 for n in (low, high, value or 0)) else step
        look: dict[str, Any] = {"step": float(step), "format": "%g", "placeholder": "empty"}
        st.number_input(label, value=None, **look, **kept(value))
    else:
        st.text_input(label, placeholder="empty", **kept(cell_text(cell)))
