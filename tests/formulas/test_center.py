import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from planner.catalog.compute import System
from planner.catalog.library import Catalog
from planner.plan.file import EXAMPLES
from planner.report.pages.center_drawings import rack_contents
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size_all
from planner.sizing.plan_files import open_plan


@pytest.mark.parametrize("system", Catalog().all(System), ids=lambda system: system.id)
@settings(max_examples=6)
@given(st.floats(0, 1), st.sampled_from([8, 17, 25, 60, 250]))
@example(0, 25)
@example(1, 250)
def test_racks_hold_ports_suffice_and_totals_tie(bare, system, scale, rack_kw):
    nodes = round((100_000 / max(system.gpus_per_node, 1)) ** scale)
    sized = edit(bare, {"design.system": system.id, "design.nodes": str(nodes), "site.rack_power_limit": str(rack_kw)})
    racks = list(rack_contents(sized))
    failed = {finding.check.key for finding in sized.problems}
    if max(sum(device.power for device in rack) for rack in racks) > rack_kw * 1000 + 1e-6:
        assert failed & {"site.rack_power_enough", "site.support_gear_fits"}
    assert max(sum(device.height for device in rack) for rack in racks) <= 48
    assert len(racks) == sized["site.racks"]
    assert sum(device.power for rack in racks for device in rack) == pytest.approx(sized["site.it_power"])

    radix, leaves, spines, cores = (
        sized[f"fabric.{name}"] for name in ("radix", "leaf_switches", "spine_switches", "core_switches")
    )
    ends, up, top = (sized[f"fabric.{name}_links"] for name in ("node", "spine", "core"))
    is_lone = sized["design.nodes"] == 1
    assert ends == 0 if is_lone else ends >= nodes * (system.compute_ports or 0)
    assert ends + up <= leaves * radix and up + top <= spines * radix and top <= cores * radix
    assert up >= ends or leaves == sized["fabric.planes"]

    priced = [
        sized[item.quantity] * sized[item.price]
        for item in sized.parts.first.capital.bill.items
        if sized[item.quantity]
    ]
    assert np.nansum(priced) == pytest.approx(sized["budget.capital"])
    assert ("budget.all_priced" in failed) == any(map(math.isnan, priced))
    cash = sized.parts.budget.cash
    assert sum(sized[line] for row in cash.categories.values() for line in row) == pytest.approx(sized["budget.total"])


@pytest.mark.parametrize("system", ["dgx-h200", "dgx-b300", "l40s-8"])
def test_nodes_allowed_match_trying_every_count(bare, system):
    sized = edit(
        bare, {"design.system": system, "site.power_limit": "4 MW", "site.rack_positions": "90", "budget.limit": "31M"}
    )
    counts = np.arange(1, 2000)
    for allowance in sized.parts.headroom.allowances[:2] + sized.parts.headroom.allowances[3:4]:
        use = sized.vary({"design.nodes": counts}, [allowance.limit.use.key])[allowance.limit.use.key]
        assert sized[allowance.nodes] == counts[use <= sized[allowance.limit.limit]].max()
        assert sized[allowance.next_use] == pytest.approx(use[int(sized[allowance.nodes])])


def test_on_campus_capital_limits_h200_and_racks_allow_six_b200():
    h200, b200, _ = size_all(open_plan(EXAMPLES / "campus.plan.json"))
    assert h200.plain("site.binding_limit") == "capital budget"
    assert h200["site.nodes_by_racks"] == 12
    assert (b200.plain("site.binding_limit"), b200["site.nodes_allowed"]) == ("rack power", 6)


def test_a_liquid_system_is_not_allowed_in_an_air_cooled_room(starter):
    sized = edit(starter, {"design.system": "mi355x-8-dlc"})
    assert (sized.plain("site.binding_limit"), sized["site.nodes_allowed"]) == ("cooling", 0)


def test_an_unpriced_server_is_flagged_and_leaves_the_budget_untested(starter):
    sized = edit(starter, {"design.system": "gh200-4"})
    messages = {finding.check.key: finding for finding in sized.problems}
    assert "GH200" in messages["budget.all_priced"].message
    assert messages["budget.budget_within_limit"].ok is None
    assert math.isfinite(sized["budget.capital"])


def test_running_costs_and_present_value_by_hand(starter):
    changes = {
        "site.energy": "1000 MWh",
        "site.energy_price": "0.1",
        "budget.salary": "200k",
        "budget.support_cost": "50k",
        "budget.capital": "1M",
        "budget.discount_rate": "10%",
        "budget.years": "4",
    }
    sized = edit(starter, changes)
    assert sized["budget.total"] == pytest.approx(1e6 + 4 * 300e3 + 50e3)
    assert sized["budget.present_value"] == pytest.approx(1e6 + 300e3 * 3.169865 + 50e3 / 1.4641)
    assert sized["budget.gpu_hour_cost"] * 3600 == pytest.approx(2.25e6 / (64 * 4 * 8760 * 0.75))


def test_renting_ties_at_both_break_even_points(starter):
    for key, tie in (
        ("budget.cloud_price", "budget.break_even_price"),
        ("budget.utilisation", "budget.break_even_utilisation"),
    ):
        assert starter.vary({key: starter[tie]}, ["budget.rent_total"])["budget.rent_total"] == pytest.approx(
            starter["budget.total"]
        )


def test_catalog_prices_follow_the_exchange_rate_and_quotes_do_not(starter):
    euros = edit(starter, {"budget.currency": "EUR", "budget.exchange_rate": "0.9"})
    assert euros["budget.capital"] == pytest.approx(0.9 * starter["budget.capital"])
    assert edit(euros, {"bill.servers_price": "€300k"})["bill.servers_cost"] == 8 * 300e3
    assert edit(starter, {"budget.currency": "EUR"}).plain("budget.rate_given") is False


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"budget.currency": "JPY", "budget.exchange_rate": "150"}, "budget.energy_price_given"),
        ({"storage.system": "vast-dbox"}, "budget.budget_within_limit"),
        ({"design.dimm": "mrdimm-12800"}, "budget.all_priced"),
        ({"design.gpus": "128"}, "design.gpus_tie"),
        ({"design.nodes": "32", "fabric.oversubscription": "4"}, "fabric.non_blocking"),
        ({"fabric.storage_network": "compute"}, "fabric.storage_apart"),
        ({"train.runs_per_year": "0"}, "demand.fills_design"),
        ({"storage.mlperf_result": "anl-aurora-daos-405b-64-hosts"}, "storage.measured_is_bought"),
    ],
)
def test_what_would_flatter_a_design_is_flagged(starter, changes, check):
    assert starter.plain(check) is True
    assert edit(starter, changes).plain(check) is not True


def test_a_quote_for_all_servers_says_nothing_of_other_node_counts(starter):
    assert edit(starter, {"bill.servers_cost": "2M"}).plain("site.nodes_by_budget") is None


def test_drives_other_than_the_stock_ones_are_bought(starter):
    assert starter["bill.drives_quantity"] == 0
    assert edit(starter, {"design.drive": "cm9v-25"})["bill.drives_quantity"] == 8 * 2


def test_a_tall_storage_block_is_spread_over_racks(starter):
    assert edit(starter, {"storage.system": "vast-block"})["site.racks"] <= 6
