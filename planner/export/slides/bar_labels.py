"""The figures on a native chart's bars. They stay live, each with a number format of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import quoteattr

from planner.export.slides.charting import element
from planner.export.slides.number_formats import as_in_window, label_format
from planner.export.slides.shapes import INK, text_width
from planner.report.charts.kinds import Bars, BarSeries
from planner.report.charts.scales import Scale, bar_spans, bar_text, is_drawable, years_text
from planner.report.charts.shading import ink_on

_INSIDE_SIZE, _CLEARANCE = 12, 15
_LEAST_MATCHED = 1e-3
_SHOWN = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


@dataclass(frozen=True)
class BarLabels:
    bars: Bars
    scale: Scale
    currency: str
    length: float
    """Of the value axis, in points."""

    def beyond(self, series: Any, values: Sequence[float], size: int, position: str) -> None:
        codes = {
            place: self._code(value, self._indent(value, size))
            for place, value in enumerate(values)
            if is_drawable(value, self.scale.log) and (value or self._is_alone(place))
        }
        _set_labels(series, codes, size, INK, position)

    def inside(self, series: Any, part: BarSeries, totals: Sequence[float] | None) -> None:
        """Where a part is long enough to hold its figure, and is not the whole stack."""
        least = (64 if self.bars.horizontal else 20) * (self.scale.high - self.scale.low) / self.length
        gaps = {
            place: self._gaps(part, place)
            for place, value in enumerate(part.values)
            if is_drawable(value) and abs(value) > least and not (totals and totals[place] == value)
        }
        # Beside a line's marker, a figure would read as the line's.
        order = ("inBase", "ctr") if any(gap["ctr"] < 2 * _CLEARANCE for gap in gaps.values()) else ("ctr",)
        spots = {place: spot for place, gap in gaps.items() for spot in reversed(order) if gap[spot] >= _CLEARANCE}
        codes = {place: self._code(part.values[place]) for place in spots}
        _set_labels(series, codes, _INSIDE_SIZE, ink_on(part.hue.colour()), "ctr", spots)

    def years(self, series: Any, part: BarSeries) -> None:
        """On a timeline's bar, whose own value is only a count of years."""
        spans = bar_spans(self.bars)[self.bars.series.index(part)]
        codes = {
            place: f'"{years_text(*span, self.bars.axis.unit)}"'
            for place, span in enumerate(spans)
            if is_drawable(span[1])
        }
        _set_labels(series, codes, _INSIDE_SIZE, ink_on(part.hue.colour()), "ctr")

    def _gaps(self, part: BarSeries, place: int) -> dict[str, float]:
        """From the nearest marker of a line to a figure in the middle of this part, and to one at its base."""
        lines = [line.values[place] for line in self.bars.lines if is_drawable(line.values[place])]
        if not lines:
            return dict.fromkeys(("ctr", "inBase"), math.inf)
        span = bar_spans(self.bars)[self.bars.series.index(part)][place]
        start, end, *marks = (self.scale.share(each) * self.length for each in (*span, *lines))
        spots = {"ctr": (start + end) / 2, "inBase": start + math.copysign(_INSIDE_SIZE, end - start)}
        return {name: min(abs(at - mark) for mark in marks) for name, at in spots.items()}

    def _is_alone(self, place: int) -> bool:
        """A zero is worth writing unless it would fall on another series' bar."""
        return not self.bars.stacked or not any(abs(other.values[place]) > 0 for other in self.bars.series)

    def _code(self, value: float, indent: int = 0) -> str:
        amount = value / self.scale.unit.scale
        code = label_format(amount, self.scale.unit, self.currency, indent)
        # Programs differ on the minus sign that they add to a conditional format.
        if amount < _LEAST_MATCHED or any(each < 0 for series in self.bars.series for each in series.values):
            return code
        return as_in_window(self._text(value), amount, code, indent)

    def _text(self, value: float) -> str:
        return bar_text(value, self.bars.axis.unit, self.currency)

    def _indent(self, value: float, size: int) -> int:
        """The spaces that move a figure past a rule that would run through it."""
        gaps = [(self.scale.share(rule.value) - self.scale.share(value)) * self.length for rule in self.bars.rules]
        width = text_width(self._text(value), size) + 2 * size
        near = [gap for gap in gaps if self.bars.horizontal and -2 < gap < width]
        return 1 + math.ceil(max(near) / text_width(" ", 0.9 * size)) if near else 0


def _set_labels(
    series: Any, codes: dict[int, str], size: int, colour: str, position: str, moved: Mapping[int, str] | None = None
) -> None:
    def flags(*, value: bool) -> str:
        return "".join(f'<c:show{name} val="{value and name == "Val":d}"/>' for name in _SHOWN)

    look = (
        "<c:spPr><a:noFill/></c:spPr><c:txPr><a:bodyPr wrap='none'/><a:lstStyle/><a:p><a:pPr>"
        f'<a:defRPr sz="{size}00"><a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill></a:defRPr>'
        "</a:pPr><a:endParaRPr/></a:p></c:txPr>"
    )
    labels = "".join(
        f'<c:dLbl><c:idx val="{place}"/><c:numFmt formatCode={quoteattr(code)} sourceLinked="0"/>{look}'
        f'<c:dLblPos val="{(moved or {}).get(place, position)}"/>{flags(value=True)}</c:dLbl>'
        for place, code in codes.items()
    )
    series._element.replace(series._element.get_or_add_dLbls(), element("dLbls", labels + flags(value=False)))
