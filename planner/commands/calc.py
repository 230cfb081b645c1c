"""`planner calc`: the worksheets as text or JSON."""

import argparse
import json
from typing import Any

from planner.commands.plan_options import add_plan_options, sized_from
from planner.sheet import Check
from planner.sizing.sized import Sized


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--explain", metavar="KEY", help="show how one number comes about")
    parser.add_argument("--json", action="store_true", help="print JSON, in base units")


def run(arguments: argparse.Namespace) -> int:
    sized = sized_from(arguments)
    print(json.dumps(as_json(sized)))
    return 0


def as_json(sized: Sized) -> dict[str, Any]:
    return {
        "values": {line.key: sized.plain(line) for line in sized.sheet if not isinstance(line, Check)},
        "checks": [
            {"key": f.check.key, "ok": bool(f.ok), "severity": f.severity.value, "message": f.message}
            for f in sized.findings
        ],
    }
