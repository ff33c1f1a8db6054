"""What the benchmarks share: the test helpers on the path, and timing."""
import pathlib
import sys
import time
from typing import Callable

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "tests/e2e"))


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
