"""Sheets made of yearly rows and single lines. To add one, describe it as a Statement and list it in `assembly`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from planner.export.workbook import styles
from planner.export.workbook.canvas import Book, Canvas
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.sentences import Words, fixed, with_owner
from planner.export.workbook.year_grid import LABEL_WIDTH, YEAR_WIDTH, Single, YearGrid, Yearly, yearly
from planner.sheet import ByYear, Topic

_NOTE_WIDTH = 70
_BRIEF_WIDTHS = (46, 13.5)
"""Of the label, and of a year."""


@dataclass(frozen=True)
class Block:
    heading: Words
    rows: Sequence[Yearly | Single]


@dataclass(frozen=True)
class Statement:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    note_width: int = 0
    """Of the column in which each yearly row says what it is, if there is one."""
    footnotes: Sequence[Words] = ()
    has_start: bool = True
    """Whether year 0 has a column."""


def write_statement(book: Book, cells: LineCells, model: ExportedDesign, statement: Statement) -> None:
    """It prints on one page unless it is too long to be read there."""
    rows = [row for block in statement.blocks for row in block.rows]
    if not rows:
        return
    has_sums = any(isinstance(row, Yearly) and row.is_summed for row in rows)
    calendar = model.sized.parts.calendar
    years, notes = calendar.from_start if statement.has_start else calendar.years, statement.note_width
    columns = len(years) + has_sums
    label, year = _BRIEF_WIDTHS if book.is_brief else (LABEL_WIDTH, YEAR_WIDTH)
    canvas = book.add(statement.title, [label, *[year] * columns, *[notes] * bool(notes)])
    canvas.start(statement.title, statement.subtitle)
    grid = YearGrid(canvas, cells, model, years, has_sums=has_sums)
    grid.headings()
    canvas.freeze_header(first_column=True)
    for block in statement.blocks:
        if shown := grid.worth_showing(block.rows):
            canvas.across(block.heading, styles.GROUP)
            grid.write(shown)
    finish_page(canvas, statement.footnotes)
    grid.left_out.write_note(canvas)


def finish_page(canvas: Canvas, footnotes: Sequence[Words]) -> None:
    if footnotes:
        canvas.gap()
    # Those that say nothing until an edit come last, where they leave no hole.
    for footnote in sorted(footnotes, key=lambda words: not fixed(words).value):
        canvas.across(footnote, styles.FOOTNOTE)
    canvas.prefers_one_page = True


def other_rows(cells: LineCells, model: ExportedDesign) -> Iterator[Statement]:
    """Every yearly row that no earlier sheet holds, on a sheet for each topic."""
    left = [row for row in model.sized.sheet.rows.values() if not all(cells.has_placed(model, line) for line in row)]
    for topic in sorted(Topic, key=lambda topic: topic is not Topic.BUDGET):
        if rows := [row for row in left if row.topic is topic]:
            subtitle = "The yearly figures that no other sheet holds. Overrides are to the right of the page."
            yield Statement(f"{topic} by year", subtitle, _by_heading(model, rows), _NOTE_WIDTH)


def _by_heading(model: ExportedDesign, rows: Iterable[ByYear]) -> list[Block]:
    blocks: dict[str, list[Yearly]] = {}
    for row in rows:
        blocks.setdefault(row.heading, []).append(yearly(row, with_owner(model, row.owner, row.label)))
    return [Block(*block) for block in blocks.items()]
