"""Center sizing and the workloads' pages show the group and the year that they say they show."""

import math

import pytest

from planner.catalog.compute import System
from planner.report.charts.kinds import Notice
from planner.report.pages import (
    center,
    center_drawings,
    center_tables,
    checkpoints,
    fit_serving,
    fit_training,
    kv_cache,
)
from planner.report.pages.center_limits import limits_chart
from planner.report.pages.center_tender import tender
from planner.report.pages.center_year import SiteYear
from planner.report.pages.fit_maps import fit_map, gpus_needed
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import Focus
from planner.studies.fit import gpus_by_system
from tests.fleets import CPU_SYSTEM, fleet

WORKLOAD_ANSWERS = [
    (fit_serving.answer, "serve"),
    (kv_cache.answer, "serve"),
    (fit_training.answer, "train"),
    (checkpoints.answer, "train"),
]


@pytest.fixture(scope="module")
def growing():
    """3 DGX B200 in 2027 and 40 DGX H200 in 2029, beside A100 nodes until 2028 and L40S nodes until 2029."""
    changes = {
        "design.system": "dgx-b200",
        "design.nodes": "3",
        "design.first_year": "2027",
        "purchase_a.design.system": "dgx-h200",
        "purchase_a.design.nodes": "40",
        "purchase_a.design.first_year": "2029",
        "site.power_limit": "2 MW",
        "site.rack_positions": "60",
        "storage.text_rate": "2 GB/s",
    }
    return edit(fleet("growing-campus"), changes)


def values(table):
    return {row.cells[0].text: [cell.number for cell in row.cells[1:]] for row in table.rows}


@pytest.mark.parametrize("shape", [None, "owned nodes alone", "gear renewed", "CPU-only", "no nodes"])
def test_the_racks_drawn_and_the_table_of_loads_add_up_to_each_years_lines(growing, shape):
    sized = fleet(shape) if shape else growing
    for year in sized.parts.calendar.years:
        shown = sized.looking_at(Focus(year=year))
        racks, (*parts, whole) = (
            list(center_drawings.rack_contents(shown)),
            values(center_tables.load_table(shown)).values(),
        )
        expected = [sized[f"site.racks_{year}"], sized[f"site.it_power_{year}"]]
        assert [len(racks), sum(device.power for rack in racks for device in rack)] == pytest.approx(expected)
        assert [sum(part[column] for part in parts) for column in (1, 2)] == pytest.approx(expected)
        assert whole[1:] == pytest.approx(expected)
        assert all(sum(device.power for device in rack) <= 25e3 + 1e-6 for rack in racks)


def test_a_later_year_shows_what_a_plan_that_starts_with_that_fleet_has(growing):
    at_once = edit(growing, {"purchase_a.design.first_year": "2027", "owned_a.design.nodes": "0"})
    later = SiteYear(growing, 3)
    assert later["storage.blocks"] > growing["storage.blocks"]
    for key in (
        "storage.blocks",
        "storage.fast_capacity",
        "storage.read",
        "storage.read_needed",
        "storage.gpus_fed",
        "fabric.storage_switches",
        "fabric.storage_links",
        "site.floor_area",
        "site.facility_power",
    ):
        assert later[key] == pytest.approx(at_once[key]), key


def test_the_headline_tests_the_worst_year_whichever_is_shown(growing):
    first, last = (center.answer(growing.looking_at(Focus(year=year))) for year in (1, 5))
    assert first.sentence == last.sentence
    assert f"{growing.text('site.racks_3')} and {growing.text('site.it_power_3')} in 2029" in first.sentence
    assert (last.figures[-1].value, last.figures[-1].key) == (
        f"{growing.text('site.it_power_5')} in 2031",
        "site.it_power_5",
    )


def test_a_plain_plan_names_no_year_and_no_group(starter):
    answers = [center.answer(starter), *(answer(starter, workload) for answer, workload in WORKLOAD_ANSWERS)]
    texts = [maker.make(starter, "").finding for maker in center.VIEW.charts]
    texts += [maker.make(starter, "").note for maker in center.VIEW.tables] + [repr(answer) for answer in answers]
    assert not [text for text in texts if "2027" in text or "this group" in text or "DGX" in text]


def test_a_room_whose_power_is_untested_is_not_said_to_take_it(starter):
    sentence = center.answer(edit(starter, {"site.unit_max_power": "unknown"})).sentence
    assert "Not tested" in sentence and "takes it" not in sentence


def test_the_fabric_and_the_tender_are_those_of_the_group_picked(growing, starter):
    shown = growing.looking_at(Focus("purchase_a"))
    alone = edit(starter, {"design.system": "dgx-h200", "design.nodes": "40"})
    assert shown.shown_year == 3
    assert (
        center_drawings.fabric_diagram(shown).finding
        == f"DGX H200, 2029: {center_drawings.fabric_diagram(alone).finding}"
    )
    assert list(values(tender(shown)).items())[:7] == list(values(tender(alone)).items())[:7]
    l40s, rates = edit(starter, {"design.system": "l40s-4"}), center_tables.networks_table
    for ours, theirs in zip(
        values(rates(growing.looking_at(Focus("owned_b")))).values(), values(rates(l40s)).values(), strict=True
    ):
        assert ours[0] == pytest.approx(theirs[0], nan_ok=True)


def test_a_lone_node_has_no_fabric_to_draw_or_tender(starter):
    lone = edit(starter, {"design.nodes": "1"})
    assert "lone node" in center_drawings.fabric_diagram(lone).finding
    asked = [" ".join(row.cells[0].text for row in tender(design).rows) for design in (lone, starter)]
    assert ["fabric" in text for text in asked] == [False, True]


def test_with_no_nodes_nothing_is_drawn_or_tendered():
    sized = fleet("no nodes")
    assert center.answer(sized).sentence.startswith("The design has no nodes")
    assert isinstance(center_drawings.rack_elevations(sized), Notice) and not tender(sized).rows
    assert not tender(fleet("owned nodes alone")).rows


@pytest.mark.parametrize(("answer", "workload"), WORKLOAD_ANSWERS)
def test_a_workload_says_where_it_runs(growing, answer, workload):
    assert answer(growing, workload).detail.startswith("Worked out on the DGX B200 of 2027.")
    assert answer(edit(growing, {f"{workload}.runs_on": "owned_a"}), workload).detail.startswith(
        "Worked out on A100 nodes."
    )
    assert answer(fleet("CPU-only"), workload).detail.startswith(
        "Worked out on a rented DGX H100, since the design has no GPUs"
    )


@pytest.mark.parametrize(
    ("workload", "changes"),
    [
        ("serve", {"serve.model": "llama-3.1-405b", "owned_a.design.gpu_memory": "40 GB"}),
        ("train", {"train.framework": "hf-trainer", "train.offload": "host", "owned_a.design.host_memory": "100 GB"}),
    ],
)
def test_the_gpus_by_system_are_those_of_giving_the_group_that_system(growing, workload, changes):
    sized = edit(growing, {f"{workload}.runs_on": "owned_a", **changes})
    systems = [sized.catalog.get(System, name) for name in ("dgx-a100", "dgx-b300", "l40s-4", CPU_SYSTEM)]
    needs = gpus_by_system(sized, workload, systems)
    switched = [edit(sized, {"owned_a.design.system": system.id})[f"{workload}.fewest_gpus"] for system in systems[:3]]
    assert [need.gpus for need in needs] == switched and len(set(switched)) > 1


def test_the_chart_by_system_marks_the_workloads_group_and_the_others(growing):
    chart = gpus_needed(edit(growing, {"serve.runs_on": "owned_b"}), "serve")
    marked = {
        bars.name: {name for name, gpus in zip(chart.categories, bars.values, strict=True) if not math.isnan(gpus)}
        for bars in chart.series
    }
    assert marked["This group"] == {"L40S 4-GPU server"}
    assert marked["Other groups"] == {"DGX B200", "DGX H200", "DGX A100 640 GB"}
    assert fit_map(fleet("CPU-only"), "serve").finding.endswith("on enough nodes of DGX H100")


def test_a_later_purchases_limit_is_the_most_nodes_that_pass(growing):
    roomy = edit(growing, {"purchase_a.design.nodes": "2", "site.power_limit": "400 kW", "budget.available_2": "90M"})
    shown = roomy.looking_at(Focus("purchase_a"))
    chart = limits_chart(shown)
    most = int(dict(zip(chart.categories, chart.series[0].values, strict=True))["Room power"])
    passes = [
        edit(roomy, {"purchase_a.design.nodes": str(n)}).plain("site.power_within_limit") for n in (most, most + 1)
    ]
    assert passes == [True, False] and not chart.series[0].live
    assert f"The limit for DGX H200 from 2029 is {most} nodes, set by room power" in center.answer(shown).sentence
    liquid = edit(roomy, {"purchase_a.design.system": "mi355x-8-dlc"}).looking_at(Focus("purchase_a"))
    assert limits_chart(liquid).finding.endswith("is 0 nodes, set by cooling")


def test_in_a_rented_hall_nothing_is_said_of_the_rooms_limits(starter):
    hosted = edit(starter, {"site.hosting": "colocation", "site.power_limit": "1 kW"})
    assert center.answer(hosted).sentence.startswith(f"In a rented hall it needs {hosted.text('site.racks')}")
    assert values(tender(starter)).keys() - values(tender(hosted)).keys() >= {"IT design load", "Racks", "Floor load"}
