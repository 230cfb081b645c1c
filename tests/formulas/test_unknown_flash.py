"""A system whose own flash is unknown is neither cheaper nor faster for it."""

import statistics

import pytest

from planner.catalog.compute import System
from planner.formulas.group.flash import USUAL_TB_PER_GPU
from planner.plan.file import EXAMPLES
from planner.report.pages.overview.concerns import own_concerns
from planner.report.story.figure_caveats import on_capital
from planner.report.studies.comparison.headline import comparison_answer
from planner.sizing.editing import edit
from planner.sizing.plan_files import open_plan
from planner.studies.comparison import compare
from tests.fleets import fleet

DRIVE, TB = 2826, 1e12


@pytest.fixture(scope="module")
def unknown(starter):
    return edit(starter, {"design.system": "mi355x-8-air"})


def test_it_pays_for_the_usual_flash_and_has_no_more_than_that(unknown):
    known = edit(unknown, {"design.included_flash": "15.36 TB"})
    # 8 GPUs at 1.92 TB are four drives of 3.84 TB, in each of 8 nodes.
    assert unknown["budget.servers"] - known["budget.servers"] == 8 * 4 * DRIVE
    assert unknown["design.flash"] == known["design.flash"] == 15.36 * TB
    assert (known["design.drives_bought"], known["design.flash_known"]) == (0, 1)


def test_extra_drives_and_other_drives_are_paid_for_too(unknown):
    assert edit(unknown, {"design.extra_drives": "2"})["design.drives_bought"] == 6
    larger = edit(unknown, {"design.drive_capacity": "7.68 TB"})
    assert (larger["design.drives_bought"], larger["design.flash"]) == (2, 15.36 * TB)


def test_nothing_is_bought_or_assumed_for_owned_nodes():
    owned = edit(fleet("growing-campus"), {"owned_a.design.system": "mi355x-8-air"})
    assert (owned["owned_a.design.drives_bought"], owned["owned_a.design.flash"]) == (0, 0)


@pytest.mark.parametrize("extra", [0, 2])
def test_offload_is_charged_only_for_the_drives_that_it_adds(extra):
    campus = open_plan(EXAMPLES / "growing-campus.plan.json")
    (w,) = campus.parts.serving
    flash, costs = campus.parts.hardware_of(w).flash, campus.parts.offload_costs[w]
    on_flash = edit(campus, {campus.parts.serving[w].offload.depth.key: "flash", flash.extra_drives.key: str(extra)})
    assert on_flash[flash.bought.key] == 4 + extra
    assert on_flash[costs.price.key] == pytest.approx(2 * extra * DRIVE)


def test_the_caveat_goes_with_the_cost(unknown):
    for said in (own_concerns(unknown), on_capital(unknown)):
        assert any("the cost includes 4 drives for each node" in each.text for each in said)
    assert "the cost includes 4 drives for each node" in comparison_answer(compare(unknown)).detail


def test_the_usual_flash_is_the_catalogs_median(starter):
    systems = [each for each in starter.catalog.all(System) if each.has_gpus and each.local_nvme_tb is not None]
    assert statistics.median(each.local_nvme_tb / each.gpus_per_node for each in systems) == USUAL_TB_PER_GPU
