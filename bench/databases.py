#!/usr/bin/env python3
"""Both hooks of a test run, against one `pg_dump` of the project's database of a million rows.

The server, the hook and pg_dump share one sandbox, and are timed inside it.
"""
import json
import shlex
import statistics

import common  # noqa: F401  (It puts the tests' helpers on the path.)
from database_case import POSTGRES, START_POSTGRES, DatabaseCase, IN_ADDRESS, PASSWORD

ROUNDS = 11
CLIENT = f"PGPASSWORD='{PASSWORD}' PGHOST=localhost PGUSER=shop {POSTGRES}"
ROWS = """create table orders (id serial primary key, customer int, total numeric, note text, made timestamptz);
insert into orders (customer, total, note, made) select n % 1000, n / 100.0, md5(n::text), now()
from generate_series(1, 1000000) n; create table visits (n int)"""


class Bench(DatabaseCase):
    start_servers = START_POSTGRES

    def seconds(self, script: str) -> float:
        start, end = self.shell(f"echo $EPOCHREALTIME; {{ {script}; }} >/dev/null; echo $EPOCHREALTIME").split()
        return float(end) - float(start)

    def hooks(self, between: str = "true") -> float:
        event = self.event_for("pytest -q")
        before, after = (f"{self.program} <<< {shlex.quote(json.dumps({**event, 'hook_event_name': name}))}"
                         for name in ("PreToolUse", "PostToolUse"))
        spent = self.seconds(before)
        self.shell(between)
        spent += self.seconds(after)
        self.await_background()
        return spent

    def measure(self) -> None:
        self.shell(f"""{CLIENT}/createdb shop; {CLIENT}/psql shop -c {shlex.quote(ROWS)} -c 'vacuum analyze'
                       echo DATABASE_URL=postgres://shop:{IN_ADDRESS}@localhost/shop > .env""")
        first = self.hooks()
        times: dict[str, list[float]] = {}
        for _ in range(ROUNDS):
            for name, spent in (
                    ("One `pg_dump`", self.seconds(f"{CLIENT}/pg_dump shop")),
                    ("Both hooks, database unchanged", self.hooks()),
                    ("Both hooks, a row added to a small table",
                     self.hooks(f"{CLIENT}/psql shop -c 'insert into visits values (1)'")),
                    ("Both hooks, a row changed in the large table",
                     self.hooks(f"{CLIENT}/psql shop -c 'update orders set total = total + 1 where id = 1'"))):
                times.setdefault(name, []).append(spent)
        times["Both hooks, with nothing saved yet"] = [first]
        dump = statistics.median(times["One `pg_dump`"])
        print("| | Time | Ratio |\n|---|---|---|")
        for name, found in times.items():
            print(f"| {name} | {statistics.median(found) * 1000:.0f} ms | {statistics.median(found) / dump:.2f} |")


if __name__ == "__main__":
    bench = Bench()
    try:
        bench.setUp()
        bench.measure()
    finally:
        Bench.doClassCleanups()
