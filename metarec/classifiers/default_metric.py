"""Which metric suits a table, when the user names none."""

import pandas as pd

from metarec.classifiers.metrics import ACCURACY, BALANCED_ACCURACY, Metric, find_metric, is_stray
from metarec.wording import quote

AUTO = "auto"
_UNEVEN = 3  # the commonest class has this many rows for each of the rarest


def real_classes(class_counts: pd.Series) -> pd.Series:
    """Leave out the stray classes."""
    return class_counts[~is_stray(class_counts.to_numpy())]


def is_uneven(class_counts: pd.Series) -> bool:
    """Judge the classes by their rows, commonest first."""
    sizes = real_classes(class_counts)
    return bool(sizes.iloc[0] >= _UNEVEN * sizes.iloc[-1])


def choose_metric(key: str, class_counts: pd.Series) -> tuple[Metric, str]:
    """Return the metric that a key or ``"auto"`` stands for, and a sentence that says why."""
    if key != AUTO:
        metric = find_metric(key)
        return metric, f"The score is {metric.in_sentence}, as you asked."
    if not is_uneven(class_counts):
        return ACCURACY, "The score is accuracy, because no class is much rarer than the rest."
    sizes = real_classes(class_counts)
    return BALANCED_ACCURACY, (
        f"The score is balanced accuracy, because only {sizes.iloc[-1]:,} rows are "
        f"{quote(sizes.index[-1])} and {sizes.iloc[0]:,} are {quote(sizes.index[0])}: plain "
        "accuracy would hardly notice if the rare class were missed."
    )
