"""The `planner` command."""

import argparse
import atexit
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from planner.commands import COMMANDS
from planner.errors import InputError
from planner.gc_pause import collect_seldom, collector_paused, exempt_existing, skip_collection_at_exit
from planner.streams import OutputLost, plain_streams, settle_encoding
from planner.version import PRODUCT, __version__


def run() -> NoReturn:
    """The whole process. After a command, it ends without freeing Python's objects one by one."""
    finished: list[int] = []
    if sys.argv[1:] and sys.argv[1] in COMMANDS:
        # Registered first, so that it runs after the libraries' own handlers.
        atexit.register(_end_at_once, finished)
    finished.append(main())
    sys.exit(finished[0])


def _end_at_once(finished: Sequence[int]) -> None:
    for status in finished:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    settle_encoding()
    if words and words[0] in COMMANDS:
        module, summary = COMMANDS[words[0]]
        parser = argparse.ArgumentParser(
            prog=f"planner {words.pop(0)}", description=f"{summary[0].upper()}{summary[1:]}."
        )
    else:
        module, parser = "window", _window_parser()
    with collector_paused():
        command = import_module(f"planner.commands.{module}")
        if argv is None:
            _tune_own_process(opens_window=module == "window")
    command.configure(parser)
    # Later versions of argparse colour their help, so it is printed before escape codes are made harmless.
    arguments = parser.parse_args(words)
    with plain_streams():
        try:
            status: int = command.run(arguments)
            if sys.stdout:
                sys.stdout.flush()
        except (InputError, OutputLost) as problem:
            print(f"planner: {problem}", file=sys.stderr)
            return 2
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants.
            return 0
        except KeyboardInterrupt:
            return 130
    return status


def _tune_own_process(*, opens_window: bool) -> None:
    exempt_existing()
    skip_collection_at_exit()
    if not opens_window:
        collect_seldom()
    # Pydantic would read the metadata of every installed package, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:8}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="planner",
        description=f"{PRODUCT}: size and budget GPU clusters. With no command, opens the window.",
        epilog=f"commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{PRODUCT} {__version__}")
    return parser
