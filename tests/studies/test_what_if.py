import numpy as np
import pytest

from planner.errors import InputError
from planner.report.studies.what_if import (
    WhatIfQuestion,
    heat_map,
    held_note,
    slider_values,
    sweep_chart,
    typed_changes,
    what_if_answer,
)
from planner.sheet.lines import Input, Worded
from planner.sizing.editing import edit
from planner.studies.what_if import Probe, Span, default_span, seek
from tests.fleets import fleet


def probe_of(sized, key, solving=False):
    return Probe(sized, sized.line(key), solving)


def span_of(sized, key):
    return default_span(sized, sized.line(key))


def test_each_cell_of_a_heat_map_is_what_typing_its_headings_gives(starter):
    spans = [span_of(starter, "design.nodes"), span_of(starter, "budget.utilisation")]
    chart = heat_map(WhatIfQuestion(probe_of(starter, "budget.work_cost"), spans))
    for row, column in ((0, 0), (1, 5), (6, 2)):
        typed = edit(starter, {"design.nodes": chart.columns[column], "budget.utilisation": chart.rows[row]})
        assert chart.values[row][column] == pytest.approx(typed["budget.work_cost"])


def test_held_layouts_are_said_to_be_held_and_can_be_solved_again(starter):
    held, solving = (probe_of(starter, "train.run_time", flag) for flag in (False, True))
    sequences = [4096, 65536]
    typed = [edit(starter, {"train.sequence": str(length)})["train.run_time"] for length in sequences]
    assert solving.at({"train.sequence": sequences}) == pytest.approx(typed)
    assert held.at({"train.sequence": sequences}) != pytest.approx(typed)
    assert "stay as planned" in held_note(held)
    chart = sweep_chart(WhatIfQuestion(held, [span_of(starter, "train.sequence")]), {"train.sequence": 4096})
    assert "with models split as planned" in chart.finding


def test_seeking_finds_the_break_even_that_the_worksheet_derives(starter):
    goal = seek(probe_of(starter, "budget.owning_saves"), span_of(starter, "budget.cloud_price"), 0, {})
    assert goal.exact
    assert goal.value == pytest.approx(starter["budget.break_even_price"])


def test_seeking_goes_beyond_the_span(starter):
    target = edit(starter, {"site.energy_price": "3"})["budget.total"]
    goal = seek(probe_of(starter, "budget.total"), span_of(starter, "site.energy_price"), target, {})
    assert goal.value * 3.6e6 == pytest.approx(3)


def test_a_whole_input_comes_as_near_as_it_can(starter):
    goal = seek(probe_of(starter, "design.gpus"), span_of(starter, "design.nodes"), 1003, {})
    assert (goal.value, goal.result, goal.exact) == (125, 1000, False)


def test_a_target_out_of_reach_gives_the_nearest_allowed_value(starter):
    goal = seek(probe_of(starter, "budget.work_cost"), span_of(starter, "budget.utilisation"), 0, {})
    assert (goal.value, goal.exact) == (1, False)


def test_a_value_that_breaks_a_limit_is_flagged(starter):
    question = WhatIfQuestion(probe_of(starter, "budget.total"), [span_of(starter, "design.nodes")])
    assert "The room has the power" in what_if_answer(question, {"design.nodes": 16}).sentence
    assert "fails" not in what_if_answer(question, {"design.nodes": 7}).sentence


def test_every_input_has_a_span_of_values_within_its_limits(campus):
    inputs = probe_of(campus, "train.run_cost", solving=True).inputs()
    assert len(inputs) > 200
    for line in inputs:
        values = slider_values(campus, default_span(campus, line), campus[line])
        assert len(values) > 1 or isinstance(line, Worded), line.key
        assert np.isfinite(values).all(), line.key
        if isinstance(line, Input):
            assert line.minimum <= values[0] <= values[-1] <= line.maximum, line.key
            assert values[0] > 0 or not line.positive, line.key
            assert not line.unit.whole or all(value == round(value) for value in values), line.key


def test_a_backward_span_is_refused(starter):
    with pytest.raises(InputError, match="first value must be below"):
        Span(starter.line("design.nodes"), 8, 4)


def test_a_systems_price_changes_in_both_of_its_purchases_and_is_set_against_renting():
    sized = fleet("growing-campus")
    sized = edit(sized, {"purchase_a.design.system": sized.plain("design.system"), "purchase_a.design.nodes": "2"})
    probe, tried = Probe(sized, sized.line("budget.demand_cost")), {"bill.servers_usd": 300_000.0}
    typed = edit(sized, {"bill.servers_usd": "300000", "purchase_a.bill.servers_usd": "300000"})
    assert probe.at(tried) == pytest.approx(typed["budget.demand_cost"])
    assert edit(sized, typed_changes(probe, tried)).entered == typed.entered
    sentence = what_if_answer(WhatIfQuestion(probe, []), tried).sentence
    assert f"against {typed.text('budget.rent_demand_cost')} for renting" in sentence
    assert sized.line("purchase_a.design.first_year") in probe.inputs()
