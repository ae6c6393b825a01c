"""What a visit, its jobs and the keeper hold on to, and when they let go."""

import io
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier
from starlette.datastructures import Headers

from metarec.dashboard import cookie, keeping
from metarec.dashboard.sizes import size_of
from metarec.dashboard.visit import Visit
from metarec.dashboard.work import Work
from metarec.training.job import Job


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_work_is_kept_for_an_hour_after_its_browser_was_last_seen():
    keeper = keeping.Keeper(clock := Clock())
    keeper.of("a").visit = visit = Visit("a.csv", b"x,y")
    assert keeper.of("b").visit is None

    for clock.now in (3500, 7000):
        keeper.sweep()
        assert keeper.of("a").visit is visit
    clock.now = 7000 + 3601
    keeper.sweep()

    assert keeper.of("a").visit is None
    assert visit.content == b""


def test_the_longest_absent_go_first_and_those_present_never(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_ABSENT_BYTES", 2_500_000)
    keeper, visits = keeping.Keeper(clock := Clock()), {}
    for clock.now, megabytes in {0: 1, 100: 1, 200: 1, 300: 3, 1000: 9}.items():
        visits[clock.now] = Visit("t.csv", bytes(megabytes * 1_000_000))
        keeper.of(str(clock.now)).visit = visits[clock.now]

    keeper.sweep()

    assert [left for left, visit in visits.items() if not visit.is_closed] == [100, 200, 1000]


def test_size_counts_tables_text_and_fitted_trees_once_each():
    numbers = pd.DataFrame(np.zeros((100_000, 10)))
    text = pd.Series([f"{n:0100}" for n in range(10_000)])
    random = np.random.default_rng(0)
    tree = DecisionTreeClassifier().fit(random.random((3000, 1)), random.integers(0, 2, 3000))

    assert size_of([numbers, {"again": numbers}, text, threading.Lock()]) == pytest.approx(
        9e6, 0.02
    )
    assert size_of(tree) > 64 * tree.tree_.node_count


def test_a_result_stays_until_a_new_one_exists():
    work, go_on = Work(), threading.Event()

    def start(task):
        work.start("model", lambda: Job(task, workers=0))
        return work.jobs["model"]

    def slow(job):
        while not job.cancelled and not go_on.wait(0.01):
            job.report("halfway", 0.5, "a part")
        return "second"

    start(lambda job: "first").wait()
    job = start(slow)
    assert (work.running("model"), work.result("model")) == (job, "first")
    job.cancel()
    with pytest.raises(ZeroDivisionError):
        start(lambda job: 1 / 0).wait()
    with pytest.raises(ZeroDivisionError):
        work.start("model", lambda: 1 / 0)
    assert work.result("model") == "first"

    go_on.set()
    start(slow).wait()
    assert (work.running("model"), work.result("model")) == (None, "second")


@pytest.fixture
def workbook(loans):
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        loans.to_excel(writer, sheet_name="loans", index=False)
        other = loans.drop(columns=["town", "rate"]).assign(size=loans.age % 5)
        other.to_excel(writer, sheet_name="other", index=False)
    visit = Visit(
        "t.xlsx", file.getvalue(), leave_out=["rate", "age"], kinds={"town": "categorical"}
    )
    visit.predict("town")
    return visit


def test_another_sheet_keeps_the_choices_that_apply_and_the_rest_come_back(workbook):
    before = workbook.dataset()

    workbook.file_options["sheet"] = "other"
    assert workbook.target() == "outcome"
    assert list(workbook.dataset().features) == ["income", "size"]

    workbook.file_options["sheet"] = "loans"
    assert workbook.target() == "town"
    assert workbook.dataset().columns == before.columns


def test_results_outlive_a_choice_that_changes_nothing_or_is_undone(workbook):
    work = workbook.work()
    work.start("check", lambda: Job(lambda job: "done", workers=0))

    workbook.file_options |= {"sheet": "loans", "header_row": 1}
    assert workbook.work() is work
    workbook.leave_out = []
    assert workbook.work() is not work
    workbook.leave_out = ["age", "rate"]
    assert workbook.work() is work


@pytest.mark.parametrize(
    ("scheme", "headers", "ending"),
    [
        ("http", {"accept": "text/html"}, "HttpOnly; SameSite=Lax"),
        ("https", {"accept": "text/html", "cookie": f"{cookie.NAME}=1"}, "Lax; Secure"),
        ("http", {"accept": "text/html", "cookie": f"{cookie.NAME}={'a' * 64}"}, None),
        ("http", {"accept": "image/png"}, None),
    ],
)
def test_only_a_new_browsers_first_page_sets_the_cookie(scheme, headers, ending):
    sent = []

    async def page(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        sent.append(Headers(raw=message["headers"]).get("set-cookie"))

    scope = {"type": "http", "method": "GET", "scheme": scheme, "headers": Headers(headers).raw}
    with pytest.raises(StopIteration):  # nothing in it waits, so it needs no event loop
        cookie.BrowserCookie(page)(scope, None, send).send(None)

    assert sent[0].endswith(ending) if ending else sent == [None]
