"""A live sheet for each of the plan's other designs, holding what the comparison rests on."""

import math
from collections.abc import Iterable

from planner.export.workbook import styles, worksheets
from planner.export.workbook.canvas import FOR_THE_SCREEN, Book
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.inputs_sheet import source_text
from planner.export.workbook.line_cells import LineCells, is_entered
from planner.export.workbook.outline import grouped
from planner.sheet import Formula, Line, LinkedInput, Scope, Setting, Topic
from planner.sheet.evaluation import upstream
from planner.sizing.evaluated_design import EvaluatedDesign


def other_model(exported: ExportedDesign, other: EvaluatedDesign, compared: Iterable[Line]) -> ExportedDesign:
    """The plan's inputs are read from Inputs, so that the designs stay on the same work when one is changed."""
    main, needed = exported.sized, upstream(compared)
    lines = [line for line in other.sheet if line.key in needed]
    own = {*main.design.values, *other.design.values}
    shared: set[str] = set()

    def is_shared(line: Line) -> bool:
        if isinstance(line, Setting) or line.scope is Scope.DESIGN or line.key in own:
            return False
        if type(twin := main.sheet.lines.get(line.key)) is not type(line):
            return False
        assert twin is not None
        feeds = {feed.key for feed in line.feeds}
        if not feeds <= shared or feeds != {feed.key for feed in twin.feeds}:
            return False
        alike = main.plain(twin) == other.plain(line) or math.isclose(main[twin], other[line], rel_tol=1e-14)
        return alike and twin.unit == line.unit

    for line in lines:
        if is_shared(line):
            shared.add(line.key)
    return ExportedDesign(other, f"{other.design.id}.", shared, exported, lines)


def write_other_design(book: Book, cells: LineCells, model: ExportedDesign, compared: Iterable[Line]) -> None:
    sized = model.sized
    needed = upstream(compared) - set(model.shared)
    lines = [line for line in sized.sheet if line.key in needed or _is_chosen(line)]
    canvas = book.add(sized.title, worksheets.WIDTHS)
    canvas.printed_columns -= 1
    canvas.start(sized.title, "This design's own inputs and formulas, which feed Compare. The plan's are on Inputs.")
    canvas.end_printing(FOR_THE_SCREEN)
    worksheets.write_line_headings(canvas, "Source of an input")
    canvas.freeze_header()
    for topic in Topic:
        for heading, members in grouped(sized, (line for line in lines if line.topic is topic)).items():
            canvas.across(f"{topic}  ·  {heading}", styles.GROUP)
            for line in members:
                if isinstance(line, Formula) and not isinstance(line, LinkedInput):
                    cells.override(canvas, 4, model, line)
                    cells.computed(canvas, 2, model, line)
                else:
                    cells.entered(canvas, 2, model, line)
                    canvas.put(4, None)
                note = source_text(model, line) if is_entered(line) else ""
                worksheets.finish_line(canvas, model, line, note)
                if is_entered(line):
                    cells.watch_row(canvas, canvas.printed_columns + 1, model, line)
                canvas.next_row()


def _is_chosen(line: Line) -> bool:
    return isinstance(line, Setting) and line.scope is Scope.DESIGN
