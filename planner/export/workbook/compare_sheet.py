"""The Compare sheet: the plan's designs and the cloud on the same demand."""

from collections.abc import Sequence
from dataclasses import replace

from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas, Live
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.other_designs import other_model, write_other_design
from planner.export.workbook.tables import write_table
from planner.export.workbook.worksheets import ChartSpace, keep_room
from planner.progress import Progress
from planner.report.charts.kinds import Bars
from planner.report.page import Cell, Row
from planner.report.studies.best import best_in_excel
from planner.report.studies.comparison.charts import charted_options, parts_chart
from planner.report.studies.comparison.table import (
    NEVER_SHORT,
    REASONS_ROW,
    STANDING_ROW,
    Measure,
    comparison_table,
    measures_compared,
    table_note,
)
from planner.sheet import Expr, Formula, Line, Topic, is_known, unknown, when
from planner.sheet.excel import excel_text
from planner.sheet.lines import lines_in
from planner.sheet.units import COUNT
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison
from planner.studies.ranking import obstacles, ranks_on_demand, servers_priced

_MOST_ROWS_ON_ONE_PAGE = 30
_OBSTACLES = "Checks failed or untested, and costs unknown"
_NOTE = (
    "The headings name the designs, and the inputs are those that differed, as exported. "
    "Layouts, the nodes allowed and the tightest limit rest on searches by the application, "
    "which are not run again here."
)
_BRIEF_NOTE = "The headings are as exported. Changing what the other designs buy, or its price, needs a new export."


def widths(sized: EvaluatedDesign, *, is_brief: bool = False) -> list[float]:
    columns = len(sized.plan.designs) + 1
    return [44, *[max(108 / columns, 15)] * columns] if is_brief else [66, *[max(72 / columns, 22)] * columns]


def write_compare(
    canvas: Canvas, cells: LineCells, exported: ExportedDesign, comparison: Comparison, progress: Progress
) -> tuple[list[ChartSpace], list[ExportedDesign]]:
    """Also gives the other designs. In the full workbook it adds a sheet for each."""
    is_brief = canvas.book.is_brief
    designs, renter = comparison.designs, comparison.renter
    table, chart = comparison_table(comparison), parts_chart(comparison)
    # The reasons are words, and could not follow changes.
    rows = [row for row in table.rows if row.id != REASONS_ROW]
    sections = measures_compared(renter)
    measures = sections[""] if is_brief else [each for listed in sections.values() for each in listed]
    if is_brief:
        rent = renter.parts.budget.demand_cost.rent_part.key
        kept = {STANDING_ROW, *(each.line.key for each in measures)}
        rows = [row for row in rows if row.id in kept and not (row.id == rent and _is_all_zero(row))]
    columns, bars = [*designs, renter], [option or renter for option in charted_options(comparison)]
    counts = {design: _obstacle_count(design) for design in designs}
    needed = {design: [*counts[design].feeds, design.parts.demand.capacity.share_met] for design in designs}
    for row in rows:
        for design, cell in zip(columns, row.cells[1:], strict=True):
            needed[design] += [] if cell.line is None else [cell.line]
    for series in chart.series if isinstance(chart, Bars) else ():
        for design, part in zip(bars, series.live, strict=True):
            needed[design] += () if part is None else lines_in(part)
    awaited = {design: _costs_awaiting_a_quote(design, measures) for design in designs}
    for design, costs in awaited.items():
        needed[design] += [line for cost in costs.values() for line in lines_in(cost)]
    models = dict.fromkeys(designs, exported)
    for done, design in enumerate(designs, 1):
        progress(done / len(designs))
        if design is not comparison.current:
            models[design] = other_model(exported, design, needed[design])
            if not is_brief:
                write_other_design(canvas.book, cells, models[design], needed[design])

    canvas.sheet.page_setup.fitToHeight = int(len(rows) <= _MOST_ROWS_ON_ONE_PAGE)
    canvas.start(
        "Compare",
        f"The designs and the cloud, on the same demand{', whose cost is a present value' * ranks_on_demand(renter)}. "
        "Hardware and prices are each design's own; the plan's inputs move them all.",
    )
    shown = replace(table, rows=[_for_excel(row, renter) for row in rows], note="")
    write_table(canvas, cells, lambda column: models[columns[column - 1]], shown, fills_sheet=True)
    end = canvas.row
    places = {row.id: end - len(rows) + offset for offset, row in enumerate(rows)}
    canvas.row = places[STANDING_ROW]
    for column, (design, model) in enumerate(models.items(), 2):
        count = Live(cells.workings.formula(model, counts[design]), design.computed(counts[design]))
        canvas.put(column, count, styles.TEXT.aligned("right").showing('0;-0;"none"'))
    for measure in measures:
        if measure.line.key in places:
            _mark_best(canvas, measure, places[measure.line.key], len(designs))
    if runs_out := places.get(renter.parts.demand.capacity.runs_out.key):
        canvas.row = runs_out
        for column, model in enumerate(models.values(), 2):
            shown_as = styles.year_format(model.sized.parts.calendar.unit)
            canvas.put(column, _year_short(model), styles.TEXT.aligned("right").showing(shown_as))
    for column, (design, model) in enumerate(models.items(), 2):
        for line, cost in awaited[design].items():
            canvas.row = places[line.key]
            look = styles.TEXT.aligned("right").showing(cells.format(model, line, with_unit=True))
            canvas.put(column, model.live(cost, line.unit), look)
    canvas.row = end
    canvas.across(
        f"Green marks the best of a row. {table_note(comparison)} {_BRIEF_NOTE if is_brief else _NOTE}", styles.FOOTNOTE
    )
    canvas.gap()
    spaces = keep_room(canvas, [chart] if isinstance(chart, Bars) else [], 1)
    others = [model for model in models.values() if model is not exported]
    return [replace(space, models=[models[design] for design in bars]) for space in spaces], others


def _is_all_zero(row: Row) -> bool:
    return all(cell.number == 0 for cell in row.cells[1:] if cell.text)


def _costs_awaiting_a_quote(design: EvaluatedDesign, measures: Sequence[Measure]) -> dict[Line, Expr]:
    """Each is unknown until the servers are priced, which may happen in the workbook."""
    servers = design.parts.budget.capital.servers
    lines = [design.line(each.line.key) for each in measures if each.is_cost and not servers_priced(design)]
    return {line: when(is_known(servers), line, unknown(line.unit)) for line in lines}


def _for_excel(row: Row, renter: EvaluatedDesign) -> Row:
    """Two rows have words where Excel needs formulas of its own, which are written over these cells."""
    if row.id not in (STANDING_ROW, renter.parts.demand.capacity.runs_out.key):
        return row
    label = Cell(_OBSTACLES) if row.id == STANDING_ROW else row.cells[0]
    return replace(row, cells=[label, *(Cell(cell.text) for cell in row.cells[1:])])


def _year_short(model: ExportedDesign) -> Live:
    capacity = model.sized.parts.demand.capacity
    year = model.repeated(capacity.runs_out)
    all_met = f"IFERROR({model.reference(capacity.share_met)}>=1,FALSE)"
    value = NEVER_SHORT if model.sized[capacity.share_met] >= 1 else year.value
    return Live(f"IF({all_met},{excel_text(NEVER_SHORT)},{year.formula})", value)


def _mark_best(canvas: Canvas, measure: Measure, row: int, designs: int) -> None:
    """As a rule, so that the mark follows edits. The canvas stands on the row that counts each design's obstacles."""
    if measure.better is None:
        return
    last = get_column_letter(1 + designs + (measure.rented is not None))
    figures, problems, own = f"$B${row}:${last}${row}", f"$B${canvas.row}:${last}${canvas.row}", f"B{row}"
    is_best = best_in_excel(own, f"B${canvas.row}", figures, problems, measure.better, measure.line.unit)
    font, shade = Font(bold=True), PatternFill("solid", bgColor=f"FF{styles.GOOD[1]}")
    rule = FormulaRule([is_best], font=font, fill=shade)  # type: ignore[no-untyped-call]
    canvas.sheet.conditional_formatting.add(f"{own}:{last}{row}", rule)


def _obstacle_count(design: EvaluatedDesign) -> Formula:
    return Formula("obstacles", "", COUNT, "", Topic.DESIGN, "", expression=obstacles(design))
