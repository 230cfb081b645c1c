"""The Catalog tab: what there is to buy, how it compares, and the figures of the design's own hardware."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QSplitter, QStackedWidget, QWidget

from planner.catalog.library import KINDS
from planner.gui.document import Document
from planner.gui.inputs.grouping import TabScope
from planner.gui.tabs.base import LiveTab
from planner.gui.tabs.catalog.entries import EntryTable
from planner.gui.tabs.catalog.plots import CatalogCharts
from planner.gui.tabs.catalog.provenance import Provenance
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import GAP, card, column, label
from planner.gui.widgets.details import Details
from planner.gui.widgets.focus_bar import FocusBar
from planner.report.pages.catalog import catalog_answer
from planner.sheet import Topic

_SIDE_WIDTH = 27
"""In widths of the letter M."""


class CatalogTab(LiveTab):
    noted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.kinds, self.provenance, self.answer = QListWidget(), Provenance(), AnswerBanner()
        self.entries, self.charts, self.hardware = EntryTable(document), CatalogCharts(), Details(document)
        self.focus = FocusBar(document)
        self.kinds.setAccessibleName("Catalogs")
        self.kinds.addItems([*(kind.title for kind in KINDS.values()), "This design’s hardware"])
        self.kinds.setCurrentRow(0)
        self.hardware.enlarge.hide()
        self._stack = QStackedWidget()
        self._lay_out()
        self.kinds.currentRowChanged.connect(self._switch)
        self.entries.pointed_at.connect(self.provenance.show_source)
        self.entries.narrowed.connect(self._draw)
        self.entries.noted.connect(self.noted)
        self.charts.enlarged.connect(self.entries.setHidden)
        self.entries.enlarge.toggled.connect(self.charts.setHidden)
        self.hardware.why.input_wanted.connect(self.line_wanted)

    def show_kind(self, kind: str) -> None:
        self.kinds.setCurrentRow(list(KINDS).index(kind))

    def refresh(self) -> None:
        sized, position = self.document.sized, self.kinds.currentRow()
        self.focus.refresh()
        self.answer.show_answer(catalog_answer(sized), sized)
        self._stack.setCurrentIndex(position == len(KINDS))
        if position == len(KINDS):
            self.hardware.show_details(TabScope(Topic.DESIGN, group_id=sized.shown_group.id).lines(sized))
        else:
            self.entries.show_kind(list(KINDS.values())[position])
            self._draw()

    def _switch(self) -> None:
        self.provenance.show_source(None, None)
        self.refresh()

    def _draw(self) -> None:
        self.charts.show_entries(self.entries.kind, self.entries.listed(), self.document.sized)

    def _lay_out(self) -> None:
        question = label("What is there to buy?", "heading")
        question.setContentsMargins(5, 4, 0, 0)
        side, browser, halves = QSplitter(Qt.Orientation.Vertical), QSplitter(Qt.Orientation.Vertical), QSplitter()
        side.addWidget(card(column(question, self.focus, self.kinds, margin=5, spacing=4)))
        side.addWidget(card(column(self.provenance, margin=8)))
        side.setSizes([7000, 3000])
        browser.addWidget(self.entries)
        browser.addWidget(self.charts)
        browser.setSizes([5000, 5000])
        self._stack.addWidget(browser)
        self._stack.addWidget(self.hardware)
        right = QWidget()
        right.setLayout(rows := column(self.answer, self._stack))
        rows.setStretch(1, 1)
        halves.addWidget(side)
        halves.addWidget(right)
        halves.setStretchFactor(1, 1)
        halves.setSizes([_SIDE_WIDTH * self.fontMetrics().horizontalAdvance("M"), 1])
        for splitter in (side, browser, halves):
            splitter.setHandleWidth(GAP)
            splitter.setChildrenCollapsible(False)
        self.setLayout(column(halves))
        self.setContentsMargins(GAP, 4, GAP, GAP)
