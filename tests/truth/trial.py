"""Runs inside the sandbox: tries each line, and prints one JSON record for it."""
import dataclasses
import json
import pathlib
import sys
from typing import Callable, Iterator, Optional

import bubblewrap
import grammar
import oracle
import packs
import shrink
import trees
from home import PATH, PROJECT, PROJECTS, Home

KIT = pathlib.Path(bubblewrap.KIT)
BLOCK = 20  # So many lines in a row share a project, since changing it takes time.


@dataclasses.dataclass
class Job:
    seed: int
    numbers: list[int]
    shell: str
    configuration: str
    template: str  # Drawn in place of «line».
    project: Optional[str]
    shrinks: bool


@dataclasses.dataclass
class Record:
    line: str
    number: int = 0
    project: str = ""
    commands: list[str] = dataclasses.field(default_factory=list)
    changed: bool = False
    in_time: bool = True
    causes: list[str] = dataclasses.field(default_factory=list)  # Of the plan's opaque steps, each with its detail.
    blanket: bool = False  # A step lets anything in the project be written or deleted.
    faults: list[str] = dataclasses.field(default_factory=list)
    shrunk: str = ""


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
    for record in records(job, try_plan):
        print(json.dumps(dataclasses.asdict(record)), flush=True)


if __name__ == "__main__":
    main()
