"""Charts as plain data. The window, the workbook, the slides and the PDF all draw from these.

Numbers are in base units, and an axis's unit says how to show them. NaN is a gap.
A chart's `subject` is a neutral title, which stays true when a workbook is edited; its `finding` is a sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import field
from typing import Literal

from planner.records import record
from planner.report.charts.handles import Handle
from planner.report.charts.palette import Hue
from planner.sheet import Expr
from planner.sheet.units import RATIO, Unit


@record
class Axis:
    label: str
    unit: Unit = RATIO
    log: bool = False

    def title(self, currency: str) -> str:
        symbol = self.unit.label(currency)
        # A short symbol counts only as a whole word: the h of "Wait, with the log" is no unit.
        ending = r"\b" * (len(symbol) <= 3 and symbol[-1:].isalnum())
        is_said = not symbol or re.search(rf"(?<!\w){re.escape(symbol)}{ending}", self.label, re.IGNORECASE)
        return self.label if is_said else f"{self.label} ({symbol})"


@record
class Sweep:
    """Says that a curve is the line `y` as the line `x` varies, so that the workbook can keep it live."""

    x: str
    y: str


@record
class Curve:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    hue: Hue
    style: Literal["line", "dashed", "points"] = "line"
    labels: Sequence[str] = ()
    """One for each point, written beside it where there is room, and always in the hover read-out."""
    sweep: Sweep | None = None
    live: Sequence[tuple[Expr, Expr]] = ()
    """For the workbook: x and y of each point."""
    tips: Sequence[str] = ()
    """Names for the hover read-out alone, where labels would crowd the chart."""


@record
class Rule:
    """A labelled line across the chart, such as a capacity. In `Bars` it crosses the value axis."""

    label: str
    value: float
    axis: Literal["x", "y"] = "y"
    live: Expr | None = None
    name: str = ""
    """The label without the figure that it quotes, for the workbook, where the figure can change."""


@record
class Plot:
    """Lines and scatter."""

    subject: str
    finding: str
    x: Axis
    y: Axis
    curves: Sequence[Curve]
    rules: Sequence[Rule] = ()
    handles: Sequence[Handle] = ()


@record
class BarSeries:
    name: str
    values: Sequence[float]
    hue: Hue
    live: Sequence[Expr | None] = field(default=(), compare=False)
    """For the workbook: the expression behind each value, where there is one."""


@record
class Bars:
    subject: str
    finding: str
    categories: Sequence[str]
    axis: Axis
    series: Sequence[BarSeries]
    stacked: bool = True
    horizontal: bool = True
    """Horizontal bars list their categories from the top down."""
    rules: Sequence[Rule] = ()
    category_label: str = ""
    lines: Sequence[BarSeries] = ()
    """Drawn over standing bars, such as the demand over the capacity."""
    first_years: BarSeries | None = None
    """Makes a timeline: each lying bar floats from the start of this calendar year, and its value counts years."""
    live_categories: Sequence[Expr] = ()
    """For the workbook: the calendar year that each category names."""
    handles: Sequence[Handle] = ()
    """Only lying bars have them."""


@record
class HeatMap:
    subject: str
    finding: str
    columns: Sequence[str]
    rows: Sequence[str]
    values: Sequence[Sequence[float]]
    """By row, from the top."""
    texts: Sequence[Sequence[str]]
    scale: Axis
    column_label: str = ""
    row_label: str = ""


@record
class Box:
    """Placed by its lower left corner. With no hue it is an outline, or plain text if `outlined` is off."""

    x: float
    y: float
    width: float
    height: float
    text: str = ""
    hue: Hue | None = None
    outlined: bool = True
    tip: str = ""
    brief: str = ""
    """Written where the text does not fit."""


@record
class Diagram:
    """Boxes and straight links, stretched to fill the space: rack elevations, and the fabric."""

    subject: str
    finding: str
    boxes: Sequence[Box]
    links: Sequence[tuple[float, float, float, float]] = ()
    legend: Sequence[tuple[str, Hue]] = ()


@record
class Notice:
    """Stands in for a chart that has nothing to show. Its finding says why."""

    subject: str
    finding: str


Chart = Plot | Bars | HeatMap | Diagram | Notice
