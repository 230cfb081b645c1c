"""One chart in a window of its own, for those that do not zoom."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from planner.gui import theme
from planner.gui.charts.view import ChartView
from planner.gui.widgets.basics import GAP, column, row
from planner.report.charts.kinds import Chart

_SHARE_OF_WINDOW = 0.9


class LargeChart(QDialog):
    def __init__(self, parent: QWidget, chart: Chart, currency: str) -> None:
        super().__init__(parent.window())
        self.view, close = ChartView(), QPushButton("Close")
        self.view.set_dark(theme.is_dark())
        self.view.show_chart(chart, currency)
        close.clicked.connect(self.accept)
        self.setLayout(column(self.view, row(None, close), margin=GAP))
        self.setWindowTitle(chart.subject)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.window().size() * _SHARE_OF_WINDOW)
