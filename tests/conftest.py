import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from metarec.worker import Worker

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(request):
    """Fitted meta-models and the signing key go to pytest's cache, not the user's folders."""
    folder = request.config.cache.mkdir("metarec")
    os.environ["METAREC_CACHE"] = str(folder)
    os.environ["METAREC_KEY_FILE"] = str(folder / "signing.key")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def make_loans():
    """An ordinary table of numbers and words, in which income and town bear on the outcome."""

    def make(rows=120, seed=0):
        random = np.random.default_rng(seed)
        table = pd.DataFrame(
            {
                "income": random.normal(3000, 900, rows).round(2),
                "age": random.integers(18, 80, rows),
                "rate": random.random(rows).round(2),
                "town": random.choice(["Zürich", "Genève", "Bern, BE"], rows),
            }
        )
        risk = (table.income - 3000) / 900 + (table.town == "Zürich") + random.normal(size=rows)
        return table.assign(outcome=np.where(risk > 0, "repaid", "défaut"))

    return make


@pytest.fixture
def loans(make_loans):
    return make_loans()


@pytest.fixture
def in_process(monkeypatch):
    """Run a worker's calls here, where a test is not about the process: starting one is slow."""
    monkeypatch.setattr(
        Worker, "call", lambda _, function, *arguments, seconds: function(*arguments)
    )
