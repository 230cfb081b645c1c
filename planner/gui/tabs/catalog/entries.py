"""The table of one kind of entry, with the buttons that act on the selected rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from planner.catalog.compute import Accelerator, System
from planner.catalog.entry import Entry
from planner.gui.document import Document
from planner.gui.widgets import messages
from planner.gui.widgets.basics import IconButton, column, row, table_note
from planner.gui.widgets.columns import on_two_lines
from planner.gui.widgets.details import filter_box
from planner.gui.widgets.table_view import ReportTableView
from planner.report.line_names import full_label
from planner.report.pages.catalog import attributes, catalog_table, side_by_side
from planner.sheet import Setting
from planner.sizing.group_lines import can_take

if TYPE_CHECKING:
    from planner.gui.catalog.commands import CatalogActions

_ROOM_FOR_TOOLS = 880


class EntryTable(QFrame):
    pointed_at = Signal(object, object)
    """With the entry and the attribute of the current cell. Either may be None."""
    narrowed = Signal()
    noted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.kind: type[Entry] = Accelerator
        self._by_row: dict[int, Entry] = {}
        self._compared: list[Entry] = []
        self.table, self.comparison = ReportTableView(), ReportTableView()
        self.filter, self.note = filter_box("Filter the catalog"), table_note()
        self.use, self.compare = self._button("Use in design", self._use), QPushButton("Side by side")
        self.add = self._button("Add…", lambda: self._actions.add(self.kind))
        self.duplicate = self._button("Duplicate…", lambda: self._actions.duplicate(self.selected()[0]))
        self.what_if = self._button("What if…", self._what_if)
        self.what_if.setToolTip("Make an accelerator like the selected one, with other HBM stacks")
        self.edit = self._button("Edit…", lambda: self._actions.edit(self.selected()[0]))
        self.delete = self._button("Delete", lambda: self._actions.delete(self.selected()[0]))
        self.export = self._button("Export…", lambda: self._actions.export(self.kind))
        self.enlarge = IconButton("enlarge", "Enlarge the table")
        self.enlarge.setCheckable(True)
        self.compare.setCheckable(True)
        self.compare.setToolTip("Select two or more rows with Ctrl or Shift, then compare them")
        self.use.setProperty("role", "primary")
        self.comparison.hide()
        self.table.freeze_first_column()
        self.table.keep_rows_on_one_line()
        self.setProperty("role", "card")
        editing = (self.add, self.duplicate, self.what_if, self.edit, self.delete, self.export, self.enlarge)
        self._first_tools, self._editing = row(self.filter, self.use, self.compare, None, spacing=5), QWidget()
        self._editing.setLayout(row(None, *editing, spacing=5))
        self._first_tools.addWidget(self._editing)
        self._tools = tools = column(self._first_tools, spacing=4)
        self.setLayout(column(tools, self.table, self.comparison, self.note, margin=6, spacing=4))
        self.filter.textChanged.connect(self._narrow)
        self.compare.toggled.connect(self._show_comparison)
        self.table.current_moved.connect(self._point_in_table)
        self.comparison.current_moved.connect(self._point_in_comparison)
        self.table.selectionModel().selectionChanged.connect(self._offer_buttons)
        self.table.table_model.modelReset.connect(self._offer_buttons)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a narrow screen the buttons take a second row, or they would squeeze the filter out."""
        super().resizeEvent(event)
        rows = (self._first_tools, self._tools)
        wanted, other = rows if self.width() >= _ROOM_FOR_TOOLS else reversed(rows)
        if wanted.indexOf(self._editing) < 0:
            other.removeWidget(self._editing)
            wanted.addWidget(self._editing)

    def show_kind(self, kind: type[Entry]) -> None:
        sized = self._document.sized
        if kind is not self.kind:
            self.kind = kind
            self.compare.setChecked(False)
            self.filter.blockSignals(True)
            self.filter.clear()
            self.filter.blockSignals(False)
            self.table.set_filter("")
            self.table.horizontalScrollBar().setValue(0)
        # Today's catalog, then the entries that exist only in this plan.
        own = [
            entry for entry in sized.plan.catalog.get(kind.kind, {}).values() if not sized.library.find(kind, entry.id)
        ]
        entries = [*sized.library.all(kind), *own]
        table = catalog_table(kind, entries, sized)
        self._by_row = {id(listed): entry for listed, entry in zip(table.rows, entries, strict=True)}
        self.table.show_table(replace(table, columns=[on_two_lines(heading) for heading in table.columns]))
        self._show_comparison()

    def listed(self) -> list[Entry]:
        """Those that pass the filter, in the order shown."""
        return [self._by_row[id(listed)] for listed in self.table.table_model.rows if id(listed) in self._by_row]

    def selected(self) -> list[Entry]:
        listed = self.listed()
        return [listed[position] for position in self.table.selected_rows() if position < len(listed)]

    @cached_property
    def _actions(self) -> "CatalogActions":
        from planner.gui.catalog.commands import CatalogActions

        return CatalogActions(self, self._document)

    def _button(self, text: str, run: Callable[[], object]) -> QPushButton:
        button = QPushButton(text)
        button.clicked.connect(lambda: run())
        return button

    def _uses(self, entry: Entry) -> list[tuple[str, str, str]]:
        """Each way to use an entry: what to call it, the key and the value. An accelerator comes in a system."""
        sized = self._document.sized
        if isinstance(entry, Accelerator):
            systems = [system for system in sized.catalog.all(System) if system.accelerator == entry.id]
            key = sized.shown_purchase.s.key("system")
            return [(system.name, key, system.id) for system in systems]
        return [
            (full_label(sized, line), line.key, entry.id)
            for line in sized.sheet
            if isinstance(line, Setting) and can_take(line, entry)
        ]

    def _use(self) -> None:
        entry = self.selected()[0]
        uses = self._uses(entry)
        question = "In which system?" if isinstance(entry, Accelerator) else "For what?"
        if (position := messages.ask_which(self, "Use in design", question, [use[0] for use in uses])) is not None:
            _, key, value = uses[position]
            with messages.refusals_shown(self, f"{entry.name} cannot be used."):
                self._document.edit({key: value}, f"Use {entry.name}")
                now = self._document.sized
                self.noted.emit(f"{full_label(now, now.line(key))} is now {now.text(key)}.")

    def _what_if(self) -> None:
        base = self.selected()[0]
        assert isinstance(base, Accelerator)
        self._actions.what_if(base)

    def _narrow(self, words: str) -> None:
        self.compare.setChecked(False)
        self.table.set_filter(words)
        self.narrowed.emit()

    def _is_users(self, entry: Entry) -> bool:
        library = self._document.sized.library
        return (entry.kind, entry.id) in library.own or library.find(type(entry), entry.id) is None

    def _offer_buttons(self) -> None:
        selected = self.selected()
        self.what_if.setVisible(self.kind is Accelerator)
        for button in (self.duplicate, self.what_if, self.edit):
            button.setEnabled(len(selected) == 1)
        self.delete.setEnabled(len(selected) == 1 and self._is_users(selected[0]))
        self.use.setEnabled(len(selected) == 1 and bool(self._uses(selected[0])))
        self.compare.setEnabled(len(selected) > 1 or self.compare.isChecked())

    def _show_comparison(self) -> None:
        self._compared = self.selected() if self.compare.isChecked() else []
        if self._compared:
            self.comparison.show_table(side_by_side(self._compared, self._document.sized.catalog))
        self.comparison.setVisible(bool(self._compared))
        self.table.setVisible(not self._compared)
        self.note.setText((self.comparison if self._compared else self.table).table_model.table.note)
        self._offer_buttons()

    def _point_in_table(self) -> None:
        if (current := self.table.current_row()) is not None:
            columns = dict(enumerate(attributes(self.kind)[1:], 1))
            self.pointed_at.emit(self._by_row.get(id(current)), columns.get(self.table.currentIndex().column()))

    def _point_in_comparison(self) -> None:
        current, position = self.comparison.current_row(), self.comparison.currentIndex().column() - 1
        if current is not None and 0 <= position < len(self._compared):
            attribute = next((each for each in attributes(self.kind) if each.id == current.id), None)
            self.pointed_at.emit(self._compared[position], attribute)
