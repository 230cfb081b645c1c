"""CPU-only nodes, and systems that are no longer sold."""

from pathlib import Path

import pytest

from planner.catalog.compute import Memory, System
from planner.catalog.entry import ADDRESSES
from planner.catalog.entry_editing import revise
from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.export.catalog_table import write_catalog
from planner.importers.catalog_rows import read_catalog_rows
from planner.importers.questions import Answers
from planner.plan.structure import add_design
from planner.report.pages.catalog import catalog_table
from planner.report.pages.fit_maps import gpus_needed
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.plan_files import catalog_updates, open_plan
from planner.studies.candidates import DesignMaker
from planner.studies.fit import gpus_by_system
from planner.studies.search import search
from tests.import_samples import write

CATALOG = Catalog()
CPU, OLD = CATALOG.get(System, "cpu-64-256"), CATALOG.get(System, "a100-80-4")


@pytest.mark.parametrize(
    ("texts", "cause"),
    [({"accelerator": "l40s"}, "must be at least 1"), ({"gpus_per_node": "4"}, "must be 0 with no accelerator")],
)
def test_the_accelerator_and_the_gpus_must_agree(texts, cause):
    with pytest.raises(InputError, match=f"^GPUs a node: {cause}"):
        revise(System, CPU, texts, CATALOG)


def test_a_system_is_no_longer_sold_by_its_own_mark_or_by_its_accelerators():
    expected = {"cpu-128-256": True, "dgx-a100": True, "cpu-64-256": False, "l40s-4": False}
    assert {name: CATALOG.no_longer_sold(CATALOG.get(System, name)) for name in expected} == expected


def test_the_table_shows_no_accelerator_and_what_is_no_longer_sold(starter):
    table = catalog_table(System, [CPU, CATALOG.get(System, "dgx-a100")], starter)
    cpu, dgx = (dict(zip(table.columns, (cell.text for cell in row.cells), strict=True)) for row in table.rows)
    assert (cpu["Accelerator"], cpu["GPUs in a node"], cpu["Idle power (kW)"]) == ("none", "none", "≈ 0.17")
    assert (cpu["No longer sold"], dgx["No longer sold"]) == ("no", "yes")


@pytest.mark.parametrize("name", ["systems.csv", "systems.xlsx"])
def test_an_exported_cpu_node_imports_as_a_new_entry(tmp_path, name):
    own = CPU.changed(id="own", name="Our node", legacy=True)
    write_catalog(System, [own], tmp_path / name)
    (added,) = read_catalog_rows(tmp_path / name, CATALOG, Answers()).changes
    assert added.new.model_dump() == own.model_dump()


def test_a_row_adds_a_cpu_node_or_takes_the_gpus_out_of_a_server(tmp_path):
    path = write(tmp_path, "Name,Accelerator,GPUs a node,CPU cores a node", "Our node,,0,96", f"{OLD.name},none,0,")
    added, emptied = (change.new for change in read_catalog_rows(path, CATALOG, Answers()).changes)
    assert (added.has_gpus, added.cpu_cores) == (False, 96)
    assert (emptied.id, emptied.accelerator, emptied.has_gpus) == (OLD.id, "", False)


def test_the_search_passes_over_cpu_nodes_and_offers_an_old_system_only_if_it_is_planned(starter):
    found = search(DesignMaker(starter), [CPU, OLD])
    assert (found.candidates, [(out.system, out.cause) for out in found.ruled_out]) == ([], [(OLD, "no longer sold")])
    assert search(DesignMaker(edit(starter, {"design.system": OLD.id})), [OLD]).candidates


def test_the_chart_by_system_has_the_plans_systems_and_one_for_each_gpu_still_sold(starter):
    assert gpus_by_system(starter, "serve", [CPU]) == []
    sized = size(add_design(starter.plan, {"design.system": OLD.id}), starter.design.id)
    serving, training = (set(gpus_needed(sized, workload).categories) for workload in ("serve", "train"))
    assert {"DGX H200", OLD.short_name, "L40S server", "L4 4-GPU server"} <= serving
    assert not {"DGX A100 640 GB", "A40 4-GPU server", "L40S 4-GPU server", "H200 4-GPU server (liquid)"} & serving
    assert serving - training == {"L4 4-GPU server"}


@pytest.mark.parametrize("name", ["campus", "every-feature"])
def test_a_released_plans_systems_gain_only_the_figures_added_since(name):
    sized = open_plan(Path(__file__).parents[1] / "fixtures" / "format-1" / f"{name}.plan.json")
    copies = [entry for entry in sized.plan.entries() if isinstance(entry, System)]
    assert copies
    pairs = [(u.in_plan.model_dump(), u.in_library.model_dump()) for u in catalog_updates(sized) if u.in_plan in copies]
    changed = {field for old, new in pairs for field in old if old[field] != new[field]}
    newer_prices = {field for field in changed if field.startswith("price_")}
    assert changed - newer_prices - ADDRESSES <= {"host_memory_type", "memory_channels", "drive_bays", "estimated"}


def test_a_systems_channels_and_memory_type_give_its_host_bandwidth():
    listed = [system for system in CATALOG.all(System) if system.memory_channels]
    assert len(listed) > 20
    for system in listed:
        channel = CATALOG.get(Memory, system.host_memory_type)
        assert channel.dimm
        assert system.memory_channels * channel.bandwidth_gb_s == pytest.approx(system.host_bandwidth_gb_s, abs=0.5)
        assert system.host_memory_gb <= system.memory_channels * channel.capacity_gb


def test_a_short_name_is_a_field_that_a_new_name_drops():
    dgx = CATALOG.get(System, "dgx-h200")
    assert (dgx.short_name, CPU.short_name) == ("DGX H200", CPU.name)
    assert revise(System, dgx, {"name": "NVIDIA box"}, CATALOG).short_name == "NVIDIA box"
    assert revise(System, dgx, {"name": "Our box", "brief_name": "Box"}, CATALOG).short_name == "Box"
