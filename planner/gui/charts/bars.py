"""Lays out bars: stacked or grouped, lying or standing."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from planner.gui.charts import frame
from planner.gui.charts.drawing import Drawing, Patch
from planner.gui.charts.labels import Labeller
from planner.report.charts import Bars
from planner.report.scales import Scale, bar_scale, bar_spans, bar_totals, is_drawable, reading, short_text
from planner.report.shading import ink_on
from planner.sheet.formatting import describe


@dataclass(frozen=True)
class _Field:
    """Turns a place among the categories, and a value, into pixels."""

    area: QRectF
    scale: Scale
    horizontal: bool
    count: int

    @property
    def pitch(self) -> float:
        return (self.area.height() if self.horizontal else self.area.width()) / self.count

    def along(self, value: float) -> float:
        return (frame.x_at if self.horizontal else frame.y_at)(self.area, self.scale, max(value, self.scale.low))

    def bar(self, category: int, offset: float, thickness: float, start: float, end: float) -> QRectF:
        side = (self.area.top() if self.horizontal else self.area.left()) + (category + 0.5) * self.pitch + offset
        near, far = sorted((self.along(start), self.along(end)))
        if self.horizontal:
            return QRectF(near, side, far - near, thickness)
        return QRectF(side, near, thickness, far - near)


def draw_bars(drawing: Drawing, bars: Bars) -> None:
    look = drawing.look
    if len(bars.series) > 1:
        shown = [series for series in bars.series if any(value and is_drawable(value) for value in series.values)]
        frame.add_legend(drawing, [(series.name, series.hue.colour(look.dark), "box") for series in shown])
    field = _add_axes(drawing, bars)
    area, text_height = drawing.free, look.face().height
    bounds = area.adjusted(0, -text_height - 2 if bars.rules or not bars.horizontal else 0, 0, 0)
    labeller = Labeller(drawing, bounds.adjusted(0, 0, _label_room(drawing, bars), 0))
    _add_bars(drawing, labeller, bars, field)
    zero = frame.crisp(field.along(0))
    base = (zero, area.top(), zero, area.bottom()) if bars.horizontal else (area.left(), zero, area.right(), zero)
    drawing.segments([base], look.edge, 1, behind=False)
    labeller.add_rules(
        [
            (
                r.label,
                f"{r.label}\n{reading(r.value, bars.axis, drawing.currency)}",
                field.along(r.value),
                bars.horizontal,
            )
            for r in bars.rules
            if is_drawable(r.value, bars.axis.log)
        ]
    )


def _label_room(drawing: Drawing, bars: Bars) -> float:
    """The width kept clear for the figure at the end of a lying bar."""
    if not bars.horizontal:
        return 0
    values = bar_totals(bars) if bars.stacked else [value for series in bars.series for value in series.values]
    texts = [_value_text(drawing, bars, value) for value in values if is_drawable(value)]
    return max(map(drawing.look.face().width, texts), default=0) + 1.5 * drawing.look.gap


def _value_text(drawing: Drawing, bars: Bars, value: float) -> str:
    unit = bars.axis.unit
    if unit.dimension and len(unit.symbol) <= 4:
        return describe(value, unit, drawing.currency)
    return short_text(value, unit, drawing.currency)


def _add_axes(drawing: Drawing, bars: Bars) -> _Field:
    look, area = drawing.look, drawing.free
    text_height = look.face().height
    if bars.rules or not bars.horizontal:
        area.setTop(area.top() + text_height + 2)
    if bars.horizontal:
        scale = bar_scale(bars, drawing.currency, int(frame.ticks_across(drawing) * 0.8))
        frame.add_axis_titles(drawing, scale.title, bars.category_label, text_height + look.gap)
        frame.add_row_names(drawing, bars.categories)
        area.setRight(area.right() - _label_room(drawing, bars))
        frame.add_ticks(drawing, scale, None)
    else:
        scale = bar_scale(bars, drawing.currency, frame.ticks_down(drawing))
        names = frame.ColumnNames(drawing, bars.categories, area.width() - 16 * look.gap)
        frame.add_axis_titles(drawing, bars.category_label, scale.title, names.height)
        frame.make_room_for_ticks(drawing, None, scale)
        frame.add_ticks(drawing, None, scale)
        names.add(drawing)
    return _Field(area, scale, bars.horizontal, len(bars.categories))


def _add_bars(drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field) -> None:
    look = drawing.look
    abreast = 1 if bars.stacked else len(bars.series)
    thickness = min(field.pitch * 0.72 / abreast, (46 if bars.horizontal else 72) * look.scale)
    spans, ends = bar_spans(bars), []
    for order, series in enumerate(bars.series):
        colour, offset = series.hue.colour(look.dark), (order % abreast - abreast / 2) * thickness
        for place, (category, value) in enumerate(zip(bars.categories, series.values, strict=True)):
            if not is_drawable(value):
                continue
            bar = field.bar(place, offset, thickness, *spans[order][place])
            if not bars.stacked:
                ends.append((bar, value))
            if value:
                drawing.patches.append(Patch(bar, colour))
                labeller.avoid_area(bar)
                tip = f"{category}\n{series.name}: {reading(value, bars.axis, drawing.currency)}"
                drawing.area_tips.append((bar.adjusted(-1, -1, 1, 1), tip))
                if bars.stacked and sum(bool(other.values[place] > 0) for other in bars.series) > 1:
                    _label_inside(drawing, labeller, bar, _value_text(drawing, bars, value), colour)
    if bars.stacked:
        for place, total in enumerate(bar_totals(bars)):
            reach = [0.0, *(series[place][1] for series in spans if is_drawable(series[place][1]))]
            ends.append((field.bar(place, -thickness / 2, thickness, min(reach), max(reach)), total))
    for bar, value in ends:
        _label_end(drawing, labeller, bars, bar, value, field.pitch if abreast == 1 else thickness)


def _label_inside(drawing: Drawing, labeller: Labeller, bar: QRectF, text: str, fill: str) -> None:
    face = drawing.look.face(10)
    if face.width(text) + drawing.look.gap < bar.width() and face.height <= bar.height():
        drawing.write(text, bar.center().x(), bar.center().y(), face, ink_on(fill), 0.5)
        labeller.keep_clear(drawing.texts[-1].area)


def _label_end(drawing: Drawing, labeller: Labeller, bars: Bars, bar: QRectF, value: float, room: float) -> None:
    """A negative bar is labelled across the zero line, where nothing else is drawn."""
    look = drawing.look
    text = _value_text(drawing, bars, value) if math.isfinite(value) else "n/a"
    fitting = (f for f in (look.face(), look.face(9)) if (f.pixels if bars.horizontal else f.width(text) + 2) <= room)
    if (face := next(fitting, None)) is None:
        return
    if bars.horizontal:
        drawing.write(text, bar.right() + look.gap, bar.center().y(), face, look.ink, backing=look.paper)
    else:
        drawing.write(text, bar.center().x(), bar.top() - 1, face, look.ink, 0.5, 1, backing=look.paper)
    labeller.keep_clear(drawing.texts[-1].area)
