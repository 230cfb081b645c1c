"""What the fleet's figures take for granted is said, with what it is worth."""

import pytest

from planner.plan.file import EXAMPLES
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.pages.fleet_tables import speeds_table
from planner.report.pages.overview.outlook import outlook
from planner.sizing.editing import edit
from planner.sizing.plan_files import open_plan
from planner.studies.best_design import margin
from planner.studies.comparison import compare
from planner.studies.turning_points import close_call


@pytest.fixture(scope="module")
def campus():
    return open_plan(EXAMPLES / "growing-campus.plan.json")


def test_assumed_storage_is_priced_as_the_bill_would_price_it(campus):
    without = edit(campus, {campus.parts.site.gear.fast_storage_owned.key: "0"})
    cost = without[without.parts.budget.capital.shared.items["fast_storage"].cost]
    assert assumed_storage(campus).endswith(f"to buy it would cost ${cost:,.0f}.")
    assert not assumed_storage(without)


def test_owned_nodes_that_are_marked_down_say_so(campus):
    def noted(design):
        return [finding.check.key for finding in design.problems if finding.check.key.endswith("suits_mix")]

    assert campus["owned_b.design.suitability"] < 0.5 < campus["owned_a.design.suitability"]
    assert noted(campus) == ["owned_b.design.suits_mix"]
    assert not noted(edit(campus, {"owned_b.design.suitability": "1"}))


def test_the_table_of_speeds_ends_in_what_a_gpu_counts_as(campus):
    for row in speeds_table(campus).rows:
        group = campus.parts.groups[row.id]
        assert row.cells[-1].number == pytest.approx(campus[group.suitability.capacity] / campus[group.hardware.gpus])


def test_compare_and_the_search_give_one_tipping_point(campus):
    comparison = compare(campus)
    best, *others = comparison.order
    assert -close_call(comparison).gap == pytest.approx(margin(best, others).slower)


def test_the_overview_names_a_change_of_vendor_and_puts_the_heaviest_first(campus):
    close, vendor, storage, *_ = (concern.text for concern in outlook(campus).concerns)
    assert "Too close to call" in close
    assert "buys AMD GPUs" in vendor
    assert "of fast storage" in storage
