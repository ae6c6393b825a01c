"""What people wait for: start-up, the advice, a model, a change of view, and eight at once.

    python benchmarks/waiting.py

It needs Chromium. A fresh install is imitated by empty caches. Each visitor's pick
must be the library's.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
from playwright.async_api import async_playwright
from sklearn.datasets import make_classification

import metarec
from metarec.dashboard.memory import EVERY_SECONDS
from metarec.dashboard.use.choices import CASE, COLUMNS, DECISION, MODEL, PREDICT

CHOOSING_SECONDS = READING_SECONDS = 5
COUNT_RUNS = """() => {
  const app = document.querySelector("[data-test-script-state]");
  const count = () => (window.runs += app.dataset.testScriptState == "notRunning");
  new MutationObserver(count).observe(app, {attributeFilter: ["data-test-script-state"]});
}"""


@contextmanager
def server(caches):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["app", "--server.port", str(port), "--server.headless", "true"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": caches, "METAREC_CACHE": caches}
    command = [sys.executable, "-m", "metarec", *flags]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)
        finally:
            process.kill()


async def first_page(browser, address):
    page = await browser.new_page()
    page.set_default_timeout(300_000)
    await page.goto(address)
    await page.get_by_role("button", name="Penguins").wait_for()
    return page


async def advice(page, file):
    """Return the seconds from the upload to the first pick, and the pick with its score."""
    started = time.perf_counter()
    await page.locator("input[type=file]").set_input_files(file)
    await page.get_by_role("button", name="Get the recommendation").click()
    pick = await page.get_by_text("Start with:").inner_text()
    score = await page.get_by_test_id("stMetricValue").first.inner_text()
    return time.perf_counter() - started, (pick, score)


async def model(page):
    """Read the advice, and return the seconds from asking for a model to having it."""
    await asyncio.sleep(READING_SECONDS)
    started = time.perf_counter()
    await page.get_by_role("button", name="Check the best and build my model").click()
    await page.get_by_text("Your model is ready.").wait_for()
    return time.perf_counter() - started


async def changes_of_view(page, process):
    """Time the clicks that show what has been computed already, until the whole page is drawn."""

    def named(role, *names):
        return {name: page.get_by_role(role, name=name).first.click for name in names}

    async def search():
        await page.get_by_label("Search the measures").fill(next(words))
        await page.keyboard.press("Enter")

    words = iter(["entropy", "balance"])
    clicks = {
        **named("tab", DECISION, CASE, PREDICT, COLUMNS, MODEL),
        **named("link", "Profile"),
        "a search": search,
        **named("link", "Start"),
        "a panel": page.get_by_text("Leave columns out").click,
        **named(
            "link", "Recommendation", "Classifiers", "Does it work?", "Meta-feature importance"
        ),
        **named("link", "Runtime cost", "Dataset map", "Check and use"),
    }
    await page.evaluate(COUNT_RUNS)
    for _ in ("to compute", "to time"):
        waits, work = {}, []
        for name, click in clicks.items():
            await asyncio.sleep(2)
            await page.locator("[data-test-script-state=notRunning]").wait_for()
            await page.evaluate("window.runs = 0")
            started, used = time.perf_counter(), sum(process.cpu_times()[:2])
            await click()
            await page.wait_for_function("window.runs > 0")
            await page.evaluate("new Promise(requestAnimationFrame)")
            waits[name] = time.perf_counter() - started
            work.append(sum(process.cpu_times()[:2]) - used)
    print("A change of view:", ", ".join(f"{name} {wait:.2f} s" for name, wait in waits.items()))
    print(f"Of that, the server's CPU: at most {max(work):.2f} s")


def expected(file):
    best = metarec.recommend(metarec.read_table(file), "target").ranking.iloc[0]
    return f"Start with: {metarec.CLASSIFIERS[best.classifier].name}", f"{best.expected:.1%}"


async def eight_visitors(browser, address, process, files):
    def memory():
        return f"{process.memory_info().rss / 1e6:.0f} MB"

    before = memory()
    pages = [await first_page(browser, address) for _ in files]
    used = sum(process.cpu_times()[:2])
    waits, picks = zip(*await asyncio.gather(*map(advice, pages, files)), strict=True)
    used = sum(process.cpu_times()[:2]) - used
    models = await asyncio.gather(*map(model, pages))
    during = memory()
    for page in pages:
        await page.get_by_role("button", name="Start again").click()
        await page.get_by_role("button", name="Clear everything").click()
        await page.get_by_text("Bring a table").wait_for()
    right = sum(pick == expected(file) for pick, file in zip(picks, files, strict=True))
    print(f"Eight visitors waited {min(waits):.0f} to {max(waits):.0f} s; {right} got their answer")
    print(f"The server's CPU for their advice: {used:.0f} s in all")
    print(f"Their models took {min(models):.0f} to {max(models):.0f} s more")
    await asyncio.sleep(EVERY_SECONDS + 3)
    print(f"Memory: {before} before, {during} with them, {memory()} after Start again")


async def main(folder):
    for arguments in (["-c", "import metarec"], ["-m", "metarec", "--help"]):
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        print(f"{arguments[-1]}: {time.perf_counter() - started:.2f} s")

    files = [Path(folder, f"table{n}.csv") for n in range(9)]
    for n, file in enumerate(files):
        X, y = make_classification(
            5_000 if n else 1_000, 20 + 5 * n, n_informative=4 + n, random_state=n
        )
        pd.DataFrame(X).assign(target=y).to_csv(file, index=False)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for occasion in ("a fresh install", "a restart"):
            started = time.perf_counter()
            with server(folder) as (address, process):
                page = await first_page(browser, address)
                opened = time.perf_counter() - started
                await asyncio.sleep(CHOOSING_SECONDS)
                waited, _ = await advice(page, files[0])
                print(f"After {occasion}: first page {opened:.1f} s, first advice {waited:.1f} s")
                await page.locator("[data-test-script-state=notRunning]").wait_for()
                if occasion == "a restart":
                    print(f"From the advice to a model: {await model(page):.1f} s")
                    await changes_of_view(page, process)
                    await page.close()
                    await eight_visitors(browser, address, process, files[1:])


with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(main(scratch))
