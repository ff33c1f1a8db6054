#!/usr/bin/env python3
"""Times the browser loop against a Playwright script, and against itself on a tenfold page.

Jev is the scripted stand-in at zero latency, so this measures our code and says nothing about Jev.
Needs chromium, node, python3-httpbin, and playwright-core in JEV_AUTOPILOT_NODE_MODULES.
"""
import argparse
import pathlib
import re
import shutil
import statistics
import subprocess
import time
from typing import Callable, NamedTuple

from common import seconds
import label_picker as picker
from browser_apps import httpbin
from browser_case import Client, Home
from paths import NODE_MODULES
from browser_sites import Shop
from stand_in import permissive

PLAYWRIGHT = ["node", str(pathlib.Path(__file__).with_name("browser_playwright.js")),
              str(NODE_MODULES.resolve() / "playwright-core"), str(shutil.which("chromium"))]


class Task(NamedTuple):
    name: str
    url: str
    values: dict[str, str]
    script: picker.Picker


def catalogue(shop: Shop, cards: int) -> Task:
    step = picker.Do("click", '"Add to cart" in "Product 257"')
    return Task("catalogue", f"{shop.url}/catalogue?cards={cards}", {},
                picker.Picker([step], "Added number 257"))


def milliseconds(work: Callable[[], object]) -> float:
    return seconds(work) * 1000


def run_warm(client: Client, task: Task) -> tuple[float, int]:
    """From the MCP request to its response, and the requests to Jev."""
    arguments = {"goal": "Follow the plan", "url": task.url, "values": task.values, "space": 1,
                 "allow_irreversible": True}
    client.home.hook("browse_do", arguments, "bench")
    client.home.jev.script = task.script
    start = time.perf_counter()
    result = client.result(client.start("browse_do", arguments, "bench"))
    elapsed = (time.perf_counter() - start) * 1000
    client.home.jev.script = permissive
    assert result["status"] == "done", result
    return elapsed, result["requests"]


def compare_warm(home: Home, tasks: list[Task], runs: int) -> None:
    client = Client(home)
    with subprocess.Popen(PLAYWRIGHT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          bufsize=1, env=home.env) as baseline:
        def play(task: Task) -> None:
            assert baseline.stdin and baseline.stdout
            baseline.stdin.write(f"{task.name} {task.url}\n")
            assert baseline.stdout.readline() == "done\n"
        for task in tasks:
            pairs = [(run_warm(client, task), milliseconds(lambda: play(task)))
                     for _ in range(runs + 1)][1:]
            report(f"{task.name}, browser running", [ours for (ours, _), _ in pairs],
                   [theirs for _, theirs in pairs], pairs[0][0][1])
    client.close()


def compare_cold(home: Home, task: Task, runs: int) -> None:
    command = ["browse", "do", "Follow the plan", "--url", task.url, "--allow-irreversible",
               *picker.assignments(task.values)]
    home.jev.script = task.script
    ours, theirs = [], []
    for _ in range(runs):
        home.jev.requests.clear()
        ours.append(milliseconds(lambda: home.run(*command).check_returncode()))
        theirs.append(milliseconds(lambda: subprocess.run(
            PLAYWRIGHT, input=f"{task.name} {task.url}\n", text=True, env=home.env, check=True,
            capture_output=True)))
    report(f"{task.name}, from start to exit", ours, theirs, len(home.jev.requests))


def report(name: str, ours: list[float], theirs: list[float], requests: int) -> None:
    mine, baseline = statistics.median(ours), statistics.median(theirs)
    print(f"| {name} | {mine:.0f} | {baseline:.0f} | {mine / baseline:.2f} | {requests} |", flush=True)


def scale(home: Home, shop: Shop, runs: int) -> None:
    print("\n| Controls | ms | Server's peak memory, MB | Requests | Largest request, bytes |")
    print("|---|---|---|---|---|")
    for cards in 300, 3000:
        client = Client(home)
        home.jev.requests.clear()
        samples = [run_warm(client, catalogue(shop, cards)) for _ in range(runs + 1)][1:]
        status = pathlib.Path(f"/proc/{client.process.pid}/status").read_text()
        peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
        print(f"| {cards * 3} | {statistics.median(ms for ms, _ in samples):.0f} | {peak:.0f} "
              f"| {samples[0][1]} | {max(sent['bytes'] for sent in home.jev.requests)} |")
        client.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15, help="of each side, taken in turn")
    parser.add_argument("--slow-runs", type=int, default=3, help="the same, from start to exit and at scale")
    options = parser.parse_args()
    home, shop = Home(), Shop()
    try:
        with httpbin() as url:
            tasks = [
                Task("httpbin", url + "/forms/post", {"first": "Ada", "last": "Byron"},
                     picker.httpbin_form()),
                Task("enquiry", shop.url + "/enquiry", picker.ENQUIRY_VALUES, picker.enquirer()),
                Task("shop", shop.url + "/", {"category": "Office", **picker.CHECKOUT_VALUES},
                     picker.shopper()),
                catalogue(shop, 300)]
            print("| Task | Ours, ms | Playwright, ms | Ratio | Requests |\n|---|---|---|---|---|")
            compare_warm(home, tasks, options.runs)
            for task in tasks:
                compare_cold(home, task, options.slow_runs)
        scale(home, shop, options.slow_runs)
    finally:
        home.close()


if __name__ == "__main__":
    main()
