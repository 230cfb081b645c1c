"""Bars as a native chart, with each stack's total and the rules drawn inside it."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from xml.sax.saxutils import escape

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from planner.export.slides.bar_labels import BarLabels
from planner.export.slides.charting import (
    TYPE_SIZE,
    add_chart,
    add_legend,
    axis_ends,
    element,
    set_value_axis,
    shown,
    style_axis,
)
from planner.export.slides.shapes import INK, LINE_SPACING, fill, lengths, line_count, rgb, set_font, text_width
from planner.export.text import clean
from planner.report.charts.kinds import Bars, BarSeries, Rule
from planner.report.charts.label_space import Area, LabelSpace
from planner.report.charts.scales import Scale, bar_scale, bar_totals
from planner.report.wording import cut_short

_KINDS = {
    (True, True): XL_CHART_TYPE.BAR_STACKED,
    (True, False): XL_CHART_TYPE.BAR_CLUSTERED,
    (False, True): XL_CHART_TYPE.COLUMN_STACKED,
    (False, False): XL_CHART_TYPE.COLUMN_CLUSTERED,
}
_CHART_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/chartDrawing"
_UNNAMED = "\u00a0"
"""The totals are an unfilled series, blank in the legend. LibreOffice would delete the wrong entry from lying bars."""
_HEADROOM, _LONGEST_NAME = 0.12, 64
_NAMES_SHARE, _AROUND_ROWS = 0.55, 90
"""Of the chart's width, and the height that its legend and axis take."""
_RULE_SIZE, _RULE_HEIGHT = 13, 18


def add_bars(slide: Any, body: Area, bars: Bars, currency: str) -> None:
    bars = replace(bars, categories=_fitted_names(bars, body))
    if bars.first_years:
        _add_timeline(slide, body, bars, bars.first_years, currency)
        return
    parts = [series for series in bars.series if any(value > 0 or value < 0 for value in series.values)] or bars.series
    # Bars that only ever go opposite ways, as in a tornado, need no stacking. Unstacked, their ends can be labelled.
    stacks = zip(*(series.values for series in parts), strict=True)
    piled = any(sum(v > 0 for v in stack) > 1 or sum(v < 0 for v in stack) > 1 for stack in stacks)
    field = _field(body, bars, [series.name for series in (*parts, *bars.lines)])
    ticks = min(max(int(field.width / 85 if bars.horizontal else field.height / 30), 3), 7)
    stacked, scale = bars.stacked and (piled or bool(bars.lines)), _with_headroom(bar_scale(bars, currency, ticks))
    totalled = stacked and not scale.log and not any(value < 0 for series in parts for value in series.values)
    # A line would run through the totals.
    totalled, named = totalled and not bars.lines, [*parts, *bars.lines]
    columns = [(series.name, series.values) for series in named] + [(_UNNAMED, bar_totals(bars))] * totalled
    chart = add_chart(slide, body, _KINDS[bars.horizontal, stacked], _data(bars, columns, scale), bars)
    pitch = (field.height if bars.horizontal else field.width / 3) / len(bars.categories)
    _set_axes(chart, bars, scale, currency, pitch)
    _fix_field(chart, body, field)
    chart.plots[0].gap_width = max(45, min(round((pitch / 70 - 1) * 100), 250)) if bars.stacked else 60
    chart.plots[0].overlap = 100 if bars.stacked else 0
    drawn = list(chart.plots[0].series)
    for series, part in zip(drawn, parts, strict=False):
        series.invert_if_negative = False
        fill(series.format, part.hue.colour())
    if totalled:
        drawn[-1].format.fill.background()
    size = min(TYPE_SIZE, int(pitch * (1 if bars.stacked or len(parts) == 1 else 0.8 / len(parts))))
    figures = BarLabels(bars, scale, currency, field.width if bars.horizontal else field.height)
    for series, part in zip(drawn, parts, strict=False):
        if stacked and size >= 10:
            figures.inside(series, part, bar_totals(bars) if totalled else None)
        elif not stacked and size >= 8:
            figures.beyond(series, part.values, size, "outEnd")
    if totalled and size >= 8:
        figures.beyond(drawn[-1], bar_totals(bars), size, "inBase")
    if bars.horizontal and size >= 8 and (totalled or not stacked):
        # Each bar has its figure, and the lines would run through them.
        chart.value_axis.has_major_gridlines = False
    if bars.lines:
        _turn_into_lines(chart, drawn[len(parts) :], bars.lines)
    if len(named) > 1:
        add_legend(chart)
    if rules := [rule for rule in bars.rules if shown(rule.value, scale) is not None]:
        _add_rules(chart, body, rules, scale, field, upright=bars.horizontal)


def _fitted_names(bars: Bars, body: Area) -> list[str]:
    """Broken into the lines that a row has room for. Left to wrap, a name crowds its neighbours off the axis."""
    if not bars.horizontal:
        return [cut_short(name, _LONGEST_NAME) for name in bars.categories]
    pitch = (body.height - _AROUND_ROWS) / len(bars.categories)
    lines = min(max(int(pitch / (TYPE_SIZE * LINE_SPACING)), 1), 3)
    size, width = _name_size(pitch), body.width * _NAMES_SHARE

    def fitted(name: str) -> str:
        if (whole := text_width(name, size)) <= width:
            return name
        return "\n".join(textwrap.wrap(name, max(int(len(name) * width / whole), 2), max_lines=lines, placeholder="…"))

    return list(map(fitted, bars.categories))


def _name_size(pitch: float) -> int:
    return max(min(TYPE_SIZE, int(pitch * 0.75)), 8)


def _data(bars: Bars, columns: Sequence[tuple[str, Sequence[float]]], scale: Scale) -> Any:
    data: Any = CategoryChartData()  # type: ignore[no-untyped-call]
    data.categories = [clean(name) for name in bars.categories]
    for name, values in columns:
        data.add_series(clean(name), [shown(value, scale) for value in values])
    return data


def _add_timeline(slide: Any, body: Area, bars: Bars, first_years: BarSeries, currency: str) -> None:
    """Each bar is stacked on an unfilled one that reaches its first year."""
    scale, field = axis_ends(bar_scale(bars, currency, 12)), _field(body, bars, [])
    columns = [(series.name, series.values) for series in (first_years, *bars.series)]
    chart = add_chart(slide, body, XL_CHART_TYPE.BAR_STACKED, _data(bars, columns, scale), bars)
    pitch = field.height / len(bars.categories)
    _set_axes(chart, bars, scale, currency, pitch)
    _fix_field(chart, body, field)
    chart.plots[0].gap_width, chart.plots[0].overlap = max(45, min(round((pitch / 50 - 1) * 100), 250)), 100
    unseen, *drawn = chart.plots[0].series
    unseen.format.fill.background()
    for series, part in zip(drawn, bars.series, strict=True):
        fill(series.format, part.hue.colour())
        if pitch >= 20:
            BarLabels(bars, scale, currency, field.width).years(series, part)
    if bars.rules:
        _add_rules(chart, body, bars.rules, scale, field, upright=True)


def _turn_into_lines(chart: Any, drawn: Sequence[Any], lines: Sequence[BarSeries]) -> None:
    """python-pptx makes charts of one type, so these series move to a line chart on the same axes."""
    bar_chart, line_chart = chart.plots[0]._element, element("lineChart", '<c:grouping val="standard"/>')
    line_chart.append(element("varyColors", value=0))
    for series in drawn:
        for unfit in series._element.findall(qn("c:invertIfNegative")):
            series._element.remove(unfit)
        line_chart.append(series._element)
    line_chart.append(element("marker", value=1))
    line_chart.extend(element("axId", value=axis.get("val")) for axis in bar_chart.findall(qn("c:axId")))
    bar_chart.addnext(line_chart)
    for series, line in zip(chart.plots[1].series, lines, strict=True):
        series.smooth, series.marker.style, series.marker.size = False, XL_MARKER_STYLE.CIRCLE, 8
        series.format.line.width, series.format.line.color.rgb = Pt(2.5), rgb(line.hue.colour())
        fill(series.marker.format, line.hue.colour())


def _with_headroom(scale: Scale) -> Scale:
    """Room for the figure at the end of the longest bar."""
    if scale.log:
        return axis_ends(replace(scale, high=scale.high * (scale.high / scale.low) ** (2 * _HEADROOM)))
    room = (scale.high - scale.low) * _HEADROOM
    return axis_ends(replace(scale, low=scale.low - room if scale.low < 0 else 0, high=scale.high + room))


def _field(body: Area, bars: Bars, names: Sequence[str]) -> Area:
    legend = 22 * line_count("        ".join(names), TYPE_SIZE, body.width * 0.85) + 10 if len(names) > 1 else 6
    title = 26 if bars.category_label else 0
    if bars.horizontal:
        longest = min(
            max(text_width(line, TYPE_SIZE) for name in bars.categories for line in name.split("\n")),
            body.width * _NAMES_SHARE,
        )
        return body.inset(longest + 20 + title, legend + (_RULE_HEIGHT if bars.rules else 0), 30, 54)
    lines = max(line_count(name, TYPE_SIZE, (body.width - 110) / len(bars.categories) - 6) for name in bars.categories)
    return body.inset(96, legend + 6, 14, 14 + 18 * min(lines, 5) + title)


def _set_axes(chart: Any, bars: Bars, scale: Scale, currency: str, pitch: float) -> None:
    style_axis(chart.category_axis, bars.category_label)
    set_font(chart.category_axis.tick_labels.font, _name_size(pitch))
    set_value_axis(chart.value_axis, bars.axis, scale, currency)
    chart.value_axis.format.line.fill.background()
    if bars.horizontal:
        # Listing from the top down would otherwise take the value axis to the top too.
        chart.category_axis.reverse_order = True
        chart.value_axis.tick_label_position = XL_TICK_LABEL_POSITION.NEXT_TO_AXIS
        chart.value_axis._element.find(qn("c:crosses")).set("val", "max")


def _fix_field(chart: Any, body: Area, field: Area) -> None:
    """Pins the plot area, so that a rule lands on its value."""
    x, y = _within_chart(body, field.left, field.top)
    layout = (
        '<c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
        f'<c:x val="{x}"/><c:y val="{y}"/><c:w val="{field.width / body.width}"/>'
        f'<c:h val="{field.height / body.height}"/></c:manualLayout>'
    )
    area = chart._chartSpace.chart.plotArea
    for old in area.findall(qn("c:layout")):
        area.remove(old)
    area.insert(0, element("layout", layout))


def _within_chart(body: Area, x: float, y: float) -> tuple[float, float]:
    return min(max((x - body.left) / body.width, 0), 1), min(max((y - body.top) / body.height, 0), 1)


def _add_rules(chart: Any, body: Area, rules: Sequence[Rule], scale: Scale, field: Area, *, upright: bool) -> None:
    """As shapes that belong to the chart, and move with it. Lying bars cannot share a chart with a line series."""
    shapes: list[str] = []
    space = LabelSpace()
    for rule in rules:
        width, share = text_width(rule.label, _RULE_SIZE) + 12, scale.share(rule.value)
        if upright:
            x, top = field.left + share * field.width, field.top - _RULE_HEIGHT
            line = Area(x, top, 0, field.bottom - top)
            places = [(left, top + row * _RULE_HEIGHT) for row in range(len(rules)) for left in (x, x - width)]
        else:
            y = field.bottom - share * field.height
            line = Area(field.left, y, field.width, 0)
            places = [(left, top) for left in (field.right - width, field.left) for top in (y - _RULE_HEIGHT, y)]
        areas = [Area(left, top, width, _RULE_HEIGHT) for left, top in places]
        spot = space.claim(area for area in areas if area.right <= body.right)
        shapes += [
            _shape(body, line, len(shapes) + 2, ""),
            _shape(body, spot.area if spot else areas[-1], len(shapes) + 3, rule.label or " "),
        ]
    drawing = f'<c:userShapes {nsdecls("c", "a")} xmlns:cdr="{_CHART_DRAWING}">{"".join(shapes)}</c:userShapes>'
    package = chart.part.package
    name = package.next_partname("/ppt/drawings/drawing%d.xml")
    part = Part(name, CONTENT_TYPE.DML_CHARTSHAPES, package, drawing.encode())
    reference = element("userShapes")
    reference.set(qn("r:id"), chart.part.relate_to(part, RELATIONSHIP_TYPE.CHART_USER_SHAPES))
    chart._chartSpace.append(reference)


def _shape(body: Area, area: Area, number: int, text: str) -> str:
    """A label, or with no text a dashed line."""
    corners = (("from", _within_chart(body, area.left, area.top)), ("to", _within_chart(body, area.right, area.bottom)))
    anchor = "".join(f"<cdr:{end}><cdr:x>{x:.5f}</cdr:x><cdr:y>{y:.5f}</cdr:y></cdr:{end}>" for end, (x, y) in corners)
    left, top, width, height = lengths(area._replace(left=area.left - body.left, top=area.top - body.top))
    place = f'<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
    ink = f'<a:solidFill><a:srgbClr val="{INK[1:]}"/></a:solidFill>'
    if text:
        shape = (
            f'<cdr:sp macro="" textlink=""><cdr:nvSpPr><cdr:cNvPr id="{number}" name="Rule label"/>'
            f'<cdr:cNvSpPr txBox="1"/></cdr:nvSpPr><cdr:spPr>{place}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
            '</cdr:spPr><cdr:txBody><a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/>'
            f'<a:lstStyle/><a:p><a:pPr algn="ctr"/><a:r><a:rPr sz="{_RULE_SIZE}00">{ink}<a:latin typeface="+mn-lt"/>'
            f"</a:rPr><a:t>{escape(clean(text))}</a:t></a:r></a:p></cdr:txBody></cdr:sp>"
        )
    else:
        shape = (
            f'<cdr:cxnSp macro=""><cdr:nvCxnSpPr><cdr:cNvPr id="{number}" name="Rule"/><cdr:cNvCxnSpPr/>'
            f'</cdr:nvCxnSpPr><cdr:spPr>{place}<a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
            f'<a:ln w="15875">{ink}<a:prstDash val="dash"/></a:ln></cdr:spPr></cdr:cxnSp>'
        )
    return f"<cdr:relSizeAnchor>{anchor}{shape}</cdr:relSizeAnchor>"
