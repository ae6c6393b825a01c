"""Keep users' text as text. There is one function for each kind of output."""

import html
import re

import pandas as pd

# Streamlit makes links, emoji and arrows of these even when they are escaped.
_STILL_ACTIVE = re.compile(
    r"(?i)(?<=www)(?=\.)|(?<=:)(?=//|material/|[\w+-]+:)|(?<=\w)(?=@)|(?<=\s[-<>~])(?=[-=>]>?\s)"
)
# A spreadsheet that splits on another separator ignores our quotes, so a cell can start anywhere.
_FORMULA = re.compile(r'(?s)(?:^|(?<=[,;|\t\r\n]))(?=(?:[^\S\t\r\n]|")*+([=+\-@].{0,80}))')
_HARMLESS = re.compile(
    r"""(?x)[+-]?[$€£¥]?(?:[\d.,'’\s]+(?:[eE][+-]?\d+)?\s?(?:[%$€£¥]|°[CF]?)?|inf)\s*  # a number
    | \+[\d\s().\-/]{7,24}(?:(?:x|ext\.?)\s?\d{1,5})?\s*  # a phone number
    | -\d+(?::\d\d){1,2}  # a length of time
    | [+-]{1,4}\s*  # a dash for nothing, or a grade"""
)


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


def for_spreadsheet(table: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """Write CSV in which nothing is a formula. What would be one gets an apostrophe in front."""
    safe = table.copy(deep=False)
    for j, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            texts = column.astype("str")
            risky = texts.str.contains(r"""(?:^|[,;|\t\r\n])[^\w=+\-@]*[=+\-@]""")
            if risky.any():
                inert = {text: _without_formulas(text) for text in texts[risky].unique()}
                safe.isetitem(j, texts.mask(risky, texts.map(inert)))
    text: str = safe.rename(columns=lambda name: _without_formulas(str(name))).to_csv(
        index=False, sep=separator, decimal=decimal, lineterminator="\r\n"
    )
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def _without_formulas(text: str) -> str:
    def guard(start: re.Match[str]) -> str:
        rest = re.split(r"[;|\n]\s*|,\s+", start[1])
        return "" if len(start[1]) <= 80 and all(map(_HARMLESS.fullmatch, rest)) else "'"

    return _FORMULA.sub(guard, text)
