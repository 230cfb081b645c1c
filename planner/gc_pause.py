"""The only switches of Python's cycle collector. It is paused for as long as anyone has a reason."""

import atexit
import gc
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from threading import Lock

WINDOW_STARTING = "the window is starting"

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000

_lock = Lock()
_reasons: set[Hashable] = set()
_was_enabled = False


def pause(reason: Hashable) -> None:
    global _was_enabled
    with _lock:
        if not _reasons:
            _was_enabled = gc.isenabled()
            gc.disable()
        _reasons.add(reason)


def resume(reason: Hashable) -> None:
    """Pauses may end in any order, and on any thread. Ending one twice does nothing."""
    with _lock:
        if reason in _reasons:
            _reasons.remove(reason)
            if _was_enabled and not _reasons:
                gc.enable()


@contextmanager
def collector_paused(reason: Hashable = None) -> Iterator[None]:
    """For making many lasting objects, which the collector would scan again and again."""
    reason = reason or object()
    pause(reason)
    try:
        yield
    finally:
        resume(reason)


def collect_recent() -> None:
    """On the calling thread, even during a pause."""
    gc.collect(1)


def exempt_existing() -> None:
    """What exists now lasts as long as the process, so it need never be scanned."""
    gc.freeze()


def collect_seldom() -> None:
    """For a command: most make lasting objects and end before a collection would have freed anything."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def skip_collection_at_exit() -> None:
    atexit.register(gc.freeze)
