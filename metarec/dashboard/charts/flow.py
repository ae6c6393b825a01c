"""The cheat sheet as a flow chart in HTML, which can change its shape on a narrow screen."""

from pathlib import Path

import pandas as pd

from metarec.charts import style
from metarec.dashboard.charts.labelled import YOURS
from metarec.escaping import for_html
from metarec.study.benchmark.cheat_sheet import QUESTIONS, ROOT
from metarec.wording import count

_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")


def flow_chart(sheet: pd.DataFrame, reached: str | None) -> str:
    """Draw each node, and light the path to the end that the visitor's table has ``reached``."""
    nodes = sheet.set_index("node")

    def branch(path: str, answer: str = "") -> str:
        node, lit = nodes.loc[path], reached is not None and reached.startswith(path)
        if pd.notna(node.question):
            inside = f'<p class="node">{for_html(QUESTIONS[node.question].text)}</p>'
            inside += f"<ul>{branch(path + 'y', 'yes')}{branch(path + 'n', 'no')}</ul>"
        else:
            key = node.ranking.split()[0]
            note = f"★ {YOURS}" if lit else count(node.tables, "table")
            inside = (
                f'<p class="node end" style="border-color: {style.colour_of(key)}">'
                f"<b>{for_html(style.name_of(key))}</b><small>{note}</small></p>"
            )
        label = f'<span class="answer">{answer}</span>' if answer else ""
        return f'<li class="{"lit" * lit}">{label}{inside}</li>'

    return (
        f'<style>{_STYLE}</style><div class="flow" style="--lit: {style.BLUE}; '
        f'--plain: {style.GREY}"><ul>{branch(ROOT)}</ul></div>'
    )
