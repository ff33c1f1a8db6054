"""Runs inside the sandbox: tries each line, and prints one JSON record for it."""
import dataclasses
import functools
import json
import pathlib
import sys
from typing import Callable, Iterator

import bubblewrap
import grammar
import oracle
import packs
import shrink
import trees
from home import PATH, PROJECT, PROJECTS, Home
from record import BLOCK, Job, Record
from undoing import try_undo

KIT = pathlib.Path(bubblewrap.KIT)


def try_plan(home: Home, line: str) -> Record:
    home.reset()
    plan = home.plan(line)
    in_time = home.run(line).in_time
    changes = trees.compare(home.layout, home.present)
    return Record(line, changed=bool(changes), in_time=in_time,
                  causes=[f"{step['cause']}: {step['detail']}" for step in plan if step["effect"] == "opaque"],
                  blanket=oracle.is_blanket(plan, PROJECT),
                  faults=[str(change) for change in oracle.unpredicted(plan, changes)])


def records(job: Job, attempt: Callable[[Home, str], Record]) -> Iterator[Record]:
    home = Home(job.shell, job.configuration)
    rules = {**grammar.load_rules(KIT / "forms.yaml", KIT / "arguments.yaml"), "wanted": [job.template]}
    entries = packs.load(KIT / "packs", PATH)
    paths: dict[str, dict[str, list[str]]] = {}
    for number in job.numbers:
        project = job.project or PROJECTS[number // BLOCK % len(PROJECTS)]
        home.reset(project)
        if number % BLOCK == 0:
            home.forget()
        if project not in paths:
            paths[project] = grammar.paths_by_kind(home.layout)
        line = grammar.Line(f"{job.seed}/{number}", rules, entries, paths[project], home.options_in_help)
        marked = line.draw("wanted")
        record = attempt(home, shrink.plain(marked))
        if record.faults and job.shrinks:
            record.shrunk = shrink.shrink(marked, lambda smaller: bool(attempt(home, smaller).faults))
            record.faults = attempt(home, record.shrunk).faults or record.faults
        yield dataclasses.replace(record, number=number, project=project, commands=line.commands)


def main() -> None:
    bubblewrap.settle_in()
    job = Job(**json.loads((KIT / sys.argv[1]).read_text()))
    attempts: dict[str, Callable[[Home, str], Record]] = {
        "plans": try_plan, "undo": try_undo, "scripts": functools.partial(try_undo, as_script=True)}
    for record in records(job, attempts[job.mode]):
        print(json.dumps(dataclasses.asdict(record)), flush=True)


if __name__ == "__main__":
    main()
