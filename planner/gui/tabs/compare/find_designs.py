"""The search for what to buy and when, which runs again whenever a limit changes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QTabBar

from planner.gui.document import Document
from planner.gui.inputs.panel import Group, InputPanel
from planner.gui.tabs.compare.study import StudyPage, holding, split
from planner.gui.widgets import messages
from planner.gui.widgets.basics import card, column, label, literal, row, table_note
from planner.gui.widgets.chart_deck import ChartCard
from planner.gui.widgets.table_view import ReportTableView
from planner.progress import Progress
from planner.report.studies.search import (
    SET_SHARES_AGAIN,
    loses_funding,
    recommended_table,
    ruled_out_table,
    search_answer,
    search_chart,
    search_remarks,
    short_title,
)
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import DesignMaker, adopt
from planner.studies.ranking import Standing, standing
from planner.studies.recommendation import Recommendation, recommend

_LIMITS = (
    "budget.limit",
    "budget.limit_covers",
    "site.power_limit",
    "site.rack_power_limit",
    "site.rack_positions",
    "site.floor_area_limit",
    "site.cooling",
    "demand.growth",
    "budget.hardware_life",
    "budget.utilisation",
)


class FindPage(StudyPage):
    adopted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Recommendation | None = None
        self._searched: EvaluatedDesign | None = None
        self.limits, self.chart, self.table = InputPanel(document), ChartCard(), ReportTableView()
        self.tabs, self.adopt, self.note = QTabBar(), QPushButton(), table_note()
        self.remarks = label(wrap=True)
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName("Tables")
        self.tabs.addTab("")
        self.tabs.addTab("")
        self.adopt.setProperty("role", "primary")
        tables = card(column(row(self.tabs, None, self.adopt), self.table, self.note, margin=4, spacing=2))
        halves = split(Qt.Orientation.Vertical, (self.chart, 48), (tables, 52))
        results = column(self.remarks, halves, spacing=6)
        results.setStretchFactor(halves, 1)
        self.lay_out(holding(results), "What should we buy, and when?", [self.limits])
        self.tabs.currentChanged.connect(self._show_table)
        self.table.current_moved.connect(self._offer_row)
        self.table.row_adopted.connect(self._adopt)
        self.adopt.clicked.connect(self._adopt)

    def refresh(self) -> None:
        sized, earlier = self.document.sized, self._searched
        money = [line.key for line in sized.parts.budget.limits.available]
        given = (key for key in money if key in sized.entered)
        others = Group("Money that arrives by year", tuple(key for key in money if key not in sized.entered))
        self.limits.form.show_group(Group("", (*given, *_LIMITS), (others,)))
        if self.found and earlier and _asks_the_same(earlier, sized):
            self.settle()
            self.answer.show_answer(search_answer(self.found))
        else:
            self.start("Searching for what to buy…", partial(_search, sized), partial(self._show, sized))

    def _show(self, sized: EvaluatedDesign, found: Recommendation) -> None:
        self._searched, self.found = sized, found
        self.answer.show_answer(search_answer(found))
        self.remarks.setText(" ".join(search_remarks(found)))
        self.remarks.setVisible(bool(self.remarks.text()))
        self.chart.show_chart(search_chart(found), sized.sheet.currency)
        self.chart.setVisible(bool(found.passing))
        self.tabs.setTabText(0, f"What to buy ({len(found.designs)})")
        self.tabs.setTabText(1, f"Ruled out ({len(found.ruled_out)})")
        self.tabs.setCurrentIndex(0 if found.can_buy else 1)
        self._show_table()

    def _show_table(self) -> None:
        if self.found is None:
            return
        self.table.show_table((ruled_out_table if self.tabs.currentIndex() else recommended_table)(self.found))
        if not self.tabs.currentIndex():
            self.table.selectRow(0)
        self._offer_row()

    def _chosen(self) -> EvaluatedDesign | None:
        current = self.table.current_row()
        return self.found.designs[int(current.id)] if self.found and current and current.id else None

    def _offer_row(self) -> None:
        """The note gives the selected row's long texts, which the table may cut short."""
        chosen, current, table = self._chosen(), self.table.current_row(), self.table.table_model.table
        self.adopt.setVisible(chosen is not None)
        self.adopt.setText(literal(f"Adopt {short_title(chosen)}") if chosen else "")
        if current is None or (chosen and standing(chosen) is Standing.PASSES):
            self.note.setText(table.note)
        else:
            self.note.setText(" ".join(cell.text for cell in current.cells[-1 if chosen else 2 :]))

    def _adopt(self) -> None:
        if self.found is None or (chosen := self._chosen()) is None or self.is_busy:
            return
        with messages.refusals_shown(self, "The design was not added."):
            plan = adopt(self.document.sized, chosen)
            self.adopted.emit()
            if plan.designs == self.document.sized.plan.designs:
                self.document.select_design(plan.current_design)
            else:
                self.document.apply(plan, f"Adopt {chosen.title}")
            # The tabs may still show an owned group, from when it was entered.
            self.document.look_at(group=self.document.sized.shown_purchase.id)
            if loses_funding(self.found, chosen):
                messages.show_note(self.window(), "Set the funders' shares again.", SET_SHARES_AGAIN)
            # Taking one of the results changes none of them.
            self._searched, self.found = self.document.sized, replace(self.found, planned=[*self.found.planned, chosen])
            self._show_table()


def _asks_the_same(earlier: EvaluatedDesign, sized: EvaluatedDesign) -> bool:
    return earlier.plan == sized.plan and earlier.library is sized.library


def _search(sized: EvaluatedDesign, progress: Progress) -> Recommendation:
    return recommend(DesignMaker(sized), None, progress)
