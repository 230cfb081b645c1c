"""The worksheet: every line of a topic with its value, unit and source. A computed line can be overridden."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from planner.gui import theme
from planner.gui.widgets import grid
from planner.gui.widgets.basics import tip
from planner.gui.widgets.columns import more_height
from planner.gui.widgets.grid import ROOT, Grid, Index
from planner.gui.widgets.line_grid import LineGrid
from planner.sheet import Check, Choice, Confidence, Formula, Line, Setting
from planner.sheet.formatting import describe
from planner.sheet.lines import LinkedInput, Worded
from planner.sheet.sources import COMPUTED
from planner.sheet.typed_numbers import to_edit
from planner.sheet.value_text import is_settable
from planner.sizing.evaluated_design import EvaluatedDesign

NAME, VALUE, UNIT, RESET, SURENESS, SOURCE = range(6)
_HEADINGS = ("Line", "Value", "Unit", "", "How sure", "Source")
_DOUBTFUL = (Confidence.ESTIMATE, Confidence.UNKNOWN)
_LOOK_ROLES = (grid.ALIGNMENT, grid.FONT, grid.FOREGROUND, grid.BACKGROUND, grid.DECORATION)
_ROLES = {grid.DISPLAY, grid.EDIT, grid.TOOL_TIP, *_LOOK_ROLES}


class WorksheetModel(QAbstractTableModel):
    """A row is a line, or the heading of a group."""

    edited = Signal(str, str)

    def __init__(self, sized: EvaluatedDesign, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.sized = sized
        self.rows: list[Line | str] = []
        self._groups: Mapping[str, Sequence[Line]] = {}
        self._words: list[str] = []
        self._bold = QFont()
        self._bold.setBold(True)

    def show_lines(self, sized: EvaluatedDesign, groups: Mapping[str, Sequence[Line]]) -> None:
        self._groups = groups
        self._arrange(sized)

    def set_filter(self, text: str) -> None:
        self._words = text.casefold().split()
        self._arrange(self.sized)

    def line(self, index: Index) -> Line | None:
        row = self.rows[index.row()] if index.isValid() else None
        return row if isinstance(row, Line) else None

    def row_of(self, key: str) -> int | None:
        return next((at for at, row in enumerate(self.rows) if isinstance(row, Line) and row.key == key), None)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = grid.DISPLAY) -> Any:
        if orientation is not grid.HORIZONTAL:
            return None
        if role == grid.ALIGNMENT:
            return grid.RIGHT if section == VALUE else grid.LEFT
        return _HEADINGS[section] if role == grid.DISPLAY else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return grid.NO_FLAGS
        return grid.EDITABLE if index.column() == VALUE and _can_be_typed(self.line(index)) else grid.READ_ONLY

    def data(self, index: Index, role: int = grid.DISPLAY) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        row, column = self.rows[index.row()], index.column()
        if role == grid.ALIGNMENT:
            return grid.RIGHT if column == VALUE else grid.LEFT
        if not isinstance(row, str):
            return self._line_data(row, column, role)
        if role == grid.BACKGROUND:
            return QColor(theme.colours().window)
        if role == grid.FONT:
            return self._bold
        return row if role == grid.DISPLAY and column == NAME else None

    def setData(self, index: Index, value: Any, role: int = grid.EDIT) -> bool:
        line = self.line(index)
        if role != grid.EDIT or line is None or self.flags(index) != grid.EDITABLE or value == self.data(index, role):
            return False
        self.edited.emit(line.key, str(value))
        return True

    def _line_data(self, line: Line, column: int, role: int) -> Any:
        sized = self.sized
        if role == grid.DISPLAY:
            return self._text(line, column)
        if role == grid.FONT:
            return self._bold if column == VALUE and line.key in sized.entered else None
        if role == grid.BACKGROUND:
            return QColor(theme.colours().caution_tint) if sized.is_typed_over(line) else None
        if role == grid.FOREGROUND:
            return None if column == NAME else QColor(self._colour(line, column))
        if role == grid.DECORATION:
            return theme.icon("reset") if column == RESET and line.key in sized.entered else None
        if role == grid.EDIT:
            return to_edit(line, sized[line]) if _can_be_typed(line) and math.isfinite(sized[line]) else ""
        if column == RESET:
            return tip("Reset to the computed or default value.") if line.key in sized.entered else None
        if column == VALUE:
            return tip(sized.text(line, 6), "Double-click to enter your own figure." if _can_be_typed(line) else "")
        return tip(str(sized.source(line))) if column in (SURENESS, SOURCE) else tip(line.label, line.help)

    def _text(self, line: Line, column: int) -> str:
        sized = self.sized
        if column == NAME:
            return sized.label(line)
        if column == VALUE:
            return sized.number(line)
        if column == UNIT:
            return "" if isinstance(line, Worded | Setting | Check) else line.unit.label(sized.sheet.currency)
        if column == RESET:
            return ""
        if isinstance(line, Formula) and sized.is_typed_over(line) and not sized.quote_behind(line):
            computed = describe(sized.computed(line), line.unit, sized.sheet.currency, 4)
            return "overridden" if column == SURENESS else f"{computed} by the formula"
        source = sized.source(line)
        if column == SURENESS:
            return source.confidence.value.removeprefix("reported ")
        return "" if source == COMPUTED else f"{source.name} ({source.date})" if source.date else source.name

    def _colour(self, line: Line, column: int) -> str:
        colours = theme.colours()
        if column == VALUE:
            if isinstance(line, Check):
                return colours.good if self.sized[line] == 1 else colours.bad
            is_input = isinstance(line, LinkedInput) or not isinstance(line, Formula)
            return colours.accent if is_input and _can_be_typed(line) else colours.text
        is_doubtful = column == SURENESS and self.sized.source(line).confidence in _DOUBTFUL
        return colours.caution if is_doubtful else colours.muted

    def _arrange(self, sized: EvaluatedDesign) -> None:
        self.sized = sized
        rows: list[Line | str] = []
        for heading, lines in self._groups.items():
            if kept := [line for line in lines if self._matches(heading, line)] if self._words else lines:
                rows += [heading, *kept]
        if list(map(_identity, rows)) != list(map(_identity, self.rows)):
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, SOURCE))

    def _matches(self, heading: str, line: Line) -> bool:
        text = f"{heading} {line.label} {line.key} {self._text(line, SURENESS)} {self._text(line, SOURCE)}".casefold()
        return all(word in text for word in self._words)


def _identity(row: Line | str) -> str:
    return row if isinstance(row, str) else row.key


def _can_be_typed(line: Line | None) -> bool:
    return line is not None and not isinstance(line, Setting) and is_settable(line)


class _ValueDelegate(QStyledItemDelegate):
    """A list for a choice, and a text box for the rest."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        if isinstance(model, WorksheetModel) and isinstance(line := model.line(index), Choice):
            box = QComboBox(parent)
            box.addItems(line.options)
            box.activated.connect(box.clearFocus)
            return box
        return super().createEditor(parent, option, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, editor.property("currentText" if isinstance(editor, QComboBox) else "text"))


class WorksheetView(LineGrid):
    line_selected = Signal(str)
    line_edited = Signal(str, str)
    """With a key and the typed text, which is empty for a reset."""

    def __init__(self, sized: EvaluatedDesign) -> None:
        super().__init__()
        self.worksheet = WorksheetModel(sized, self)
        self.setModel(self.worksheet)
        self._tall: dict[int, int] = {}
        self.setAccessibleName("Worksheet")
        self.setWordWrap(True)
        self.worksheet.modelReset.connect(self._fit_rows)
        self.setItemDelegateForColumn(VALUE, _ValueDelegate(self))
        self.horizontalHeader().setMinimumSectionSize(24)
        self.add_command("Enter your own figure").triggered.connect(self._edit_current)
        reset = self.add_command("Reset to the computed or default value", QKeySequence.StandardKey.Delete)
        reset.triggered.connect(self._reset_current)
        self.clicked.connect(self._click)
        self.activated.connect(self._edit_current)
        self.selectionModel().currentRowChanged.connect(self._select)
        # Queued, so that the table is not rebuilt while its editor is closing.
        self.worksheet.edited.connect(self.line_edited, Qt.ConnectionType.QueuedConnection)

    def set_filter(self, text: str) -> None:
        self.worksheet.set_filter(text)

    def line_to_edit(self, index: Index) -> Line | None:
        line = self.worksheet.line(index)
        return line if _can_be_typed(line) else None

    def select_line(self, key: str) -> bool:
        if (row := self.worksheet.row_of(key)) is None:
            return False
        index = self.worksheet.index(row, VALUE)
        self.setCurrentIndex(index)
        self.scrollTo(index, Grid.ScrollHint.PositionAtCenter)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        digit, width = self.fontMetrics().horizontalAdvance("0"), self.viewport().width()
        value = max(width // 7, 18 * digit)
        spare = width - value - 30 * digit - 24
        for column, wide in (
            (NAME, max(min(int(width * 0.35), spare), 24 * digit)),
            (VALUE, value),
            (UNIT, 12 * digit),
            (SOURCE, 6 * digit),
        ):
            self.setColumnWidth(column, wide)
        self.setColumnWidth(RESET, 24)
        self.setColumnWidth(SURENESS, 12 * digit)
        if event.size().width() != event.oldSize().width():
            self._fit_rows()

    def _fit_rows(self) -> None:
        """A long name takes more lines."""
        sized, font, usual = self.worksheet.sized, self.font().toString(), self.verticalHeader().defaultSectionSize()
        width, tall = self.columnWidth(NAME), {}
        surely_fits = width // self.fontMetrics().horizontalAdvance("0") - 2
        for at, row in enumerate(self.worksheet.rows):
            if len(name := row if isinstance(row, str) else sized.label(row)) > surely_fits:
                tall[at] = more_height(name, width, font, isinstance(row, str))
        for at in self._tall.keys() | tall.keys():
            self.setRowHeight(at, usual + tall.get(at, 0))
        self._tall = tall

    def _select(self, index: Index) -> None:
        if (line := self.worksheet.line(index)) is not None:
            self.line_selected.emit(line.key)

    def _click(self, index: Index) -> None:
        if index.column() == RESET:
            self._reset_current()

    def _edit_current(self) -> None:
        index = self.currentIndex().siblingAtColumn(VALUE)
        if self.worksheet.flags(index) == grid.EDITABLE and self.indexWidget(index) is None:
            self.setCurrentIndex(index)
            self.edit(index)

    def _reset_current(self) -> None:
        line = self.worksheet.line(self.currentIndex())
        if line is not None and line.key in self.worksheet.sized.entered:
            self.line_edited.emit(line.key, "")
