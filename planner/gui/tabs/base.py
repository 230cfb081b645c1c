"""Tabs cost nothing until they are first shown, and draw nothing while hidden."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from planner.gui import theme
from planner.gui.document import Document

_SCROLLED_HEIGHT = 720


class ScrolledTab(QScrollArea):
    """Gives a tab a usable height on a short screen."""

    def __init__(self, tab: QWidget) -> None:
        super().__init__()
        self._tab = tab
        self.setProperty("role", "plain")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(tab)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A resizable widget would take the far greater height that its wrapped labels and tables ask for.
        room = self.viewport().size()
        self._tab.resize(room.width(), max(room.height(), _SCROLLED_HEIGHT))
        super().resizeEvent(event)


class LazyTab(QWidget):
    """It has no layout, which would pass each change of text on to the tab widget and have that paint all again."""

    def __init__(self, build: Callable[[], QWidget], *, scrolls: bool = False) -> None:
        super().__init__()
        self._build, self._scrolls = build, scrolls
        self.built: QWidget | None = None
        self._held: QWidget | None = None
        self._least = QSize(0, 0)

    def content(self) -> QWidget:
        if self.built is None:
            self.built = self._build()
            self._held = ScrolledTab(self.built) if self._scrolls else self.built
            self._held.setParent(self)
            self._held.resize(self.size())
            self._held.show()
            self._follow_least_size()
        return self.built

    def minimumSizeHint(self) -> QSize:
        return self._least

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest and self._is_too_small:
            self._follow_least_size()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._held is not None:
            self._held.resize(self.size())
            self._follow_least_size()

    @property
    def _is_too_small(self) -> bool:
        return self._held is not None and self._held.minimumSizeHint().expandedTo(self.size()) != self.size()

    def _follow_least_size(self) -> None:
        if self._held is not None and (least := self._held.minimumSizeHint()) != self._least:
            self._least = least
            self.updateGeometry()

    def setVisible(self, visible: bool) -> None:
        # Before Qt lays the tab out. The first tab is also "shown" on being added to a window that is still hidden.
        if visible and self.window().isVisible():
            self.content()
        super().setVisible(visible)


class LiveTab(QWidget):
    """Follows the document while it is in view, and catches up when it comes back."""

    line_wanted = Signal(str)
    """Asks the window to go to a line, which may be on another tab."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._is_stale = True
        document.changed.connect(self.invalidate)
        theme.events.changed.connect(self.invalidate)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self._is_stale = False
            self.refresh()
