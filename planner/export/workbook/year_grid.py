"""Figures with the years across, under headings that follow the plan's first year."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill

from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas, Live
from planner.export.workbook.exported_design import UNKNOWN_TEXT, ExportedDesign, in_unit
from planner.export.workbook.left_out import LeftOut
from planner.export.workbook.line_cells import LineCells, is_entered
from planner.export.workbook.outline import unit_text
from planner.export.workbook.sentences import Words, joined, with_owner, year_title
from planner.export.workbook.styles import CellStyle
from planner.report.workbook_record import ANY_YEAR
from planner.sheet import ByYear, Expr, Formula, Line
from planner.sheet.units import FRACTION, MONEY, MONEY_PER_GPU_HOUR, MONEY_PER_H100_HOUR, Unit
from planner.sheet.value_text import is_settable

LABEL_WIDTH, YEAR_WIDTH = 50, 14
_NAME_WIDTH, _OVERRIDE_WIDTH = 36, 23
_FIRST_COLUMN = 2
_HOURLY_RATES, _LEAST_IN_CENTS = (MONEY_PER_GPU_HOUR, MONEY_PER_H100_HOUR), 0.1
"""Rates that are added and subtracted down a column all show cents."""
_DUST = 1e-6
"""What is left of a difference that cancels."""


@dataclass(frozen=True)
class Yearly:
    """One row of a grid. A line gets its own cell in the first grid that shows its whole row."""

    label: Words
    unit: Unit
    figures: Mapping[int, Expr]
    note: Words = ""
    is_summed: bool = False
    is_total: bool = False
    key: str = ""
    """Of the sheet's row, if this is one."""
    shows_zero: bool = False
    """In place of a dash."""


@dataclass(frozen=True)
class Single:
    """A line that has no year, repeated among the rows."""

    line: Line
    prefix: str = ""
    is_total: bool = False


def yearly(row: ByYear, label: Words = "", *, is_summed: bool = False, is_total: bool = False) -> Yearly:
    return Yearly(label or row.label, row.unit, row.lines, row.help, is_summed, is_total, row.key)


def is_empty(model: ExportedDesign, row: Yearly) -> bool:
    return all(abs(model.sized.value_of(figure)) < _DUST for figure in row.figures.values())


class YearGrid:
    """Printed: the label, the years, their sum if it has sums, and a note. Beyond the page: names and overrides."""

    def __init__(
        self, canvas: Canvas, cells: LineCells, model: ExportedDesign, years: range, *, has_sums: bool = False
    ) -> None:
        self.canvas, self.cells, self.model, self.has_sums = canvas, cells, model, has_sums
        self.years = years
        self.left_out = LeftOut(cells.workings, model)
        self._after_years = _FIRST_COLUMN + len(self.years)
        self._name_column = canvas.printed_columns + 1
        self._to_override = self._name_column + 1 - _FIRST_COLUMN
        canvas.widths[canvas.printed_columns :] = [_NAME_WIDTH, *[_OVERRIDE_WIDTH] * len(years)]

    def headings(self, title: Words = "") -> None:
        canvas, right = self.canvas, styles.HEADER.aligned("right")
        canvas.put(1, title, styles.HEADER)
        for column, year in enumerate(self.years, _FIRST_COLUMN):
            name = year_title(self.model, year)
            canvas.put(column, name, right)
            canvas.put(column + self._to_override, joined("Override: ", name), right)
        if self.has_sums:
            canvas.put(self._after_years, "All years", right)
        self._finish_row(self._after_years + self.has_sums, "", styles.HEADER, "Name in formulas")
        canvas.keep_with_next()
        canvas.next_row()

    def worth_showing(self, rows: Iterable[Yearly | Single]) -> list[Yearly | Single]:
        """The brief workbook has no rows of zeros. `left_out` watches them."""
        shown = []
        for row in rows:
            if isinstance(row, Yearly) and self.canvas.book.is_brief and is_empty(self.model, row):
                self.left_out.add(row.label, row.figures.values(), row.unit)
            elif isinstance(row, Single) and self.canvas.book.is_brief and self._is_nothing(row):
                self.left_out.add(row.line.label, [row.line])
            else:
                shown.append(row)
        return shown

    def _is_nothing(self, single: Single) -> bool:
        return single.line.unit is MONEY and not single.is_total and self.model.sized[single.line] == 0

    def write(self, rows: Iterable[Yearly | Single]) -> None:
        for row in rows:
            if isinstance(row, Yearly):
                self._write_years(row)
            else:
                self._write_line(row)
            self.canvas.next_row()

    def _write_line(self, single: Single) -> None:
        line, look = single.line, styles.SUBTOTAL if single.is_total else styles.COMPUTED
        self.canvas.put(1, with_owner(self.model, line.owner, single.prefix + line.label), look.aligned("left"))
        look = styles.REPEATED if is_entered(line) else look
        self.cells.repeated(self.canvas, _FIRST_COLUMN, self.model, line, look, with_unit=True)
        self._finish_row(_FIRST_COLUMN + 1, line.help, styles.NOTE, line.key)

    def _write_years(self, row: Yearly) -> None:
        canvas, model = self.canvas, self.model
        look, unit = styles.SUBTOTAL if row.is_total else styles.COMPUTED, row.unit
        symbol = "" if unit.whole or unit in (MONEY, FRACTION) else unit_text(unit, model.currency)
        canvas.put(1, joined(row.label, f" ({symbol})" * bool(symbol)), look.aligned("left"))
        # One format for the row, so that its figures line up.
        sizes = [abs(size) for each in row.figures.values() if math.isfinite(size := model.sized.value_of(each))]
        # A share takes its decimals from below 100%, so that 99.6% is not shown as all.
        largest = min(max(sizes, default=0), 0.99 if unit is FRACTION else math.inf)
        if unit in _HOURLY_RATES and largest >= _LEAST_IN_CENTS * unit.scale:
            largest = max(largest, unit.scale)
        shown = styles.number_format(largest, unit, model.currency)
        shown = shown if row.shows_zero else styles.with_dash_for_zero(shown)
        is_whole = bool(row.key) and all(year in self.years for year in row.figures)
        for column, year in enumerate(self.years, _FIRST_COLUMN):
            self._write_figure(column, row.figures.get(year), unit, look.showing(shown), is_whole)
        self._mark_overridden([at for at in canvas.rows[canvas.row] if at > self._name_column])
        if self.has_sums:
            whole = self._sum(row) if row.is_summed else None
            canvas.put(self._after_years, whole, styles.SUBTOTAL.showing(shown))
        self._finish_row(self._after_years + self.has_sums, row.note, styles.NOTE, row.key and f"{row.key}_{ANY_YEAR}")

    def _sum(self, row: Yearly) -> Live:
        """SUM alone would pass over a year that is unknown."""
        years = f"{self.canvas.at(_FIRST_COLUMN).local}:{self.canvas.at(self._after_years - 1).local}"
        whole = in_unit(sum(map(self.model.sized.value_of, row.figures.values())), row.unit)
        return Live(f"IF(COUNT({years})=COUNTA({years}),SUM({years}),{UNKNOWN_TEXT})", whole)

    def _write_figure(self, column: int, figure: Expr | None, unit: Unit, look: CellStyle, may_hold: bool) -> None:
        canvas, cells, model = self.canvas, self.cells, self.model
        if not isinstance(figure, Line) or figure.unit != unit:
            canvas.put(column, None if figure is None else model.live(figure, unit), look)
        elif is_entered(figure):
            cells.repeated(canvas, column, model, figure, styles.REPEATED.showing(look.number_format), blank="–")
        elif may_hold and isinstance(figure, Formula) and not cells.has_placed(model, figure):
            if is_settable(figure):
                cells.override(canvas, column + self._to_override, model, figure)
            cells.computed(canvas, column, model, figure, look)
        else:
            cells.repeated(canvas, column, model, figure, look)

    def _mark_overridden(self, overrides: list[int]) -> None:
        """The overrides themselves are not printed."""
        if not overrides:
            return
        first, last = (self.canvas.at(column - self._to_override).local for column in (min(overrides), max(overrides)))
        font, shade = Font(color=f"FF{styles.INPUT_BLUE}"), PatternFill("solid", bgColor=f"FF{styles.OVERRIDE_FILL}")
        is_typed = f"ISNUMBER({self.canvas.at(min(overrides)).local})"
        rule = FormulaRule([is_typed], font=font, fill=shade)  # type: ignore[no-untyped-call]
        self.canvas.sheet.conditional_formatting.add(f"{first}:{last}", rule)

    def _finish_row(self, column: int, note: Words, look: CellStyle, name: str) -> None:
        canvas = self.canvas
        if room := self._name_column - column:
            canvas.put(column, note, look, room)
        canvas.put(self._name_column, name, look)
