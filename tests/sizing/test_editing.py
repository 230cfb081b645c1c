import random

import pytest

from planner.errors import InputError
from planner.plan.file import EXAMPLES
from planner.plan.structure import add_design, add_own_line, add_workload, remove_own_line, remove_workload
from planner.sheet import Confidence
from planner.sheet.value_text import is_settable, read_value, write_value
from planner.sizing import node_limits
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size, size_all
from planner.sizing.plan_files import open_plan
from planner.sizing.system_trials import SystemTrial


@pytest.mark.parametrize(
    ("key", "text", "named"),
    [
        ("design.node", "4", "design.nodes"),
        ("design.nodes", "-1", "at least 0"),
        ("design.nodes", "2.5", "whole"),
        ("design.nodes", "nan", "not a number"),
        ("design.system", "dgx-h20", "dgx-h200"),
        ("train.model", "lama-3.1-8b", "llama-3.1-8b"),
        ("train.model", "missing/config.json", "cannot be read"),
        ("train.method", "fast", "full, lora, qlora"),
        ("train.gpu_mtbf", "5 GB", "train.gpu_mtbf"),
        ("serve.memory_fraction", "90", "% sign"),
        ("serve.traffic", "bots", "agents"),
        ("train.fits", "yes", "cannot be set"),
        ("budget.years", "0", "budget.years"),
    ],
)
def test_a_refusal_names_its_cause(starter, key, text, named):
    with pytest.raises(InputError, match=named):
        edit(starter, {key: text})


def test_the_work_is_shared_and_the_hardware_is_not(starter):
    second = edit(
        size(add_design(starter.plan, {})), {"design.nodes": "3", "train.tokens": "1B", "train.goodput": "50%"}
    )
    first = size(second.plan, "design_a")
    assert (first["train.tokens"], first["design.nodes"], first.is_overridden("train.goodput")) == (1e9, 8, False)


def test_an_override_flows_on_and_resets(starter):
    sized = edit(starter, {"train.goodput": "50%"})
    assert sized["train.run_time"] == pytest.approx(2 * sized["train.compute_time"])
    assert edit(sized, {"train.goodput": None}).plan == starter.plan


def test_a_quote_goes_with_the_system_that_it_was_for(starter):
    quoted = edit(starter, {"bill.servers_price": "300k", "bill.management_price": "9k"})
    assert edit(quoted, {"budget.years": "3"})["bill.servers_price"] == 300e3
    other = edit(quoted, {"design.system": "dgx-b200"})
    assert (other["bill.servers_price"], other["bill.management_price"]) == (other["bill.servers_usd"], 9e3)


def test_a_preset_writes_values_that_keep_its_source(starter):
    sized = edit(starter, {"train.failure_rate": "rsc-2"})
    assert sized["train.gpu_mtbf"] == 82_051 * 3600
    assert "Meta" in sized.source("train.gpu_mtbf").name
    assert edit(sized, {"train.gpu_mtbf": "1000"}).source("train.gpu_mtbf").confidence is Confidence.ENTERED


def test_a_range_can_be_entered(starter):
    assert edit(starter, {"site.pue.low": "1.2", "site.pue.high": "2"}).range("site.pue") == (1.2, 2)


def test_workloads_and_own_lines_come_and_go(starter):
    plan = add_own_line(
        add_own_line(add_workload(starter.plan, "training", "Second"), "Rent", yearly=True), "Cage", yearly=False
    )
    sized = edit(size(plan), {"train_a.model": "8B", "own.line_a_price": "1000", "own.line_b_price": "5000"})
    assert sized["train_a.parameters"] == 8e9
    assert sized["budget.own_cost"] == 1000
    assert sized["budget.own_capital"] == 5000
    plain = remove_workload(remove_own_line(remove_own_line(sized.plan, "line_a"), "line_b"), "train_a")
    assert size(plain).as_data() == starter.as_data()


def test_one_designs_hardware_leaves_anothers_values_alone(starter):
    racks = edit(edit(starter, {"design.system": "gb200-nvl72"}), {"fabric.spines_per_leaf": "1"})
    other = edit(size(add_design(racks.plan, racks.design.values)), {"design.system": "dgx-b200"})
    assert size(other.plan, "design_a")["fabric.spines_per_leaf"] == 1


def test_fewer_years_drop_the_overrides_of_later_ones_in_every_design(starter):
    first = edit(starter, {"cash.total_5": "1M"})
    shorter = edit(size(add_design(first.plan, {})), {"budget.years": "3"})
    assert size(shorter.plan, "design_a").design.values == starter.design.values


@pytest.mark.parametrize("currency", ["USD", "EUR", "CAD"])
def test_every_value_reads_back_as_it_was_written(starter, currency):
    sized = edit(size(add_workload(starter.plan, "pool", "Pool")), {"budget.currency": currency})
    for line in sized.sheet:
        if line.key in sized.values and is_settable(line) and sized[line] > 0:
            value = round(sized[line]) if line.unit.whole else sized[line]
            assert read_value(line, write_value(line, value), currency) == pytest.approx(value, rel=1e-13), line.key


@pytest.mark.parametrize("key", ["design.system", "train.model"])
def test_a_refusal_keeps_its_key_and_its_advice_apart(starter, key):
    with pytest.raises(InputError) as refused:
        edit(starter, {key: "zzzz"})
    problem = refused.value
    assert problem.key == key
    assert str(problem).startswith(f"{key} (") and " Its ids include " in str(problem)
    assert problem.in_window.startswith("'zzzz' is not in") and problem.in_window.endswith(". Pick one from the list.")


def test_the_nodes_allowed_are_searched_for_when_read_and_for_the_design_that_is_read(starter, monkeypatch):
    searches, search = [], node_limits._nodes_allowed
    monkeypatch.setattr(node_limits, "_nodes_allowed", lambda *given: searches.append(1) or search(*given))
    tight, roomy = (edit(starter, {"site.power_limit": limit}) for limit in ("61 kW", "121 kW"))
    assert tight.problems and roomy["budget.demand_cost"] > 0 and not searches
    for sized in (tight, roomy):
        most = int(sized["site.nodes_by_power"])
        assert "site.nodes_by_power" in sized.solved and sized["site.nodes_allowed"] == most
        within = [edit(sized, {"design.nodes": str(nodes)})["site.power_within_limit"] for nodes in (most, most + 1)]
        assert within == [1, 0]


def test_the_other_designs_keep_their_sheets_through_an_edit(starter):
    second = edit(size(add_design(starter.plan, {})), {"design.system": "dgx-b200"})
    first = size_all(second)[0]
    dearer = size_all(edit(second, {"site.energy_price": "0.3"}))[0]
    assert dearer.sheet is first.sheet
    assert dearer.as_data() == size(dearer.plan).as_data()
    longer = size_all(edit(second, {"budget.years": "7"}))[0]
    assert longer.parts.calendar.count == 7


def test_other_systems_are_tried_only_for_a_reader_of_the_demand(starter, monkeypatch):
    trials, run = [], SystemTrial._run
    monkeypatch.setattr(SystemTrial, "_run", lambda *given: trials.append(1) or run(*given))
    sized = edit(starter, {"serve.sequences": "173"})
    assert sized[sized.parts.deployments["serve"].replicas.gpus] > 0 and not trials
    assert sized["budget.demand_cost"] > 0 and trials


@pytest.mark.parametrize("example", ["starter", "growing-campus", "inference-site"])
def test_values_read_late_or_out_of_order_are_those_of_a_fresh_plan(example):
    rng, sized, made = random.Random(17), open_plan(EXAMPLES / f"{example}.plan.json"), []
    choices = {"serve.sequences": (40, 900), "train.sequence": (1024, 9000), "design.nodes": (1, 20)}
    for key in rng.choices([key for key in choices if key in sized.sheet], k=4):
        made.append(sized := edit(sized, {key: str(rng.randint(*choices[key]))}))
    for sized in rng.sample(made, len(made)):
        keys = rng.sample(list(sized.sheet.lines), len(sized.sheet.lines))
        fresh = size(sized.plan)
        assert [sized.plain(key) for key in keys] == [fresh.plain(key) for key in keys]
        assert sized.solved.keys() == fresh.solved.keys()
