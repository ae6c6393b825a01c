"""Write a short Python script that reproduces a score and its model from the user's file.

Everything that came from the user goes in through ``repr``, and never into a comment.
"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from metarec.classifiers.record import Candidate
from metarec.training.cutoff import Goal
from metarec.training.results import Check

_SCRIPT = '''\
"""Reproduce the score that metarec found: {metric} {score:.4f}.

    python SCRIPT [TABLE [NEW_ROWS]]

Run it where metarec is installed. Given new rows, it also trains the model and prints their
predictions as CSV.
"""

import sys

{imports}

import metarec
from metarec import Candidate

# Each is a scikit-learn classifier, behind a transformer that turns the cleaned table into numbers.
CANDIDATES = [
{candidates}]

if __name__ == "__main__":
    table = metarec.read_table({reading})
    checked = metarec.check(
{options}    )
    key, goal = {key!r}, metarec.Goal({goal})
    print(f"{metric}: {{checked.expected_score(key, goal):.4f}}")

    if len(sys.argv) > 2:
        model = metarec.train_checked(checked, key, goal).model
        model.predict(sys.argv[2]).to_csv(sys.stdout, index=False)
'''
_CANDIDATE = """\
    Candidate(
        key={c.key!r},
        name={c.name!r},
        description="",
        encoder={c.encoder!r},
        estimator={estimator}({params}),
        quick_params={c.quick_params!r},
    ),
"""


def script(
    checked: Check,
    file: str | PurePath,
    reading: Mapping[str, Any],
    preparing: Mapping[str, Any],
    key: str | None = None,
    goal: Goal | None = None,
) -> str:
    """Return the script for a model, given the options that `read_table` and `prepare` had.

    It lists every classifier that was checked, since choosing among them is part of the score.
    """
    plan, key, splitting = checked.plan, key or checked.choice, checked.plan.splitting
    candidates = [checked.candidates[k] for k in checked.predictions]
    homes = [*map(_home, candidates), *(_class_of(c.encoder) for c in candidates if c.encoder)]
    options = {
        "metric": checked.metric,
        "group": splitting.group or False,
        "time": splitting.time or False,
        "pasted": splitting.pasted,
        "folds": plan.folds,
        "blend": plan.blend,
        **preparing,
    }
    lines = ["table", repr(plan.dataset.target), "classifiers=CANDIDATES", *_arguments(options)]
    path = f"sys.argv[1] if len(sys.argv) > 1 else {str(file)!r}"
    return _SCRIPT.format(
        metric=checked.metric,
        score=checked.expected_score(key, goal),
        imports="\n".join(sorted({"from {} import {}".format(*home) for home in homes})),
        candidates="".join(
            _CANDIDATE.format(c=c, estimator=_home(c)[1], params=", ".join(_params(c)))
            for c in candidates
        ),
        reading=", ".join([path, *_arguments(reading)]),
        options="".join(f"        {line},\n" for line in lines),
        key=key,
        goal=", ".join(_arguments(asdict(goal or Goal()))),
    )


def _home(candidate: Candidate) -> list[str]:
    """The module and the name of the estimator's class."""
    if isinstance(candidate.estimator, str):
        return candidate.estimator.split(":")
    return _class_of(candidate.estimator)


def _class_of(estimator: object) -> list[str]:
    return [type(estimator).__module__, type(estimator).__name__]


def _params(candidate: Candidate) -> list[str]:
    named = isinstance(candidate.estimator, str)
    params = candidate.params if named else candidate.classifier().get_params(deep=False)
    return [f"{name}={value!r}" for name, value in params.items()]


def _arguments(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items() if value not in (None, [], {})]
