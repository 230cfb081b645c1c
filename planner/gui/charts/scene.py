"""Shows a drawing with a few pyqtgraph items, which are kept from one chart to the next."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from planner.gui.charts.drawing import Drawing, Patch, Stroke, Text

_BEHIND, _PATCHES, _STROKES, _LETTERING = range(4)


def paint_texts(painter: QPainter, texts: Sequence[Text]) -> None:
    for text in texts:
        if text.backing:
            backing = QColor(text.backing)
            backing.setAlphaF(0.85)
            painter.fillRect(text.area.adjusted(-1, 1, 1, -1), backing)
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
    """All text and markers as one item. pyqtgraph's labels read names as HTML, and its markers are bitmaps in a PDF."""

    def __init__(self) -> None:
        super().__init__()
        self.drawing: Drawing | None = None

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if self.drawing:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self.drawing.look.paper), 0.8 * self.drawing.look.scale))
            for dot in self.drawing.dots:
                painter.setBrush(QColor(dot.colour))
                painter.drawEllipse(QPointF(dot.x, dot.y), dot.size / 2, dot.size / 2)
            paint_texts(painter, self.drawing.texts)


class ChartItems:
    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._curves: list[pg.PlotCurveItem] = []
        self._bars = pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=[0])
        self._lettering = _Lettering()
        for item, layer in ((self._bars, _PATCHES), (self._lettering, _LETTERING)):
            item.setZValue(layer)
            self._scene.addItem(item)

    def show_drawing(self, drawing: Drawing) -> None:
        self._show_patches(drawing.patches)
        while len(self._curves) < len(drawing.strokes):
            self._curves.append(pg.PlotCurveItem())
            self._scene.addItem(self._curves[-1])
        for place, curve in enumerate(self._curves):
            curve.setVisible(place < len(drawing.strokes))
        for curve, stroke in zip(self._curves, drawing.strokes, strict=False):
            curve.setZValue(_BEHIND if stroke.behind else _STROKES)
            curve.setData(
                np.asarray(stroke.x), np.asarray(stroke.y), pen=_pen(stroke), connect="finite", antialias=True
            )
        self._lettering.drawing = drawing
        self._scene.update()

    def _show_patches(self, patches: Sequence[Patch]) -> None:
        self._bars.setVisible(bool(patches))
        if patches:
            left, top, width, height = np.array([patch.area.getRect() for patch in patches]).T
            pens = [QPen(QColor(patch.outline)) if patch.outline else QPen(Qt.PenStyle.NoPen) for patch in patches]
            brushes = [QBrush(QColor(patch.fill)) if patch.fill else QBrush() for patch in patches]
            self._bars.setOpts(x0=left, y0=top, width=width, height=height, pens=pens, brushes=brushes)


def _pen(stroke: Stroke) -> QPen:
    pen = QPen(QColor(stroke.colour), stroke.width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.dashed:
        pen.setDashPattern([3.5, 2.5])
    return pen
