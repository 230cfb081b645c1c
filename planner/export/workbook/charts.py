"""Native charts that refer to cells."""

import math
from collections.abc import Sequence
from typing import Any

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumFmt, NumRef, StrRef
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties, Font, Paragraph, ParagraphProperties, RegularTextRun

from planner.export.workbook import looks
from planner.export.workbook.canvas import Live, clean
from planner.export.workbook.chart_data import Figure, curve_points, figure
from planner.export.workbook.model import Model
from planner.export.workbook.workings import Workings
from planner.export.workbook.worksheets import ChartSpace
from planner.report.charts import Axis, Bars, Plot
from planner.report.palette import Hue
from planner.sheet.units import FRACTION

_POINT = 12_700
"""In a drawing's units."""
_MOST_LABELLED_POINTS = 12
_NOT_LIVE = " (as exported)"


def draw(workings: Workings, model: Model, space: ChartSpace) -> None:
    chart, first, last = space.chart, space.first, space.last
    workings.canvas.next_row()
    workings.canvas.append_plain([chart.subject])
    if isinstance(chart, Plot):
        drawn, is_live = _plot(workings, model, chart)
    else:
        drawn, is_live = _bars(workings, model, chart, space.models or [model] * len(chart.categories))
    drawn.title = _title(chart.subject + _NOT_LIVE * (not is_live), 11, looks.NAVY, bold=True)
    drawn.roundedCorners = drawn.varyColors = False
    drawn.graphical_properties = GraphicalProperties(solidFill=looks.WHITE, ln=_stroke(looks.RULE, 0.75))
    if drawn.legend:
        drawn.legend.position, drawn.legend.overlay, drawn.legend.txPr = "b", False, _lettering()
    margin = 3 * _POINT
    drawn.anchor = TwoCellAnchor(
        _from=AnchorMarker(first.column - 1, margin, first.row - 1, margin),
        to=AnchorMarker(last.column, 0, last.row, 0),
    )
    workings.canvas.book.canvases[first.sheet].sheet.add_chart(drawn)


def _plot(workings: Workings, model: Model, plot: Plot) -> tuple[Any, bool]:
    drawn = ScatterChart(scatterStyle="lineMarker")
    curves = [(curve, points) for curve in plot.curves if (points := curve_points(workings, model, plot, curve)).x]
    is_live = any(_is_live([*points.x, *points.y]) for _, points in curves)

    def add(name: str, x: Sequence[Figure], y: Sequence[Figure], hue: Hue, style: str) -> Series:
        across = workings.row_of(plot.x.title(model.currency), x)[1]
        label, up = workings.row_of(name, y)
        series = _series(label, hue, style, xVal=AxDataSource(NumRef(across)), yVal=NumDataSource(NumRef(up)))
        drawn.series.append(series)
        return series

    unlisted = []
    for curve, points in curves:
        stale = is_live and not _is_live([*points.x, *points.y])
        add(curve.name + _NOT_LIVE * stale, points.x, points.y, curve.hue, curve.style)
        if 1 < len(curve.labels) == len(points.x) <= _MOST_LABELLED_POINTS:
            for text, x, y in zip(curve.labels, points.x, points.y, strict=True):
                if text and y is not None:
                    unlisted.append(LegendEntry(idx=len(drawn.series), delete=True))
                    add(text, [x], [y], curve.hue, "points").dLbls = _name_beside()
    xs, ys = ([_number(f) for _, points in curves for f in getattr(points, a) if f is not None] for a in ("x", "y"))
    for number, rule in enumerate(plot.rules):
        axis, along = (plot.y, xs) if rule.axis == "y" else (plot.x, ys)
        if along and (level := figure(model, rule.value, axis, rule.live)) is not None:
            ends: list[Figure] = [min(along), max(along)]
            across, up = (ends, [level, level]) if rule.axis == "y" else ([level, level], ends)
            add(rule.label, across, up, _rule_hue(number), "dashed")
    _dress(drawn.x_axis, plot.x, model.currency, xs, "b")
    _dress(drawn.y_axis, plot.y, model.currency, ys, "l")
    assert drawn.legend
    drawn.legend.legendEntry = unlisted
    return drawn, is_live


def _bars(workings: Workings, model: Model, bars: Bars, models: Sequence[Model]) -> tuple[Any, bool]:
    rules = [(r.label, level) for r in bars.rules if (level := figure(model, r.value, bars.axis, r.live)) is not None]
    # A line cannot cross horizontal bars in a native chart, so there a rule is a bar of its own.
    extra = rules if bars.horizontal or len(bars.categories) < 2 else []
    names = workings.row_of(bars.category_label, [*bars.categories, *(label for label, _ in extra)])[1]
    drawn = BarChart(barDir="bar" if bars.horizontal else "col", gapWidth=55)
    if bars.stacked or len(bars.series) == 1:
        drawn.grouping, drawn.overlap = "stacked", 100

    def series_of(name: str, figures: Sequence[Figure], hue: Hue, style: str) -> Series:
        label, values = workings.row_of(name, figures)
        return _series(label, hue, style, cat=AxDataSource(strRef=StrRef(names)), val=NumDataSource(NumRef(values)))

    shown: list[Figure] = []
    for series in bars.series:
        sources = zip(models, series.values, series.live or [None] * len(series.values), strict=True)
        figures = [figure(design, value, bars.axis, live) for design, value, live in sources]
        drawn.series.append(series_of(series.name, [*figures, *[None] * len(extra)], series.hue, "bar"))
        shown += figures
    assert drawn.legend
    if extra:
        drawn.legend.legendEntry = [LegendEntry(idx=len(drawn.series), delete=True)]
        limits = [*[None] * len(bars.categories), *(level for _, level in extra)]
        drawn.series.append(series_of("Limit", limits, Hue.INK, "bar"))
    elif rules:
        lines = LineChart()
        for number, (label, level) in enumerate(rules):
            lines.series.append(series_of(label, [level] * len(bars.categories), _rule_hue(number), "dashed"))
        drawn += lines
    if len(bars.series) == 1 and rules == extra:
        drawn.legend = None
    _dress(drawn.x_axis, Axis(bars.category_label), model.currency, [], "l" if bars.horizontal else "b")
    numbers = [_number(f) for f in shown if f is not None]
    _dress(drawn.y_axis, bars.axis, model.currency, numbers, "b" if bars.horizontal else "l")
    drawn.x_axis.majorGridlines = drawn.x_axis.majorTickMark = None
    if bars.horizontal:
        drawn.x_axis.scaling.orientation, drawn.y_axis.crosses, drawn.x_axis.tickLblSkip = "maxMin", "max", 1
        drawn.y_axis.tickLblPos = "nextTo"
    if not bars.axis.log and min(numbers, default=0) >= 0:
        drawn.y_axis.scaling.min = 0
    return drawn, _is_live(shown)


def _is_live(figures: Sequence[Figure]) -> bool:
    return any(isinstance(entry, Live) for entry in figures)


def _number(entry: Figure) -> float:
    value = entry.value if isinstance(entry, Live) else entry
    return float(value) if isinstance(value, float | int) else 0.0


def _rule_hue(number: int) -> Hue:
    return (Hue.INK, Hue.GREY, Hue.RED)[number % 3]


def _stroke(colour: str, points: float, *, dashed: bool = False) -> LineProperties:
    return LineProperties(solidFill=colour, w=int(points * _POINT), prstDash="dash" if dashed else "solid")


def _series(label: str, hue: Hue, style: str, **references: Any) -> Series:
    colour = hue.colour().removeprefix("#")
    series = Series(tx=SeriesLabel(StrRef(label)), **references)
    filled = GraphicalProperties(solidFill=colour, ln=LineProperties(noFill=True))
    if style == "bar":
        series.spPr, series.invertIfNegative = filled, False
    elif style == "points":
        series.spPr, series.marker = GraphicalProperties(ln=LineProperties(noFill=True)), Marker("circle", 8, filled)
    else:
        stroke = _stroke(colour, 1.25 if style == "dashed" else 2, dashed=style == "dashed")
        series.spPr, series.marker = GraphicalProperties(ln=stroke), Marker("none")
    series.smooth = False
    return series


def _name_beside() -> DataLabelList:
    hidden = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False)
    return DataLabelList(dLblPos="t", showSerName=True, txPr=_lettering(8), **hidden)


def _dress(drawn: Any, axis: Axis, currency: str, numbers: Sequence[float], side: str) -> None:
    # Without `delete`, Excel draws no axis at all.
    drawn.delete, drawn.axPos, drawn.tickLblPos, drawn.txPr = False, side, "low", _lettering()
    drawn.spPr = GraphicalProperties(ln=_stroke(looks.GREY, 0.75))
    drawn.majorTickMark = "out"
    if drawn.majorGridlines:
        drawn.majorGridlines.spPr = GraphicalProperties(ln=_stroke(looks.RULE, 0.5))
    if axis.label:
        drawn.title = _title(axis.title(currency), 9, looks.GREY)
    if numbers:
        drawn.numFmt = NumFmt(_tick_format(axis, currency, max(map(abs, numbers))), sourceLinked=False)
    if axis.log:
        drawn.scaling.logBase = 10
        if least := min((number for number in numbers if number > 0), default=0):
            drawn.scaling.min = 10.0 ** math.floor(math.log10(least))
    elif numbers:
        drawn.crosses = "autoZero"


def _tick_format(axis: Axis, currency: str, largest: float) -> str:
    if axis.unit is FRACTION:
        return "0%" if largest >= 0.1 else "0.0%"
    sign = looks.affixes(axis.unit, currency)[0]
    sign = f'"{sign}"' if sign else ""
    if axis.log:
        return f'[>=1000000]{sign}#,##0,,"M";[>=1]{sign}#,##0;{sign}General'
    if largest >= 2e6:
        return f'{sign}#,##0{".0" * (largest < 2e7)},,"M"'
    return f"{sign}#,##0" if largest >= 20 else f"{sign}0.00" if sign else "General"


def _letters(size: float, colour: str, bold: bool) -> CharacterProperties:
    return CharacterProperties(sz=int(size * 100), b=bold, solidFill=colour, latin=Font(typeface=looks.FONT))


def _lettering(size: float = 9) -> RichText:
    letters = _letters(size, looks.INK, bold=False)
    paragraph = Paragraph(ParagraphProperties(defRPr=letters), endParaRPr=letters)
    # Text properties hold no run of text, but openpyxl adds an empty one.
    paragraph.r = []
    return RichText(p=[paragraph])


def _title(text: str, size: float, colour: str, *, bold: bool = False) -> Title:
    letters = _letters(size, colour, bold)
    paragraph = Paragraph(ParagraphProperties(defRPr=letters), r=[RegularTextRun(letters, clean(text))])
    return Title(Text(rich=RichText(p=[paragraph])), overlay=False)
