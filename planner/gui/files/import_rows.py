"""The rows of an imported file: what became of each, and the class of each outage."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from planner.gui.widgets import grid
from planner.gui.widgets.basics import column, label, row, tip
from planner.gui.widgets.grid import ROOT, Index
from planner.gui.widgets.table_view import ReportTableView
from planner.importers.questions import Ledger
from planner.importers.tables.times import moment_text
from planner.report.page import Cell, Row, Table
from planner.sheet.formatting import grouped
from planner.studies.reliability import Outage, OutageClass

_MEANINGS = {
    OutageClass.FAILURE: "A fault of the node. It counts towards the time between failures.",
    OutageClass.SHARED: "One cause for many nodes, such as cooling. It counts as downtime only.",
    OutageClass.PLANNED: "Maintenance. It counts as planned downtime.",
    OutageClass.IGNORE: "Left out altogether.",
}


class LedgerModel(QAbstractTableModel):
    """The skipped rows, then the used ones. Cells are made on demand, since a log may have millions."""

    _HEADINGS = ("Row", "Outcome", "Why")

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._ledger = Ledger((), ())

    def show_ledger(self, ledger: Ledger) -> None:
        self.beginResetModel()
        self._ledger = ledger
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._ledger.skipped) + len(self._ledger.used)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = grid.DISPLAY) -> Any:
        if orientation is not grid.HORIZONTAL:
            return None
        return {grid.DISPLAY.value: self._HEADINGS[section], grid.ALIGNMENT.value: grid.LEFT}.get(role)

    def data(self, index: Index, role: int = grid.DISPLAY) -> Any:
        if role != grid.DISPLAY or not index.isValid():
            return None
        skipped, position = self._ledger.skipped, index.row()
        if position < len(skipped):
            return (str(skipped[position].row), "Skipped", skipped[position].reason)[index.column()]
        return (str(self._ledger.used[position - len(skipped)]), "Used", "")[index.column()]


class OutageList(QWidget):
    reclassified = Signal(object)
    """With the new class of each chosen row, by its number."""

    def __init__(self) -> None:
        super().__init__()
        self.table = ReportTableView()
        self.buttons = {kind: QPushButton(kind.title()) for kind in OutageClass}
        for kind, button in self.buttons.items():
            button.setAutoDefault(False)
            button.setToolTip(tip(_MEANINGS[kind]))
            button.clicked.connect(lambda _=False, kind=kind: self._reclassify(kind))
        choices = row(label("Count the selected rows as"), *self.buttons.values(), None)
        self.setLayout(column(self.table, choices, margin=6))
        self.table.selectionModel().selectionChanged.connect(self._offer_buttons)

    def show_outages(self, outages: Sequence[Outage], ledger: Ledger) -> None:
        left_out = dict(ledger.skipped)
        rows = [
            Row(
                [
                    Cell(str(outage.row), outage.row),
                    Cell(min(outage.nodes) if len(outage.nodes) == 1 else f"{grouped(len(outage.nodes))} nodes"),
                    Cell(moment_text(outage.start)),
                    Cell(moment_text(outage.end) if math.isfinite(outage.end) else "still open"),
                    Cell(outage.kind.title(), marked=outage.kind is OutageClass.FAILURE and outage.row not in left_out),
                    Cell(outage.note),
                    Cell(left_out.get(outage.row, "")),
                ]
            )
            for outage in outages
        ]
        self.table.show_table(
            Table("Outages", ("Row", "Node", "Start", "End", "Counts as", "Note", "Why it is skipped"), rows)
        )
        self._offer_buttons()

    def _offer_buttons(self) -> None:
        for button in self.buttons.values():
            button.setEnabled(self.table.selectionModel().hasSelection())

    def _reclassify(self, kind: OutageClass) -> None:
        shown = self.table.table_model.rows
        self.reclassified.emit({int(shown[at].cells[0].text): kind.value for at in self.table.selected_rows()})
