"""What the benchmarks share: the test helpers on the path, and timing."""
import pathlib
import statistics
import sys
import time
from typing import Callable

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "tests/e2e"))


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def interleaved(first: Callable[[], object], second: Callable[[], object], rounds: int) -> tuple[float, float]:
    """The median seconds of each, taken in turns so that both meet the same load."""
    pairs = [(seconds(first), seconds(second)) for _ in range(rounds)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)
