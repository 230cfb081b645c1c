"""The end of the hidden record: what the plan's parts were called, and digests of the cells that hold no line."""

from planner.export.workbook.canvas import Canvas, Live, Place, Value
from planner.export.workbook.line_cells import LineCells
from planner.plan.document import Plan
from planner.report import workbook_record as record

_DIGESTS_IN_A_CELL = 500


def finish_record(cells: LineCells, plan: Plan) -> None:
    # Every row of the record has a pointer, and these are about no cell.
    nowhere = Live(f"ROW({Place(record.SHEET, 1, 1).absolute})", 1)
    for design in plan.designs:
        for part, name in record.part_names(plan, design.id).items():
            cells.record.append_plain((design.id, part, record.NAME, name, nowhere))
    shown = [canvas for canvas in cells.book.canvases.values() if canvas.title not in (record.SHEET, record.WORKINGS)]
    digests = sorted(set().union(*(_digests(canvas, cells) for canvas in shown)))
    for start in range(0, len(digests), _DIGESTS_IN_A_CELL):
        listed = " ".join(digests[start : start + _DIGESTS_IN_A_CELL])
        cells.record.append_plain(("", "", record.DIGESTS, listed, nowhere))


def _digests(canvas: Canvas, cells: LineCells) -> set[str]:
    found, values = {record.digest(canvas.title)}, set[Value]()
    for row, cells_of_row in canvas.rows.items():
        filled = [
            column
            for column, (formula, value, _) in cells_of_row.items()
            if formula or (value.strip() if isinstance(value, str) else value is not None)
        ]
        for column in filled:
            if (canvas.title, row, column) in cells.recorded:
                continue
            formula, value, _ = cells_of_row[column]
            if formula:
                found.add(record.formula_digest(f"={formula}", row, column, filled))
            if not formula or isinstance(value, str):
                values.add(value)
    return found | {record.value_digest(value, canvas.title) for value in values}
