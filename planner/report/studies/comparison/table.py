"""The comparison as a table: a column for each design, and one for the cloud."""

import math
from dataclasses import dataclass, replace

from planner.formulas.group.hardware import Hardware
from planner.report.headline import NO_WORKLOADS, unpriced
from planner.report.line_names import full_label
from planner.report.page import Cell, Row, Table, line_cell
from planner.report.studies.best import Better, best_of
from planner.report.studies.comparison.differences import differing_inputs
from planner.report.studies.comparison.headline import CLOUD, objections
from planner.sheet import Line
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison
from planner.studies.ranking import (
    STANDING_WORDS,
    Standing,
    ranking_line,
    ranks_on_demand,
    renting_line,
    servers_priced,
    standing,
)

NEVER_SHORT = "after the plan"
STANDING_ROW, REASONS_ROW = "standing", "reasons"
_BLANK = Cell("")
_MOST_REASONS = 3


@dataclass(frozen=True)
class Measure:
    line: Line
    """Every design has a line of its key."""
    better: Better | None = None
    label: str = ""
    rented: Line | None = None
    """The cloud's figure, which then competes."""
    is_cost: bool = False


def measures_compared(sized: EvaluatedDesign) -> dict[str, list[Measure]]:
    """By heading. The first has none, and opens with the measure that ranks."""
    parts, on_demand = sized.parts, ranks_on_demand(sized)
    budget, capacity, site = parts.budget, parts.demand.capacity, parts.site
    leading = [Measure(ranking_line(sized), Better.LOWER, rented=renting_line(sized), is_cost=True)]
    if on_demand:
        leading += [
            Measure(capacity.share_met, Better.HIGHER, "Work done here"),
            Measure(capacity.runs_out),
            Measure(budget.demand_cost.rent_part),
        ]
    leading += [
        Measure(budget.capital.all_years, Better.LOWER, is_cost=True),
        Measure(budget.cash.yearly, Better.LOWER, is_cost=True),
        Measure(site.in_service.gpus[1], label=f"GPUs in {sized.year_title(1)}"),
        Measure(site.load.limit.use, Better.LOWER, "Power at its peak"),
        Measure(site.racks.limit.use, Better.LOWER, "Racks at their peak"),
    ]
    by_workload = []
    for w in sized.plan.workloads:
        if w.kind != "pool":
            by_workload.append(Measure(sized.line(f"{w.id}.verdict"), label=f"{w.name}: Fit"))
        if w.kind == "training":
            by_workload += [
                Measure(parts.training[w.id].job.layout.gpus),
                Measure(parts.checkpoints[w.id].cadence.run_time, Better.LOWER),
                Measure(sized.line(f"{w.id}.goodput"), Better.HIGHER),
            ]
        elif w.kind == "inference":
            by_workload.append(Measure(parts.deployments[w.id].replicas.gpus, Better.LOWER))
    if_busy = [Measure(budget.if_busy.work_cost, is_cost=True)] * on_demand
    if_busy += [Measure(budget.if_busy.work), Measure(budget.cash.total, is_cost=True)]
    growing = [Measure(parts.headroom.nodes), Measure(parts.headroom.binding)]
    return {"": leading, "Workloads": by_workload, "Room for the first purchase": growing, "If kept busy": if_busy}


def comparison_table(comparison: Comparison) -> Table:
    """A cell's line is on its own design's sheet, and the cloud's on the renter's. A measure's row has its key."""
    designs, renter = comparison.designs, comparison.renter
    sections = {
        heading: [_row(comparison, measure) for measure in measures]
        for heading, measures in measures_compared(renter).items()
    }
    rows = sections.pop("")
    words = (Cell(STANDING_WORDS[standing(design)]) for design in designs)
    rows.insert(1, Row([Cell("Checks"), *words, _BLANK], id=STANDING_ROW))
    inputs = [Row([*row.cells, _BLANK]) for row in differing_inputs(designs)]
    for heading, members in {"Inputs that differ": inputs, **sections}.items():
        if members:
            rows += [Row([Cell(heading, marked=True), *[_BLANK] * (len(designs) + 1)]), *members]
    reasons = [Cell(_first_of(objections(design))) for design in designs]
    if any(cell.text for cell in reasons):
        rows.append(Row([Cell("What holds it back"), *reasons, _BLANK], id=REASONS_ROW))
    return Table("Designs side by side", ("", *map(comparison.name, designs), CLOUD), rows, table_note(comparison))


def table_note(comparison: Comparison) -> str:
    renter = comparison.renter
    rule, offer = "Only a design that passes its checks is marked best.", renter.text("budget.cloud_offer")
    if not ranks_on_demand(renter):
        gpu = renter.parts.lead.gpu.entry.name
        return f"{NO_WORKLOADS} {rule} The cloud is {gpu}, {offer}, with storage and no staff."
    system = renter.parts.demand.needs.system.short_name
    return f"{rule} The cloud does the same work on {system}, {offer}, with storage and the same staff."


def _first_of(messages: list[str]) -> str:
    others = len(messages) - _MOST_REASONS
    return " ".join(messages[:_MOST_REASONS]) + f" And {others} more." * (others > 0)


def _row(comparison: Comparison, measure: Measure) -> Row:
    renter, count = comparison.renter, len(comparison.designs) + (measure.rented is not None)
    cells = [_cell(design, measure) for design in comparison.designs]
    cells.append(_BLANK if measure.rented is None else line_cell(renter, measure.rented))
    if measure.better:
        figures = [math.nan if cell.number is None else cell.number for cell in cells[:count]]
        competes = [*(standing(design) is Standing.PASSES for design in comparison.designs), True][:count]
        marks = best_of(figures, competes, measure.better, measure.line.unit)
        cells[:count] = [replace(cell, marked=marked) for cell, marked in zip(cells, marks, strict=False)]
    return Row([Cell(measure.label or full_label(renter, measure.line)), *cells], id=measure.line.key)


def _cell(design: EvaluatedDesign, measure: Measure) -> Cell:
    line, parts = design.line(measure.line.key), design.parts
    cell, capacity = line_cell(design, line), parts.demand.capacity
    if line is capacity.runs_out and design[capacity.share_met] >= 1:
        return replace(cell, text=NEVER_SHORT)
    if line.owner in parts.workloads.throughput and not _runs_here(design, parts.hardware_of(line.owner)):
        return Cell("rented")
    if measure.is_cost and not servers_priced(design):
        return Cell("unpriced")
    if measure.is_cost and unpriced(design) and math.isfinite(design[line]):
        return replace(cell, text=f"at least {cell.text}")
    return cell


def _runs_here(design: EvaluatedDesign, hardware: Hardware) -> bool:
    return any(group.hardware is hardware and design[hardware.nodes] for group in design.parts.groups.values())
