"""Running a planner that is not the checkout's, as its user would."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def users_variables(**more):
    hidden = ("PYTHON", "QT_", "DISPLAY", "WAYLAND_DISPLAY", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not name.startswith(hidden)} | more


def output_of(folder, *command, **variables):
    ran = subprocess.run(
        command, cwd=folder, env=users_variables(**variables), capture_output=True, timeout=900, check=False
    )
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode(errors="replace")
    return ran.stdout.decode(errors="replace")


def assert_calculates(program, folder, starter):
    values = json.loads(output_of(folder, program, "calc", "--json"))["values"]
    for key in ("design.gpus", "site.racks", "train.verdict", "budget.total"):
        assert values[key] == starter.plain(starter.line(key))


def assert_has_all_data(data):
    for folder in ("catalogs", "resources", "docs"):
        files = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("[!.]*") if path.is_file()]
        assert files
        assert [file for file in files if not (data / file).is_file()] == []
