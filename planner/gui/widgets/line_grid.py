"""A table of lines, in which a stray key cannot override a formula."""

from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QToolTip, QWidget

from planner.gui.widgets.grid import Grid, Index
from planner.sheet import Formula, Line
from planner.sheet.lines import LinkedInput

HOW_TO_OVERRIDE = "This figure is computed. To enter your own, double-click it, or press Enter or F2."
_DELIBERATE = Grid.EditTrigger.DoubleClicked | Grid.EditTrigger.EditKeyPressed


def is_computed(line: Line | None) -> bool:
    """A linked input is there to be entered."""
    return isinstance(line, Formula) and not isinstance(line, LinkedInput)


class LineGrid(Grid):
    """Typing starts to edit an input at once, as in a spreadsheet."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._usual_triggers = self.editTriggers()

    def line_to_edit(self, index: Index) -> Line | None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._guard()
        super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._guard()
        super().inputMethodEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt calls this with typing that opened no editor."""
        if is_computed(self.line_to_edit(index := self.currentIndex())):
            QToolTip.showText(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()), HOW_TO_OVERRIDE, self)
        else:
            super().keyboardSearch(search)

    def _guard(self) -> None:
        is_guarded = is_computed(self.line_to_edit(self.currentIndex()))
        self.setEditTriggers(_DELIBERATE if is_guarded else self._usual_triggers)
