import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.report.charts.kinds import Axis, Bars, BarSeries
from planner.report.charts.palette import Hue
from planner.report.charts.scales import bar_spans, bar_totals, scale_for
from planner.sheet import units as u

UNITS = st.sampled_from([u.RATIO, u.FRACTION, u.GB, u.MINUTE, u.MONEY, u.GPUS, u.CONTEXT_TOKENS, u.KW])


@given(UNITS, st.booleans(), st.booleans(), st.lists(st.floats(-1e18, 1e18) | st.just(math.nan), max_size=5))
def test_a_scale_holds_its_values_and_its_ticks(unit, log, snug, values):
    values = [value for value in values if not 0 < abs(value) < 1e-12]
    scale = scale_for(Axis("", unit, log), values, "USD", snug=snug)
    placed = [value for value in values if not math.isnan(value) and (value > 0 or not log)]
    for value in placed + [value for value, _ in scale.ticks]:
        assert -0.01 <= scale.share(value) <= 1.01
    assert scale.value_at(1) == pytest.approx(scale.high)


@pytest.mark.parametrize(
    ("axis", "values", "title", "ticks"),
    [
        (Axis("Cost", u.MONEY), [0, 1.4e6], "Cost (EUR)", ["€0", "€500,000", "€1M", "€1.5M"]),
        (Axis("Lost", u.FRACTION), [0, 0.14], "Lost (%)", ["0%", "5%", "10%", "15%"]),
        (Axis("Cache", u.GB), [0, 14e12], "Cache (TB)", ["0", "5", "10", "15"]),
        (Axis("Cache", u.GB, log=True), [1e8, 1e11], "Cache", ["100 MB", "1 GB", "10 GB", "100 GB"]),
        (Axis("Interval", u.MINUTE, log=True), [60, 86_400], "Interval", ["1 min", "10 min", "1 h", "6 h", "1 day"]),
        (Axis("Context", u.CONTEXT_TOKENS, log=True), [1024, 8192], "Context (tokens)", ["1k", "2k", "4k", "8k"]),
        (Axis("Nodes", u.NODES), [0, 2], "Nodes", ["0", "1", "2"]),
        (Axis("Year", u.CALENDAR_YEAR), [2020, 2023], "Year", ["2020", "2021", "2022", "2023"]),
    ],
)
def test_ticks_read_as_people_write_them(axis, values, title, ticks):
    scale = scale_for(axis, values, "EUR")
    assert (scale.title, [text for _, text in scale.ticks]) == (title, ticks)


def test_gains_and_losses_stack_and_total_apart():
    series = [BarSeries("", [value, math.nan], Hue.BLUE) for value in (3, -2, math.nan, 4)]
    bars = Bars("", "", ["known", "unknown"], Axis(""), series)
    assert [bar_spans(bars)[place][0] for place in (0, 1, 3)] == [(0, 3), (0, -2), (3, 7)]
    assert (bar_totals(bars)[0], bar_totals(bars, -1)[0]) == (7, -2)
    assert math.isnan(bar_totals(bars)[1])
