"""The import dialog. Each change of a setting reads the file again, and nothing changes until Import."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFrame, QLineEdit, QScrollArea, QTabWidget, QWidget

from planner.errors import InputError
from planner.gui import theme
from planner.gui.catalog.history import change_catalog
from planner.gui.charts.view import ChartView
from planner.gui.document import Document
from planner.gui.files.import_decisions import DecisionTable
from planner.gui.files.import_rows import LedgerModel, OutageList
from planner.gui.files.import_settings import SettingsForm
from planner.gui.tasks.background import run_with_progress
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import column, label, row
from planner.gui.widgets.grid import Grid
from planner.gui.widgets.messages import refusals_shown
from planner.gui.widgets.table_view import ReportTableView
from planner.importers.apply_to_plan import AppliedImport
from planner.importers.outages import FleetNeeded
from planner.importers.preview import Preview
from planner.importers.previews import IMPORTS
from planner.importers.questions import BadAnswer, Question
from planner.importers.tables.columns import MissingColumn
from planner.progress import Progress
from planner.report.imports.changes import plan_changes_table
from planner.report.page import Answer, Cell, Row, Table, Verdict

_Outcome = tuple[Preview | None, AppliedImport | InputError]
_TILES = 4
_ONE_LINE = 80
_FLEET_NEEDED = Answer(
    Verdict.CAUTION,
    "Enter the nodes and the period that this log covers.",
    detail="A log does not show the nodes that never failed, and without them failures would seem more frequent.",
)
_NOT_RECOGNISED = Answer(
    Verdict.CAUTION,
    "The planner does not recognise this kind of file.",
    detail="If you know what it holds, choose that under “Read as”.",
)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, path: Path, kind: str) -> None:
        super().__init__(parent)
        self._document, self._path = document, path
        self._readings = 0
        self.preview: Preview | None = None
        self.adopted: AppliedImport | None = None
        self.form, self.banner = SettingsForm(kind), AnswerBanner()
        self.notes, self.tally = label(role="muted", wrap=True), label(role="muted")
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.tabs, self.outages, self.rows, self._chart_page = QTabWidget(), OutageList(), Grid(), QWidget()
        self.charts = (ChartView(), ChartView())
        self._chart_page.setLayout(row(*self.charts, margin=6))
        self._tables: dict[str, ReportTableView] = {}
        self.decisions = DecisionTable()
        self._ledger = LedgerModel(self)
        self.rows.setModel(self._ledger)
        self.rows.setAccessibleName("Rows of the file")
        for page in (self._chart_page, self.decisions, self.outages, self.rows):
            page.setParent(self)
            page.hide()
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.apply = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.again = buttons.addButton("Read again", QDialogButtonBox.ButtonRole.ActionRole)
        self.again.setAutoDefault(False)
        self.apply.setDefault(True)
        self._lay_out(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.again.clicked.connect(self.read)
        self.form.changed.connect(self.read)
        self.outages.reclassified.connect(self._reclassify)
        self.decisions.decided.connect(self._decide)
        self.read()

    def read(self) -> None:
        if not self.form.kind:
            self.apply.setEnabled(False)
            self.banner.show_answer(_NOT_RECOGNISED)
            return
        self._readings += 1
        reading, path, sized = self._readings, self._path, self._document.sized
        kind, answers = IMPORTS[self.form.kind], self.form.answers
        self.adopted = None
        self.apply.setEnabled(False)
        self.tally.setText("Not read yet.")

        def work(progress: Progress) -> _Outcome:
            preview = None
            try:
                preview = kind.preview(path, sized, answers, progress)
                return preview, preview.adopt()
            except InputError as problem:
                return preview, problem

        def done(outcome: _Outcome) -> None:
            if reading == self._readings:
                self._show(*outcome)

        run_with_progress(self, f"Reading {path.name}", work, done)

    def accept(self) -> None:
        # A figure typed but not yet confirmed must be seen in the preview first.
        if self.form.take_typed() or self.decisions.take_typed() or self.preview is None or self.adopted is None:
            return
        text = f"Import {self._path.name}"
        with refusals_shown(self, "Nothing was imported."):
            if self.preview.entries:
                change_catalog(self.parentWidget(), self._document, text, saved=self.preview.entries)
            else:
                self._document.apply(self.adopted.sized, text)
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field confirms the field, not the import."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        side = QScrollArea()
        side.setWidget(self.form)
        side.setWidgetResizable(True)
        side.setFrameShape(QFrame.Shape.NoFrame)
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 50)
        main = column(self.banner, self.notes, self.tabs)
        main.setStretchFactor(self.tabs, 1)
        self.setLayout(column(row(side, main, spacing=14), row(self.tally, None, buttons), margin=14, spacing=10))
        self.setWindowTitle(f"Import {self._path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1240, 680)
        self.banner.show_answer(Answer(Verdict.CAUTION, "The file has not been read yet."))

    def _show(self, preview: Preview | None, outcome: AppliedImport | InputError) -> None:
        self.preview = preview
        notes = preview.warnings if preview else []
        if preview:
            self.banner.show_answer(replace(preview.answer, figures=preview.answer.figures[:_TILES]))
            self.form.show_columns(preview.columns)
            self.form.show_found(preview.found)
        if isinstance(outcome, AppliedImport):
            self.adopted = outcome
        else:
            # What stands in the way must not be lost among the notes.
            figures = preview.answer.figures[:_TILES] if preview else ()
            self.banner.show_answer(replace(self._explain(outcome, was_read=bool(preview)), figures=figures))
            notes[:0] = [preview.answer.sentence] if preview else []
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(any(notes))
        ledger = preview and preview.ledger
        self.tally.setText(ledger.tally if ledger else "")
        changes_plan = self.adopted is not None and self.adopted.sized.plan != self._document.sized.plan
        self.apply.setEnabled(self.adopted is not None and (changes_plan or bool(preview and preview.entries)))
        self._show_pages(self._pages(preview) if preview else {})

    def _explain(self, problem: InputError, *, was_read: bool) -> Answer:
        """The refusal in the window's terms, with the form made ready for the remedy."""
        verdict, detail = Verdict.CAUTION, problem.in_window
        if isinstance(problem, FleetNeeded):
            return _FLEET_NEEDED
        if isinstance(problem, Question):
            self.form.ask(problem)
            headline, detail = "Answer this question on the left, before you import.", problem.question
        elif isinstance(problem, MissingColumn):
            self.form.show_columns(problem.columns)
            headline, detail = "Choose the missing column on the left.", f"{problem.plain} {problem.advice}".strip()
        elif isinstance(problem, BadAnswer) and len(detail) <= _ONE_LINE:
            headline, detail = detail, ""
        elif isinstance(problem, BadAnswer):
            headline = "Something must be entered or corrected before you import."
        elif was_read:
            headline = "The file was read, but the plan cannot take it."
        else:
            verdict, headline = Verdict.BAD, "This file cannot be imported as it is."
        return Answer(verdict, headline, detail=detail.replace(str(self._path), self._path.name))

    def _pages(self, preview: Preview) -> dict[str, QWidget]:
        pages: dict[str, QWidget] = {}
        if preview.decisions:
            self.decisions.show_decisions(preview.decisions)
            pages[preview.decisions.title] = self.decisions
        if preview.charts:
            pages["Charts"] = self._chart_page
        for position, view in enumerate(self.charts):
            view.setVisible(position < len(preview.charts))
            if position < len(preview.charts):
                view.set_dark(theme.is_dark())
                view.show_chart(preview.charts[position], self._document.sized.sheet.currency)
        if preview.outages and preview.ledger:
            self.outages.show_outages(preview.outages, preview.ledger)
            pages["Outages"] = self.outages
        more = [Row([Cell(figure.value), Cell(figure.caption)]) for figure in preview.answer.figures[_TILES:]]
        tables = [Table("More figures", ("Value", "Meaning"), more), *preview.tables]
        if self.adopted:
            tables.append(plan_changes_table(self._document.sized, self.adopted.sized, self.adopted.keys))
        pages |= {table.title: self._table_view(table) for table in tables if table.rows}
        if preview.ledger:
            self._ledger.show_ledger(preview.ledger)
            pages["Rows used and skipped"] = self.rows
        return pages

    def _table_view(self, table: Table) -> ReportTableView:
        if table.title not in self._tables:
            self._tables[table.title] = ReportTableView()
        self._tables[table.title].show_table(table)
        return self._tables[table.title]

    def _show_pages(self, pages: dict[str, QWidget]) -> None:
        if list(pages) == [self.tabs.tabText(position) for position in range(self.tabs.count())]:
            return
        current = self.tabs.currentWidget()
        self.tabs.clear()
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        if current in pages.values():
            self.tabs.setCurrentWidget(current)

    def _decide(self, setting: str, number: int, value: str) -> None:
        self.form.answer(**{setting: {**getattr(self.form.answers, setting), number: value}})

    def _reclassify(self, classes: dict[int, str]) -> None:
        self.form.answer(classes={**self.form.answers.classes, **classes})
