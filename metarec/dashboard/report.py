"""One HTML file with the table, the advice and the check. It needs no network to open."""

from collections.abc import Iterable

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from metarec.charts import your_table
from metarec.charts.style import name_of
from metarec.classifiers.metrics import METRICS
from metarec.dashboard import tables
from metarec.dashboard.charts import checked as charts
from metarec.escaping import for_html
from metarec.training.importance import about_importance
from metarec.training.results import Check
from metarec.training.training import Trained

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 46rem; margin: auto; padding: 1rem; }}
table {{ border-collapse: collapse; width: 100%; margin: 1rem 0; }}
td, th {{ border-bottom: 1px solid #ddd; padding: .3rem .5rem; }}
td, th {{ text-align: left; overflow-wrap: anywhere; }}
</style><script>{plotly}</script></head>
<body><h1>{title}</h1>
{body}
</body></html>
"""


def report(file_name: str, checked: Check, key: str, trained: Trained | None = None) -> str:
    """Describe a check, and the classifier ``key`` in detail. No row of the table is included."""
    advice, dataset = checked.advice, checked.advice.profile.dataset
    notes = list(dict.fromkeys([*advice.notes, *checked.notes]))
    parts = [
        _text(checked.verdict, "p", "strong"),
        _text("The table", "h2"),
        _text(dataset.summary),
        _list(notes),
        _chart(your_table.class_sizes(dataset.class_counts)),
        _table(tables.columns(dataset)),
        _text("The advice", "h2"),
        _text(
            f"{METRICS[checked.metric].name}: {METRICS[checked.metric].meaning} The dots are "
            "predictions, and the bars their likely ranges."
        ),
        _chart(your_table.ranking(advice)),
        _list(advice.reasons),
        _text("The check", "h2"),
        _text(checked.method),
        _chart(charts.scores(checked)),
        _table(tables.scores(checked)),
        _text(name_of(key), "h2"),
        _text(checked.commonest_mistake(key)),
        _chart(charts.confusion(checked.confusion(key))),
        _table(tables.by_class(checked, key)),
        _chart(charts.roc(checked.roc(key), checked.sample.class_counts)),
    ]
    if trained:
        parts.append(_list(trained.remarks))
        if trained.importance is not None:
            parts += [
                _text(about_importance(trained.importance)),
                _chart(charts.importance(trained.importance)),
            ]
        parts.append(
            _text(
                f"Expect about {trained.score:.1%} on new rows. The model needs "
                f"{', '.join(trained.model.requirements)}."
            )
        )
    return _PAGE.format(
        title=for_html(f"metarec report on {file_name}"),
        plotly=get_plotlyjs(),
        body="\n".join(parts),
    )


def _text(text: str, *tags: str) -> str:
    markup = for_html(text)
    for tag in reversed(tags or ["p"]):
        markup = f"<{tag}>{markup}</{tag}>"
    return markup


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_text(item, 'li') for item in items)}</ul>"


def _table(table: pd.DataFrame) -> str:
    return str(table.to_html(index=False, border=0, escape=True, justify="left"))


def _chart(figure: go.Figure) -> str:
    figure.update_layout(template="plotly_white")
    return str(
        figure.to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})
    )
