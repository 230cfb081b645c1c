"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It raises Cancelled to stop the work."""


class Cancelled(Exception):
    """The user stopped the work."""


def ignore_progress(share: float) -> None:
    """For callers that have nothing to show."""
