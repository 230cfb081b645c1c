"""The widget that shows a chart: its read-out, zoom, legend, markers and menu."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLocale, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QSizePolicy, QWidget

from planner.files import write_atomically
from planner.gui.charts.drawing import Drawing
from planner.gui.charts.graph import Ends, Graph, SeriesId, Viewing
from planner.gui.charts.grips import Dropped, GripItem
from planner.gui.charts.labels import Labeller
from planner.gui.charts.layout import SMALLEST, lay_out
from planner.gui.charts.read_out import paint_read_out
from planner.gui.charts.scene import ChartItems
from planner.gui.charts.styles import ChartStyle
from planner.gui.widgets import messages
from planner.gui.widgets.grid import spreadsheet_text
from planner.report.charts.figures import chart_rows
from planner.report.charts.handles import Handle
from planner.report.charts.kinds import Bars, Chart, Notice, Plot
from planner.sheet.formatting import describe

_ZOOM_STEP = 1.5
_CONTROL = Qt.KeyboardModifier.ControlModifier


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    """Keep one for each place in the window, and give it new charts. A hidden one draws nothing until it is shown.

    With `dropped`, the chart's handles can be dragged, and it is told of each new value.
    `enlarge` shows the chart in more room, which is the only way to see more of one that does not zoom.
    """

    def __init__(
        self, parent: QWidget | None = None, dropped: Dropped | None = None, enlarge: Callable[[], None] | None = None
    ) -> None:
        super().__init__(parent)
        self.chart: Chart | None = None
        self.drawing: Drawing | None = None
        self.viewing = Viewing(with_grips=dropped is not None)
        self.read_out = ""
        self.currency, self._dark, self._dropped = "USD", False, dropped
        self._pointer, self._enlarge = QPointF(), enlarge
        self._spot: QPointF | None = None
        self._items = ChartItems(self.scene(), self._zoom_to, self._toggle, self._drop)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # Left to the scene, each change would be painted twice.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(*SMALLEST)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._add_action("Copy chart", self.copy, "Ctrl+C")
        self._copy_data = self._add_action("Copy data", self.copy_data, "Ctrl+Shift+C")
        self._add_action("Save as PNG…", lambda: self._ask_and_save(".png"))
        self._add_action("Save as SVG…", lambda: self._ask_and_save(".svg"))
        if enlarge:
            self._add_action("Show it larger", enlarge)
        self._zooming = [
            self._add_action("", self.redraw),
            self._add_action("Zoom in", lambda: self.zoom_by(_ZOOM_STEP), "+", "="),
            self._add_action("Zoom out", lambda: self.zoom_by(1 / _ZOOM_STEP), "-"),
            self._add_action("Show the whole chart", self.reset_zoom, "0"),
        ]
        self._zooming[0].setSeparator(True)
        self.redraw()

    def show_chart(self, chart: Chart, currency: str) -> None:
        """The zoom and the hidden series outlast an edit, but not a change to another chart."""
        # A timeline outlasts most edits, since it shows nothing but names and years.
        is_same = isinstance(chart, Bars) and chart.first_years is not None and chart == self.chart
        if _identity(chart) != _identity(self.chart):
            self.viewing = Viewing(with_grips=self.viewing.with_grips)
        self.chart, self.currency = chart, currency
        if is_same:
            return
        self.setAccessibleName(chart.subject)
        self.setAccessibleDescription(chart.finding)
        self.redraw()

    def set_dark(self, dark: bool) -> None:
        self._dark = dark
        self.redraw()

    def copy(self) -> None:
        from planner.gui.charts.images import chart_image

        if self.chart:
            QApplication.clipboard().setImage(chart_image(self.chart, self.currency, self._for_picture()))

    def copy_data(self) -> None:
        """All of it, whatever is hidden or out of view."""
        if self.chart:
            rows = [list(map(_cell_text, row)) for row in chart_rows(self.chart, self.currency)]
            QApplication.clipboard().setText(spreadsheet_text(rows))

    def save(self, path: Path) -> None:
        """As PNG or SVG, by the file's ending."""
        from planner.gui.charts.images import PICTURE_FORMATS

        if self.chart:
            write_atomically(path, PICTURE_FORMATS[path.suffix.lower()](self.chart, self.currency, self._for_picture()))

    def zoom_by(self, factor: float) -> None:
        if self._zoomable():
            self._items.boxes.items[0].zoom_by(factor)

    def reset_zoom(self) -> None:
        self.viewing = replace(self.viewing, zoom=None)
        self.redraw()

    def close(self) -> bool:
        """pyqtgraph's own destroys the viewport and the items, and the next event then crashes."""
        return QGraphicsView.close(self)

    def sizeHint(self) -> QSize:
        return QSize(460, 280)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph calls this with no event while the widget is still being made.
        if event is not None:
            self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.drawing is None:
            self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel alone is left to scroll the page."""
        graph = self._zoomable()
        is_over = graph is not None and graph.area.contains(event.position())
        if is_over and event.modifiers() & _CONTROL:
            super().wheelEvent(event)
            return
        if graph is not None:
            key = QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText).rstrip("+A")
            self._read(f"Hold {key} and scroll to zoom", event.position())
        elif self._can_only_enlarge():
            self._read("This chart does not zoom\nDouble-click to see it larger", event.position())
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The menu swallows the release of the other button, which pyqtgraph would go on waiting for.
        if is_ours := event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        event.setAccepted(is_ours)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.viewing.zoom and not self._is_on_legend(event.position()):
            self.reset_zoom()
        elif self._enlarge and self._can_only_enlarge() and not self._is_on_legend(event.position()):
            self._enlarge()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, shape = event.position(), Qt.CursorShape.ArrowCursor
        if grip := self._grip_held() or (None if event.buttons() else self._grip_at(point)):
            value = describe(grip.tried, grip.grip.handle.unit, self.currency, 4)
            advice = "Let go to change it, or press Esc" if grip.moving else "Drag to change it"
            self._read(f"{grip.grip.handle.label}: {value}\n{advice}", point)
            shape = Qt.CursorShape.SizeHorCursor
        elif self._is_on_legend(point) and self.drawing:
            self._read(self.drawing.area_tip_at(point), point)
            shape = Qt.CursorShape.PointingHandCursor
        else:
            text, spot = self.drawing.tip_at(point) if self.drawing and not event.buttons() else ("", None)
            self._read(text, point, spot)
        self.viewport().setCursor(shape)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (grip := self._grip_held()):
            grip.put_back()
            self._read("", QPointF())
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._read("", QPointF())

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.read_out and self.drawing:
            paint_read_out(painter, self.read_out, self._pointer, self._spot, self.size(), self.drawing.look)

    def redraw(self) -> None:
        width, height = self.viewport().width(), self.viewport().height()
        scale = min(max(min(width / 560, height / 330), 1), 1.3)
        look = ChartStyle(self._dark, scale)
        self.drawing, self.read_out = None, ""
        self.setBackground(look.paper)
        if self.isVisible() and (drawing := self.lay_out(width, height, look)):
            self.drawing = drawing
            if (graph := self._zoomable()) and graph.is_zoomed:
                _note_zoom(drawing, graph)
            self._items.show_drawing(drawing)
        self.viewport().update()
        for action in self.actions():
            action.setEnabled(self.chart is not None)
        self._copy_data.setEnabled(self.chart is not None and not isinstance(self.chart, Notice))
        for action in self._zooming:
            action.setVisible(self._zoomable() is not None)

    def lay_out(self, width: int, height: int, look: ChartStyle) -> Drawing | None:
        return lay_out(self.chart, self.currency, width, height, look, self.viewing) if self.chart else None

    def _add_action(self, text: str, act: Callable[[], None], *keys: str) -> QAction:
        action: QAction = self.addAction(text, act)
        action.setShortcuts(list(map(QKeySequence, keys)))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return action

    def _read(self, text: str, pointer: QPointF, spot: QPointF | None = None) -> None:
        self.read_out, self._pointer, self._spot = text, pointer, spot
        self.viewport().update()

    def _for_picture(self) -> Viewing:
        return replace(self.viewing, with_grips=False)

    def _zoomable(self) -> Graph | None:
        return next((graph for graph in self.drawing.graphs if graph.zooms), None) if self.drawing else None

    def _can_only_enlarge(self) -> bool:
        has_figures = self.chart is not None and not isinstance(self.chart, Notice)
        return self._enlarge is not None and has_figures and self._zoomable() is None

    def _is_on_legend(self, point: QPointF) -> bool:
        rows = self.drawing.legend_rows if self.drawing else ()
        return any(entry.can_hide and entry.area.contains(point) for row in rows for entry in row)

    def _grips(self) -> list[GripItem]:
        return [grip for box in self._items.boxes.items for grip in box.grips.items if grip.isVisible()]

    def _grip_held(self) -> GripItem | None:
        return next((grip for grip in self._grips() if grip.moving), None)

    def _grip_at(self, point: QPointF) -> GripItem | None:
        return next((grip for grip in self._grips() if grip.zone.contains(point)), None)

    def _zoom_to(self, x: Ends, y: Ends) -> None:
        self.viewing = replace(self.viewing, zoom=(x, y))
        self.redraw()

    def _toggle(self, series: SeriesId) -> None:
        self.viewing = replace(self.viewing, hidden=self.viewing.hidden ^ {series})
        self.redraw()

    def _drop(self, handle: Handle, value: float) -> None:
        self._read("", QPointF())
        if self._dropped:
            self._dropped(handle, value)

    def _ask_and_save(self, ending: str) -> None:
        if self.chart:
            suggested = Path(re.sub(r"\W+", "-", self.chart.subject).strip("-").lower() + ending)
            if path := messages.ask_to_save(self, "Save chart", f"{ending[1:].upper()} picture", ending, suggested):
                with messages.refusals_shown(self, "The chart was not saved."):
                    self.save(path)


def _note_zoom(drawing: Drawing, graph: Graph) -> None:
    """In a corner that has no other words."""
    note, look, area = "Double-click for the whole chart", drawing.look, graph.area.adjusted(3, 0, -3, -3)
    face, labeller = look.face(10), Labeller(drawing, graph.area)
    for text in drawing.texts:
        labeller.keep_clear(text.area)
    for grip in graph.grips:
        labeller.avoid_area(grip.zone)
    for trace in graph.traces:
        labeller.avoid_line(list(map(graph.left_of, trace.x)), list(map(graph.top_of, trace.y)))
    lefts, tops = (area.right() - face.width(note), area.left()), (area.top(), area.bottom() - face.height)
    labeller.place(note, face, look.muted, [(left, top) for top in tops for left in lefts])


def _identity(chart: Chart | None) -> object:
    return (chart.subject, chart.x, chart.y) if isinstance(chart, Plot) else chart and chart.subject


def _cell_text(cell: str | float) -> str:
    """A number has the decimal mark that the user's spreadsheet expects, and no exponent."""
    if isinstance(cell, str):
        return " ".join(cell.split())
    if not math.isfinite(cell):
        return ""
    digits = np.format_float_positional(cell + 0.0, precision=12, fractional=False, trim="-")
    return digits.replace(".", QLocale().decimalPoint())
