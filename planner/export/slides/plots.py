"""Lines and scatter as a native XY chart. A rule is one more series, of two points."""

from typing import Any

from pptx.chart.data import XyChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_MARKER_STYLE
from pptx.enum.dml import MSO_LINE
from pptx.util import Pt

from planner.export.slides.charting import add_chart, add_legend, axis_ends, set_value_axis, shown
from planner.export.slides.shapes import BODY, INK, PAPER, Area, clean, fill, rgb, set_text, text_width
from planner.report.charts import Curve, Plot
from planner.report.scales import Scale, plot_scales

_LABEL_SIZE = 12
_FIELD = BODY.inset(80, 40, 20, 55)
"""About where PowerPoint puts the data, which is near enough to tell whether two labels would meet."""


def add_plot(slide: Any, plot: Plot, currency: str) -> None:
    x, y = (axis_ends(scale) for scale in plot_scales(plot, currency))
    rules = [rule for rule in plot.rules if shown(rule.value, x if rule.axis == "x" else y) is not None]
    curves = [curve for curve in plot.curves if any(shown(value, x) is not None for value in curve.x)]
    lines = [(curve.name, list(zip(curve.x, curve.y, strict=True))) for curve in curves]
    for rule in rules:
        ends = (
            [(rule.value, y.low), (rule.value, y.high)]
            if rule.axis == "x"
            else [(x.low, rule.value), (x.high, rule.value)]
        )
        lines.append((rule.label, ends))
    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    for name, points in lines:
        series = data.add_series(clean(name))
        for across, up in points:
            # A blank x would make PowerPoint number the points 1, 2, 3 instead.
            if shown(across, x) is not None:
                series.add_data_point(shown(across, x), shown(up, y))
    chart = add_chart(slide, XL_CHART_TYPE.XY_SCATTER_LINES, data, plot)
    set_value_axis(chart.category_axis, plot.x, x, currency)
    set_value_axis(chart.value_axis, plot.y, y, currency)
    drawn, labels = list(chart.plots[0].series), _Labels(x, y)
    for series, curve in sorted(zip(drawn, curves, strict=False), key=lambda pair: len(pair[1].x)):
        _style_curve(series, curve, labels, x)
    for series in drawn[len(curves) :]:
        _style_line(series, INK, 1.25, dashed=True)
    # A rule whose label finds no room is named in the legend instead.
    unlabelled = [
        place
        for place, rule in enumerate(rules, len(curves))
        if not labels.add(drawn[place], 1, rule.label, *lines[place][1][1])
    ]
    named = [place for place, curve in enumerate(curves) if len(curves) > 1 and list(curve.labels) != [curve.name]]
    if named or unlabelled:
        add_legend(chart, set(range(len(drawn))) - {*named, *unlabelled})


def _style_line(series: Any, colour: str, width: float, *, dashed: bool) -> None:
    series.smooth, series.marker.style = False, XL_MARKER_STYLE.NONE
    series.format.line.color.rgb, series.format.line.width = rgb(colour), Pt(width)
    if dashed:
        series.format.line.dash_style = MSO_LINE.DASH


def _style_marker(marker: Any, colour: str) -> None:
    marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, 10
    fill(marker.format, colour)
    marker.format.line.color.rgb = rgb(PAPER)


def _style_curve(series: Any, curve: Curve, labels: "_Labels", x: Scale) -> None:
    colour = curve.hue.colour()
    _style_line(series, colour, 2.5, dashed=curve.style == "dashed")
    if curve.style == "points" or len(curve.x) == 1:
        # LibreOffice takes a marker's colour from the series' fill.
        fill(series.format, colour)
        series.format.line.fill.background()
        _style_marker(series.marker, colour)
    written = [point for point in zip(curve.labels, curve.x, curve.y, strict=False) if shown(point[1], x) is not None]
    for place, (label, across, up) in enumerate(written):
        if label and curve.style != "points":
            _style_marker(series.points[place].marker, colour)
        labels.add(series, place, label, across, up)


class _Labels:
    """Gives each label a side of its point that is free, or leaves it out."""

    def __init__(self, x: Scale, y: Scale) -> None:
        self._x, self._y = x, y
        self._taken: list[Area] = []

    def add(self, series: Any, place: int, text: str, across: float, up: float) -> bool:
        x, y = _FIELD.left + self._x.share(across) * _FIELD.width, _FIELD.bottom - self._y.share(up) * _FIELD.height
        width, height, gap = text_width(text, _LABEL_SIZE) + 4, 16, 7
        sides = {
            XL_LABEL_POSITION.ABOVE: Area(x - width / 2, y - gap - height, width, height),
            XL_LABEL_POSITION.RIGHT: Area(x + gap, y - height / 2, width, height),
            XL_LABEL_POSITION.LEFT: Area(x - gap - width, y - height / 2, width, height),
            XL_LABEL_POSITION.BELOW: Area(x - width / 2, y + gap, width, height),
        }
        for side, area in sides.items() if text else ():
            inside = (
                _FIELD.left <= area.left
                and area.right <= BODY.right
                and _FIELD.top - 10 <= area.top
                and area.bottom <= _FIELD.bottom
            )
            if inside and not any(map(area.meets, self._taken)):
                label = series.points[place].data_label
                set_text(label.text_frame, text, _LABEL_SIZE)
                label.position, label.text_frame.word_wrap = side, False
                # Without this, the series' other points get labels of their values.
                for shows in series._element.xpath("c:dLbls/*[starts-with(local-name(), 'show')]"):
                    shows.set("val", "0")
                self._taken.append(area)
                return True
        return False
