"""What start.py does: works out what a command needs, provides it, and hands over."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import system_packages
from console import SetupError, say
from environment import ROOT, Environment

_DRAWN_WITH_QT = (".pdf", ".png", ".svg")
# A file stays on one core, so that its fixtures are built once. Sorting by number of tests would start slow files last.
_ON_ALL_CORES = ("--numprocesses=auto", "--dist=loadfile", "--no-loadscope-reorder")


def main(words: list[str]) -> int:
    environment = Environment(ROOT)
    try:
        if words[:1] == ["--test"]:
            system_packages.provide(system_packages.missing_for_tests())
            environment.prepare("test")
            os.chdir(ROOT)
            return hand_over(environment.python, "-m", "pytest", *_ON_ALL_CORES, *words[1:])
        system_packages.provide(missing_for(words))
        environment.prepare()
        # -P, since a folder called planner or numpy in the current directory must not be imported.
        return hand_over(environment.python, "-P", "-m", "planner", *words)
    except (SetupError, OSError) as problem:
        say(str(problem))
        return 2
    except KeyboardInterrupt:
        return 130


def missing_for(words: list[str]) -> list[system_packages.Need]:
    if {"-h", "--help", "--version"} & set(words):
        return []
    if words and words[0] in _commands():
        draws = words[0] == "export" and any(word.lower().endswith(_DRAWN_WITH_QT) for word in words)
        return system_packages.missing_for_drawing() if draws else []
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return system_packages.missing_for_window()
    # With no display at all, the planner says so without loading Qt.
    return system_packages.missing_for_drawing() if os.environ.get("QT_QPA_PLATFORM") else []


def _commands() -> list[str]:
    """Read from the file, since the planner is not yet installed."""
    return list(runpy.run_path(str(ROOT / "planner" / "commands" / "__init__.py"))["COMMANDS"])


def hand_over(python: Path, *arguments: str) -> int:
    """Becomes the other program where the system allows it, so that signals reach it directly."""
    command = [str(python), *arguments]
    os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)])
    if sys.platform != "win32":
        os.execv(python, command)
    return subprocess.call(command)
