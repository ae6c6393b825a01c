import json
from dataclasses import asdict

import numpy as np
import pandas as pd

from metarec.fingerprints import Fingerprint, hash_of


def taken(params=1, **shifts):
    """Four probes with the results ``a`` and ``b``. A keyword moves ``a`` on that probe."""
    results = {"a": 0.5, "b": [np.nan, np.inf, "text"]}
    probes = {name: results | {"a": 0.5 + shifts.get(name, 0)} for name in "wxyz"}
    return Fingerprint.of({"depth": params}, probes=probes)


def test_rounding_and_one_tipped_tie_are_no_change():
    stored = Fingerprint(**json.loads(json.dumps(asdict(taken()), allow_nan=False)))

    assert stored.outdated(taken(w=1e-5, x=-1e-5, y=1e-5, z=0.3)) == set()


def test_a_change_voids_only_the_results_that_show_it():
    assert taken().changed(taken(w=0.001, x=0.001)) == {"a"}
    assert taken().changed(taken(params=2)) == {"a", "b"}


def test_a_new_result_is_lacking_and_voids_no_other():
    old, new = (
        Fingerprint.of(probes={"only": pd.DataFrame(results)})
        for results in ({"a": [1, 2]}, {"a": [1, 2], "b": [3, 4]})
    )

    assert (old.changed(new), old.outdated(new), new.outdated(old)) == (set(), {"b"}, set())


def test_a_hash_sees_content_but_no_order_of_keys_or_address():
    long = np.arange(5000)

    assert hash_of({"a": 1, "b": object()}) == hash_of({"b": object(), "a": 1})
    assert hash_of(long) != hash_of(np.where(long == 2500, 0, long))
