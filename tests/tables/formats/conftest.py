import numpy as np
import pytest


@pytest.fixture(scope="session")
def cases():
    """Rows of a sample's name, two measurements and a result, as text."""

    def make(rows=40):
        random = np.random.default_rng(0)
        return [
            [f"S{i}", f"{random.normal(50, 9):.1f}", str(random.integers(5, 99)), "ab"[i % 2] * 3]
            for i in range(rows)
        ]

    return make
