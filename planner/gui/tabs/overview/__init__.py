"""The Overview tab: one screen for someone who decides. It has no inputs, and each figure leads to its tab."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from planner.gui.document import Document
from planner.gui.tabs.base import LiveTab
from planner.gui.tabs.overview.lists import ConcernList, PurchaseList
from planner.gui.tasks.background import LatestRunner
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import GAP, IconButton, card, column, is_on_short_screen, label, row
from planner.gui.widgets.chart_deck import ChartCard
from planner.progress import Progress
from planner.report.charts.kinds import Chart, Notice
from planner.report.page import Answer, Verdict
from planner.report.pages.overview import CHARTS, FOOTNOTE
from planner.report.pages.overview.concerns import Concern, Study, gravest_first, own_concerns
from planner.report.pages.overview.headline import answer, in_view_of, purchases_table, title
from planner.sizing.evaluated_design import EvaluatedDesign

if TYPE_CHECKING:
    from planner.report.pages.overview.outlook import Outlook

_SETTLE_MS = 150
"""The slow part waits this long, so that its thread does not hold up the repaint."""
_LAYOUT_DEPTH = 3
_LEAST_LINES = 8
_OPTIONS, _CONCERNS, _WORKING = "The options", "What could go wrong", "Working it out…"
_SHOW_ALL, _SHOW_CHARTS = "More below: show all", "Show the charts"
_WELCOME = "This plan is an example. Answer four short questions to find out what you should buy, and when."


class _Cover(QLabel):
    """Hides a chart that is out of date. It is in no layout, so showing it moves nothing."""

    def __init__(self, chart: QWidget) -> None:
        super().__init__(_WORKING, chart)
        self.setProperty("role", "cover")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        chart.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False


class OverviewTab(LiveTab):
    study_wanted = Signal(object)
    search_wanted = Signal()
    guide_wanted = Signal()
    answers_wanted = Signal()

    def __init__(self, document: Document, *, welcomes: bool = False) -> None:
        super().__init__(document)
        self.shown_concerns: list[Concern] = []
        self._answer = Answer(Verdict.CAUTION, _WORKING)
        self._own: list[Concern] = []
        self._outlook: tuple[EvaluatedDesign, Outlook] | None = None
        self._runner, self._settle = LatestRunner(self), QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self.title, self.answer = label(role="answer"), AnswerBanner()
        self.purchases, self.concerns = PurchaseList("What we buy, and when"), ConcernList(_CONCERNS)
        self._concerns_heading = label(role="heading")
        self.all_concerns, self._charts = IconButton("enlarge", _SHOW_ALL, with_text=True), QWidget()
        self.cards, self.options = [ChartCard() for _ in CHARTS], ChartCard()
        self._lists, self._cover = QWidget(), _Cover(self.options.view)
        self.search, self.guide = QPushButton("Find what to buy"), QPushButton("Start with the guide")
        self.answers = QPushButton("Change answers…")
        self.welcome = self._welcome()
        self._lay_out()
        self.welcome.setVisible(welcomes)
        self._settle.timeout.connect(self._start_outlook)
        self.answer.figure_selected.connect(self.line_wanted)
        self.purchases.line_wanted.connect(self.line_wanted)
        self.concerns.line_wanted.connect(self._follow)
        self.concerns.verticalScrollBar().rangeChanged.connect(self._offer_all)
        self.all_concerns.toggled.connect(self._give_lists_the_room)
        self.search.clicked.connect(self.search_wanted)
        self.guide.clicked.connect(self.guide_wanted)
        self.answers.clicked.connect(self.answers_wanted)
        document.replaced.connect(self.welcome.hide)
        if welcomes:
            QTimer.singleShot(0, self.guide, self.guide.setFocus)

    @property
    def is_busy(self) -> bool:
        return self._settle.isActive() or self._runner.is_busy

    def refresh(self) -> None:
        sized = self.document.sized
        self.title.setText(title(sized))
        self._answer = answer(sized)
        self.purchases.show_table(purchases_table(sized))
        self._own = own_concerns(sized)
        if self.cards[0].chart is None:
            # The first charts wait for their final size, or they would be laid out several times.
            for _ in range(_LAYOUT_DEPTH):
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for place, maker in zip(self.cards, CHARTS, strict=True):
            place.request(maker, sized, "")
        self._runner.cancel()
        if self._outlook is not None and self._outlook[0] is sized:
            self._settle.stop()
            self._show_outlook(self._outlook[1])
            return
        # Figures of an earlier plan must not stand beside these.
        self._cover.show()
        self._show_concerns([], is_complete=False)
        self._settle.start()

    def _start_outlook(self) -> None:
        sized = self.document.sized

        def work(progress: Progress) -> "Outlook":
            from planner.report.pages.overview.outlook import outlook

            return outlook(sized, progress)

        def done(found: "Outlook") -> None:
            self._outlook = (sized, found)
            if sized is self.document.sized:
                self._show_outlook(found)

        self._runner.run(work, done, self._show_refusal)

    def _show_outlook(self, found: "Outlook") -> None:
        self._show_options(found.options)
        self._show_concerns(found.concerns)
        self._fit_lists()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_lists()

    def _fit_lists(self) -> None:
        """The charts take what the lists do not need. Not while a list is incomplete, or each edit would move them."""
        if self.all_concerns.isChecked():
            self._lists.setMaximumHeight(self.height())
            return
        lists = (self.purchases, self.concerns)
        needed = max(_LEAST_LINES * self.fontMetrics().height(), *(each.document().size().height() for each in lists))
        self._lists.setMaximumHeight(int(needed) + self.all_concerns.height() + 3 * GAP)

    def _offer_all(self) -> None:
        self.all_concerns.setVisible(self.all_concerns.isChecked() or self.concerns.verticalScrollBar().maximum() > 0)

    def _give_lists_the_room(self, is_given: bool) -> None:
        self._charts.setHidden(is_given)
        self.all_concerns.setText(_SHOW_CHARTS if is_given else _SHOW_ALL)
        self.all_concerns.set_icon("shrink" if is_given else "enlarge")
        self._fit_lists()
        self._offer_all()

    def _show_refusal(self, cause: str) -> None:
        self._show_options(Notice(_OPTIONS, cause))
        self._show_concerns([Concern(Verdict.CAUTION, f"The designs cannot be compared: {cause}", Study.COMPARISON)])

    def _show_options(self, chart: Chart) -> None:
        self.options.show_chart(chart, self.document.sized.sheet.currency)
        self._cover.hide()

    def _show_concerns(self, others: Sequence[Concern], *, is_complete: bool = True) -> None:
        self.shown_concerns = gravest_first(others, self._own)
        self.answer.show_answer(in_view_of(self._answer, others), self.document.sized)
        count = f" ({len(self.shown_concerns)})" * bool(self.shown_concerns)
        self._concerns_heading.setText(_CONCERNS + (count if is_complete else " (still working out the chances…)"))
        self.concerns.show_concerns(self.shown_concerns, "Every check passes.")

    def _follow(self, target: str) -> None:
        if target in tuple(Study):
            self.study_wanted.emit(Study(target))
        else:
            self.line_wanted.emit(target)

    def _welcome(self) -> QWidget:
        strip, close = QFrame(), IconButton("close", "Keep the example")
        strip.setProperty("role", "banner")
        self.guide.setProperty("role", "primary")
        self.guide.setAutoDefault(True)
        words = label(_WELCOME, "heading", wrap=True)
        lines = row(words, self.guide, close)
        lines.setStretch(0, 1)
        lines.setContentsMargins(10, 4, 6, 4)
        strip.setLayout(lines)
        close.clicked.connect(strip.hide)
        return strip

    def _lay_out(self) -> None:
        self.search.setToolTip("Search for the purchases that meet the demand at least cost")
        self.answers.setToolTip("Open this plan in the guide, to change what you have, run and can spend")
        purchases_heading, footnote = label(self.purchases.accessibleName(), "heading"), label(FOOTNOTE, "muted")
        for text in (self.title, purchases_heading, self._concerns_heading, footnote):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading = row(self.title, self.answers, self.search)
        heading.setStretch(0, 1)
        bought = card(column(purchases_heading, self.purchases, margin=6, spacing=2))
        self.all_concerns.setCheckable(True)
        self.all_concerns.setStyleSheet("padding: 0 4px")
        self.all_concerns.hide()
        # Of one height with the heading, so that its coming and going moves nothing.
        for widget in (purchases_heading, self._concerns_heading, self.all_concerns):
            widget.setFixedHeight(self.fontMetrics().height() + 4)
        over_concerns = row(self._concerns_heading, self.all_concerns)
        over_concerns.setStretch(0, 1)
        lists = row(bought, card(column(over_concerns, self.concerns, margin=6, spacing=2)))
        lists.setStretch(0, 2)
        lists.setStretch(1, 3)
        self._lists.setLayout(lists)
        if is_on_short_screen(self):
            lists.setStretch(0, 3)
            charts = column(row(*self.cards), self.options)
            charts.setStretch(0, 5)
            charts.setStretch(1, 4)
        else:
            charts = row(*self.cards, self.options)
        self._charts.setLayout(charts)
        rows = column(self.welcome, heading, self.answer, self._lists, self._charts, footnote, spacing=6)
        rows.setContentsMargins(GAP, 4, GAP, 4)
        rows.setStretch(3, 9)
        rows.setStretch(4, 15)
        self.setLayout(rows)
