"""What a chart must show to be read rightly."""

import math
import re
from dataclasses import replace

import pytest

from planner.report.charts.figures import chart_rows
from planner.report.charts.handles import Handle, handles_for
from planner.report.charts.kinds import Axis
from planner.report.charts.palette import Hue
from planner.report.charts.scales import bar_scale, bar_spans, scale_between, scale_for
from planner.report.pages import fit_serving, fit_training
from planner.report.pages.center_drawings import rack_contents
from planner.report.pages.chart_names import chart_named
from planner.report.studies import risk
from planner.sheet import units as u
from planner.sizing.editing import edit


@pytest.mark.parametrize("system", ["dgx-h200", "gb200-nvl72"])
def test_racks_have_u_numbers_and_name_every_device(starter, system):
    sized = edit(starter, {"design.system": system, "design.nodes": "18"})
    texts = [box.text for box in chart_named(sized, "racks").boxes]
    assert {"U1", "U10", "U40"} <= set(texts)
    titles = {device.title for rack in rack_contents(sized) for device in rack}
    assert [title for title in titles if not any(text.startswith(title) for text in texts)] == []


def test_a_device_says_which_units_it_fills(starter):
    tips = [box.tip.partition("\n")[0] for box in chart_named(starter, "racks").boxes if box.tip]
    assert tips[:2] == ["Rack 1, U1–8", "Rack 1, U9–16"]


def test_the_network_names_every_box_and_counts_its_cables(starter):
    chart = chart_named(edit(starter, {"design.nodes": "32"}), "fabric")
    assert all(box.text for box in chart.boxes if box.hue)
    texts = [box.text for box in chart.boxes]
    # 32 nodes have 256 ports. A 64-port leaf takes 32 of them, and sends as many up.
    assert {"8 switches that nodes plug into", "4 switches joining the leaves", "+25 more"} <= set(texts)
    assert texts.count("256 cables at 400 Gb/s") == 2


@pytest.mark.parametrize(("low", "high", "rows"), [(-5, 7, 1), (0, 7, 1), (5, 7, 2), (-7, -5, 2)])
def test_every_bar_of_a_tornado_starts_at_zero_in_the_middle_of_its_row(starter, monkeypatch, low, high, rows):
    result = starter.line("budget.total")
    swing = replace(risk.tornado(starter, result)[0], at_low=starter[result] + low, at_high=starter[result] + high)
    monkeypatch.setattr(risk, "tornado", lambda *_: [swing])
    chart = risk.tornado_chart(starter, result.key)
    drawn = [span for series in bar_spans(chart) for span in series if math.isfinite(span[1])]
    assert chart.stacked and len(chart.categories) == rows
    assert drawn == [pytest.approx((0, low)), pytest.approx((0, high))]


@pytest.mark.parametrize("conversations", ["1", "20", "500"])
def test_nodes_needed_shows_when_more_are_needed(starter, conversations):
    chart = chart_named(edit(starter, {"serve.sequences": conversations}), "kv-nodes")
    assert len(set(chart.curves[0].y)) >= 3


def test_a_small_loss_is_drawn_small_and_only_a_large_one_red(starter):
    small = chart_named(starter, "time-lost")
    assert small.series[0].hue is not Hue.RED and bar_scale(small, "USD").share(max(small.series[0].values)) < 0.1
    large = chart_named(edit(starter, {"train.checkpoint_interval": "1 min"}), "time-lost")
    assert max(large.series[0].values) > 0.05 and large.series[0].hue is Hue.RED


def test_an_axis_has_two_ticks_at_least_and_always_its_unit():
    assert len(scale_for(Axis("", u.MONEY), [-494e3, 476e3], "USD", 3, snug=True).ticks) >= 2
    assert Axis("Wait, with the log", u.HOUR).title("USD") == "Wait, with the log (h)"
    assert Axis("Nodes allowed", u.NODES).title("USD") == "Nodes allowed"
    assert Axis("Capacity (H100-hours)", u.H100_HOURS).title("USD") == "Capacity (H100-hours)"


def test_a_zoomed_axis_of_time_has_the_ticks_of_a_clock():
    scale = scale_between(Axis("", u.MINUTE, log=True), 3.5 * 3600, 60 * 3600, "USD")
    assert [text for _, text in scale.ticks] == ["4 h", "8 h", "12 h", "1 day", "2 days"]


def test_a_handle_lands_on_round_values_and_whole_racks(starter):
    assert Handle("", "", u.MINUTE, 0).rounded(41.37 * 60, pixel=36) == 41 * 60
    assert Handle("", "", u.MINUTE, 0).rounded(41.37 * 60, pixel=3) == pytest.approx(41.4 * 60)
    racks = edit(starter, {"design.system": "gb200-nvl72", "design.nodes": "18"})
    (handle,) = chart_named(racks, "nodes-allowed").handles
    assert handle.rounded(40, pixel=0.1) == 36
    assert handles_for(starter, starter.line("budget.total")) == []


def test_a_timelines_data_is_its_years(starter):
    sized = edit(starter, {"design.last_year": "2040"})
    heading, (_, first, last) = chart_rows(chart_named(sized, "fleet-timeline"), "USD")
    assert (heading[1:], first, last) == (("First year", "Last year"), sized["design.first_year"], 2040)


@pytest.mark.parametrize(("view", "w"), [(fit_training.VIEW, "train"), (fit_serving.VIEW, "serve")])
def test_other_layouts_are_named_in_words_before_their_initials(starter, view, w):
    names = [row.cells[0].text for row in view.tables[0].make(starter, w).rows]
    assert names and not any(re.search(r"\b[TPCED]P\b", name.partition("(")[0]) for name in names)
    assert fit_serving.layout_name(4, 2, 0, 0) == "Each layer on 4 GPUs, 2 stages (TP 4, PP 2)"
