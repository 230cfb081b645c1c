"""The tornado and the Monte Carlo, for any of the results at risk."""

from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QFormLayout, QTabBar

from planner.gui.document import Document
from planner.gui.inputs.editors import OptionBox
from planner.gui.tabs.compare.controls import LinePicker
from planner.gui.tabs.compare.study import StudyPage, charts_direction, holding, split
from planner.gui.widgets.basics import card, column, is_on_short_screen, label, row
from planner.gui.widgets.chart_deck import ChartCard
from planner.gui.widgets.table_view import ReportTableView
from planner.gui.widgets.why import RangeEditor
from planner.progress import Progress
from planner.report.line_names import full_label
from planner.report.studies.risk import (
    assumptions,
    chances_text,
    percentile_table,
    ranges_table,
    results_shown,
    risk_answer,
    spread_chart,
    tornado_chart,
)
from planner.sheet import Input
from planner.sheet.formatting import grouped
from planner.studies.comparison import compare
from planner.studies.risk import DEFAULT_SAMPLES, Risk, chances_of_winning, inputs_behind, simulate

_SAMPLES = (DEFAULT_SAMPLES, 100_000, 1_000_000)


class RiskPage(StudyPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.risk: Risk | None = None
        self.result, self.samples, self.first_day = OptionBox(), OptionBox(), QDateEdit(QDate.currentDate())
        self.input, self.range = LinePicker("Input whose range to set"), RangeEditor(document)
        self.tornado, self.spread, self.table, self.tabs = ChartCard(), ChartCard(), ReportTableView(), QTabBar()
        self.planned, self.assumptions = label(role="muted"), label(role="muted", wrap=True)
        self.samples.show_options([(str(count), grouped(count)) for count in _SAMPLES], str(DEFAULT_SAMPLES))
        self.first_day.setDisplayFormat("d MMM yyyy")
        self.first_day.setCalendarPopup(True)
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName("Tables")
        self.tabs.addTab("Percentiles")
        self.tabs.addTab("Ranges")
        self._arrange()
        self.samples.committed.connect(self.refresh)
        self.result.committed.connect(self._show_result)
        self.first_day.dateChanged.connect(self._show_table)
        self.tabs.currentChanged.connect(self._show_table)
        self.input.picked.connect(self._show_range)
        self.table.line_selected.connect(self._show_range)

    def refresh(self) -> None:
        sized, samples = self.document.sized, int(self.samples.value())
        options = [(line.key, full_label(sized, line)) for line in results_shown(sized)]
        self.result.show_options(
            options, self.result.value() if self.result.value() in dict(options) else options[0][0]
        )
        self._offer_inputs()

        def study(progress: Progress) -> tuple[Risk, str]:
            risk, comparison = simulate(sized, samples, progress=progress), compare(sized)
            return risk, chances_text(comparison, chances_of_winning(comparison, risk.samples, risk.seed))

        self.start("Sampling…", study, lambda found: self._show(*found))

    def _show(self, risk: Risk, chances: str) -> None:
        self.risk = risk
        self.answer.show_answer(risk_answer(risk, chances))
        self.assumptions.setText(assumptions(risk))
        self._show_result()

    def _show_result(self) -> None:
        self._offer_inputs()
        if self.risk is not None and (key := self.result.value()) in self.risk.spreads:
            currency = self.risk.sized.sheet.currency
            self.tornado.show_chart(tornado_chart(self.risk.sized, key), currency)
            self.spread.show_chart(spread_chart(self.risk, key), currency)
            self._show_table()

    def _show_table(self) -> None:
        if self.risk is None or self.result.value() not in self.risk.spreads:
            return
        sized, day = self.risk.sized, self.first_day.date()
        if self.tabs.currentIndex():
            self.table.show_table(ranges_table(sized, sized.line(self.result.value())))
        else:
            self.table.show_table(percentile_table(self.risk, date(day.year(), day.month(), day.day())))

    def _offer_inputs(self) -> None:
        sized = self.document.sized
        self.input.offer(sized, inputs_behind(sized, sized.line(self.result.value())))
        self._show_range(self.input.key)

    def _show_range(self, key: str) -> None:
        sized = self.document.sized
        if self.input.select(key) and isinstance(line := sized.line(key), Input):
            self.range.show_range(line)
            self.planned.setText(f"Planned: {sized.text(line)}")
        for widget in (self.range, self.planned):
            widget.setVisible(bool(self.input.key))

    def _arrange(self) -> None:
        form = QFormLayout()
        form.setSpacing(6)
        fields = (("Result", self.result), ("Samples", self.samples), ("Training starts", self.first_day))
        for caption, widget in fields:
            widget.setAccessibleName(caption)
            form.addRow(caption, widget)
        picked = (self.input, self.input.in_full, self.planned, self.range)
        ranges = column(label("Range of an input", "heading"), *picked, spacing=4)
        assumed = column(label("Assumptions", "heading"), self.assumptions, spacing=4)
        controls = holding(column(form, ranges, assumed, None, margin=10, spacing=14))
        tables = card(column(row(self.tabs, None), self.table, margin=4, spacing=2))
        direction, share = charts_direction(self), 72 if is_on_short_screen(self) else 60
        charts = split(direction, (self.tornado, 56), (self.spread, 44))
        self.lay_out(
            split(Qt.Orientation.Vertical, (charts, share), (tables, 100 - share)),
            "How far off could it be?",
            [controls],
        )
