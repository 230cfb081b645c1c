"""The plan's designs and the cloud in one table, with the points at which the winner changes."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QWidget

from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.inputs.editors import ValueEdit
from planner.gui.inputs.fields import reason
from planner.gui.tabs.compare.study import StudyPage, holding, split
from planner.gui.widgets.basics import card, column, is_on_short_screen, label, row, table_note, tip
from planner.gui.widgets.chart_deck import ChartCard
from planner.gui.widgets.columns import stacked_title
from planner.gui.widgets.table_view import ReportTableView
from planner.progress import Progress
from planner.report.studies.comparison.charts import parts_chart, second_chart
from planner.report.studies.comparison.headline import comparison_answer, turning_text
from planner.report.studies.comparison.table import comparison_table
from planner.sheet import Line
from planner.sheet.typed_numbers import as_meant
from planner.studies.comparison import Comparison, compare
from planner.studies.ranking import STANDING_WORDS, Standing, standing

_CURRENT_MARK = "● "


class SideBySidePage(StudyPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._best_column = 0
        self.table, self.charts = ReportTableView(), (ChartCard(), ChartCard())
        self.turning, self.note = label(wrap=True), table_note()
        self.speed, self.speed_caption, self.problem = ValueEdit(), label(wrap=True), label(role="error", wrap=True)
        self.speed.setAccessibleName("Measured speed relative to H100")
        self.speed.setToolTip(tip("Work done in an hour by one GPU, if an H100 does 1. Clear it for the estimate."))
        self.speed.setFixedWidth(130)
        self.table.setSortingEnabled(False)
        self.table.horizontalHeader().setSectionsClickable(True)
        self.table.horizontalHeader().setToolTip(tip("Click a design to make it the current one."))
        self.table.freeze_first_column()
        self.lay_out(self._arranged())
        self.table.horizontalHeader().sectionClicked.connect(self._select_column)
        self.table.activated.connect(self._go_to_line)
        self.speed.committed.connect(self._set_speed)

    def refresh(self) -> None:
        sized, speed = self.document.sized, self._speed_line()
        hardware = sized.shown_purchase.hardware
        self.speed_caption.setText(f"Measured speed of a GPU of {hardware.system.short_name}, relative to H100")
        self.speed.show_value(sized.number(speed) * sized.is_overridden(speed), f"{sized.text(speed)}, estimated")
        for widget in (self.speed, self.speed_caption):
            widget.setVisible(sized[hardware.gpus] > 0)
        self.problem.hide()

        def study(_: Progress) -> tuple[Comparison, str]:
            return (comparison := compare(sized)), turning_text(comparison)

        self.start("Comparing the designs…", study, lambda found: self._show(*found))

    def _show(self, comparison: Comparison, turning: str) -> None:
        table, designs = comparison_table(comparison), comparison.designs
        columns, current = [stacked_title(name) for name in table.columns], 1 + designs.index(comparison.current)
        for position, design in enumerate(designs, 1):
            if (rank := standing(design)) is not Standing.PASSES:
                columns[position] += f"\n({STANDING_WORDS[rank]})"
        columns[current] = _CURRENT_MARK + columns[current]
        self._best_column = 1 + designs.index(comparison.order[0]) if comparison.order else 0
        self.answer.show_answer(comparison_answer(comparison))
        self.table.show_table(replace(table, columns=columns))
        # Once the table has been laid out.
        QTimer.singleShot(30, self, lambda: self._bring_into_view(current))
        self.turning.setText(turning)
        self.note.setText(f"{table.note} Double-click a figure to see why.")
        for place, make in zip(self.charts, (parts_chart, second_chart), strict=True):
            place.show_chart(make(comparison), comparison.current.sheet.currency)

    def _bring_into_view(self, position: int) -> None:
        self.table.scrollTo(self.table.table_model.index(max(self.table.rowAt(0), 0), position))

    def go_to_figure(self, key: str) -> None:
        self._select_column(self._best_column)
        super().go_to_figure(key)

    def _speed_line(self) -> Line:
        return self.document.sized.shown_purchase.hardware.relative_speed

    def _select_column(self, position: int) -> None:
        designs = self.document.sized.plan.designs
        if 1 <= position <= len(designs):
            self.document.select_design(designs[position - 1].id)

    def _go_to_line(self, index: QModelIndex) -> None:
        if (line := self.table.table_model.cell(index).line) is not None:
            self._select_column(index.column())
            self.line_wanted.emit(line.key)

    def _set_speed(self, typed: str) -> None:
        """For every purchase of that system in this design."""
        sized = self.document.sized
        system = sized.shown_purchase.hardware.system.id
        keys = [g.hardware.relative_speed.key for g in sized.parts.purchases if g.hardware.system.id == system]
        try:
            self.document.edit(dict.fromkeys(keys, as_meant(self._speed_line(), typed, sized.sheet.currency)))
        except InputError as problem:
            self.problem.setText(reason(problem, self._speed_line().key))
            self.problem.show()

    def _arranged(self) -> QWidget:
        speed = row(self.speed_caption, self.speed)
        speed.setStretch(0, 1)
        turning = column(label("Where the winner changes", "heading"), self.turning, speed, self.problem, spacing=3)
        turning.setContentsMargins(10, 6, 10, 6)
        tables = column(card(column(self.table, self.note, margin=4, spacing=2)), card(turning))
        tables.setStretch(0, 1)
        if is_on_short_screen(self):
            charts = split(Qt.Orientation.Horizontal, *((place, 1) for place in self.charts))
            return split(Qt.Orientation.Vertical, (charts, 38), (holding(tables), 62))
        charts = split(Qt.Orientation.Vertical, *((place, 1) for place in self.charts))
        return split(Qt.Orientation.Horizontal, (holding(tables), 61), (charts, 39))
