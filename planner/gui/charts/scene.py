"""Shows a drawing with pyqtgraph's items, which are kept from one chart to the next."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from planner.gui.charts.drawing import Drawing, Patch, Text
from planner.gui.charts.graph import Ends, SeriesId
from planner.gui.charts.graph_items import GraphBox
from planner.gui.charts.grips import Dropped
from planner.gui.charts.legend import LegendRow
from planner.gui.charts.marks import ANYWHERE, Pool, end_clipping, pen

_BEHIND, _PATCHES, _STROKES, _LETTERING = -300, -200, -150, 0
"""A view box lies at -100."""


def paint_texts(painter: QPainter, texts: Sequence[Text]) -> None:
    for text in texts:
        if text.backing:
            painter.fillRect(text.area.adjusted(-1, 0, 1, 0), QColor(text.backing))
        painter.setFont(text.face.font)
        painter.setPen(QColor(text.colour))
        if text.turned:
            painter.save()
            painter.translate(text.area.bottomLeft())
            painter.rotate(-90)
            painter.drawText(QPointF(0, text.face.ascent), text.text)
            painter.restore()
        else:
            painter.drawText(QPointF(text.area.left(), text.area.top() + text.face.ascent), text.text)


class _Lettering(QGraphicsItem):
    """Titles and labels as one item, since pyqtgraph's are slow to make and cannot keep out of each other's way."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: Sequence[Text] = ()

    def boundingRect(self) -> QRectF:
        return ANYWHERE

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        end_clipping(painter)
        paint_texts(painter, self.texts)


def _ignore(*_: object) -> None:
    pass


class ChartItems:
    def __init__(
        self,
        scene: QGraphicsScene,
        zoomed: Callable[[Ends, Ends], None] = _ignore,
        clicked: Callable[[SeriesId], None] = _ignore,
        dropped: Dropped = _ignore,
    ) -> None:
        self._scene = scene
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.boxes = Pool(lambda: GraphBox(scene, zoomed, dropped))
        self._legend: Pool[LegendRow] = Pool(lambda: self._added(LegendRow(clicked), _LETTERING))
        self._strokes: Pool[pg.PlotCurveItem] = Pool(lambda: self._added(pg.PlotCurveItem(), _STROKES))
        self._patches: Pool[pg.BarGraphItem] = Pool(
            lambda: self._added(pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0]), _PATCHES)
        )
        self._lettering: _Lettering = self._added(_Lettering(), _LETTERING)

    def show_drawing(self, drawing: Drawing) -> None:
        for box, graph in self.boxes.paired(drawing.graphs):
            box.show_graph(graph)
        for row, entries in self._legend.paired(drawing.legend_rows):
            row.show_entries(entries)
        for bars, patches in self._patches.paired([drawing.patches] if drawing.patches else []):
            _show_patches(bars, patches)
        for curve, stroke in self._strokes.paired(drawing.strokes):
            curve.setZValue(_BEHIND if stroke.behind else _STROKES)
            x, y = np.asarray(stroke.x), np.asarray(stroke.y)
            curve.setData(x, y, pen=pen(stroke.colour, stroke.width), connect="finite", antialias=True)
        self._lettering.texts = drawing.texts

    def _added(self, item: Any, layer: int) -> Any:
        item.setZValue(layer)
        self._scene.addItem(item)
        return item


def _show_patches(bars: pg.BarGraphItem, patches: Sequence[Patch]) -> None:
    left, top, width, height = np.array([patch.area.getRect() for patch in patches]).T
    pens = [QPen(QColor(patch.outline)) if patch.outline else QPen(Qt.PenStyle.NoPen) for patch in patches]
    brushes = [QBrush(QColor(patch.fill)) if patch.fill else QBrush() for patch in patches]
    bars.setOpts(x0=left, y0=top, width=width, height=height, pens=pens, brushes=brushes)
