"""The arithmetic under the charts: the worksheet, a view's tables, and the explanation of the selected number."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QSplitter, QStackedWidget, QWidget

from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.inputs.editors import TextBox
from planner.gui.inputs.fields import enter, refusal
from planner.gui.tasks.background import LatestRunner
from planner.gui.widgets.basics import GAP, IconButton, card, column, label, literal, row, set_state
from planner.gui.widgets.overflow import OverflowButton
from planner.gui.widgets.table_view import ReportTableView
from planner.gui.widgets.whole_tabs import WholeTabs
from planner.gui.widgets.why import WhyPanel
from planner.gui.widgets.worksheet import WorksheetView
from planner.report import year_grid
from planner.report.page import Row, Table, TableId, TableMaker
from planner.sheet import Line
from planner.sizing.evaluated_design import EvaluatedDesign

_SETTLE_MS = 120
"""A slow table waits this long, so that its thread does not hold up the repaint of everything else."""
_SHARES = (6900, 3100)
"""Of the width, for the table and for the explanation."""
_WORKSHEET_WIDTH = 660


def filter_box(name: str) -> QLineEdit:
    box = TextBox()
    box.setPlaceholderText("Filter")
    box.setAccessibleName(name)
    box.setClearButtonEnabled(True)
    return box


def _kept(by_heading: Mapping[str, Sequence[Line]], *, yearly: bool) -> dict[str, list[Line]]:
    kept = {name: [line for line in lines if (line.year is not None) == yearly] for name, lines in by_heading.items()}
    return {name: lines for name, lines in kept.items() if lines}


class Details(QFrame):
    enlarged = Signal(bool)

    def __init__(self, document: Document, opening_table: TableId | None = None) -> None:
        """It opens on that table, or else on the worksheet."""
        super().__init__()
        self._opening_table = opening_table
        self._document, self._workload_id = document, ""
        self._makers: Sequence[TableMaker] = ()
        self._given: Mapping[str, Sequence[Line]] = {}
        self._lines: Mapping[str, Sequence[Line]] = {}
        self._yearly: Mapping[str, Sequence[Line]] = {}
        self._asked: tuple[TableMaker, EvaluatedDesign, str] | None = None
        self._runner, self._settle = LatestRunner(self), QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start)
        self._by_year = TableMaker(year_grid.TITLE, self._year_grid)
        self.worksheet, self.table, self.why = WorksheetView(document.sized), ReportTableView(), WhyPanel(document)
        self.tabs, self.filter, self.note = WholeTabs(), filter_box("Filter the table"), label(role="muted", wrap=True)
        self.adopt, self.enlarge = QPushButton("Use this row"), IconButton("enlarge", "Enlarge the table")
        self.enlarge.setCheckable(True)
        self.tabs.setAccessibleName("Tables")
        self.tabs.addTab("Worksheet")
        self.all_tables = OverflowButton("All tables", self._titles, self.tabs.setCurrentIndex)
        self.tabs.installEventFilter(self)
        self.filter.setFixedWidth(100)
        self._stack = QStackedWidget()
        self._aside: QFrame | None = None
        self.tools = row(self.tabs, self.all_tables, self.adopt, self.filter, self.enlarge, spacing=4)
        self.tools.setStretch(0, 1)
        tables, halves = QWidget(), QSplitter()
        tables.setLayout(column(self._stack, self.note, spacing=2))
        halves.addWidget(tables)
        halves.addWidget(self.why)
        halves.setHandleWidth(GAP // 2)
        halves.setCollapsible(0, False)
        halves.setSizes(_SHARES)
        self._halves = halves
        rows = column(self.tools, halves, margin=4, spacing=2)
        rows.setStretch(1, 1)
        self.setLayout(rows)
        self.setProperty("role", "card")
        for view in (self.worksheet, self.table):
            self._stack.addWidget(view)
            view.line_selected.connect(self.point_at)
            view.line_edited.connect(self._edit)
            self.filter.textChanged.connect(view.set_filter)
        self.tabs.currentChanged.connect(self._switch_table)
        self.table.row_adopted.connect(self._adopt)
        self.table.current_moved.connect(self._offer_row)
        self.adopt.clicked.connect(self.table.adopt_current)
        self.why.followed.connect(self.worksheet.select_line)
        self.enlarge.toggled.connect(self._set_enlarged)

    @property
    def is_busy(self) -> bool:
        return self._settle.isActive() or self._runner.is_busy

    def show_details(
        self, lines: Mapping[str, Sequence[Line]], tables: Sequence[TableMaker] = (), workload_id: str = ""
    ) -> None:
        """Yearly lines go to a table of their own, with the years across."""
        self._workload_id = workload_id
        if lines is not self._given:
            self._given, self._lines, self._yearly = lines, _kept(lines, yearly=False), _kept(lines, yearly=True)
        tables = (*tables, self._by_year) if self._yearly else tuple(tables)
        if tables != self._makers:
            self._makers = tables
            self.tabs.blockSignals(True)
            while self.tabs.count() > 1:
                self.tabs.removeTab(1)
            for maker in tables:
                position = self.tabs.addTab(literal(maker.title))
                if maker.id and maker.id is self._opening_table:
                    self.tabs.setCurrentIndex(position)
            self.tabs.blockSignals(False)
            self.tabs.fit()
            self._offer_all_tables()
        self._show_table()
        if not self.why.isHidden():
            self.why.refresh()

    def make_aside(self) -> QFrame:
        """A place elsewhere on the tab, to which the explanation moves when the table needs the whole width."""
        self._aside = card(column(margin=4))
        self._aside.hide()
        self.why.close_button.clicked.connect(lambda: self._show_why(False))
        return self._aside

    def point_at(self, key: str) -> None:
        """Explain a line, wherever the cursor is."""
        self.why.explain(key)
        if self._is_why_apart:
            self._show_why(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_why()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._place_why()

    def open_table(self, maker: TableMaker) -> None:
        self.tabs.setCurrentIndex(self._makers.index(maker) + 1)

    def explain(self, key: str) -> None:
        """Explain a line without taking away the table in view."""
        self._show_why(True)
        if self.tabs.currentIndex():
            self.why.explain(key)
        else:
            self.show_line(key)

    def show_line(self, key: str) -> None:
        """Explain a line, and bring it into view if it is on this worksheet."""
        self._show_why(True)
        self.why.explain(key)
        for held, position, view in ((self._lines, 0, self.worksheet), (self._yearly, len(self._makers), self.table)):
            if any(line.key == key for lines in held.values() for line in lines):
                self.filter.clear()
                self.tabs.setCurrentIndex(position)
                view.select_line(key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._offer_all_tables()
        return False

    def _titles(self) -> list[str]:
        return [self.tabs.tabText(position) for position in range(self.tabs.count())]

    def _offer_all_tables(self) -> None:
        taken = 0 if self.all_tables.isHidden() else self.all_tables.sizeHint().width() + self.tools.spacing()
        self.all_tables.setVisible(self.tabs.full_width() > self.tabs.width() + taken)

    def _year_grid(self, sized: EvaluatedDesign, _workload_id: str) -> Table:
        return year_grid.year_grid(sized, self._yearly)

    def _switch_table(self) -> None:
        self.filter.clear()
        self._show_table()

    def _show_table(self) -> None:
        sized, position = self._document.sized, self.tabs.currentIndex()
        maker = self._makers[position - 1] if position else None
        if self._asked == (maker, sized, self._workload_id):
            return
        self._settle.stop()
        self._runner.cancel()
        earlier, self._asked = self._asked, None
        if (earlier is None or earlier[0] is not maker) and not self._is_why_apart:
            # An order list's figures are other plans', and its remarks need the room. Picking a figure brings it back.
            self._show_why(maker is None or maker.id is not TableId.ORDER_LIST)
        self._stack.setCurrentIndex(min(position, 1))
        if maker is None:
            self.worksheet.worksheet.show_lines(sized, self._lines)
            self._say("")
            self.adopt.hide()
            self._place_why()
        elif maker.slow:
            self._asked = (maker, sized, self._workload_id)
            # The old rows stay in view, but their edits were for another plan.
            shown = self.table.table_model.table if earlier and earlier[0] is maker else Table(maker.title, (), ())
            self._fill(Table(shown.title, shown.columns, [Row(row.cells) for row in shown.rows], "Working it out…"))
            self._settle.start()
        else:
            self._fill(maker.make(sized, self._workload_id))

    def _show_why(self, is_wanted: bool) -> None:
        if is_wanted and self.why.isHidden():
            self.why.refresh()
        self.why.setVisible(is_wanted)
        if self._aside is not None:
            self._aside.setVisible(is_wanted and self._is_why_apart)

    @property
    def _is_why_apart(self) -> bool:
        return self.why.parent() is not self._halves

    def _place_why(self) -> None:
        """Apart, it takes a chart's room, and so waits until a number is picked."""
        if self._aside is None or not self.isVisible() or (holder := self._aside.layout()) is None:
            return
        room = self.width() * _SHARES[0] // sum(_SHARES) - 3 * GAP
        is_crowded = not self.table.fits(room) if self._stack.currentWidget() is self.table else room < _WORKSHEET_WIDTH
        if is_crowded == self._is_why_apart:
            return
        if is_crowded:
            holder.addWidget(self.why)
        else:
            self._halves.addWidget(self.why)
            self._halves.setSizes(_SHARES)
        self.why.close_button.setVisible(is_crowded)
        set_state(self.why, "role", "" if is_crowded else "aside")
        self._show_why(not is_crowded)

    def _start(self) -> None:
        if self._asked is not None:
            maker, sized, workload_id = self._asked
            self._runner.run(lambda _: maker.make(sized, workload_id), self._fill, self._say)

    def _fill(self, table: Table) -> None:
        self.table.show_table(table, self._document.sized)
        self._place_why()
        self._say(table.note)
        self.adopt.setVisible(any(row.changes for row in table.rows))
        self._offer_row()

    def _offer_row(self) -> None:
        current = self.table.current_row()
        self.adopt.setEnabled(bool(current and current.changes))

    def _edit(self, key: str, typed: str) -> None:
        with self._refusals_said():
            enter(self._document, key, typed)

    def _adopt(self, adopted: Row) -> None:
        # The button is about to be disabled, which would pass the cursor to the filter.
        self.table.setFocus()
        # The rows change places, and a second click would adopt whichever came under the cursor.
        self.table.selectionModel().clear()
        with self._refusals_said():
            self._document.edit(adopted.changes, f"Use a row of {self.table.table_model.table.title}")

    @contextmanager
    def _refusals_said(self) -> Iterator[None]:
        try:
            yield
        except InputError as problem:
            self._say(refusal(problem), refused=True)

    def _say(self, text: str, *, refused: bool = False) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_state(self.note, "role", "error" if refused else "muted")

    def _set_enlarged(self, is_enlarged: bool) -> None:
        self.enlarge.set_icon("shrink" if is_enlarged else "enlarge")
        self.enlarged.emit(is_enlarged)
