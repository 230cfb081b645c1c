"""The range, ticks and wording of a chart's axis, shared by the window, the PDF and the slides."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from planner.records import record
from planner.report.charts.kinds import Axis, Bars, Chart, Diagram, HeatMap, Plot
from planner.sheet import units as u
from planner.sheet.formatting import describe, without_unit
from planner.sheet.units import Unit

_SIZES = (u.BYTE, u.KB, u.MB, u.GB, u.TB, u.PB)
_TIMES = (u.MICROSECOND, u.MILLISECOND, u.SECOND, u.MINUTE, u.HOUR, u.DAY)
_LADDERS = (
    _SIZES,
    tuple(size.per(u.SECOND) for size in _SIZES),
    (u.WATT, u.KW, Unit("MW", 1e6, u.KW.dimension)),
    _TIMES,
)
_CLOCK_TICKS = (
    *(10.0**power for power in range(-9, 2)),
    *(60, 600, 3600, 6 * 3600),
    *(86_400 * 10.0**power for power in range(7)),
)
_FINE_CLOCK_TICKS = (
    *(count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 30)),
    *(count * 3600 for count in (1, 2, 4, 8, 12, 24, 48, 120, 240)),
)
_DRAWABLE = 1e100


@record
class Scale:
    """All in base units. `unit` is the one that suits the size of the data."""

    low: float
    high: float
    log: bool
    unit: Unit
    title: str
    ticks: Sequence[tuple[float, str]]

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1, or NaN if it has no place on it."""
        if not is_drawable(value, self.log):
            return math.nan
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value_at(self, share: float) -> float:
        if self.log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + share * (self.high - self.low)


def is_drawable(value: float, log: bool = False) -> bool:
    return abs(value) < _DRAWABLE and (not log or value > 1 / _DRAWABLE)


def names_its_unit(unit: Unit) -> bool:
    """Whether the unit is short enough to follow each figure on a chart."""
    return bool(unit.dimension) and len(unit.symbol) <= 4


def reading(value: float, axis: Axis, currency: str) -> str:
    """One value in full, for a read-out."""
    return describe(value, axis.unit, currency, 4)


def plot_scales(plot: Plot, currency: str, across: int = 8, down: int = 6) -> tuple[Scale, Scale]:
    """Lines run from edge to edge, but points get room around them."""
    lines = [x for curve in plot.curves if curve.style != "points" for x in curve.x if is_drawable(x, plot.x.log)]
    marks = [x for curve in plot.curves if curve.style == "points" for x in curve.x]
    marks += [rule.value for rule in plot.rules if rule.axis == "x"]
    first, last = min(lines, default=math.inf), max(lines, default=-math.inf)
    snug = not any(x < first or x > last for x in marks)
    heights = [y for curve in plot.curves for y in curve.y] + [rule.value for rule in plot.rules if rule.axis == "y"]
    return scale_for(plot.x, lines + marks, currency, across, snug=snug), scale_for(plot.y, heights, currency, down)


def bar_spans(bars: Bars) -> list[list[tuple[float, float]]]:
    """Where each bar starts and ends, by series and then category. Negative parts stack away from positive ones."""
    reached = {(place, False): year for place, year in enumerate(bars.first_years.values if bars.first_years else ())}
    spans: list[list[tuple[float, float]]] = []
    for series in bars.series:
        spans.append([])
        for place, value in enumerate(map(float, series.values)):
            start = reached.get((place, value < 0), 0.0)
            spans[-1].append((start, start + value))
            if bars.stacked and is_drawable(value):
                reached[place, value < 0] = start + value
    return spans


def bar_totals(bars: Bars, sign: int = 1) -> list[float]:
    """The sum of each stack's known parts on one side of zero, or NaN where no part is known."""
    stacks = zip(*(series.values for series in bars.series), strict=True)
    known = [[value for value in stack if is_drawable(value)] for stack in stacks]
    return [math.fsum(value for value in parts if value * sign > 0) if parts else math.nan for parts in known]


def years_text(start: float, end: float, unit: Unit) -> str:
    """The years that a timeline's bar covers. It ends at the start of the year after its last."""
    return describe(start, unit) + f"–{end - 1:.0f}" * (end - start > 1)


def bar_scale(bars: Bars, currency: str, most_ticks: int = 6) -> Scale:
    values = [end for series in bar_spans(bars) for _, end in series] + [rule.value for rule in bars.rules]
    values += [value for line in bars.lines for value in line.values]
    if bars.first_years:
        years = [year for year in (*bars.first_years.values, *values) if is_drawable(year)] or [0.0]
        return scale_for(bars.axis, [min(years) - 0.5, max(years) + 0.5], currency, most_ticks, snug=True)
    # A log axis has no zero, so its bars start some way below the smallest.
    start = min((value for value in values if is_drawable(value, log=True)), default=1) / 2 if bars.axis.log else 0.0
    return scale_for(bars.axis, [start, *values], currency, most_ticks, snug=True)


def scale_for(axis: Axis, values: Iterable[float], currency: str, most_ticks: int = 6, *, snug: bool = False) -> Scale:
    """A scale that holds the values. It ends on round numbers, or with `snug` at the data."""
    known = [float(value) for value in values if is_drawable(value, axis.log)] or [axis.unit.scale]
    low, high, most_ticks = min(known), max(known), max(most_ticks, 3)
    if axis.log:
        return _log_scale(axis, low, high, currency, most_ticks, snug)
    if axis.unit.calendar:
        low, high = (low - 1, high + 1) if high - low < 1 else (low, high)
    elif high - low <= 1e-9 * max(abs(low), abs(high)):
        low, high = (min(low, 0), max(high, 0)) if high else (0, axis.unit.scale)
    elif 0 < low < high * (0.1 if snug else 0.5):
        low = 0
    unit = fitting_unit(axis.unit, max(-low, high))
    step = _round_step((high - low) / unit.scale / (most_ticks + (0.5 if snug else -0.5)), unit) * unit.scale
    if snug and math.floor(high / step + 1e-9) <= math.ceil(low / step - 1e-9):
        # One tick alone, such as the zero of a tornado, gives no scale.
        step = _round_step(0.3 * step / unit.scale, unit) * unit.scale
    if not snug:
        low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ticks = [(place * step, _tick_text(place * step, unit, currency)) for place in places]
    return Scale(low, high, False, unit, Axis(axis.label, unit).title(currency), ticks)


def scale_between(axis: Axis, low: float, high: float, currency: str, most_ticks: int = 6) -> Scale:
    """A scale with just these ends, for a chart that is zoomed. A short stretch of a log axis gets even ticks."""
    ticked = replace(axis, log=axis.log and high > 5 * low)
    scale, slack = scale_for(ticked, (low, high), currency, most_ticks, snug=True), 1e-9 * (high - low)
    ticks = [tick for tick in scale.ticks if low - slack <= tick[0] <= high + slack]
    return replace(scale, low=low, high=high, log=axis.log, ticks=ticks)


def fitting_unit(unit: Unit, size: float) -> Unit:
    """The axis's own unit, unless the numbers would be very long in it."""
    ladder = _ladder(unit)
    if not ladder or 0.5 <= size / unit.scale < 5000 or (unit is u.HOUR and size > unit.scale):
        return unit
    return next((step for step in reversed(ladder) if size >= 2 * step.scale), ladder[0])


def _ladder(unit: Unit) -> Sequence[Unit]:
    return next((ladder for ladder in _LADDERS if unit in ladder), ())


def _round_step(least: float, unit: Unit) -> float:
    if unit.binary_prefixes and least > 512:
        return 2.0 ** math.ceil(math.log2(least))
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))
    return max(step, 1) if unit.whole else step


def _tick_text(value: float, unit: Unit, currency: str) -> str:
    if unit.binary_prefixes and value >= 1024 and value % 1024 == 0:
        return f"{value / 2**20:g}M" if value % 2**20 == 0 else f"{value / 1024:g}k"
    text = short_text(value, unit, currency, 6)
    return text + "0" if unit.is_money and text[-2:-1] == "." else text


def short_text(value: float, unit: Unit, currency: str, figures: int = 3) -> str:
    """The number without what the axis's title already says, but with a sign of money or percent."""
    return without_unit(value, unit, currency, figures).replace("-", "−")


@lru_cache(256)
def bar_text(value: float, unit: Unit, currency: str) -> str:
    """The figure written on a bar."""
    return describe(value, unit, currency) if names_its_unit(unit) else short_text(value, unit, currency)


def _log_scale(axis: Axis, low: float, high: float, currency: str, most_ticks: int, snug: bool) -> Scale:
    margin = 1.5 if high < low * 1.01 else 1.0 if snug else max((high / low) ** 0.04, 1.05)
    low, high, unit = low / margin, high * margin, axis.unit
    decades = range(math.floor(math.log10(low / unit.scale)), math.ceil(math.log10(high / unit.scale)) + 1)
    choices: list[Sequence[float]] = [
        [factor * 10.0**power * unit.scale for power in decades for factor in factors]
        for factors in ((1,), (1, 3), (1, 2, 5), range(1, 10))
    ]
    if unit.binary_prefixes:
        choices.insert(0, [2.0**power for power in range(40)])
    elif unit in _TIMES:
        choices[:0] = [_CLOCK_TICKS, *[_FINE_CLOCK_TICKS] * (low >= 1 and high <= 20 * u.DAY.scale)]
    inside = [
        [v for v in choice if low * 0.999 <= v <= high * 1.001 and not (unit.whole and v < 1)] for choice in choices
    ]
    values = next((choice for choice in inside if len(choice) >= 3), inside[-1] or [low, high])
    values = values[:: math.ceil(len(values) / most_ticks)]
    if ladder := _ladder(unit):
        # Across many decades no one unit reads well, so each tick carries its own.
        ticks = [(value, _ladder_text(value, unit)) for value in values]
        nearest = min(ladder, key=lambda step: abs(math.log(math.sqrt(low * high) / (20 * step.scale))))
        return Scale(low, high, True, nearest, axis.label, ticks)
    return Scale(low, high, True, unit, axis.title(currency), [(v, _tick_text(v, unit, currency)) for v in values])


def _ladder_text(value: float, unit: Unit) -> str:
    for step in reversed(_ladder(unit)):
        count = value / step.scale
        if count > 0.999 and math.isclose(count, round(count)):
            return f"{short_text(value, step, '')} {'day' if step is u.DAY and count == 1 else step.symbol}"
    return describe(value, unit)


def diagram_extent(diagram: Diagram) -> tuple[float, float, float, float]:
    """The left, foot, width and height of all that a diagram holds."""
    spans = [(box.x, box.y, box.x + box.width, box.y + box.height) for box in diagram.boxes] + list(diagram.links)
    xs, ys = [x for span in spans for x in span[::2]], [y for span in spans for y in span[1::2]]
    return min(xs), min(ys), max(xs) - min(xs) or 1, max(ys) - min(ys) or 1


def is_empty(chart: Chart) -> bool:
    """Whether the chart has only its finding to show."""
    match chart:
        case Plot():
            points = (point for curve in chart.curves for point in zip(curve.x, curve.y, strict=True))
            return not any(is_drawable(x, chart.x.log) and is_drawable(y, chart.y.log) for x, y in points)
        case Bars():
            return not any(is_drawable(value) for series in (*chart.series, *chart.lines) for value in series.values)
        case HeatMap():
            return not (chart.rows and chart.columns)
        case Diagram():
            return not chart.boxes
    return True
