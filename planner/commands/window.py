"""`planner [PLAN]`: opens the window."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

from planner.commands import COMMANDS
from planner.errors import InputError, did_you_mean
from planner.gc_pause import WINDOW_STARTING, collector_paused

_WITHOUT_QT = ("planner.sizing.editing", "planner.report.pages.overview")
NO_DISPLAY = (
    "there is no display, so the window cannot open. "
    "Use `planner calc` to print the worksheets, or `planner export` to write a workbook, slides or a PDF."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "plan", nargs="?", type=Path, metavar="PLAN", help="a .plan.json file; default: the last plan, or the starter"
    )
    # Whatever follows a misspelt command would otherwise be blamed in its place.
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    path: Path | None = arguments.plan
    if path is not None and not os.path.exists(path):  # noqa: PTH110, since Path.exists raises on a name too long
        if path.suffix or len(path.parts) != 1:
            raise InputError(f"{path}: there is no such file.")
        advice = did_you_mean(path.name, COMMANDS) or f" The commands are {', '.join(COMMANDS)}."
        raise InputError(f"{path}: is neither a command nor a file.{advice}")
    if arguments.rest:
        raise InputError(
            f"{arguments.rest[0]}: the window takes one plan and no options. Put a command such as calc first."
        )
    if not has_display():
        raise InputError(NO_DISPLAY)
    # Starting makes many objects and no garbage. The window turns collection on again once it is up.
    with collector_paused(WINDOW_STARTING):
        # Once Qt is loaded, it reads the source of every module that is imported, so the calculation goes first.
        for module in _WITHOUT_QT:
            import_module(module)
        try:
            from planner.gui.application import run as run_window
        except ImportError:
            if missing := _missing_libraries():
                raise InputError(missing) from None
            raise
        return run_window(
            path, has_terminal=sys.stderr is not None, why_no_window=lambda: _missing_libraries() or NO_DISPLAY
        )


def _missing_libraries() -> str:
    """Asked only once Qt has failed, since trying each library takes time."""
    from planner.system_libraries import missing_libraries_text

    return missing_libraries_text()


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in names)
