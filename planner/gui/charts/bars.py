"""Lays out bars: stacked or grouped, lying or standing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF

from planner.gui.charts import frame
from planner.gui.charts.drawing import Drawing
from planner.gui.charts.graph import BarSet, Graph, Trace
from planner.gui.charts.labels import Labeller
from planner.records import record
from planner.report.charts.kinds import Bars, BarSeries
from planner.report.charts.scales import (
    Scale,
    bar_scale,
    bar_spans,
    bar_text,
    bar_totals,
    is_drawable,
    reading,
    years_text,
)
from planner.report.charts.shading import ink_on
from planner.sheet.units import COUNT


@record
class _Field:
    """Turns a place among the categories, and a value, into a place on the graph."""

    graph: Graph
    horizontal: bool
    count: int

    @property
    def pitch(self) -> float:
        """In pixels."""
        return (self.graph.area.height() if self.horizontal else self.graph.area.width()) / self.count

    def share(self, value: float) -> float:
        scale = self.graph.x if self.horizontal else self.graph.y
        return scale.share(max(value, scale.low))

    def along(self, value: float) -> float:
        """In pixels."""
        return (self.graph.left_of if self.horizontal else self.graph.top_of)(self.share(value))

    def bar(self, category: int, offset: float, thickness: float, start: float, end: float) -> QRectF:
        """Its offset from the middle of the category, and its thickness, are in pixels."""
        length = self.pitch * self.count or 1
        side, thickness = (category + 0.5) / self.count + offset / length, thickness / length
        near, far = sorted((self.share(start), self.share(end)))
        if self.horizontal:
            return QRectF(near, 1 - side - thickness, far - near, thickness)
        return QRectF(side, near, thickness, far - near)


def draw_bars(drawing: Drawing, bars: Bars) -> None:
    look, whole = drawing.look, bars
    if (len(bars.series) + len(bars.lines) > 1 or drawing.hidden) and not bars.first_years:
        shown = [series for series in bars.series if any(value and is_drawable(value) for value in series.values)]
        marks = [*((line, "line") for line in bars.lines), *((series, "box") for series in shown)]
        frame.add_legend(drawing, [(series.name, series.hue, mark) for series, mark in marks])
    if hidden := drawing.hidden:
        series, lines = ([s for s in each if (s.name, s.hue) not in hidden] for each in (bars.series, bars.lines))
        bars = replace(bars, series=series, lines=lines)
    field = _add_axes(drawing, bars if bars.series or bars.lines else whole)
    graph, text_height = field.graph, look.face().height
    bounds = graph.area.adjusted(0, -text_height - 2 if bars.rules or not bars.horizontal else 0, 0, 0)
    labeller = Labeller(drawing, bounds.adjusted(0, 0, _label_room(drawing, bars) if bars.horizontal else 0, 0))
    if bars.first_years:
        frame.add_grips(drawing, graph, bars.handles, _add_timeline(drawing, labeller, bars, field))
    elif bars.series:
        _add_bars(drawing, labeller, bars, field)
        frame.add_grips(drawing, graph, bars.handles if bars.horizontal else ())
    _add_lines(drawing, labeller, bars, field)
    frame.add_baseline(drawing, graph, field.share(0), upright=bars.horizontal)
    rules = [
        (r.label, f"{r.label}\n{reading(r.value, bars.axis, drawing.currency)}", field.share(r.value), bars.horizontal)
        for r in bars.rules
        if is_drawable(r.value, bars.axis.log)
    ]
    labeller.add_rules(graph, rules, behind=bars.first_years is not None)


def _end_values(bars: Bars) -> list[float]:
    if bars.first_years or not bars.series:
        return []
    if bars.stacked:
        return bar_totals(bars) + bar_totals(bars, -1)
    return [value for series in bars.series for value in series.values]


def _label_room(drawing: Drawing, bars: Bars, sign: int = 1) -> float:
    """What is kept clear for the figures beyond the ends of the bars, on one side of zero."""
    face = drawing.look.face()
    texts = [_value_text(drawing, bars, value) for value in _end_values(bars) if value * sign > 0]
    if not texts:
        return 0
    return max(map(face.width, texts)) + 2 * drawing.look.gap if bars.horizontal else face.height + 2


def _value_text(drawing: Drawing, bars: Bars, value: float) -> str:
    return bar_text(value, bars.axis.unit, drawing.currency)


def _add_axes(drawing: Drawing, bars: Bars) -> _Field:
    look, area = drawing.look, drawing.free
    text_height, places = look.face().height, Scale(0, len(bars.categories), False, COUNT, "", ())
    if bars.rules or not bars.horizontal:
        area.setTop(area.top() + text_height + 2)
    if bars.horizontal:
        scale = bar_scale(bars, drawing.currency, int(frame.ticks_across(drawing) * 0.8))
        frame.add_axis_titles(drawing, scale.title, bars.category_label, text_height + look.gap)
        frame.add_row_names(drawing, bars.categories)
        area.adjust(_label_room(drawing, bars, -1), 0, -max(_label_room(drawing, bars), 4 * look.gap), 0)
        frame.add_graph(drawing, graph := Graph(look, QRectF(area), scale, places), scale, None)
    else:
        scale = bar_scale(bars, drawing.currency, frame.ticks_down(drawing))
        names = frame.ColumnNames(drawing, bars.categories, area.width() - 16 * look.gap)
        frame.add_axis_titles(drawing, bars.category_label, scale.title, names.height)
        frame.make_room_for_ticks(drawing, None, scale)
        names.add(drawing)
        area.setBottom(area.bottom() - _label_room(drawing, bars, -1))
        frame.add_graph(drawing, graph := Graph(look, QRectF(area), places, scale), None, scale)
    return _Field(graph, bars.horizontal, len(bars.categories))


def _add_bars(drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field) -> None:
    look = drawing.look
    abreast = 1 if bars.stacked else len(bars.series)
    thickness = min(field.pitch * 0.72 / abreast, (56 if bars.horizontal else 80) * look.scale)
    spans, ends = bar_spans(bars), []
    for order, series in enumerate(bars.series):
        colour, offset = series.hue.colour(look.dark), (order % abreast - abreast / 2) * thickness
        drawn: list[QRectF] = []
        parts: list[tuple[QRectF, str]] = []
        for place, value in enumerate(series.values):
            if not is_drawable(value):
                continue
            bar = field.graph.pixels_of(placed := field.bar(place, offset, thickness, *spans[order][place]))
            if not bars.stacked:
                ends.append((bar, value))
            if value:
                drawn.append(placed)
                labeller.avoid_area(bar)
                tip = partial(_reading, bars, series, place, drawing.currency)
                drawing.area_tips.append((bar.adjusted(-1, -1, 1, 1), tip))
                is_part = sum(bool(other.values[place] * value > 0) for other in bars.series) > 1
                if bars.stacked and (is_part or bars.lines):
                    parts.append((bar, _value_text(drawing, bars, value)))
        _label_parts(drawing, labeller, bars, field, parts, colour)
        field.graph.bar_sets.append(BarSet(drawn, colour))
    if bars.stacked:
        for place, (gain, loss) in enumerate(zip(bar_totals(bars), bar_totals(bars, -1), strict=True)):
            for total in [total for total in (gain, loss) if total < 0 or total > 0] or [gain]:
                stack = field.bar(place, -thickness / 2, thickness, 0, total if is_drawable(total) else 0)
                ends.append((field.graph.pixels_of(stack), total))
    # A line would run through the figures at the ends of the bars.
    if ends and not bars.lines:
        _label_ends(drawing, labeller, bars, field, ends, field.pitch if abreast == 1 else thickness)


def _reading(bars: Bars, series: BarSeries, place: int, currency: str) -> str:
    return f"{bars.categories[place]}\n{series.name}: {reading(series.values[place], bars.axis, currency)}"


def _label_parts(
    drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field, parts: Sequence[tuple[QRectF, str]], fill: str
) -> None:
    """Each figure keeps clear of the lines. If one cannot, those equal to it are left out too."""
    placed = [(bar, text) for bar, text in parts if _holds(drawing, bar, text)]
    if not bars.horizontal and (bars.lines or bars.rules):
        placed = _clear_of_lines(drawing, bars, field, placed)
    left_out = {text for bar, text in placed if not _holds(drawing, bar, text)}
    for bar, text in placed:
        if text not in left_out:
            _label_inside(drawing, labeller, bar, text, fill)


def _clear_of_lines(
    drawing: Drawing, bars: Bars, field: _Field, parts: Sequence[tuple[QRectF, str]]
) -> list[tuple[QRectF, str]]:
    """All in the middle of their bars, at the foot or at the top. Failing that, each where it has most room."""
    height = drawing.look.face(10).height + drawing.look.gap
    stretches = [_clear_stretches(drawing, bars, field, bar, text) for bar, text in parts]
    for level in (0.5, 1, 0):
        places = [bar.adjusted(0, 0, 0, min(height - bar.height(), 0)) for bar, _ in parts]
        for place, (bar, _) in zip(places, parts, strict=True):
            place.translate(0, level * (bar.height() - place.height()))
        if all(
            any(start - 1 <= place.top() and place.bottom() <= end + 1 for start, end in clear)
            for place, clear in zip(places, stretches, strict=True)
        ):
            return [(place, text) for place, (_, text) in zip(places, parts, strict=True)]
    longest = (max(clear, key=lambda stretch: stretch[1] - stretch[0]) for clear in stretches)
    return [
        (QRectF(bar.left(), start, bar.width(), end - start), text)
        for (bar, text), (start, end) in zip(parts, longest, strict=True)
    ]


def _clear_stretches(drawing: Drawing, bars: Bars, field: _Field, bar: QRectF, text: str) -> list[tuple[float, float]]:
    """From the top of a standing bar down, those in which no line or rule would cross its figure."""
    pitch, last = max(field.pitch, 0.01), field.count - 1
    place = min(max(int((bar.center().x() - field.graph.area.left()) / pitch), 0), last)
    reach, margin = drawing.look.face(10).width(text) / 2 / pitch, drawing.look.gap
    crossed = [[field.along(rule.value)] for rule in bars.rules]
    for line in bars.lines:
        here, *beside = (field.along(line.values[at]) for at in (place, max(place - 1, 0), min(place + 1, last)))
        crossed.append([here, *(here + (other - here) * reach for other in beside if math.isfinite(other))])
    top, stretches = bar.top(), []
    for start, end in sorted((min(each) - margin, max(each) + margin) for each in crossed if math.isfinite(each[0])):
        stretches.append((top, min(start, bar.bottom())))
        top = max(top, end)
    return [*stretches, (top, bar.bottom())]


def _holds(drawing: Drawing, bar: QRectF, text: str) -> bool:
    face = drawing.look.face(10)
    return face.width(text) + drawing.look.gap < bar.width() and face.height <= bar.height()


def _add_timeline(drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field) -> list[QRectF]:
    """Returns each row's bar."""
    thickness, rows = min(field.pitch * 0.72, 40 * drawing.look.scale), [QRectF()] * field.count
    for series, spans in zip(bars.series, bar_spans(bars), strict=True):
        colour = series.hue.colour(drawing.look.dark)
        for place, (start, end) in enumerate(spans):
            if is_drawable(end):
                placed = field.bar(place, -thickness / 2, thickness, start, end)
                field.graph.bar_sets.append(BarSet([placed], colour))
                rows[place] = bar = field.graph.pixels_of(placed)
                text = years_text(start, end, bars.axis.unit)
                labeller.avoid_area(bar)
                drawing.area_tips.append((bar, f"{bars.categories[place]}\n{text}"))
                _label_inside(drawing, labeller, bar, text, colour)
    return rows


def _add_lines(drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field) -> None:
    look, graph = drawing.look, field.graph
    xs = [(place + 0.5) / field.count for place in range(field.count)]
    for line in bars.lines:
        ys = list(map(field.share, line.values))
        lefts, tops = list(map(graph.left_of, xs)), list(map(graph.top_of, ys))
        known = [place for place, value in enumerate(line.values) if is_drawable(value)]
        # The margin keeps it in sight over a bar that is as light, or as dark, as itself.
        graph.traces.append(Trace(xs, ys, look.paper, 4 * look.scale))
        graph.traces.append(Trace(xs, ys, line.hue.colour(look.dark), 2 * look.scale, False, known, 6 * look.scale))
        labeller.avoid_line(lefts, tops)
        for place in known:
            tip = partial(_reading, bars, line, place, drawing.currency)
            drawing.area_tips.append((QRectF(lefts[place] - 8, tops[place] - 8, 16, 16), tip))


def _label_inside(drawing: Drawing, labeller: Labeller, bar: QRectF, text: str, fill: str) -> None:
    if _holds(drawing, bar, text):
        drawing.write(text, bar.center().x(), bar.center().y(), drawing.look.face(10), ink_on(fill), 0.5)
        labeller.keep_clear(drawing.texts[-1].area)


def _label_ends(
    drawing: Drawing, labeller: Labeller, bars: Bars, field: _Field, ends: Sequence[tuple[QRectF, float]], room: float
) -> None:
    """All of them in one size of type, or none."""
    look = drawing.look
    texts = [_value_text(drawing, bars, value) if is_drawable(value) else "n/a" for _, value in ends]
    faces = (look.face(pixels) for pixels in (11, 9, 8))
    face = next((f for f in faces if (f.pixels if bars.horizontal else max(map(f.width, texts)) + 2) <= room), None)
    if face is None:
        return
    for (bar, value), text in zip(ends, texts, strict=True):
        middle, below = bar.center(), value < 0
        if not bars.horizontal:
            y = bar.bottom() + 1 if below else bar.top() - 1
            drawing.write(text, middle.x(), y, face, look.ink, 0.5, not below, backing=look.paper)
        elif below:
            drawing.write(text, bar.left() - look.gap, middle.y(), face, look.ink, 1, backing=look.paper)
        else:
            # It interrupts a rule: beyond one, it would seem to exceed it.
            drawing.write(text, bar.right() + look.gap, middle.y(), face, look.ink, backing=look.paper)
        labeller.keep_clear(drawing.texts[-1].area)
