"""The Fleet sheet: a row for each group of nodes, the fleet year by year, and the Fleet page's charts."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from planner.export.workbook import styles
from planner.export.workbook.canvas import Book, Canvas
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells, is_entered
from planner.export.workbook.sentences import either, group_title, joined, quoted
from planner.export.workbook.statements import Block
from planner.export.workbook.worksheets import ChartSpace, keep_room
from planner.export.workbook.year_grid import YearGrid, Yearly, yearly
from planner.formulas.limits import Limit
from planner.report.charts.kinds import Bars, Plot
from planner.report.pages.fleet_groups import KINDS, owned_first
from planner.sheet import ByYear, Expr, Line, is_known, largest
from planner.sizing.parts import GroupParts
from planner.studies.ranking import ranks_on_demand

_COLUMNS: dict[str, Callable[[GroupParts], Line]] = {
    "Nodes": lambda group: group.hardware.nodes,
    "First year": lambda group: group.span.first_year,
    "Life": lambda group: group.span.life,
    "Last year": lambda group: group.span.last_year,
    "GPUs": lambda group: group.hardware.gpus,
    "Capacity": lambda group: group.suitability.capacity,
    "Design load": lambda group: group.load.design,
    "Racks": lambda group: group.racks.total,
    "Capital": lambda group: group.capital.total,
}
_NOT_IN_BRIEF = ("Life", "Design load", "Racks")
_LABEL_WIDTH, _WIDTH, _NOTE_WIDTH, _NOTE_COLUMNS = 34, 13.5, 50, 4
_KIND_COLUMN, _SYSTEM_COLUMN, _FIRST_FIGURE = 2, 3, 5
_CAPACITY_NOTE = "Capacity is the number of H100 GPUs that would do as much of this plan's work."
_OWNED_NOTE = " An owned group's capital takes no cash, and counts only for support and depreciation."


def write_fleet(
    book: Book, cells: LineCells, model: ExportedDesign, question: str, charts: Sequence[Plot | Bars]
) -> list[ChartSpace]:
    years = model.sized.parts.calendar.years
    figures = {name: line for name, line in _COLUMNS.items() if not (book.is_brief and name in _NOT_IN_BRIEF)}
    columns = _FIRST_FIGURE + len(figures) - 2
    # A long plan leaves no columns over for the notes.
    notes = [_NOTE_WIDTH] * (len(years) + _NOTE_COLUMNS > columns)
    canvas = book.add("Fleet", [_LABEL_WIDTH, *[_WIDTH] * max(columns, len(years)), *notes])
    canvas.start("Fleet", f"{question} The green figures are changed on Inputs.")
    canvas.sheet.freeze_panes = "B3"
    _write_groups(canvas, cells, model, figures)
    grid = YearGrid(canvas, cells, model, years)
    for block in _blocks(model, is_brief=book.is_brief):
        if shown := grid.worth_showing(block.rows):
            canvas.gap()
            grid.headings(block.heading)
            grid.write(shown)
    grid.left_out.write_note(canvas)
    canvas.prefers_one_page = book.is_brief
    canvas.gap()
    return keep_room(canvas, charts, (canvas.printed_columns - 1) // 2)


def _write_groups(
    canvas: Canvas, cells: LineCells, model: ExportedDesign, figures: Mapping[str, Callable[[GroupParts], Line]]
) -> None:
    canvas.put(1, "Group", styles.HEADER)
    canvas.put(_KIND_COLUMN, "Kind", styles.HEADER)
    canvas.put(_SYSTEM_COLUMN, "System", styles.HEADER, _FIRST_FIGURE - _SYSTEM_COLUMN)
    for column, heading in enumerate(figures, _FIRST_FIGURE):
        canvas.put(column, heading, styles.HEADER.aligned("right"))
    canvas.next_row()
    for group in owned_first(model.sized):
        canvas.put(1, group_title(model, group.id))
        canvas.put(_KIND_COLUMN, KINDS[group.owned])
        canvas.put(_SYSTEM_COLUMN, group.hardware.system.short_name, span=_FIRST_FIGURE - _SYSTEM_COLUMN)
        for column, line_of in enumerate(figures.values(), _FIRST_FIGURE):
            line = line_of(group)
            look = styles.REPEATED if is_entered(line) and cells.has_placed(model, line) else styles.COMPUTED
            cells.repeated(canvas, column, model, line, look, with_unit=not line.unit.whole or line is group.span.life)
        canvas.next_row()
    is_any_owned = any(group.owned for group in model.sized.parts.groups.values())
    canvas.across(_CAPACITY_NOTE + _OWNED_NOTE * is_any_owned, styles.FOOTNOTE)


def _blocks(model: ExportedDesign, *, is_brief: bool) -> list[Block]:
    parts = model.sized.parts
    site, capacity = parts.site, parts.demand.capacity

    def against(row: ByYear, meaning: str, limit: Limit, label: str) -> list[Yearly]:
        """A limit that is not entered is unknown, and so is what it leaves."""
        used = replace(yearly(row), note=meaning)
        if is_brief and math.isnan(model.sized[limit.limit]):
            return [used]
        spare: dict[int, Expr] = {year: limit.limit - line for year, line in row.lines.items()}
        given = joined("The room has ", quoted(model, limit.limit), ". A negative figure is over that.")
        note = either(model, is_known(limit.limit), given, "No limit is entered.")
        return [used, Yearly(label, row.unit, spare, note, shows_zero=True)]

    nodes = [
        Yearly(
            group_title(model, group.id),
            group.hardware.nodes.unit,
            {year: group.while_serving(year, group.hardware.nodes) for year in parts.calendar.years},
        )
        for group in owned_first(model.sized)
    ]
    demand = [yearly(capacity.provided)]
    if ranks_on_demand(model.sized):
        needed = parts.demand.needs.needed
        short = {year: largest(line - capacity.provided[year], 0) for year, line in needed.lines.items()}
        demand = [yearly(needed), *demand, Yearly("Shortfall", needed.unit, short), yearly(capacity.met, is_total=True)]
        demand.append(yearly(parts.budget.demand_cost.rented))
    room = [
        *against(
            site.load.design_by_year, "What circuits and cooling are sized on.", site.load.limit, "Power to spare"
        ),
        *against(site.racks.by_year, "For the nodes and the shared gear.", site.racks.limit, "Racks to spare"),
    ]
    gpus = replace(yearly(site.in_service.gpus, is_total=True), note="In the nodes above.")
    energy = replace(yearly(site.load.energy_by_year), note="At the expected use, with cooling and losses.")
    return [
        Block("Nodes in service", [*nodes, gpus]),
        Block("Demand against capacity", demand),
        Block("Power and racks", [*room, energy]),
    ]
