import pytest
from pytest import approx

from planner.sizing.editing import edit

LEVELS = ("leaf", "spine", "core")
JOB = {"design.nodes": "32", "train.tp": "8", "train.pp": "2", "train.cp": "1", "train.zero_stage": "1"}


@pytest.mark.parametrize(("racks", "switches"), [(1, (1, 0, 0)), (8, (8, 4, 0)), (16, (16, 8, 0)), (64, (64, 36, 0))])
def test_gb300_racks_take_the_switches_of_nvidias_b300_table_for_as_many_ports(bare, racks, switches):
    sized = edit(bare, {"design.system": "gb300-nvl72", "design.nodes": str(18 * racks)})
    assert tuple(sized[f"fabric.{level}_switches"] for level in LEVELS) == switches


def test_gb200s_ratios_belong_to_its_own_switch(bare):
    own = edit(bare, {"design.system": "gb200-nvl72", "design.nodes": "144"})
    assert [own[f"fabric.{level}_switches"] for level in LEVELS] == [32, 24, 0]
    assert edit(own, {"fabric.switch": "q3400"})["fabric.compute_switches"] == 12


def test_only_exchanges_that_cross_the_spines_are_slowed(starter):
    free = edit(starter, JOB | {"train.scale": "all", "train.virtual_stages": "4"})
    blocked = edit(free, {"fabric.oversubscription": "4"})
    slowed = [blocked[f"train.{name}_time"] / free[f"train.{name}_time"] for name in ("tensor", "pipeline")]
    assert slowed == approx([1, 4])
    assert blocked["train.ring_rate"] == approx(free["train.ring_rate"] / 4)
    assert blocked["train.run_time"] > free["train.run_time"]
    assert edit(starter, {"fabric.oversubscription": "4"})["train.run_time"] == starter["train.run_time"]


@pytest.mark.parametrize(("nodes", "switches", "cables"), [(1, 0, 0), (2, 1, 16)])
def test_a_lone_node_buys_no_compute_fabric(bare, nodes, switches, cables):
    design = edit(bare, {"design.system": "dgx-h100", "design.nodes": str(nodes)})
    assert (design["fabric.leaf_switches"], design["fabric.node_links"]) == (switches, cables)


@pytest.mark.parametrize(("nodes", "is_plugged_in_apart"), [("1", True), ("2", False)])
def test_a_lone_node_reaches_its_storage_without_a_compute_fabric(bare, nodes, is_plugged_in_apart):
    own = edit(bare, {"design.system": "dgx-h100", "design.nodes": nodes, "fabric.storage_network": "own"})
    shared = edit(own, {"fabric.storage_network": "compute"})
    assert (shared["fabric.storage_links"] == own["fabric.storage_links"] > 0) is is_plugged_in_apart
