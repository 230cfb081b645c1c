"""The Catalog tab's charts: any two columns against each other, the memory wall and the roofline."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from planner.catalog.compute import Accelerator, Memory, System
from planner.catalog.entry import Entry
from planner.gui.inputs.editors import OptionBox
from planner.gui.widgets.basics import label, row
from planner.gui.widgets.chart_deck import ChartDeck
from planner.report.charts.kinds import Chart
from planner.report.page import ChartMaker
from planner.report.pages.catalog import CATALOG_CHARTS, attributes, first_plot, scatter
from planner.sizing.evaluated_design import EvaluatedDesign

_ROOM_FOR_NAMES = 400


class CatalogCharts(ChartDeck):
    def __init__(self) -> None:
        super().__init__()
        self.x_column, self.y_column = OptionBox(), OptionBox()
        self._listing: tuple[type[Entry], Sequence[Entry], EvaluatedDesign] | None = None
        for box, name in (
            (self.y_column, "Column on the vertical axis"),
            (self.x_column, "Column on the horizontal axis"),
        ):
            box.setAccessibleName(name)
            box.setMinimumContentsLength(24)
            box.setMinimumWidth(90)
            box.committed.connect(self._choose_columns)
        chooser = QWidget()
        chooser.setLayout(
            row(label("Plot", "muted"), self.y_column, label("against", "muted"), self.x_column, spacing=6)
        )
        self.tools.insertWidget(3, chooser)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The lists give way before the charts' names do."""
        for box in (self.x_column, self.y_column):
            box.setMaximumWidth(max((self.width() - _ROOM_FOR_NAMES) // 2, box.minimumWidth()))
        super().resizeEvent(event)

    def show_entries(self, kind: type[Entry], entries: Sequence[Entry], sized: EvaluatedDesign) -> None:
        earlier, self._listing = self._listing, (kind, entries, sized)
        if earlier is None or earlier[0] is not kind:
            figures = [attribute for attribute in attributes(kind) if attribute.is_figure]
            options = [(attribute.id, attribute.heading) for attribute in figures]
            x, y = first_plot(kind)
            self.x_column.show_options(options, x.id)
            self.y_column.show_options(options, y.id)
            self._plot(first=0)
        elif earlier[1] != entries:
            self._plot(first=self.first)
        else:
            self.show_charts(self.makers, sized)

    def _choose_columns(self) -> None:
        self._plot(first=0)

    def _plot(self, first: int) -> None:
        assert self._listing is not None
        kind, entries, sized = self._listing
        by_id = {attribute.id: attribute for attribute in attributes(kind)}
        x, y = by_id[self.x_column.value()], by_id[self.y_column.value()]

        def make(sized: EvaluatedDesign, _workload_id: str) -> Chart:
            return scatter(entries, x, y, sized)

        others = CATALOG_CHARTS if kind in (Accelerator, System, Memory) else ()
        self.show_charts((ChartMaker("any-two-columns", make), *others), sized, first=first)
