"""Keeps worker threads away from Qt's objects, which crash if touched while the GUI thread uses or deletes them."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from planner import gc_pause

T = TypeVar("T")

_COLLECT_MS = 500


class Workers(QObject):
    """It outlives every window, so a thread can always signal through it.

    Python collects garbage on whichever thread is allocating, and would delete discarded plots there. So while any
    work runs, a timer collects on the GUI thread instead. Its last round comes after the result is painted, since
    scanning a new sheet takes longer than showing it.
    """

    _returned = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running = 0
        self._collector = QTimer(self, interval=_COLLECT_MS)
        self._collector.timeout.connect(self.collect)
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def start(self, pool: Executor, work: Callable[[], T], then: Callable[[], None]) -> Future[T]:
        """`then` is called on the GUI thread."""
        if not self._collector.isActive():
            gc_pause.pause(self)
            self._collector.start()
        self.running += 1
        future = pool.submit(work)
        future.add_done_callback(lambda _: self._returned.emit(then))
        return future

    def _finish(self, then: Callable[[], None]) -> None:
        self.running -= 1
        if not self.running:
            self._collector.start()
        then()

    def collect(self) -> None:
        gc_pause.collect_recent()
        if not self.running:
            self._collector.stop()
            gc_pause.resume(self)


@cache
def workers() -> Workers:
    return Workers()
