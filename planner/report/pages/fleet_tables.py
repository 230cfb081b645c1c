"""The Fleet page's tables: the groups, the years, and each workload's speed on each group."""

import math

from planner.report.page import Cell, Row, Table, TableId, TableMaker, line_cell
from planner.report.pages.fleet_groups import KINDS, with_nodes, year_name
from planner.report.wording import said
from planner.sheet import ByYear, total
from planner.sheet import units as u
from planner.sheet.formatting import describe
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts


def groups_table(sized: EvaluatedDesign, _: str = "") -> Table:
    def row(group: GroupParts) -> Row:
        hardware, span = group.hardware, group.span
        words = (sized.group_title(group), KINDS[group.owned], hardware.system.short_name)
        lines = (
            hardware.nodes,
            span.first_year,
            span.last_year,
            hardware.gpus,
            group.suitability.capacity,
            group.capital.total,
        )
        return Row([*map(Cell, words), *(line_cell(sized, line) for line in lines)], id=group.id)

    return Table(
        "Groups of nodes",
        ("Group", "Kind", "System", "Nodes", "First year", "Last year", "GPUs", "Capacity", "Capital"),
        [row(group) for group in with_nodes(sized)],
        "Capacity allows for each GPU's speed on this plan's work. An owned group's capital takes no cash.",
    )


def capital_beyond_groups(sized: EvaluatedDesign) -> str:
    """Says why the groups' capital is less than the design's, or nothing if it is not."""
    capital = sized.parts.budget.capital
    amount = float(total(map(capital.beyond_groups, sized.parts.calendar.buying_years)).evaluate(sized.values))
    if not amount > 0:
        return ""
    what = "Shared gear, building and plant" if capital.facility.capital.evaluate(sized.values) else "Shared gear"
    return f"{what} for these groups: a further {describe(amount, u.MONEY, sized.sheet.currency)} of capital."


def years_table(sized: EvaluatedDesign, _: str = "") -> Table:
    parts = sized.parts
    capacity, budget = parts.demand.capacity, parts.budget
    columns: dict[str, ByYear] = {
        "Needed": parts.demand.needs.needed,
        "Provided": capacity.provided,
        "Demand met": capacity.met,
        "Rented": budget.demand_cost.rented,
        "Power": parts.site.load.design_by_year,
        "Racks": parts.site.racks.by_year,
        "Capital paid": budget.capital.by_year,
    }
    if math.isfinite(sized[budget.limits.left[0]]):
        columns["Money left"] = budget.limits.left
    rows = [
        Row(
            [
                Cell(year_name(sized, year)),
                *(line_cell(sized, row[year]) if year in row.lines else Cell("") for row in columns.values()),
            ]
        )
        for year in parts.calendar.from_start
    ]
    note = "Capital is paid in the year before its nodes first serve. Work that the fleet cannot do is rented."
    return Table("The fleet by year", ("Year", *columns), rows, note)


def speeds_table(sized: EvaluatedDesign, _: str = "") -> Table:
    needs = sized.parts.demand.needs
    workloads = [workload for workload in sized.plan.workloads if workload.id in needs.workloads]

    def row(group: GroupParts) -> Row:
        suits, general = group.suitability, group.hardware.relative_speed
        lines = (*(suits.speeds[workload.id] for workload in workloads), general, suits.share)
        counted = sized.value_of(suits.per_gpu)
        cells = [*(line_cell(sized, line) for line in lines), Cell(said(sized, counted, general), counted)]
        return Row([Cell(sized.group_title(group)), *cells], id=group.id)

    return Table(
        "Speed of each workload on each group",
        ("Group", *(workload.name for workload in workloads), "General work", "Suitability", "Counts as (H100s)"),
        [row(group) for group in with_nodes(sized) if group.suitability.speeds],
        f"A workload's speed is that of one GPU, over that of a GPU of the {needs.system.short_name} that you would "
        "rent; zero where it does not fit, or misses a latency target. That on general work, such as research, is over "
        "an H100's. A GPU counts as that times its suitability for the plan's whole mix of work.",
    )


TABLES = (
    TableMaker("Groups", groups_table, TableId.GROUPS),
    TableMaker("Demand and supply", years_table, TableId.FLEET_YEARS),
    TableMaker("Speeds", speeds_table),
)
