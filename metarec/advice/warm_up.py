"""Do the slow first-time work before anyone waits for it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from metarec.advice.model import meta_model
from metarec.examples import examples
from metarec.features.clustering import clustering_indices
from metarec.features.pairs import MOST_SORTED_ROWS
from metarec.features.profile import profile
from metarec.metabase.store import MetaBase
from metarec.tables.reading import read_table


def warm_up(base: MetaBase) -> None:
    """Compile the measures, and fit or load the default meta-model."""
    with ThreadPoolExecutor(1) as pool:
        model = pool.submit(meta_model, base, "accuracy")
        example = examples()[0]
        profile(read_table(example.path), example.target).trials.results()
        many = np.arange(MOST_SORTED_ROWS + 1)  # a large table has loops of its own
        clustering_indices(many[:, None], many % 2)
        model.result()
