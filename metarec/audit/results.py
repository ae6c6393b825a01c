"""What an audit found, as data that every front end shows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from metarec.audit.splitting import Splitting
from metarec.tables.findings import Finding


@dataclass(frozen=True)
class Answer:
    """One way to answer a `Question`.

    Attributes
    ----------
    text : the answer, short enough for a button.
    options : the arguments of `check` that it sets. Those of ``leave_out`` and ``keep`` are lists,
        to add to any that are set already.
    score : what the audit's quick model scored this way. It is NaN if that cannot be measured.
    in_use : whether the check goes this way until the question is answered.
    """

    text: str
    options: Mapping[str, object]
    score: float
    in_use: bool


@dataclass(frozen=True)
class Question:
    """Something that decides the score, and that only the user knows.

    Attributes
    ----------
    kind : what it is about.
    text : the question, in plain words.
    finding : what was noticed, with both scores, and what was done.
    metric : the key of the answers' scores in `metarec.METRICS`.
    answers : first the one with the hopeful score, and then the careful one.
    """

    kind: Literal["group", "time", "leak"]
    text: str
    finding: Finding
    metric: str
    answers: tuple[Answer, Answer]

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns concerned."""
        return self.finding.columns


@dataclass(frozen=True, repr=False)
class Audit:
    """How a table's rows should be split, and the questions that its user should answer."""

    splitting: Splitting
    questions: tuple[Question, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Each question's finding, for a front end that only prints."""
        return tuple(question.finding for question in self.questions)

    def unanswered(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Drop the table's warning of too telling columns, each of which the audit has judged."""
        return tuple(finding for finding in findings if finding.kind != "suspicious")

    @property
    def validation(self) -> dict[str, str | None]:
        """The group and time columns that are used, whoever chose them."""
        return {"group": self.splitting.group, "time": self.splitting.time}

    def __repr__(self) -> str:
        asked = "".join(f"\n  {q.finding.message} {q.text}" for q in self.questions)
        return f"Audit: {self.splitting!r}{asked or ', with nothing to ask'}"
