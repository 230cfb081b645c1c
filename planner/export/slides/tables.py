"""Native tables: the story's own, its summary, and heat maps."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from xml.sax.saxutils import escape

from pptx.enum.text import PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from planner.export.slides.deck import Deck, add_notes
from planner.export.slides.shapes import (
    GRID,
    INK,
    LINE_SPACING,
    MUTED,
    TINT,
    add_rectangle,
    add_text,
    describe_shape,
    fill,
    lengths,
    line_count,
    set_font,
    set_text,
    text_width,
    tighten,
)
from planner.export.text import clean
from planner.report.charts.kinds import HeatMap
from planner.report.charts.label_space import Area
from planner.report.charts.palette import Hue
from planner.report.charts.shading import heat_shader, ink_on
from planner.report.page import Cell, Figure, Row, Table
from planner.report.story.column_widths import column_widths, is_numeric, paginate, split_columns

_PLAIN_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's "No Style, No Grid"."""
_SIZES = (16, 14, 13, 12)
_SIZES_FOR_ONE_SLIDE = (18, *_SIZES, 11, 10)
_BOLD, _NARROW, _OVERFLOW_HEIGHT = 1.06, 700, 18
_MOST_SPARE = 26
"""The height that a row of a short table may gain, to fill its slide."""
_PAD, _MOST_COLUMNS, _LOW_BODY = 6, 9, 240


def _cell_width(text: str, size: int) -> float:
    """A lone word or figure must not wrap, so it has room for bold type, and for a wider font than Arial."""
    return text_width(text, size * (_BOLD if " " in text else 1.25)) + 2 * _PAD + 1


class _Measured:
    def __init__(self, table: Table, width: float, size: int, padding: float = 8, *, even: bool = False) -> None:
        self.table, self.size = table, size
        self.widths = column_widths(table, width, lambda text: _cell_width(text, size))
        if even:
            side = min(max(text_width(row.cells[0].text, size) for row in table.rows) + 3 * _PAD, width / 4)
            self.widths = [side, *[(width - side) / (len(table.columns) - 1)] * (len(table.columns) - 1)]
        self.splits_words = any(
            text_width(word, size) > width - 2 * _PAD
            for heading, width in zip(table.columns, self.widths, strict=True)
            for word in heading.split()
        )
        self.splits_figures = any(
            cell.number is not None and " " not in cell.text and _cell_width(cell.text, size) > width + 0.5
            for row in table.rows
            for cell, width in zip(row.cells, self.widths, strict=True)
        )
        self.heading, *self.heights = (
            padding + size * LINE_SPACING * self._lines(cells)
            for cells in [_heading(table), *(row.cells for row in table.rows)]
        )

    def _lines(self, cells: Sequence[Cell]) -> int:
        return max(
            line_count(cell.text, self.size * (_BOLD if cell.marked else 1), width - 2 * _PAD)
            for cell, width in zip(cells, self.widths, strict=True)
        )

    def pages(self, room: float, first_room: float) -> list[range]:
        return paginate(self.heights, room - self.heading, first_room - self.heading)


def _heading(table: Table) -> list[Cell]:
    return [Cell(name, marked=True) for name in table.columns]


def add_table(deck: Deck, whole: Table, figures: Sequence[Figure] = ()) -> None:
    """On as few slides as legible type allows, and in the largest type that needs no more."""
    body = deck.body(whole.title)
    tiles = _tile_height(body)
    small = 12 if body.width > _NARROW else 10
    note = line_count(whole.note, small, body.width) * (small + 3) + 6 if whole.note else 0
    body = body.inset(bottom=note)
    first = body.inset(top=tiles + 10 if figures else 0)
    pages = []
    for table in split_columns(whole, _MOST_COLUMNS if body.width > _NARROW else _MOST_COLUMNS - 2):
        fits = _best_fit(table, body, first, _SIZES_FOR_ONE_SLIDE if deck.page.one_slide else _SIZES)
        pages += [(fits, rows) for rows in fits.pages(body.height, first.height)]
    if deck.page.one_slide and len(pages) > 1:
        _add_cut_short(deck, pages[0][0], figures)
        return
    for number, (measured, rows) in enumerate(pages, 1):
        slide = deck.add_slide(whole.title, f" ({number} of {len(pages)})" * (len(pages) > 1))
        if number == 1:
            _add_figures(slide, figures, body._replace(height=tiles))
        _, bottom = _add_rows(slide, measured, rows, first if number == 1 else body)
        if note:
            top = min(bottom + 8, body.bottom + 4)
            add_text(slide, Area(body.left, top, body.width, note - 4), whole.note, small, MUTED)


def _add_cut_short(deck: Deck, measured: _Measured, figures: Sequence[Figure]) -> None:
    """For a template with little room. The table's note goes to the speaker's, and then its last rows."""
    table, body = measured.table, deck.body(measured.table.title)
    tiles = _tile_height(body)
    area = body.inset(top=tiles + 10 if figures else 0)
    count, feet = len(table.rows), [measured.heading + foot for foot in accumulate(measured.heights)]
    if feet[-1] > area.height:
        area = area.inset(bottom=_OVERFLOW_HEIGHT)
        count = max(sum(foot <= area.height for foot in feet), 1)
    _add_figures(slide := deck.add_slide(table.title), figures, body._replace(height=tiles))
    _, bottom = _add_rows(slide, measured, range(count), area)
    rest = ["; ".join(cell.text for cell in row.cells if cell.text) for row in table.rows[count:]]
    if rest:
        add_text(slide, Area(area.left, bottom + 2, area.width, 14), "The table goes on in the notes.", 10)
    add_notes(slide, [*["The rest of the table:"] * bool(rest), *rest, table.note])


def _best_fit(table: Table, body: Area, first: Area, sizes: Sequence[int]) -> _Measured:
    tried = []
    for size in sizes:
        measured = _Measured(table, body.width, size, 8 if size >= 12 else 4)
        cost = (measured.splits_figures and size, len(measured.pages(body.height, first.height)))
        if cost == (False, 1):
            return measured
        tried.append((cost, measured))
    # What must be cut to one slide loses least in the smallest type.
    return tried[-1][1] if sizes is _SIZES_FOR_ONE_SLIDE else min(tried, key=lambda pair: pair[0])[1]


def add_heat_map(deck: Deck, chart: HeatMap) -> None:
    rows = [Row([Cell(name), *map(Cell, texts)]) for name, texts in zip(chart.rows, chart.texts, strict=True)]
    table, body = Table(chart.subject, [chart.row_label, *chart.columns], rows), deck.body(chart.finding).inset(top=22)
    choices = (_Measured(table, body.width, size, 4, even=True) for size in (14, 12, 11, 10, 9))
    measured = min(choices, key=lambda m: (len(m.pages(body.height, body.height)), m.splits_words and m.size))
    shade = heat_shader(chart)
    key = f"{chart.scale.label}{f', by {chart.column_label} across' if chart.column_label else ''}. Darker is higher."
    for page in measured.pages(body.height, body.height):
        slide = deck.add_slide(chart.finding)
        add_text(slide, Area(body.left, body.top - 22, body.width, 20), key, 13, MUTED)
        grid, _ = _add_rows(slide, measured, page, body)
        for column in range(1, len(table.columns)):
            set_text(grid.cell(0, column).text_frame, table.columns[column], measured.size, align=PP_ALIGN.CENTER)
            for place, row in enumerate(page, 1):
                cell, colour = grid.cell(place, column), shade(chart.values[row][column - 1])
                fill(cell, colour)
                set_text(cell.text_frame, chart.texts[row][column - 1], measured.size, ink_on(colour), PP_ALIGN.CENTER)


def _tile_height(body: Area) -> float:
    return 70 if body.height > _LOW_BODY else 46


def _add_figures(slide: Any, figures: Sequence[Figure], row: Area) -> None:
    for place, figure in enumerate(figures):
        width = (row.width + 10) / len(figures) - 10
        tile = add_rectangle(slide, row._replace(left=row.left + place * (width + 10), width=width), TINT)
        tighten(tile.text_frame, 10)
        size = min(
            26, int(row.height * 0.45), int(26 * (width - 20) / max(text_width(other.value, 28) for other in figures))
        )
        set_text(tile.text_frame, figure.value, size, Hue.BLUE.colour(), bold=True)
        caption = tile.text_frame.add_paragraph().add_run()
        caption.text = clean(figure.caption)
        set_font(caption.font, 13 if all(text_width(f.caption, 13) < width - 20 for f in figures) else 11, MUTED)


def _add_rows(slide: Any, measured: _Measured, rows: range, area: Area) -> tuple[Any, float]:
    """Returns the table and its foot. Rows are written as XML, which is several times faster."""
    table = measured.table
    heights = [measured.heading, *measured.heights[rows.start : rows.stop]]
    contents = [_heading(table), *(table.rows[place].cells for place in rows)]
    spare = min(max(area.height - sum(heights), 0) / len(heights), _MOST_SPARE)
    height = sum(heights) + spare * len(heights)
    frame = slide.shapes.add_table(1, len(table.columns), *lengths(area))
    describe_shape(frame, table.title, table.title)
    grid = frame.table
    grid.horz_banding = False
    frame.element.find(f".//{qn('a:tableStyleId')}").text = _PLAIN_STYLE
    for column, width in zip(grid.columns, measured.widths, strict=True):
        column.width = Pt(width)
    aligns = ["r" if is_numeric(table, place) else "l" for place in range(len(table.columns))]
    grid._tbl.remove(grid._tbl.tr_lst[0])
    for number, (own_height, cells) in enumerate(zip(heights, contents, strict=True)):
        xml = "".join(_cell(cell, measured.size, align, not number) for cell, align in zip(cells, aligns, strict=True))
        grid._tbl.append(parse_xml(f'<a:tr {nsdecls("a")} h="{Pt(own_height + spare)}">{xml}</a:tr>'))
    frame.height = Pt(height)
    return grid, area.top + height


def _cell(cell: Cell, size: int, align: str, tinted: bool) -> str:
    # An empty cell would otherwise keep the default size, and make its row taller.
    text = "".join(
        f'<a:p><a:pPr algn="{align}"/><a:r><a:rPr sz="{size}00" b="{cell.marked:d}">{_solid(INK)}</a:rPr>'
        f"<a:t>{escape(line) or ' '}</a:t></a:r></a:p>"
        for line in clean(cell.text).split("\n")
    )
    sides = "".join(f'<a:{side} w="0"><a:noFill/></a:{side}>' for side in ("lnL", "lnR"))
    rules = "".join(f'<a:{side} w="9525">{_solid(GRID)}</a:{side}>' for side in ("lnT", "lnB"))
    return (
        f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>"
        f'<a:tcPr marL="{Pt(_PAD)}" marR="{Pt(_PAD)}" marT="{Pt(1)}" marB="{Pt(1)}" anchor="ctr">'
        f"{sides}{rules}{_solid(TINT) if tinted else '<a:noFill/>'}</a:tcPr></a:tc>"
    )


def _solid(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>'
