import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.formparsers import MultiPartParser
from starlette.requests import Request

from metarec.dashboard.uploads import keep_in_memory


async def stays_in_memory(content):
    part = b'--x\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
    scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=x")]}

    async def receive():
        return {"type": "http.request", "body": part + content + b"\r\n--x--\r\n"}

    async with Request(scope, receive).form() as form:
        assert await form["f"].read() == content
        return form["f"].file.name is None


@pytest.mark.parametrize("kept", [False, True])
def test_a_large_upload_never_reaches_the_disk(monkeypatch, kept):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    if kept:
        keep_in_memory()

    with ThreadPoolExecutor(1) as thread:  # the browser's driver may be running a loop in this one
        assert thread.submit(asyncio.run, stays_in_memory(b"1,2\n" * 2**20)).result() == kept
