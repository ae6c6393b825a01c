"""The cheat sheet as a flow chart, in Graphviz's language. It holds only metarec's own words."""

from textwrap import wrap

import pandas as pd

from metarec.charts import style
from metarec.dashboard.charts.labelled import YOURS
from metarec.study.benchmark.cheat_sheet import QUESTIONS, ROOT
from metarec.wording import count

_PAPER, _INK = "#ECEDF5", "#1D2040"


def flow_chart(sheet: pd.DataFrame, reached: str | None) -> str:
    """Draw each node, and light the path to the end that the visitor's table has ``reached``."""
    lines = [
        'graph [bgcolor="transparent" nodesep=0.15 ranksep=0.25]',
        'node [shape=box style="rounded,filled" margin="0.14,0.1"]',
        'node [fontname="Helvetica" fontsize=13]',
        f'edge [fontname="Helvetica" fontsize=13 arrowsize=0.7 fontcolor="{style.GREY}"]',
    ]
    for row in sheet.itertuples():
        lit = reached is not None and reached.startswith(row.node)
        if pd.notna(row.question):
            words, border = wrap(QUESTIONS[row.question].text, 24), "transparent"
        else:
            key = row.ranking.split()[0]
            words = [*wrap(style.name_of(key), 13), f"({count(row.tables, 'table')})"]
            words, border = words + [f"★ {YOURS}"] * lit, style.colour_of(key)
        label, (fill, ink) = "\\n".join(words), (style.BLUE, "white") if lit else (_PAPER, _INK)
        lines.append(
            f'"{row.node}" [label="{label}" color="{border}" penwidth=3 fillcolor="{fill}" '
            f'fontcolor="{ink}" tooltip=" "]'
        )
        if row.node != ROOT:
            answer = "yes" if row.node.endswith("y") else "no"
            lines.append(
                f'"{row.node[:-1]}" -> "{row.node}" [label="  {answer}  " tooltip=" " '
                f'color="{style.BLUE if lit else style.GREY}" penwidth={3 if lit else 1}]'
            )
    return "digraph {\n" + "\n".join(lines) + "\n}"
