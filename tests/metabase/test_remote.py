"""A real Dask cluster and a stand-in for OpenML, both on loopback."""

import hashlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from distributed import LocalCluster
from pandas.testing import assert_frame_equal
from sklearn.datasets import _openml

from metarec import InputError
from metarec.metabase import cluster
from metarec.metabase.build import build
from metarec.worker import Worker


def test_a_cluster_that_loses_a_worker_gives_a_local_builds_results(folder, out, monkeypatch):
    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as dask:

        def kill_one(progress):
            if (progress.stage, progress.done) == ("Measuring and scoring", 1):
                dask.workers[0].process.process._process.kill()

        remote = build(
            folder,
            out,
            only=["knn", "svm", "logistic"],
            scheduler=dask.scheduler_address,
            report=kill_one,
        )
    monkeypatch.setattr(
        Worker, "call", lambda _, function, *arguments, seconds: function(*arguments)
    )
    local = build(folder, out.with_name("local"), only=["knn", "svm", "logistic"])

    assert len(remote.base.scores) == 60
    assert_frame_equal(
        *(built.base.scores.drop(columns="cpu_seconds") for built in (remote, local))
    )


def test_an_unreachable_scheduler(folder, out, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent, pytest.raises(InputError, match="No Dask scheduler answers"):
        silent.bind(("127.0.0.1", 0))
        build(folder, out, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


@pytest.fixture
def openml(monkeypatch, tmp_path):
    """Serves one table, with id 7. Yields the paths that were asked for."""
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
        "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"
        + "".join(f"{n % 7}.5,{'ab'[n % 2]}\n" for n in range(40))
    ).encode()
    about = {
        "id": "7",
        "name": "toy",
        "description": "",
        "version": "1",
        "status": "active",
        "format": "ARFF",
        "url": f"{address}/file",
    }
    plain = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": "0", "name": "x", "data_type": "numeric", "is_target": "false", **plain},
        {"index": "1", "name": "y", "data_type": "nominal", "is_target": "true", **plain},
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
