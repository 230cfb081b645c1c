"""Draws any page: inputs on the left; the answer, the charts and the arithmetic on the right."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedLayout, QWidget

from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.inputs.grouping import TabScope
from planner.gui.inputs.panel import Group, InputPanel
from planner.gui.tabs.base import LiveTab
from planner.gui.tabs.outline import Outline
from planner.gui.tabs.own_lines import OwnLinesButton
from planner.gui.tabs.workloads import KIND_NAMES, WorkloadBar
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import GAP, card, column, label, row
from planner.gui.widgets.chart_deck import ChartDeck
from planner.gui.widgets.details import Details
from planner.gui.widgets.focus_bar import FocusBar
from planner.gui.widgets.messages import show_problem
from planner.gui.widgets.problems import ProblemList, where_it_matters
from planner.plan.document import WorkloadKind
from planner.report.charts.handles import Handle
from planner.report.page import ChartMaker, Page, TableId, View
from planner.sheet import Line, Topic
from planner.sizing.evaluated_design import EvaluatedDesign

_FORM_WIDTH = 32
"""In widths of the letter M."""
_WARNINGS_HEIGHT = 170
_LAYOUT_DEPTH = 3
_OPENING_TABLES = {
    Topic.KV_CACHE: TableId.ORDER_LIST,
    Topic.CHECKPOINTS: TableId.ORDER_LIST,
    Topic.CENTER: TableId.TENDER,
    Topic.BUDGET: TableId.BILL,
}


def workload_kinds(page: Page) -> list[WorkloadKind]:
    """Pools have no page of their own: their inputs are under Center sizing."""
    return ["pool"] if page.topic is Topic.CENTER else [kind for kind in page.views if kind]


class PageTab(LiveTab):
    def __init__(self, document: Document, page: Page) -> None:
        super().__init__(document)
        self.page = page
        self._figures: list[str] = []
        self._outline = Outline()
        self.workloads, self.inputs = WorkloadBar(document, workload_kinds(page)), InputPanel(document)
        self.focus = FocusBar(document, with_year=page.topic is Topic.CENTER)
        self.problems, self.answer = ProblemList(_WARNINGS_HEIGHT), AnswerBanner()
        self.charts, self.details = ChartDeck(self._take_drag), self._make_details()
        self._upper = self._charts_and_aside()
        self._warnings = card(column(self.problems, margin=5))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._lay_out())
        self._pages.addWidget(self._invitation())
        document.picking.connect(self._work_ahead)
        self.workloads.chosen.connect(self._choose_workload)
        self.inputs.form.selected.connect(self.details.why.explain)
        self.answer.figure_selected.connect(self.details.explain)
        self.problems.line_wanted.connect(self._go_to)
        self.details.why.input_wanted.connect(self._go_to)
        self.charts.chosen.connect(self._open_chapter)
        self.charts.enlarged.connect(self.details.setHidden)
        self.details.enlarged.connect(self.charts.setHidden)

    def refresh(self) -> None:
        sized = self.document.sized
        self.workloads.refresh()
        workload = None if None in self.page.views else self.workloads.current()
        view = self.page.views.get(workload.kind if workload else None)
        self._pages.setCurrentIndex(view is None)
        if view is None:
            return
        subject, view = self._scope(), self.page.with_chapters(view, sized)
        if workload is None:
            self.focus.refresh()
        inputs, lines = self._outline_of(sized, subject, view)
        self.inputs.form.show_group(inputs)
        answer = view.answer(sized, subject.workload_id)
        self.answer.show_answer(answer, sized)
        problems = sized.problems_among(check for check in sized.sheet.checks if self._concerns(sized, subject, check))
        self._warnings.setVisible(bool(problems))
        self.problems.show_problems(sized, problems)
        self.details.show_details(lines, view.tables, subject.workload_id)
        self._keep_explaining([figure.key for figure in answer.figures])
        if not self.charts.cards:
            # The first charts wait for their final size, or they would be laid out several times.
            for _ in range(_LAYOUT_DEPTH):
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.charts.show_charts(view.charts, sized, subject.workload_id)

    def has_hardware_of(self, line: Line) -> bool:
        """A workload's page has only the hardware that the workload runs on."""
        if None in self.page.views:
            return True
        hardware = TabScope(Topic.DESIGN, group_id=self._scope().group_id)
        return self.workloads.current() is not None and hardware.covers(self.document.sized, line)

    def reveal(self, key: str) -> None:
        """Put the cursor in a line's field, or else select it on the worksheet."""
        sized = self.document.sized
        if self.workloads.select(sized.line(key).owner):
            self.refresh()
        elif None in self.page.views:
            focus = where_it_matters(sized, sized.line(key))
            self.document.look_at(group=focus.group if sized.is_fleet else None, year=focus.year)
        if not self.inputs.focus_on(key):
            self.charts.enlarge.setChecked(False)
            self.details.show_line(key)
        self.details.point_at(key)

    def _take_drag(self, handle: Handle, value: float) -> None:
        try:
            self.document.edit(handle.changes(value), f"Change {handle.label}")
        except InputError as problem:
            show_problem(self, "The plan was not changed.", f"{problem.label or handle.label}: {problem.in_window}")

    def _open_chapter(self, chart: ChartMaker) -> None:
        """A chapter's table comes with its chart, since a narrow window hides its tab."""
        for chapter in self.page.chapters:
            if chapter.chart is chart and chapter.table:
                self.details.open_table(chapter.table)

    def _keep_explaining(self, figures: list[str]) -> None:
        """A headline figure's explanation follows it to another group or year."""
        why, before, self._figures = self.details.why, self._figures, figures
        if not why.key:
            why.explain(next(filter(None, figures), ""))
        elif why.key in before and why.key not in figures and len(before) == len(figures):
            why.explain(figures[before.index(why.key)])

    def _go_to(self, key: str) -> None:
        """An input that this tab shows at first is changed here, though its line may belong to another."""
        if key in self.inputs.form.fields:
            self.reveal(key)
        else:
            self.line_wanted.emit(key)

    def _scope(self) -> TabScope:
        sized = self.document.sized
        if None in self.page.views or (workload := self.workloads.current()) is None:
            return TabScope(self.page.topic, group_id=sized.shown_group.id)
        return TabScope(self.page.topic, workload.id, (sized.parts.group_of(workload.id) or sized.shown_group).id)

    def _concerns(self, sized: EvaluatedDesign, subject: TabScope, check: Line) -> bool:
        """A page about the whole design warns of every group, whichever it shows."""
        if check.topic is Topic.DESIGN:
            return self.has_hardware_of(check)
        return TabScope(subject.topic, subject.workload_id).covers(sized, check)

    def _outline_of(self, sized: EvaluatedDesign, subject: TabScope, view: View) -> tuple[Group, dict[str, list[Line]]]:
        return self._outline.of(sized, subject, view)

    def _work_ahead(self, ahead: list[Callable[[EvaluatedDesign], object]]) -> None:
        """A pick brings a new sheet, whose grouping can be worked out on its thread."""
        workload = None if None in self.page.views else self.workloads.current()
        if self.isVisible() and (view := self.page.views.get(workload.kind if workload else None)):
            subject, outline = self._scope(), self._outline
            ahead.append(lambda sized: outline.of(sized, subject, view))

    def _choose_workload(self, workload_id: str) -> None:
        if None in self.page.views:
            first = next(line for line in self.document.sized.sheet if line.owner == workload_id)
            self.reveal(first.key)
        else:
            self.details.why.explain("")
            self.refresh()

    def _make_details(self) -> Details:
        return Details(self.document, _OPENING_TABLES.get(self.page.topic))

    def _make_choosers(self) -> list[QWidget]:
        """What stands between the question and the inputs."""
        return [self.workloads, self.focus]

    def _charts_and_aside(self) -> QWidget:
        """Tables such as the bill are too wide to have the explanation beside them on a small screen."""
        if self.page.topic not in (Topic.BUDGET, Topic.CENTER, Topic.FIT):
            return self.charts
        both = QSplitter()
        both.addWidget(self.charts)
        both.addWidget(self.details.make_aside())
        both.setHandleWidth(GAP)
        both.setChildrenCollapsible(False)
        both.setSizes([6200, 3800])
        return both

    def _lay_out(self) -> QWidget:
        heading = column(label(self.page.question, "heading", wrap=True), *self._make_choosers())
        heading.setContentsMargins(10, 9, 8, 0)
        if not self.workloads.kinds:
            self.workloads.hide()
        if self.page.topic is Topic.BUDGET:
            self.own_lines = OwnLinesButton(self.document)
            self.own_lines.added.connect(self.reveal)
            self.details.tools.insertWidget(2, self.own_lines)
        form = column(card(column(heading, self.inputs, spacing=4)), self._warnings)
        form.setStretch(0, 1)
        left, right, results = QWidget(), QWidget(), QSplitter(Qt.Orientation.Vertical)
        left.setLayout(form)
        width = _FORM_WIDTH * self.fontMetrics().horizontalAdvance("M")
        left.setMinimumWidth(width * 7 // 8)
        results.addWidget(self._upper)
        results.addWidget(self.details)
        results.setSizes([4500, 5500] if self.page.topic is Topic.BUDGET else [5600, 4400])
        stacked = column(self.answer, results, spacing=4)
        stacked.setStretch(1, 1)
        right.setLayout(stacked)
        halves = QSplitter()
        halves.addWidget(left)
        halves.addWidget(right)
        halves.setStretchFactor(1, 1)
        halves.setSizes([width, 1])
        halves.setContentsMargins(GAP, 4, GAP, GAP)
        for splitter in (halves, results):
            splitter.setHandleWidth(GAP)
            splitter.setChildrenCollapsible(False)
        return halves

    def _invitation(self) -> QWidget:
        """For a plan with no workload of this page's kinds."""
        self.add_buttons = []
        for kind in self.workloads.kinds:
            self.add_buttons.append(button := QPushButton(f"Add {KIND_NAMES[kind]}"))
            button.clicked.connect(lambda _=False, kind=kind: self.workloads.add(kind))
        question = label(self.page.question, "answer")
        advice = label("This plan has no workload to ask that of yet.", "muted")
        invitation = QWidget()
        rows = (row(None, *widgets, None) for widgets in ([question], [advice], self.add_buttons))
        invitation.setLayout(column(None, *rows, None, spacing=12))
        return invitation
