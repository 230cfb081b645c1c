"""A change that is worked out off the GUI thread, and that nothing the user does next can overtake."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from shiboken6 import isValid

from planner.gui.tasks.thread_safety import workers

T = TypeVar("T")

_CHANGES = ThreadPoolExecutor(1, "change")
_ACTS = {
    QEvent.Type.ShortcutOverride,
    QEvent.Type.KeyPress,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.Drop,
    QEvent.Type.Close,
}


class Pending(QObject, Generic[T]):
    """Calls `due` when the work ends, or sooner if the user presses anything, until `stop` is called."""

    def __init__(self, parent: QObject, work: Callable[[], T], due: Callable[[], None]) -> None:
        super().__init__(parent)
        self._due: Callable[[], None] | None = due
        self._future = workers().start(_CHANGES, work, self._call)
        # A window hears each press once, before any widget. The Enter that began this work is still passing widgets.
        for window in QGuiApplication.allWindows():
            window.installEventFilter(self)

    def result(self) -> T:
        """Waits for the work, and raises what it raised."""
        return self._future.result()

    def stop(self) -> None:
        self._due = None
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ACTS:
            self._call()
        return False

    def _call(self) -> None:
        if self._due is not None and isValid(self):
            self._due()
