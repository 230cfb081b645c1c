import math
import re
from dataclasses import replace

import pytest

from planner.catalog.compute import Accelerator, System
from planner.catalog.library import KINDS
from planner.catalog.models.shape import Model
from planner.report.charts.kinds import Notice
from planner.report.pages import catalog
from planner.sizing.evaluated_design import Focus
from tests.fleets import CPU_SYSTEM, fleet


def cells(kind, entry, sized):
    table = catalog.catalog_table(kind, [entry], sized)
    return dict(zip(table.columns, table.rows[0].cells, strict=True))


def test_models_show_their_published_counts(starter):
    row = cells(Model, starter.library.get(Model, "llama-3.1-70b"), starter)
    assert row["Parameters (billions)"].number == 70_553_706_496
    assert row["Cache for each token (kB)"].number == 320 * 1024


def test_unknown_stays_unknown_and_estimates_are_marked(starter):
    row = cells(Accelerator, Accelerator(id="x", name="X", memory_gb=80, estimated=("memory_gb",)), starter)
    assert row["Memory (GB)"].text == "≈ 80"
    assert row["Power (W)"].text == "unknown" and math.isnan(row["Power (W)"].number)


def test_side_by_side_marks_the_largest(starter):
    table = catalog.side_by_side([Accelerator(id=f"x{gb}", name="X", memory_gb=gb) for gb in (80, 141)])
    row = next(row for row in table.rows if row.cells[0].text == "Memory (GB)")
    assert [cell.marked for cell in row.cells[1:]] == [False, True]


def test_the_roofline_bends_at_peak_over_bandwidth(starter):
    """An H200 has 989 dense BF16 TFLOPS and 4.8 TB/s, so one sequence decodes at about 4.8 TFLOPS."""
    roof, passes = catalog.roofline(starter).curves
    assert roof.x[1] == pytest.approx(989 / 4.8, rel=0.002)
    assert passes.y[0] == pytest.approx(4.8e12, rel=0.002)
    assert passes.y[-1] == pytest.approx(989e12, rel=0.002)


def test_the_memory_wall_follows_the_best_of_each_year(starter):
    chips = [
        Accelerator(id="old", name="Old", year=1990, memory_gb=1, bf16_tflops=1, memory_bandwidth_gb_s=100),
        Accelerator(id="new", name="New", year=2090, memory_gb=1, bf16_tflops=1e6, memory_bandwidth_gb_s=1e6),
    ]
    compute, bandwidth = catalog.memory_wall(replace(starter, library=starter.library.with_entries(chips))).curves
    assert (compute.y[0], compute.y[-1], bandwidth.y[-1]) == (1, 1e6, 1e4)
    assert list(compute.y) == sorted(compute.y)


def test_a_plot_with_no_points_says_so(starter):
    x, y = [each for each in catalog.attributes(Accelerator) if each.unit][:2]
    assert isinstance(catalog.scatter([Accelerator(id="x", name="X", memory_gb=80)], x, y, starter), Notice)


def test_a_cpu_node_is_plotted_by_power_and_never_by_gpus(starter):
    systems = [starter.library.get(System, name) for name in (CPU_SYSTEM, "dgx-h200")]
    columns = {each.id: each for each in catalog.attributes(System)}
    for field, count in {"height_u": 2, "gpus_per_node": 1, "scale_up_domain": 1}.items():
        chart = catalog.scatter(systems, columns["max_kw"], columns[field], starter)
        assert sum(len(curve.x) for curve in chart.curves) == count and "both figures" not in chart.finding


def test_the_catalog_speaks_of_the_group_shown_and_marks_every_groups_hardware():
    sized = fleet("growing-campus").looking_at(Focus("owned_b"))
    assert catalog.catalog_answer(sized).sentence.startswith("L40S nodes: 40 × L40S,")
    assert catalog.roofline(sized).subject == "Speed limit (roofline) of the L40S"
    assert {("accelerators", "a100-80"), ("systems", "l40s-4")} <= catalog.entries_in_use(sized)
    assert not {kind for kind, _ in catalog.entries_in_use(fleet("no nodes"))} & {"accelerators", "systems"}
    assert catalog.catalog_answer(fleet("CPU-only")).sentence.endswith("with no GPUs.")


@pytest.mark.parametrize("kind", KINDS.values())
def test_the_first_plot_has_most_of_the_entries(starter, kind):
    entries = starter.library.all(kind)
    chart = catalog.scatter(entries, *catalog.first_plot(kind), starter)
    assert sum(len(curve.x) for curve in chart.curves) > len(entries) / 2


@pytest.mark.parametrize("kind", KINDS.values())
def test_columns_have_names_of_their_own_and_a_tip_for_each_term_of_art(kind):
    columns = catalog.attributes(kind)
    assert len({each.heading for each in columns}) == len(columns)
    terms = "FP\\d|BF16|FLOPS|IOPS|DWPD|ZeRO|[GTM]iB|Gb/s|token|arameter|ipeline|radient|Spine|transceiver|optics"
    assert [each.heading for each in columns if re.search(terms, each.heading) and not each.tip] == []
