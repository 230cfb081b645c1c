"""A tab's charts: as many side by side as there is room for, with a button for each of the others."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QWidget

from planner.errors import InputError
from planner.gui import theme
from planner.gui.charts.grips import Dropped
from planner.gui.charts.view import ChartView
from planner.gui.tasks.background import LatestRunner
from planner.gui.widgets.basics import GAP, IconButton, column, label, literal, row
from planner.gui.widgets.overflow import OverflowButton
from planner.report.charts.kinds import Chart, Notice
from planner.report.page import ChartMaker
from planner.sizing.evaluated_design import EvaluatedDesign

_NARROWEST, _SHORTEST = 470, 340
_SETTLE_MS = 120
"""A slow chart waits this long, so that its thread does not hold up the repaint of everything else."""
_CAPTIONS = {
    "capital": "Cost by category",
    "cash": "Cash by year",
    "demand": "Demand by year",
    "fabric": "Network",
    "fit-map": "What fits where",
    "fleet-capacity": "Capacity and demand",
    "fleet-money": "Money",
    "fleet-power": "Power by year",
    "fleet-timeline": "Timeline",
    "goodput-by-size": "Useful time by size",
    "gpus-needed": "GPUs by system",
    "kv-context": "Cache by length",
    "kv-ladder": "Where the cache lives",
    "kv-nodes": "Nodes needed",
    "checkpoint-interval": "How often to save",
    "layouts": "Ways to split",
    "memory": "Memory on a GPU",
    "provision": "Need and provision",
    "return": "Revenue and return",
    "time-lost": "Where time is lost",
    "zero-stages": "Sharing out the model",
    "write-path": "Stages of a save",
}
"""For the charts whose names, made for the command line, would not tell a reader what they show."""


def chart_caption(maker: ChartMaker) -> str:
    return _CAPTIONS.get(maker.name) or maker.name.replace("-", " ").capitalize()


class ChartCard(QFrame):
    def __init__(self, dropped: Dropped | None = None) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.view = ChartView(dropped=dropped, enlarge=self._enlarge)
        self._request: tuple[ChartMaker, EvaluatedDesign, str] | None = None
        self._runner, self._settle = LatestRunner(self), QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._updating = label("Updating…", "muted")
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(self.view, margin=3))
        # Not on the card itself, whose layout would have the whole tab laid out and painted each time that it shows.
        self._updating.setParent(self.view)
        self._updating.hide()
        self._settle.timeout.connect(self._start)
        self._follow_theme()
        theme.events.changed.connect(self._follow_theme)

    @property
    def is_busy(self) -> bool:
        return self._settle.isActive() or self._runner.is_busy

    def request(self, maker: ChartMaker, sized: EvaluatedDesign, workload_id: str) -> None:
        earlier = self._request
        if earlier == (maker, sized, workload_id):
            return
        self.stop()
        self._request = (maker, sized, workload_id)
        if not maker.slow:
            self.show_chart(_made(maker, sized, workload_id), sized.sheet.currency)
            return
        if earlier is None or (earlier[0], earlier[2]) != (maker, workload_id):
            self.show_chart(Notice(chart_caption(maker), "Working it out…"), sized.sheet.currency)
        else:
            self._updating.adjustSize()
            self._updating.move(7, self.view.height() - self._updating.height() - 3)
            self._updating.show()
        self._settle.start()

    def stop(self) -> None:
        if self.is_busy:
            self._request = None
            self._settle.stop()
            self._runner.cancel()

    def show_chart(self, chart: Chart, currency: str) -> None:
        self.chart = chart
        self._updating.hide()
        self.view.show_chart(chart, currency)

    def _enlarge(self) -> None:
        from planner.gui.charts.large_chart import LargeChart

        if self.chart is not None:
            LargeChart(self, self.chart, self.view.currency).open()

    def _start(self) -> None:
        if (request := self._request) is not None:
            self._runner.run(lambda _: _made(*request), partial(self.show_chart, currency=request[1].sheet.currency))

    def _follow_theme(self) -> None:
        self.view.set_dark(theme.is_dark())


def _made(maker: ChartMaker, sized: EvaluatedDesign, workload_id: str) -> Chart:
    try:
        return maker.make(sized, workload_id)
    except InputError as problem:
        return Notice(chart_caption(maker), problem.by_label)


def _width(tool: QWidget) -> int:
    return tool.sizeHint().width() + 2


class ChartDeck(QWidget):
    enlarged = Signal(bool)
    chosen = Signal(object)
    """With the ChartMaker whose button was pressed."""

    def __init__(self, dropped: Dropped | None = None) -> None:
        """With `dropped`, the markers that stand for inputs can be dragged."""
        super().__init__()
        self._dropped = dropped
        self.cards: list[ChartCard] = []
        self.chips: list[QToolButton] = []
        self.makers: Sequence[ChartMaker] = ()
        self._subject: tuple[EvaluatedDesign, str] | None = None
        self.first, self._chosen, self._shape = 0, 0, (0, 0)
        self.previous, self.next = IconButton("previous", "Earlier charts"), IconButton("next", "More charts")
        self.enlarge = IconButton("enlarge", "Enlarge", with_text=True)
        self.enlarge.setCheckable(True)
        self._chip_row, self._grid = row(spacing=2), QGridLayout()
        self._grid.setSpacing(GAP)
        self.all_charts = OverflowButton("All charts", lambda: [chip.text() for chip in self.chips], self._choose)
        self.tools = row(self._chip_row, self.all_charts, None, self.previous, self.next, self.enlarge, spacing=2)
        rows = column(self.tools, self._grid, spacing=4)
        rows.setStretch(1, 1)
        self.setLayout(rows)
        self.setMinimumSize(400, 200)
        self.previous.clicked.connect(lambda: self.go_to(self.first - self._room))
        self.next.clicked.connect(lambda: self.go_to(self.first + self._room))
        self.enlarge.toggled.connect(self._set_enlarged)

    @property
    def _room(self) -> int:
        return self._shape[0] * self._shape[1]

    def show_charts(
        self, makers: Sequence[ChartMaker], sized: EvaluatedDesign, workload_id: str = "", first: int = 0
    ) -> None:
        """Other makers than the last start from the chart at `first`."""
        self._subject = (sized, workload_id)
        if makers != self.makers:
            self.makers, self.first, self._chosen = makers, first, first
            self._make_chips()
        self._draw()

    def go_to(self, position: int) -> None:
        self.first = self._chosen = min(max(position, 0), len(self.makers) - 1)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitting_shape() != self._shape:
            self._draw()
        self._fit_chips()

    def _fit_chips(self) -> None:
        """The charts in view are named, then as many others as fit. A list has them all."""
        # From the widgets, since a layout's own size lags behind a change of charts.
        items = filter(None, map(self.tools.itemAt, range(self.tools.count())))
        tools = [tool for item in items if (tool := item.widget()) and tool is not self.all_charts]
        room = self.width() - sum(_width(tool) for tool in tools if not tool.isHidden())
        is_short = sum(map(_width, self.chips)) > room
        self.all_charts.setVisible(is_short)
        room -= _width(self.all_charts) * is_short
        for chip in sorted(self.chips, key=lambda chip: not chip.isChecked()):
            room -= _width(chip)
            chip.setVisible(room >= 0 or chip.isChecked())

    def _fitting_shape(self) -> tuple[int, int]:
        if self.enlarge.isChecked() or not self.makers:
            return 1, 1
        columns = min(max(self.width() // _NARROWEST, 1), len(self.makers), 3)
        has_two_rows = self.height() >= 2 * _SHORTEST and len(self.makers) > columns
        return (2, min(columns, (len(self.makers) + 1) // 2)) if has_two_rows else (1, columns)

    def _draw(self) -> None:
        if self._subject is None:
            return
        if (shape := self._fitting_shape()) != self._shape:
            self._shape = shape
            while len(self.cards) < self._room:
                self.cards.append(ChartCard(self._dropped))
            for position, card in enumerate(self.cards[: self._room]):
                self._grid.removeWidget(card)
                self._grid.addWidget(card, *divmod(position, shape[1]))
        self.first = max(min(self.first, len(self.makers) - self._room), 0)
        shown = range(self.first, min(self.first + self._room, len(self.makers)))
        for position, card in enumerate(self.cards):
            card.setVisible(position < len(shown))
            if position < len(shown):
                card.request(self.makers[shown[position]], *self._subject)
            else:
                card.stop()
        if [chip.isChecked() for chip in self.chips] != [position in shown for position in range(len(self.chips))]:
            for position, chip in enumerate(self.chips):
                chip.setChecked(position in shown)
            self._fit_chips()
        self.previous.setEnabled(shown.start > 0)
        self.next.setEnabled(shown.stop < len(self.makers))

    def _make_chips(self) -> None:
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = []
        for position, maker in enumerate(self.makers):
            chip = QToolButton()
            chip.setText(literal(chart_caption(maker)))
            chip.setAccessibleName(f"Chart: {chart_caption(maker)}")
            chip.setProperty("role", "chip")
            chip.setCheckable(True)
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            chip.setMinimumWidth(40)
            chip.clicked.connect(partial(self._choose, position))
            self._chip_row.addWidget(chip)
            self.chips.append(chip)

    def _choose(self, position: int, _checked: bool = False) -> None:
        self.go_to(position)
        self.chosen.emit(self.makers[position])

    def _set_enlarged(self, is_enlarged: bool) -> None:
        self.enlarge.set_icon("shrink" if is_enlarged else "enlarge")
        self.enlarged.emit(is_enlarged)
        self.go_to(self._chosen)
