"""Native charts that refer to cells."""

import math
from collections.abc import Sequence
from typing import Any

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.series import Series
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor

from planner.export.workbook import styles
from planner.export.workbook.canvas import Live
from planner.export.workbook.chart_data import Figure, curve_points, figure
from planner.export.workbook.chart_styles import POINT, dress_axis, lettering, name_beside, stroke, styled_series, title
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.sentences import Words, amount, live_titles
from planner.export.workbook.workings import Workings
from planner.export.workbook.worksheets import ChartSpace
from planner.report.charts.kinds import Axis, Bars, BarSeries, Plot
from planner.report.charts.label_space import Area, LabelSpace
from planner.report.charts.palette import Hue
from planner.report.charts.scales import bar_spans
from planner.sheet import total
from planner.sheet.units import FRACTION

_MOST_LABELLED_POINTS = 12
_LABEL_WIDTH, _LABEL_HEIGHT = 0.2, 0.1
"""As shares of the plot. A label nearer than this to another is left out."""
_NOT_LIVE = " (as exported)"


def draw(workings: Workings, model: ExportedDesign, space: ChartSpace) -> None:
    chart, first, last = space.chart, space.first, space.last
    workings.canvas.next_row()
    workings.canvas.append_plain([chart.subject])
    if isinstance(chart, Plot):
        drawn, is_live = _plot(workings, model, chart)
    else:
        drawn, is_live = _bars(workings, model, chart, space.models or [model] * len(chart.categories))
    drawn.title = title(chart.subject + _NOT_LIVE * (not is_live), 11, styles.NAVY, bold=True)
    drawn.roundedCorners = drawn.varyColors = False
    drawn.graphical_properties = GraphicalProperties(solidFill=styles.WHITE, ln=stroke(styles.RULE, 0.75))
    if drawn.legend:
        drawn.legend.position, drawn.legend.overlay, drawn.legend.txPr = "b", False, lettering()
    margin = 3 * POINT
    drawn.anchor = TwoCellAnchor(
        _from=AnchorMarker(first.column - 1, margin, first.row - 1, margin),
        to=AnchorMarker(last.column, 0, last.row, 0),
    )
    workings.canvas.book.canvases[first.sheet].sheet.add_chart(drawn)


def _plot(workings: Workings, model: ExportedDesign, plot: Plot) -> tuple[Any, bool]:
    drawn = ScatterChart(scatterStyle="lineMarker")
    curves = [(curve, points) for curve in plot.curves if (points := curve_points(workings, model, plot, curve)).x]
    is_live = any(_is_live([*points.x, *points.y]) for _, points in curves)

    def add(name: str, x: Sequence[Figure], y: Sequence[Figure], hue: Hue, style: str) -> Series:
        across = workings.row_of(plot.x.title(model.currency), x)[1]
        label, up = workings.row_of(name, y)
        series = styled_series(label, hue, style, xVal=AxDataSource(NumRef(across)), yVal=NumDataSource(NumRef(up)))
        drawn.series.append(series)
        return series

    xs, ys = ([_number(f) for _, points in curves for f in getattr(points, a) if f is not None] for a in ("x", "y"))
    unlisted, space = [], LabelSpace()
    for curve, points in curves:
        stale = is_live and not _is_live([*points.x, *points.y])
        add(curve.name + _NOT_LIVE * stale, points.x, points.y, curve.hue, curve.style)
        if 1 < len(curve.labels) == len(points.x) <= _MOST_LABELLED_POINTS:
            for text, x, y in zip(curve.labels, points.x, points.y, strict=True):
                if not text or y is None:
                    continue
                across, up = _position(_number(x), plot.x, xs), _position(_number(y), plot.y, ys)
                if space.claim([Area(across, up, _LABEL_WIDTH, _LABEL_HEIGHT)]):
                    unlisted.append(LegendEntry(idx=len(drawn.series), delete=True))
                    add(text, [x], [y], curve.hue, "points").dLbls = name_beside()
    for number, rule in enumerate(plot.rules):
        axis, along = (plot.y, xs) if rule.axis == "y" else (plot.x, ys)
        if along and (level := figure(model, rule.value, axis, rule.live)) is not None:
            ends: list[Figure] = [min(along), max(along)]
            rule_x, rule_y = (ends, [level, level]) if rule.axis == "y" else ([level, level], ends)
            add(rule.name or rule.label, rule_x, rule_y, _rule_hue(number), "dashed")
    dress_axis(drawn.x_axis, plot.x, model.currency, xs, "b")
    dress_axis(drawn.y_axis, plot.y, model.currency, ys, "l")
    for dressed, axis, numbers in ((drawn.x_axis, plot.x, xs), (drawn.y_axis, plot.y, ys)):
        if axis.unit is FRACTION and 0.9 <= max(numbers, default=0) <= 1:
            dressed.scaling.max = 1
    assert drawn.legend
    drawn.legend.legendEntry = unlisted
    return drawn, is_live


def _bars(workings: Workings, model: ExportedDesign, bars: Bars, models: Sequence[ExportedDesign]) -> tuple[Any, bool]:
    rules = [
        (r.name or r.label, level)
        for r in bars.rules
        if (level := figure(model, r.value, bars.axis, r.live)) is not None
    ]
    # A line cannot cross horizontal bars in a native chart, so there a rule is a bar of its own.
    # On a timeline such a bar would say nothing.
    rules = [] if bars.first_years else rules
    extra = rules if bars.horizontal or len(bars.categories) < 2 else []
    # A category must be text, or the axis would format it as a quantity.
    years = [amount(model, year, model.sized.parts.calendar.unit) for year in bars.live_categories]
    titles = live_titles(model)
    categories: list[Words] = [*years] if years else [titles.get(name, name) for name in bars.categories]
    names = workings.row_of(bars.category_label, [*categories, *(label for label, _ in extra)])[1]
    drawn = BarChart(barDir="bar" if bars.horizontal else "col", gapWidth=55)
    if bars.stacked or len(bars.series) == 1:
        drawn.grouping, drawn.overlap = "stacked", 100

    def series_of(name: str, figures: Sequence[Figure], hue: Hue, style: str) -> Series:
        label, values = workings.row_of(titles.get(name, name), figures)
        return styled_series(
            label, hue, style, cat=AxDataSource(strRef=StrRef(names)), val=NumDataSource(NumRef(values))
        )

    shown: list[Figure] = []

    def drawn_as(style: str, series: BarSeries) -> Series:
        sources = zip(models, series.values, series.live or [None] * len(series.values), strict=True)
        figures = [figure(design, value, bars.axis, live) for design, value, live in sources]
        shown.extend(figures)
        return series_of(series.name, [*figures, *[None] * len(extra)], series.hue, style)

    if bars.first_years:
        drawn.series.append(drawn_as("unseen", bars.first_years))
    for series in _with_empty_ones_joined(bars):
        drawn.series.append(drawn_as("bar", series))
    lines = LineChart()
    for line in bars.lines:
        lines.series.append(drawn_as("marked line", line))
    if extra:
        limits = [*[None] * len(bars.categories), *(level for _, level in extra)]
        drawn.series.append(series_of(extra[0][0] if len(extra) == 1 else "Limits", limits, Hue.INK, "outline"))
    else:
        for number, (label, level) in enumerate(rules):
            lines.series.append(series_of(label, [level] * len(bars.categories), _rule_hue(number), "dashed"))
    if lines.series:
        drawn += lines
    if bars.first_years or (len(bars.series) == 1 and not lines.series):
        drawn.legend = None
    dress_axis(
        drawn.x_axis, Axis("" if years else bars.category_label), model.currency, [], "l" if bars.horizontal else "b"
    )
    numbers = [_number(f) for f in shown if f is not None]
    if bars.first_years:
        numbers = [year for spans in bar_spans(bars) for span in spans for year in span if math.isfinite(year)]
        numbers += [rule.value for rule in bars.rules]
    elif bars.stacked and not bars.axis.log:
        ends = (end for spans in bar_spans(bars) for _, end in spans)
        numbers += [end / bars.axis.unit.scale for end in ends if math.isfinite(end)]
    dress_axis(drawn.y_axis, bars.axis, model.currency, numbers, "b" if bars.horizontal else "l")
    drawn.x_axis.majorGridlines = drawn.x_axis.majorTickMark = None
    if bars.horizontal:
        drawn.x_axis.scaling.orientation, drawn.y_axis.crosses, drawn.x_axis.tickLblSkip = "maxMin", "max", 1
        drawn.y_axis.tickLblPos = "nextTo"
    if not (bars.axis.log or bars.axis.unit.calendar) and min(numbers, default=0) >= 0:
        drawn.y_axis.scaling.min = 0
    return drawn, _is_live(shown)


def _with_empty_ones_joined(bars: Bars) -> Sequence[BarSeries]:
    """Parts of a stack that are all zero would crowd the legend. An edit may fill them, so one part holds their sum."""
    empty = [each for each in bars.series if each.live and all(value == 0 for value in each.values)]
    if not bars.stacked or not 1 < len(empty) < len(bars.series):
        return bars.series
    columns = (
        [part for part in parts if part is not None] for parts in zip(*(each.live for each in empty), strict=True)
    )
    sums = [total(parts) if parts else None for parts in columns]
    others = BarSeries("Other (none at export)", [0] * len(sums), empty[0].hue, sums)
    return [*(each for each in bars.series if not any(each is one for one in empty)), others]


def _position(number: float, axis: Axis, numbers: Sequence[float]) -> float:
    """Roughly where along its axis a point falls, from 0 to 1."""
    least, most = min(numbers), max(numbers)
    if axis.log:
        return math.log(number / least) / (math.log(most / least) or 1)
    if axis.unit.calendar:
        return (number - least) / (most - least or 1)
    return number / (max(most, -least) or 1)


def _is_live(figures: Sequence[Figure]) -> bool:
    return any(isinstance(entry, Live) for entry in figures)


def _number(entry: Figure) -> float:
    value = entry.value if isinstance(entry, Live) else entry
    return float(value) if isinstance(value, float | int) else 0.0


def _rule_hue(number: int) -> Hue:
    return (Hue.INK, Hue.GREY, Hue.RED)[number % 3]
