import platform
import subprocess
import sys

import pytest

EIGHT_VISITS = """
import mmap, pathlib, threading
from metarec.dashboard import memory

def megabytes():
    return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE // 2**20

def visit():
    table = b"x" * 20_000_000
    together.wait()

memory.use_one_heap()
first = b"x" * 25_000_000  # once this is freed, glibc keeps such sizes on its heaps
del first
before, together = megabytes(), threading.Barrier(8)
threads = [threading.Thread(target=visit) for _ in range(8)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
memory.release()
print(megabytes() - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="about glibc's allocator")
def test_the_memory_of_ended_visits_goes_back():
    assert int(subprocess.check_output([sys.executable, "-c", EIGHT_VISITS])) < 20
