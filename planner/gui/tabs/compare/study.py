"""What the Compare tab's pages share: an answer over the results, and work done off the GUI thread."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QPushButton, QSplitter, QWidget

from planner.gui.document import Document
from planner.gui.tabs.base import LiveTab
from planner.gui.tasks.background import LatestRunner
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import GAP, card, column, is_on_short_screen, label, row
from planner.progress import Progress
from planner.report.page import Answer, Verdict

T = TypeVar("T")

_SIDE_WIDTH = 30
"""In widths of the letter M."""
_STEPS = 100
_POLL_MS = 250
"""Work that ends sooner than this never shows its progress."""


def split(direction: Qt.Orientation, *shares: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction)
    for position, (widget, share) in enumerate(shares):
        splitter.addWidget(widget)
        splitter.setStretchFactor(position, share)
    splitter.setSizes([100 * share for _, share in shares])
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    return splitter


def charts_direction(page: QWidget) -> Qt.Orientation:
    """Beside its controls, a page on a small screen has the width for one chart."""
    return Qt.Orientation.Vertical if is_on_short_screen(page) else Qt.Orientation.Horizontal


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class StudyPage(LiveTab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.answer, self.results = AnswerBanner(), QWidget()
        self.bar, self.cancel, self.again = QProgressBar(), QPushButton("Cancel"), QPushButton("Start again")
        self._runner, self._poll = LatestRunner(self), QTimer(self, interval=_POLL_MS)
        self._share = [0.0]
        self._progress = holding(row(self.bar, self.cancel))
        self.bar.setAccessibleName("Progress")
        self._progress.hide()
        self.again.hide()
        self._poll.timeout.connect(self._show_progress)
        self.cancel.clicked.connect(self._give_up)
        self.again.clicked.connect(self.refresh)
        self.answer.figure_selected.connect(self.go_to_figure)

    @property
    def is_busy(self) -> bool:
        return self._poll.isActive()

    def go_to_figure(self, key: str) -> None:
        self.line_wanted.emit(key)

    def lay_out(self, results: QWidget, question: str = "", controls: Sequence[QWidget] = ()) -> None:
        """The question and its controls go on the left, as on the other tabs."""
        self.results = results
        policy = results.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        results.setSizePolicy(policy)
        rows = column(self.answer, self._progress, row(self.again, None), results, spacing=6)
        rows.setStretchFactor(results, 1)
        if not controls:
            self.setLayout(rows)
            return
        heading = label(question, "heading", wrap=True)
        heading.setContentsMargins(10, 9, 8, 0)
        side = card(column(heading, *controls, spacing=4))
        side.setMinimumWidth(width := _SIDE_WIDTH * self.fontMetrics().horizontalAdvance("M"))
        halves = split(Qt.Orientation.Horizontal, (side, 0), (holding(rows), 1))
        halves.setSizes([width, 1])
        self.setLayout(column(halves))

    def start(self, doing: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Takes the place of any work under way. The results in view are greyed out once it proves slow."""
        self._share = share = [0.0]

        def reporting(progress: Progress) -> T:
            def report(part: float) -> None:
                share[0] = part
                progress(part)

            return work(report)

        def finish(value: T) -> None:
            self.settle()
            done(value)

        if self.answer.answer is None or self.results.isHidden():
            self.answer.show_answer(Answer(Verdict.CAUTION, doing))
            self.results.hide()
        self.again.hide()
        self.bar.setFormat(f"{doing} %p%")
        self._poll.start()
        self._runner.run(reporting, finish, self.refuse)

    def settle(self) -> None:
        """Stops any work, as the results are now in hand."""
        self._runner.cancel()
        self._poll.stop()
        self._progress.hide()
        self.again.hide()
        for widget in (self.answer, self.results):
            widget.setEnabled(True)
            widget.show()

    def refuse(self, message: str, verdict: Verdict = Verdict.BAD) -> None:
        """The earlier results are taken away, since they belong to another plan."""
        self.settle()
        self.results.hide()
        self.answer.show_answer(Answer(verdict, message))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self.is_busy and not event.spontaneous():
            self.refuse("Stopped.", Verdict.CAUTION)
            self.invalidate()

    def _show_progress(self) -> None:
        self.bar.setValue(int(self._share[0] * _STEPS))
        self._progress.show()
        for widget in (self.answer, self.results):
            widget.setEnabled(False)

    def _give_up(self) -> None:
        self.refuse("Stopped before the end, so there is no result.", Verdict.CAUTION)
        self.again.show()
