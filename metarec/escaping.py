"""Keep users' text as text. There is one function for each kind of output."""

import html
import re

import pandas as pd

# Streamlit makes links, emoji and arrows of these even when they are escaped.
_STILL_ACTIVE = re.compile(
    r"(?i)(?<=www)(?=\.)|(?<=:)(?=//|material/|[\w+-]+:)|(?<=\w)(?=@)|(?<=\s[-<>~])(?=[-=>]>?\s)"
)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?(?:[\d.,]+(?:[eE][+-]?\d+)?%?|inf)?\s*")


def for_markdown(text: object) -> str:
    """Escape text for anything in Streamlit that renders Markdown."""
    inert = _STILL_ACTIVE.sub("\u2060", " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", inert)


def for_chart(text: object, longest: int | None = None) -> str:
    """Escape text for Plotly, which renders some HTML and, between dollar signs, formulas."""
    shown = str(text)
    if longest and len(shown) > longest:  # long names often differ only at the end
        shown = shown[: longest - longest // 3 - 1] + "…" + shown[-(longest // 3) :]
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def for_html(text: object) -> str:
    """Escape text for a web page."""
    return html.escape(str(text))


def for_spreadsheet(table: pd.DataFrame) -> bytes:
    """Write CSV in which no cell is a formula. Such a cell gets an apostrophe in front."""

    def inert(cell: object) -> object:
        risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    safe = table.apply(
        lambda c: c if pd.api.types.is_numeric_dtype(c) else c.astype(object).map(inert)
    )
    text = str(safe.rename(columns=inert).to_csv(index=False, lineterminator="\r\n"))
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark
