"""How a native chart's series, axes and lettering look."""

import math
from collections.abc import Sequence
from typing import Any

from openpyxl.chart.data_source import NumFmt, StrRef
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Font, Paragraph, ParagraphProperties, RegularTextRun

from planner.export.text import clean
from planner.export.workbook import styles
from planner.report.charts.kinds import Axis
from planner.report.charts.palette import Hue
from planner.report.charts.scales import scale_for
from planner.sheet.units import FRACTION

POINT = 12_700
"""In a drawing's units."""


def stroke(colour: str, points: float, *, dashed: bool = False) -> LineProperties:
    return LineProperties(solidFill=colour, w=int(points * POINT), prstDash="dash" if dashed else "solid")


def styled_series(label: str, hue: Hue, style: str, **references: Any) -> Series:
    colour = hue.colour().removeprefix("#")
    series = Series(tx=SeriesLabel(StrRef(label)), **references)
    filled = GraphicalProperties(solidFill=colour, ln=LineProperties(noFill=True))
    if style == "bar":
        series.spPr, series.invertIfNegative = filled, False
    elif style == "unseen":
        series.spPr = GraphicalProperties(noFill=True, ln=LineProperties(noFill=True))
    elif style == "marked line":
        series.spPr, series.marker = GraphicalProperties(ln=stroke(colour, 2)), Marker("circle", 6, filled)
    elif style == "outline":
        series.spPr = GraphicalProperties(solidFill=styles.BAND, ln=stroke(colour, 1, dashed=True))
        series.invertIfNegative = False
    elif style == "points":
        series.spPr, series.marker = GraphicalProperties(ln=LineProperties(noFill=True)), Marker("circle", 8, filled)
    else:
        drawn = stroke(colour, 1.25 if style == "dashed" else 2, dashed=style == "dashed")
        series.spPr, series.marker = GraphicalProperties(ln=drawn), Marker("none")
    series.smooth = False
    return series


def name_beside() -> DataLabelList:
    hidden = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False)
    return DataLabelList(dLblPos="t", showSerName=True, txPr=lettering(8), **hidden)


def dress_axis(drawn: Any, axis: Axis, currency: str, numbers: Sequence[float], side: str) -> None:
    # Without `delete`, Excel draws no axis at all.
    drawn.delete, drawn.axPos, drawn.tickLblPos, drawn.txPr = False, side, "low", lettering()
    drawn.spPr = GraphicalProperties(ln=stroke(styles.GREY, 0.75))
    drawn.majorTickMark = "out"
    if drawn.majorGridlines:
        drawn.majorGridlines.spPr = GraphicalProperties(ln=stroke(styles.RULE, 0.5))
    if axis.label:
        drawn.title = title(axis.title(currency), 9, styles.GREY)
    if numbers:
        drawn.numFmt = NumFmt(_tick_format(axis, currency, max(map(abs, numbers))), sourceLinked=False)
    if axis.log:
        drawn.scaling.logBase = 10
        if least := min((number for number in numbers if number > 0), default=0):
            drawn.scaling.min = 10.0 ** math.floor(math.log10(least))
    elif numbers and axis.unit.calendar:
        # Left to itself, Excel would start from the year 0, or tick half years.
        years = scale_for(axis, numbers, currency)
        drawn.scaling.min, drawn.scaling.max = years.low, years.high
        drawn.majorUnit = years.ticks[1][0] - years.ticks[0][0]
    elif numbers:
        drawn.crosses = "autoZero"


def _tick_format(axis: Axis, currency: str, largest: float) -> str:
    if axis.unit.calendar:
        return styles.year_format(axis.unit)
    if axis.unit is FRACTION:
        return "0%" if largest >= 0.1 else "0.0%" if largest >= 0.01 else "0.00%"
    sign = styles.affixes(axis.unit, currency)[0]
    sign = f'"{sign}"' if sign else ""
    if axis.log:
        return f'[>=1000000]{sign}#,##0,,"M";[>=1]{sign}#,##0;{sign}General'
    if largest >= 1e6:
        return f'{sign}#,##0{".0" * (largest < 2e7)},,"M"'
    return f"{sign}#,##0" if largest >= 20 else f"{sign}0.00" if sign else "General"


def _letters(size: float, colour: str, bold: bool) -> CharacterProperties:
    return CharacterProperties(sz=int(size * 100), b=bold, solidFill=colour, latin=Font(typeface=styles.FONT))


def lettering(size: float = 9) -> RichText:
    letters = _letters(size, styles.INK, bold=False)
    paragraph = Paragraph(ParagraphProperties(defRPr=letters), endParaRPr=letters)
    # Text properties hold no run of text, but openpyxl adds an empty one.
    paragraph.r = []
    return RichText(p=[paragraph])


def title(text: str, size: float, colour: str, *, bold: bool = False) -> Title:
    letters = _letters(size, colour, bold)
    paragraph = Paragraph(ParagraphProperties(defRPr=letters), r=[RegularTextRun(letters, clean(text))])
    return Title(Text(rich=RichText(p=[paragraph])), overlay=False)
