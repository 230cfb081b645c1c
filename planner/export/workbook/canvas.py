"""Writing cells. Text stays text, every formula is given its value, and rows grow to hold what is in them."""

import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.utils.indexed_list import IndexedList
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from planner.export.text import clean
from planner.export.workbook import styles
from planner.export.workbook.printing import break_pages, fit_one_page, set_up_page
from planner.export.workbook.sheet_xml import Held, Rows, Validation
from planner.export.workbook.sheet_xml import Value as Value
from planner.export.workbook.styles import CellStyle

FOR_THE_SCREEN = "The rest of this sheet is for the screen. To print it, clear the print area."
_LONGEST_TITLE = 31
_TALLEST_ROW = 409
_FIRST_EAST_ASIAN = "\u2e80"
_WIDEST_LETTER = 1.95
_ROW_PADDING = 2
_HEADING_HEIGHT = 22
_MOST_UNBROKEN_ROWS = 11
_quoted = lru_cache(maxsize=256)(quote_sheetname)


@dataclass(slots=True)
class Live:
    """A formula, without its equals sign, and what it gives now."""

    formula: str
    value: Value


class Place(NamedTuple):
    sheet: str
    row: int
    column: int

    @property
    def local(self) -> str:
        return f"{get_column_letter(self.column)}{self.row}"

    @property
    def absolute(self) -> str:
        return f"{_quoted(self.sheet)}!${get_column_letter(self.column)}${self.row}"

    def through(self, last: "Place") -> str:
        return f"{self.absolute}:${get_column_letter(last.column)}${last.row}"


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In the units of a column's width, for 10-point type."""
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    if letter >= _FIRST_EAST_ASIAN:
        return _WIDEST_LETTER
    if letter in " fijlrtI.,:;'()-/":
        return 0.56
    return 1.38 if letter.isupper() or letter in "mw%&@" else 1.06


@lru_cache(maxsize=8192)
def _height_needed(text: str, width: float, size: float, is_bold: bool) -> float:
    room = (width - 2) * 10 / size / (1.06 if is_bold else 1)
    return _lines_needed(text, room) * size * 1.22 + _ROW_PADDING


def _lines_needed(text: str, room: float) -> int:
    if len(text) * _WIDEST_LETTER < room and "\n" not in text:
        return 1
    lines = 0
    for paragraph in text.split("\n"):
        lines, used = lines + 1, 0.0
        for width in map(text_width, paragraph.split(" ")):
            if used and used + width > room:
                lines, used = lines + 1, 0.0
            lines += int(width // room)
            used += width % room + 0.55
    return lines


class Book:
    def __init__(self, plan_name: str, *, is_brief: bool = False) -> None:
        self.is_brief = is_brief
        """Whether it is finance's: narrow enough to print at nearly full size, and with no rows of zeros."""
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        # Column widths are counted in the first font, which every machine must therefore have.
        self.workbook._fonts = IndexedList([font := Font(name=styles.FONT, size=10)])  # type: ignore[attr-defined]
        self.workbook._named_styles["Normal"].font = font  # type: ignore[attr-defined]
        self.plan_name = clean(plan_name)
        self.canvases: dict[str, Canvas] = {}
        self.names: dict[str, str] = {}
        """The address of each defined name."""
        self._styles: dict[tuple[CellStyle, bool, bool], int] = {}

    def add(self, title: str, widths: Sequence[float], *, hidden: bool = False) -> "Canvas":
        """The title is changed as little as Excel's rules for sheet names need."""
        stem = " ".join(re.sub(r"[\[\]:*?/\\'\"]", " ", clean(title)).split())
        stem = stem.encode("utf-16-le")[: 2 * _LONGEST_TITLE].decode("utf-16-le", "ignore").strip()
        taken = {name.lower() for name in ("", "History", *self.canvases)}
        name, number = stem, 1
        while name.lower() in taken:
            number += 1
            name = f"{stem[:12]} ({number})".strip()
        canvas = self.canvases[name] = Canvas(self, self.workbook.create_sheet(name), widths)
        canvas.sheet.sheet_state = "hidden" if hidden else "visible"
        return canvas

    def define(self, name: str, place: Place) -> None:
        self.names[name] = place.absolute

    def style_number(self, look: CellStyle, wrap: bool, is_quoted: bool) -> int:
        """Text that `is_quoted` stays text when it is edited, although it starts like a formula."""
        if (known := self._styles.get((look, wrap, is_quoted))) is not None:
            return known
        cell = Cell(self.workbook.worksheets[0], 1, 1)
        cell.font = Font(
            name=styles.FONT,
            size=look.size,
            bold=look.bold,
            italic=look.italic,
            underline="single" if look.underlined else None,
            color=f"FF{look.colour}",
        )
        # A figure that outgrows its column shrinks, and so never shows as ###.
        # LibreOffice drops a right indent from some cells of a row, which leaves a column ragged.
        indent = int(look.align == "left")
        cell.alignment = Alignment(look.align, "center", wrap_text=wrap, shrink_to_fit=not wrap, indent=indent)
        cell.number_format = look.number_format
        if look.fill:
            cell.fill = PatternFill("solid", fgColor=f"FF{look.fill}")
        if look.ruled:
            cell.border = Border(bottom=Side("thin", color=f"FF{styles.RULE}"))
        cell.quotePrefix = is_quoted
        return self._styles.setdefault((look, wrap, is_quoted), cell.style_id)


class Canvas:
    """One sheet, written from the top down. `row` is the row being written."""

    def __init__(self, book: Book, sheet: Worksheet, widths: Sequence[float]) -> None:
        self.book, self.sheet, self.widths = book, sheet, list(widths)
        self.title: str = sheet.title
        self.row = 1
        self.printed_columns = len(widths)
        self.prefers_one_page = self.is_upright = False
        self.printed_rows = 0
        """All of them, until `end_printing`."""
        self.rows: Rows = {}
        self.heights: dict[int, float] = {}
        self.merged: list[str] = []
        self.links: list[Hyperlink] = []
        self.validations: dict[Validation, list[str]] = {}
        self._kept_with_next: set[int] = set()
        self._group_start = 0
        self._repeated_height = 0.0

    def at(self, column: int) -> Place:
        return Place(self.title, self.row, column)

    def value_at(self, row: int, column: int) -> Value:
        """What the cell holds or gives."""
        return held[1] if (held := self.rows.get(row, {}).get(column)) else None

    def append_plain(self, contents: Sequence[Value | Live]) -> None:
        """With no style, for the sheets that people are not shown."""
        self.rows[self.row] = dict(enumerate(map(_held, contents), 1))
        self.row += 1

    def put(self, column: int, content: Value | Live, look: CellStyle = styles.TEXT, span: int = 1) -> Place:
        is_quoted = isinstance(content, str) and content.startswith(("=", "+", "-", "@"))
        is_text = isinstance(content.value if isinstance(content, Live) else content, str)
        style = self.book.style_number(look, is_text, is_quoted)
        row, place = self.rows.setdefault(self.row, {}), Place(self.title, self.row, column)
        _, value, _ = row[column] = _held(content, style)
        if span > 1:
            self.merged.append(f"{place.local}:{get_column_letter(column + span - 1)}{self.row}")
            row.update(dict.fromkeys(range(column + 1, column + span), ("", None, style)))
        if isinstance(value, str):
            self.make_room(value, column, look, span)
        return place

    def put_note(self, column: int, text: str, links: Sequence[str] = ()) -> None:
        """A cell can lead to one place only, so it takes the first link. The About sheet lists them all."""
        self.put(column, text, styles.LINK if links else styles.NOTE)
        if links:
            self.links.append(Hyperlink(ref=self.at(column).local, target=links[0]))

    def make_room(self, text: str, column: int, look: CellStyle, span: int = 1) -> None:
        width = sum(self.widths[column - 1 : column - 1 + span]) or 14
        if (height := _height_needed(text, width, look.size, look.bold)) > self.heights.get(self.row, 0):
            self.set_height(height)

    def set_height(self, points: float) -> None:
        self.heights[self.row] = min(max(self.heights.get(self.row, 0), math.ceil(points)), _TALLEST_ROW)

    def next_row(self) -> None:
        self.row += 1

    def keep_with_next(self) -> None:
        """No printed page ends with this row."""
        self._kept_with_next.add(self.row)

    def keep_together(self, first: int, last: int) -> None:
        """No page breaks between these rows."""
        self._kept_with_next.update(range(first, last))

    def end_printing(self, note: str | Live) -> None:
        """The rows after this note are for the screen."""
        self.across(note, styles.FOOTNOTE)
        self.printed_rows = self.row - 1

    def gap(self) -> None:
        self.set_height(9)
        self.next_row()

    def across(self, content: str | Live, look: CellStyle) -> None:
        """A whole row of the printed width."""
        self.put(1, content, look, self.printed_columns)
        if look is styles.HEADING or look is styles.GROUP:
            self.keep_with_next()
            self._end_group()
            self._group_start = self.row if look is styles.GROUP else 0
        if look is styles.HEADING:
            self.set_height(_HEADING_HEIGHT)
        self.next_row()

    def _end_group(self) -> None:
        """A short group of rows is printed on one page with its heading."""
        if self._group_start and self.row - self._group_start <= _MOST_UNBROKEN_ROWS:
            self.keep_together(self._group_start, self.row - 1)

    def start(self, title: str, subtitle: str) -> None:
        self.across(title, styles.TITLE)
        self.across(subtitle, styles.SUBTITLE)
        self.gap()

    def headings(self, texts: Sequence[str], right: Container[int] = (), centred: Container[int] = ()) -> None:
        for column, text in enumerate(texts, 1):
            align = "right" if column in right else "center" if column in centred else "left"
            self.put(column, text, styles.HEADER.aligned(align))
        self.next_row()

    def freeze_header(self, *, first_column: bool = False) -> None:
        """Keeps the row just written in view, and prints it on every page."""
        self.sheet.freeze_panes = self.at(1 + first_column).local
        if not self.printed_rows:
            self.sheet.print_title_rows = f"{self.row - 1}:{self.row - 1}"
        self._repeated_height = self.heights[self.row - 1]

    def validate(self, place: Place, rule: Validation) -> None:
        self.validations.setdefault(rule, []).append(place.local)

    def finish(self) -> None:
        sheet = self.sheet
        self._end_group()
        for column, width in enumerate(self.widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.sheet_view.showGridLines = False
        if sheet.sheet_state == "visible":
            last = self.printed_rows or self.row - 1
            sheet.print_area = f"A1:{get_column_letter(self.printed_columns)}{last}"
            set_up_page(sheet, self.book.plan_name, is_upright=self.is_upright)
            width = sum(self.widths[: self.printed_columns])
            heights = {row: height for row, height in self.heights.items() if row <= last}
            if self.prefers_one_page:
                fit_one_page(sheet, width, heights, is_large=self.book.is_brief)
            if not sheet.page_setup.fitToHeight:
                break_pages(sheet, width, heights, self._kept_with_next, self._repeated_height)


def _held(content: Value | Live, style: int = 0) -> Held:
    formula, value = (content.formula, content.value) if isinstance(content, Live) else ("", content)
    # Nearly all text is printable, which is much quicker to see than to clean.
    if isinstance(value, str) and not value.isprintable():
        value = clean(value)
    return formula if formula.isprintable() else clean(formula), value, style
