"""Talking to the user on standard error, which leaves standard output to the planner."""

import subprocess
import sys
from pathlib import Path

_STANDARD_ERROR = 2


class SetupError(Exception):
    """Something that the user must put right. The message says how."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def succeeds(*command: str | Path) -> bool:
    """Runs a program that may neither read the planner's input nor write among its output."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=_STANDARD_ERROR) == 0
