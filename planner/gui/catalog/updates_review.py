"""Newer catalog values: what they would change in the plan, and the user's choice of them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.widgets.basics import column, label, open_at, row
from planner.gui.widgets.table_view import ReportTableView
from planner.importers.previews.catalog import adopt_entries
from planner.report.imports.changes import entry_changes_table, plan_changes_table
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.plan_files import catalog_updates


class UpdatesReview(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document, self._updates = document, catalog_updates(document.sized)
        self._outcome: EvaluatedDesign | None = None
        self.choices, self.fields, self.figures = QListWidget(), ReportTableView(), ReportTableView()
        self.problem = label(role="error", wrap=True)
        self.choices.setAccessibleName("Entries to update")
        self.choices.setFixedWidth(280)
        for update in self._updates:
            state = Qt.CheckState.Checked if update.is_newer else Qt.CheckState.Unchecked
            QListWidgetItem(update.in_library.name, self.choices).setCheckState(state)
        buttons = QDialogButtonBox()
        buttons.addButton("Keep the plan’s values", QDialogButtonBox.ButtonRole.RejectRole)
        self.take = buttons.addButton("Take the ticked values", QDialogButtonBox.ButtonRole.AcceptRole)
        effects = column(
            label("What differs", "heading"),
            self.fields,
            label(f"What that changes in {document.sized.title}", "heading"),
            self.figures,
        )
        advice = label("The plan keeps its own copy of each entry, so its figures move only when you choose.", "muted")
        entries = column(label("Entries", "heading"), self.choices)
        self.setLayout(column(advice, row(entries, effects, spacing=14), self.problem, buttons, margin=14, spacing=10))
        self.setWindowTitle("Newer catalog values")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        open_at(self, 1080, 640)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.choices.itemChanged.connect(self._show_effects)
        self._show_effects()

    def accept(self) -> None:
        if self._outcome:
            self._document.apply(self._outcome.plan, "Take newer catalog values")
            super().accept()

    def _show_effects(self) -> None:
        sized, ticked = self._document.sized, Qt.CheckState.Checked
        chosen = [update for at, update in enumerate(self._updates) if self.choices.item(at).checkState() is ticked]
        self.fields.show_table(entry_changes_table((update.in_plan, update.in_library) for update in chosen))
        try:
            self._outcome, message = adopt_entries(sized, [update.in_library for update in chosen]).sized, ""
        except InputError as problem:
            self._outcome, message = None, f"The plan cannot take these values: {problem.by_label}"
        self.figures.show_table(plan_changes_table(sized, self._outcome or sized))
        self.problem.setText(message)
        self.problem.setVisible(bool(message))
        self.take.setEnabled(bool(chosen) and self._outcome is not None)
