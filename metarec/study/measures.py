"""What the advice is told about a table, as people know it: meta-features and trial fits.

The meta-model may get one of them in several forms, such as a landmark and its lead.
"""

from dataclasses import dataclass

import pandas as pd

from metarec.advice.inputs import ANCHOR, sinh_scaled
from metarec.classifiers.candidates import CLASSIFIERS
from metarec.features.profile import in_group_order
from metarec.features.registry import GROUPS, META_FEATURES
from metarec.features.trial_methods import TRIALS

TRIAL_FITS = "trials"
_TRIAL = "trial."


@dataclass(frozen=True)
class Measure:
    """A meta-feature, or the result of a trial fit."""

    name: str
    group: str
    description: str
    source: str = "metarec"
    standard_name: str = ""


def groups() -> dict[str, str]:
    """Return the name of each meta-feature group, and of the trial fits."""
    return {**GROUPS, TRIAL_FITS: "Trial fits"}


def measures() -> dict[str, Measure]:
    """Return every measure by its key, from the plainest group to the trial fits."""
    found = {
        f.key: Measure(f.name, f.group, f.description, f.source, f.standard_name)
        for f in in_group_order()
    }
    found["encoded_columns"] = Measure(
        "Columns, counting each category",
        "general",
        "How many columns there are once each category has a column of its own.",
    )
    found[ANCHOR] = Measure(
        "Average score of the trial fits",
        TRIAL_FITS,
        "How well the trial fits did on average, allowing for the rows and categories that they "
        "did not see: a first guess at how easy the table is.",
    )
    for key, trial in TRIALS.items():
        name = CLASSIFIERS[trial.cousins[0]].name
        found[_TRIAL + key] = Measure(
            f"Trial fit: {name}",
            TRIAL_FITS,
            f"By how many points a quick fit of {trial.name} led the average of the "
            f"{len(TRIALS)} trial fits, on a sample of the table.",
        )
    return found


def measure_of(column: str) -> str:
    """Return the key of the measure that one of the meta-model's inputs is made from."""
    key = column.removeprefix("lead:")
    trial = key.partition(".")[0]
    return _TRIAL + trial if key not in META_FEATURES and trial in TRIALS else key


def group_of_inputs(inputs: pd.DataFrame) -> pd.Series:
    """Return the group of each of the meta-model's inputs."""
    known = measures()
    return pd.Series([known[measure_of(column)].group for column in inputs], inputs.columns)


def trial_leads(inputs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return each trial's lead over their average, in points."""
    leads = inputs[[f"lead:{trial}.{metric}" for trial in TRIALS]].to_numpy(float)
    return pd.DataFrame(100 * sinh_scaled(leads), inputs.index, list(TRIALS))


def values_of(profiles: pd.DataFrame, inputs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Return a column for each measure."""
    others = [inputs[["encoded_columns", ANCHOR]], trial_leads(inputs, metric).add_prefix(_TRIAL)]
    return profiles.join(others)
