"""The audit's words: each thing that it notices, as a question with two answers."""

import math

from metarec.audit.grouping import ALWAYS, Grouping
from metarec.audit.leaks import Suspect
from metarec.audit.probe import METRIC
from metarec.audit.results import Answer, Question
from metarec.classifiers.metrics import METRICS
from metarec.tables.findings import Finding
from metarec.tables.names import name_words
from metarec.wording import quote, quote_all

_NAMING = {"id", "no", "nr", "num", "number", "name", "code", "#"}
_THINGS = {
    *("account", "agent", "animal", "client", "clinic", "customer", "device", "doctor", "driver"),
    *("employee", "farm", "hospital", "household", "machine", "manager", "member", "participant"),
    *("patient", "player", "postcode", "product", "region", "route", "school", "seller", "shop"),
    *("site", "speaker", "store", "student", "subject", "supplier", "team", "town", "user"),
}

Scores = tuple[float, float]
"""The quick model's hopeful score, and its careful one."""


def about_group(grouping: Grouping, scores: Scores, *, acted: bool, still_used: bool) -> Question:
    """Ask whether new rows will be about the same subjects."""
    name, quoted = grouping.column, quote(grouping.column)
    text = f"Will you predict for the same {_things(name)}, or new ones?"
    alike = "nearly always share their answer too"
    if grouping.agreement < ALWAYS:
        alike = "often share their answer too" if grouping.agreement >= 0.1 else "are alike"
    message = f"The rows that share one of the {len(grouping.sizes):,} values of {quoted} {alike}"
    measured = _measured(scores, "on values that it has met", "on new ones")
    if acted:
        message += ", as if they were about one person or thing. So they are tested together"
        message += f"{'' if still_used else ', and the column is not used to predict'}.{measured}"
        advice = "If you will predict for these same ones, choose no group column."
    else:
        message += f", and the score counts on meeting the same values again.{measured}"
        advice = f"{text} For new ones, name it as the group column."
    kind = "grouped" if acted else "group_column"
    answers = (
        Answer("The same ones", {"group": False}, scores[0], not acted),
        Answer("New ones", {"group": name}, scores[1], acted),
    )
    finding = Finding(kind, "info" if acted else "warning", (name,), message, advice)
    return Question("group", text, finding, METRIC, answers)


def about_time(name: str, scores: Scores, *, acted: bool) -> Question:
    """Ask whether new rows will come later than the table's."""
    text = f"Will you predict rows that come later than these, by {quote(name)}?"
    message = f"Later rows, by {quote(name)}, are harder to predict from earlier ones."
    message += _measured(scores, "when the times are mixed", "on later rows")
    advice = f"{text} If so, name it as the time column."
    if acted:
        message += " So only earlier rows are used to predict later ones."
        advice = "If you will predict rows from this same period, choose no time column."
    answers = (
        Answer("No, from the same period", {"time": False}, scores[0], not acted),
        Answer("Yes, later ones", {"time": name}, scores[1], acted),
    )
    kind = "ordered_by_time" if acted else "time_column"
    finding = Finding(kind, "info" if acted else "warning", (name,), message, advice)
    return Question("time", text, finding, METRIC, answers)


def about_leak(suspect: Suspect, all_blamed: list[str], scores: Scores) -> Question:
    """Ask whether a leak is known in time. The careful score is without ``all_blamed``."""
    blamed = list(suspect.blamed)
    them = "it" if len(blamed) == 1 else "them"
    text = f"Would you know {quote_all(blamed)} at the time of predicting?"
    told = "the answer" if suspect.label is None else f"the answer {quote(suspect.label)}"
    message = f"{suspect.what} nearly gives {told} away."
    message += _measured(scores, "as the table is", f"without {quote_all(all_blamed)}")
    advice = f"{text} If not, leave {them} out."
    finding = Finding("leak", "warning", suspect.columns, message, advice)
    answers = (
        Answer(f"Yes, keep {them}", {"keep": blamed}, scores[0], True),
        Answer(f"No, leave {them} out", {"leave_out": blamed}, scores[1], False),
    )
    return Question("leak", text, finding, METRIC, answers)


def above_range(score: float, high: float, metric: str) -> Finding | None:
    """Warn of a checked score far beyond ``high``, the best end of its predicted range.

    Far is at least five points, and a third of the way from there to a perfect score.
    """
    measure = METRICS[metric]
    lead, room = (score - high, 1 - high) if measure.higher_is_better else (high - score, high)
    if not lead >= max(0.05, room / 3):
        return None
    message = (
        f"The checked {measure.name}, {measure.format(score)}, is far better than the "
        f"{measure.format(high)} that was the best to expect from such a table."
    )
    advice = (
        "Look at the columns that matter most. Would you know them at the time of predicting? If "
        "not, leave them out."
    )
    return Finding("above_range", "warning", (), message, advice)


def _things(name: str) -> str:
    """Write “shops” for a column called “Shop ID”, if the word is a familiar one."""
    words = [word for word in map(str.lower, name_words(name)) if word not in _NAMING]
    if len(words) == 1 and words[0] in _THINGS:
        return f"{words[0]}s"
    return f"values of {quote(name)}"


def _measured(scores: Scores, hopeful: str, careful: str) -> str:
    if any(map(math.isnan, scores)):
        return ""
    metric = METRICS[METRIC]
    first, second = map(metric.format, scores)
    return f" A quick model’s {metric.name} is {first} {hopeful}, and {second} {careful}."
