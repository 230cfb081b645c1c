"""The table of groups: its columns, its cursor and its editors."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from planner.catalog.compute import System
from planner.gui import theme
from planner.gui.inputs.editors import OptionBox
from planner.gui.tabs.fleet.model import FIRST_NUMBER, HEADINGS, SWATCH, GroupsModel
from planner.gui.widgets import grid
from planner.gui.widgets.columns import NARROWEST_TEXT, fitted_widths
from planner.gui.widgets.grid import Grid, Index
from planner.report.pages.fleet_groups import KINDS
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_editing import Column

_PADDING, _WIDEST_COLUMN = 16, 320
_INVITATION = (
    "No nodes yet. Add those that you own, or paste them from a spreadsheet:\nname, system, nodes, first year."
)


class _Editors(QStyledItemDelegate):
    def __init__(self, table: "GroupsTable") -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._table.groups
        column = model.typed_column(index)
        if column not in (Column.KIND, Column.SYSTEM):
            text_box = QLineEdit(parent)
            text_box.setAlignment(index.data(grid.ALIGNMENT))
            return text_box
        box = OptionBox()
        box.setParent(parent)
        systems = (system.short_name for system in model.sized.catalog.all(System))
        box.addItems(list(KINDS.values()) if column is Column.KIND else sorted(systems, key=str.casefold))
        if column is Column.SYSTEM:
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            completer = box.completer()
            assert completer is not None
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        box.activated.disconnect()
        # Leaving an editor commits it. That waits until the list has dealt with the click or the key.
        box.activated.connect(lambda: QTimer.singleShot(0, box, lambda: self._leave(box)))
        return box

    def _leave(self, editor: QWidget) -> None:
        if editor.hasFocus():
            self._table.setFocus()

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        text = index.data(grid.EDIT)
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(text))
        if (text_box := editor.lineEdit() if isinstance(editor, QComboBox) else editor) is not None:
            assert isinstance(text_box, QLineEdit)
            text_box.setText(text)
            text_box.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox | QLineEdit)
        model.setData(index, editor.currentText() if isinstance(editor, QComboBox) else editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._table.visualRect(index)
        if isinstance(editor, QComboBox):
            # Its lists are as wide as it is, and systems' names differ at their ends.
            cell.setWidth(max(cell.width(), min(editor.view().sizeHintForColumn(0) + 2 * _PADDING, _WIDEST_COLUMN)))
        editor.setGeometry(cell)


class GroupsTable(Grid):
    moved = Signal()
    """The user has gone to another cell."""

    def __init__(self, sized: EvaluatedDesign) -> None:
        super().__init__()
        self.groups = GroupsModel(sized, self)
        self._widths: list[int] = []
        self._is_following = False
        self.setModel(self.groups)
        self.setItemDelegate(_Editors(self))
        self.setAccessibleName("Groups of nodes")
        self.setAlternatingRowColors(True)
        self.setIconSize(SWATCH)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionsClickable(False)

    def show_groups(self, sized: EvaluatedDesign) -> None:
        """The cursor follows the group in view."""
        self._is_following, column = True, max(self.currentIndex().column(), 0)
        self.groups.show_groups(sized)
        if (row := self.groups.row_of(sized.shown_group.id)) not in (None, self.currentIndex().row()):
            self.setCurrentIndex(self.groups.index(row or 0, column))
        self._is_following = False
        self._measure_columns()

    def current_id(self) -> str:
        return self.groups.rows[self.currentIndex().row()].id if self.currentIndex().isValid() else ""

    def selected_ids(self) -> list[str]:
        return [self.groups.rows[row].id for row in self.selected_rows()] or list(filter(None, [self.current_id()]))

    def go_to_line(self, key: str) -> bool:
        for row, group in enumerate(self.groups.rows):
            for column, cell in enumerate(group.cells):
                if cell.key == key:
                    self.setCurrentIndex(self.groups.index(row, column))
                    return True
        return False

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_following:
            self.moved.emit()

    def moveCursor(self, action: Grid.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab in an editor goes on to the next cell that can be typed in."""
        moves = {Grid.CursorAction.MoveNext: 1, Grid.CursorAction.MovePrevious: -1}
        if action not in moves or not (current := self.currentIndex()).isValid():
            return super().moveCursor(action, modifiers)
        place = current.row() * len(Column) + min(current.column(), len(Column) - 1) + moves[action]
        return self.groups.index(*divmod(place % (self.groups.rowCount() * len(Column)), len(Column)))

    def focusNextPrevChild(self, forward: bool) -> bool:
        """An open list of matches hands Tab straight to its editor, and the cursor would leave for the form."""
        editor = self.indexWidget(self.currentIndex())
        if not isinstance(editor, QComboBox):
            return super().focusNextPrevChild(forward)
        if (completer := editor.completer()) is not None and (matches := completer.popup()) is not None:
            matches.hide()
        hints = QStyledItemDelegate.EndEditHint
        self.commitData(editor)
        self.closeEditor(editor, hints.EditNextItem if forward else hints.EditPreviousItem)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.state() is not Grid.State.EditingState and self.groups.typed_column(self.currentIndex()):
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if not self.groups.rows:
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, _INVITATION)
            elif self.hasFocus():
                # Whole rows are selected, so the cell that typing goes to needs a mark of its own.
                painter.setPen(QColor(theme.colours().accent))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _measure_columns(self) -> None:
        advance, rows = self.fontMetrics().horizontalAdvance, self.groups.rows
        widths = [
            min(max(map(advance, {heading, *(row.cells[at].text for row in rows)})) + _PADDING, _WIDEST_COLUMN)
            for at, heading in enumerate(HEADINGS)
        ]
        widths[0] += SWATCH.width() + _PADDING // 2
        if widths != self._widths:
            self._widths = widths
            self._fit_columns()

    def _fit_columns(self) -> None:
        if self._widths:
            least = [NARROWEST_TEXT] * FIRST_NUMBER + self._widths[FIRST_NUMBER:]
            for column, width in enumerate(fitted_widths(self._widths, least, self.viewport().width())):
                self.setColumnWidth(column, width)
