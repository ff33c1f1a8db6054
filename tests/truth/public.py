"""How many of the public commands have a plan with no opaque step. They are only explained: none is ever run."""
import collections
import concurrent.futures
import json
import pathlib
import sys

sys.path += [str(pathlib.Path(__file__).resolve().parents[2] / folder) for folder in ("bench", "tests/e2e")]

from corpus_project import lay_out  # noqa: E402
from paths import DATA, read_lines  # noqa: E402
from scratch import Scratch  # noqa: E402


def first_causes() -> "collections.Counter[str]":
    """Counts the commands by the cause of their first opaque step, which is empty where there is none."""
    scratch = Scratch()

    def first_cause(row: dict[str, str]) -> str:
        done = scratch.run("explain", "--json", "--", row["command"].replace("/home/dev", str(scratch.home)))
        return next((step["cause"] for step in json.loads(done.stdout)["plan"] if "cause" in step), "")

    try:
        lay_out(scratch)
        with concurrent.futures.ThreadPoolExecutor(12) as pool:
            return collections.Counter(pool.map(first_cause, read_lines(DATA / "commands/real.jsonl")))
    finally:
        scratch.close()
