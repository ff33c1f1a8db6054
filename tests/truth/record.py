"""What goes into the sandbox, and what comes out of it for each line."""
import dataclasses
from typing import Literal, Optional

Mode = Literal["plans", "undo", "scripts"]
BLOCK = 20  # So many lines in a row share a project and a store of checkpoints, since changing those takes time.


@dataclasses.dataclass
class Job:
    seed: int
    numbers: list[int]
    shell: str
    configuration: str
    template: str  # Drawn in place of «line».
    project: Optional[str]
    shrinks: bool
    mode: Mode


@dataclasses.dataclass
class Record:
    line: str
    number: int = 0
    project: str = ""
    commands: list[str] = dataclasses.field(default_factory=list)
    changed: bool = False
    denied: bool = False
    in_time: bool = True
    causes: list[str] = dataclasses.field(default_factory=list)  # Of the plan's opaque steps, each with its detail.
    blanket: bool = False  # A step lets anything in the project be written or deleted.
    limits: list[str] = dataclasses.field(default_factory=list)  # Those of undo that left something changed.
    faults: list[str] = dataclasses.field(default_factory=list)
    shrunk: str = ""
