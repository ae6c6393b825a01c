"""How long a classifier takes to train, from the stored times."""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares


class Timing:
    """A fixed cost plus a power law in rows, encoded columns and classes, for each classifier."""

    def __init__(self, sizes: pd.DataFrame, seconds: pd.DataFrame) -> None:
        self._laws = {}
        for key, column in seconds.items():
            known = column.notna() & sizes.notna().all(axis=1)
            logs = np.log(sizes[known].to_numpy(float))
            actual = np.log(column[known].to_numpy() + 1e-4)
            self._laws[key] = least_squares(
                lambda law, logs=logs, actual=actual: _log_seconds(law, logs) - actual,
                x0=[-4, -10, 1, 0.5, 0.5],
                bounds=([-15, -40, 0.8, 0, 0], [5, 5, 2.5, 2.5, 2]),
            ).x

    def predict(self, rows: float, columns: float, classes: float) -> pd.Series:
        """Return each classifier's seconds for one fit on one core."""
        logs = np.log([[rows, columns, classes]])
        return pd.Series(
            {key: np.exp(_log_seconds(law, logs)[0]) for key, law in self._laws.items()}
        )


def _log_seconds(law: np.ndarray, logs: np.ndarray) -> np.ndarray:
    return np.asarray(np.logaddexp(law[0], law[1] + logs @ law[2:]))
