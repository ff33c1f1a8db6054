"""Where the checkout, the build and the optional reference data are."""
import json
import os
import pathlib
from typing import Any

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("JEV_AUTOPILOT_BUILD", SOURCE / "build")).resolve()
PROGRAM = BUILD / "jev-autopilot"
DATA = pathlib.Path(os.environ.get("JEV_AUTOPILOT_DATA", SOURCE.parent / "shared/data"))
NODE_MODULES = pathlib.Path(os.environ.get("JEV_AUTOPILOT_NODE_MODULES", "node_modules")).resolve()


def read_lines(path: pathlib.Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().split("\n") if line.strip()]
