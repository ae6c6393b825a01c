"""A real Dask cluster and a stand-in for OpenML, both on loopback."""

import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest
from distributed import LocalCluster
from pandas.testing import assert_frame_equal
from sklearn.datasets import _openml

from metarec import InputError
from metarec.metabase import cluster
from metarec.metabase import openml as fetching
from metarec.metabase.build import build
from metarec.metabase.releases import releases
from metarec.metabase.store import MetaBase


@pytest.fixture(scope="module")
def dask():
    """Two workers. The tests that share them run in order, and the last one ends them."""
    loopback = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **loopback) as dask:
        yield dask


def test_a_cluster_that_loses_a_worker_gives_a_local_builds_results(dask, folder, out, request):
    def kill_one(progress):
        if (progress.stage, progress.done) == ("Measuring and scoring", 1):
            dask.workers[0].process.process._process.kill()

    tasks = ["knn", "svm", "logistic"]
    remote = build(folder, out, only=tasks, scheduler=dask.scheduler_address, report=kill_one)
    request.getfixturevalue("in_process")
    local = build(folder, out.with_name("local"), only=tasks)

    assert len(remote.base.scores) == 60
    assert_frame_equal(
        *(built.base.scores.drop(columns="cpu_seconds") for built in (remote, local))
    )


def test_workers_with_other_releases_are_refused(dask, folder, out, monkeypatch):
    monkeypatch.setattr(cluster, "releases", lambda: releases() | {"scipy": "0.1"})

    with pytest.raises(InputError, match=r"other releases.*pip install scipy==0\.1$"):
        build(folder, out, only=["knn"], scheduler=dask.scheduler_address)


def test_a_build_ends_when_every_worker_is_dead(dask, folder, out, monkeypatch):
    def end_all(progress):
        if (progress.stage, progress.done) == ("Measuring and scoring", 1):
            for nanny in dask.workers.values():
                dask.sync(nanny.close)

    monkeypatch.setattr(cluster, "_LOOK_EVERY_SECONDS", 1)
    monkeypatch.setattr(cluster, "_NEXT_WORKER_SECONDS", 0.5)
    tasks = ["knn", "svm", "svm_smooth", "svm_tight", "logistic", "logistic_strong"]

    with pytest.raises(InputError, match="Finished results are kept"):
        build(folder, out, only=tasks, scheduler=dask.scheduler_address, report=end_all)
    assert 0 < len(MetaBase.load(out).scores) < 120


def test_an_unreachable_scheduler(folder, out, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent, pytest.raises(InputError, match="No Dask scheduler answers"):
        silent.bind(("127.0.0.1", 0))
        build(folder, out, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


@pytest.fixture
def openml(monkeypatch, tmp_path, request):
    """Serves table 7, whose classes are digits and one missing. Yields the paths asked for."""
    kind, cell = getattr(request, "param", ("{1,2,3}", lambda n: n % 3 + 1))
    labels = ["0", "1"] if kind != "date" else ["a", "b"]
    asked, pages = [], {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in pages else 412)
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    address = f"http://127.0.0.1:{server.server_port}"
    arff = (
        f"@relation r\n@attribute x real\n@attribute z {kind}\n"
        f"@attribute y {{{','.join(labels)}}}\n@data\n"
        + "".join(f"{n * n % 37}.5,{cell(n)},{labels[n % 2] if n else '?'}\n" for n in range(41))
    ).encode()
    about = {
        "id": "7",
        "name": "toy",
        "description": "",
        "version": "1",
        "status": "active",
        "format": "ARFF",
        "default_target_attribute": "y",
        "url": f"{address}/file",
    }
    plain = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": "0", "name": "x", "data_type": "numeric", "is_target": "false", **plain},
        {
            "index": "1",
            "name": "z",
            "data_type": "date" if kind == "date" else "nominal",
            "is_target": "false",
            **plain,
        },
        {"index": "2", "name": "y", "data_type": "nominal", "is_target": "true", **plain}
        | {"number_of_missing_values": "1"},
    ]
    answers = {
        "_DATA_INFO": {
            "data_set_description": about | {"md5_checksum": hashlib.md5(arff).hexdigest()}
        },
        "_DATA_FEATURES": {"data_features": {"feature": features}},
        "_DATA_QUALITIES": {},
    }
    pages |= {"/file": arff} | {
        f"/{name}/7": json.dumps(answer).encode() for name, answer in answers.items()
    }
    for name in answers:
        monkeypatch.setattr(_openml, name, f"{address}/{name}/{{}}")
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield asked
    server.shutdown()


def test_openml_ids_with_a_bad_one_among_them(openml, out, in_process):
    built = build(None, out, openml=[404, 7], only=["knn"])
    build(None, out, openml=[7], only=["knn"])

    assert built.base.tables.loc["openml_7", ["family", "rows", "classes"]].tolist() == [
        "toy",
        40,
        2,
    ]
    assert list(built.failures.dataset) == ["openml_404"]
    assert openml.count("/file") == 1
    fetching.fetch([7], out)
    assert pd.read_parquet(out / "openml_7.parquet").z.dtype == "category"


@pytest.mark.parametrize("openml", [("date", lambda n: f"2024-01-{n % 20 + 10}")], indirect=True)
def test_an_openml_table_with_dates(openml, tmp_path):
    files, _, failures = fetching.fetch([7], tmp_path)

    assert failures == {}
    assert list(pd.read_parquet(files["openml_7"]).iloc[1]) == [1.5, "2024-01-11", "b"]


@pytest.mark.filterwarnings("ignore:A network error")
def test_a_silent_openml_is_given_up_on(openml, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "_SILENT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(
            _openml, "_DATA_INFO", f"http://127.0.0.1:{silent.getsockname()[1]}/{{}}"
        )
        _, _, failures = fetching.fetch([7], tmp_path)

    assert "timed out" in failures["openml_7"]["failure"]
    assert socket.getdefaulttimeout() is None
