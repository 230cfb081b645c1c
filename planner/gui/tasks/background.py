"""Work off the GUI thread. Results and errors always come back on the GUI thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget
from shiboken6 import isValid

from planner.errors import InputError
from planner.gui.tasks.thread_safety import workers
from planner.gui.widgets.messages import show_problem
from planner.progress import Cancelled, Progress

T = TypeVar("T")

_STEPS = 1000
_POLL_MS = 50
_QUIET_MS = 300
"""Work that ends sooner than this never shows a dialog."""

# Separate threads, so that an export never waits behind a chart. Python joins them at exit.
_TASKS = ThreadPoolExecutor(2, "task")
_REFRESHES = ThreadPoolExecutor(1, "refresh")


class _Job(QObject):
    """One piece of work. It is cancelled when its owner goes or the application quits."""

    ended = Signal()

    def __init__(self, owner: QObject, pool: ThreadPoolExecutor, work: Callable[[Progress], Any]) -> None:
        super().__init__(owner)
        self.share = 0.0
        self.cancelled = Event()
        self.value: Any = None
        self.error: Exception | None = None
        owner.destroyed.connect(self.cancel, Qt.ConnectionType.DirectConnection)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.cancel)
        workers().start(pool, partial(self._run, work), self._end)

    def cancel(self) -> None:
        self.cancelled.set()

    def _report(self, share: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.share = share

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self._report(0.0)
            self.value = work(self._report)
        except Exception as error:
            self.error = error

    def _end(self) -> None:
        # Qt has deleted this object if its owner closed meanwhile, and then nobody is waiting.
        if isValid(self):
            self.deleteLater()
            self.ended.emit()


def run_with_progress(parent: QWidget, title: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
    """Run `work` behind a progress dialog with Cancel, then call `done`. An InputError is shown instead."""
    dialog = QProgressDialog(parent)
    label = QLabel(title, dialog)
    label.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setLabel(label)
    dialog.setWindowTitle(title)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumWidth(380)
    dialog.setRange(0, 0)
    dialog.setAutoReset(False)
    dialog.setMinimumDuration(_QUIET_MS)
    dialog.setValue(0)
    job, poll = _Job(parent, _TASKS, work), QTimer(dialog)

    def show_share() -> None:
        if job.share > 0 and not job.cancelled.is_set():
            dialog.setMaximum(_STEPS)
            dialog.setValue(int(min(job.share, 1) * _STEPS))

    def finish() -> None:
        poll.stop()
        dialog.reset()
        dialog.hide()
        dialog.deleteLater()
        if isinstance(job.error, InputError):
            show_problem(parent, f"{title.rstrip('….')}: stopped.", job.error.by_label)
        elif job.error is not None and not isinstance(job.error, Cancelled):
            raise job.error
        elif not job.cancelled.is_set():
            done(job.value)

    dialog.canceled.connect(job.cancel)
    poll.timeout.connect(show_share)
    poll.start(_POLL_MS)
    job.ended.connect(finish)


class LatestRunner(QObject):
    """Runs one piece of work at a time, and delivers only the result of the latest request."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: _Job | None = None
        self._waiting: tuple[Callable[[Progress], Any], Callable[[Any], None], Callable[[str], None] | None] | None = (
            None
        )

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def run(
        self, work: Callable[[Progress], T], done: Callable[[T], None], refused: Callable[[str], None] | None = None
    ) -> None:
        """`refused` gets the message of an InputError. Earlier work stops the next time it reports progress."""
        self.cancel()
        self._waiting = (work, done, refused)
        self._start_next()

    def cancel(self) -> None:
        self._waiting = None
        if self._job is not None:
            self._job.cancel()

    def _start_next(self) -> None:
        if self._job is None and self._waiting is not None:
            (work, self._done, self._refused), self._waiting = self._waiting, None
            self._job = _Job(self, _REFRESHES, work)
            self._job.ended.connect(self._finish)

    def _finish(self) -> None:
        job, self._job = self._job, None
        if job is None or job.cancelled.is_set():
            self._start_next()
        elif isinstance(job.error, InputError) and self._refused is not None:
            self._refused(job.error.by_label)
        elif job.error is not None:
            raise job.error
        else:
            self._done(job.value)
