"""The cells of one line, wherever they are put: its value, its override, its range, and repeats of it."""

from functools import cache, lru_cache

from planner.export.workbook import styles
from planner.export.workbook.canvas import Book, Canvas, Live, Place, Value
from planner.export.workbook.exported_design import ExportedDesign, in_unit
from planner.export.workbook.sheet_xml import Validation
from planner.export.workbook.styles import CellStyle, number_format
from planner.export.workbook.tamper_checks import Slips
from planner.export.workbook.workings import Workings
from planner.report import workbook_record as record
from planner.report.workbook_record import Role
from planner.sheet import Check, Choice, Formula, Input, Line, LinkedInput, Setting
from planner.sheet.formatting import UNKNOWN, describe
from planner.sheet.limits import LARGEST, Limits, limits_of
from planner.sheet.lines import Worded
from planner.sheet.units import FRACTION, Unit
from planner.sheet.value_text import is_settable

_LONGEST_LIST = 255


def is_entered(line: Line) -> bool:
    """Whether its own cell is one to type in."""
    return isinstance(line, LinkedInput) or not isinstance(line, Formula)


class LineCells:
    """Writes the cells, and records each on the hidden sheet so that the workbook can be read back."""

    def __init__(self, book: Book, workings: Workings) -> None:
        self.book, self.workings = book, workings
        self.slips = Slips()
        self.recorded: set[Place] = set()
        self.record = book.add(record.SHEET, (12, 40, 10, 30, 10, 50, 12, 50), hidden=True)
        for row in ((record.MARK, record.FORMAT, book.plan_name), record.COLUMNS):
            self.record.append_plain(row)

    def entered(self, canvas: Canvas, column: int, model: ExportedDesign, line: Line) -> None:
        """An input, a choice or a setting."""
        if isinstance(line, LinkedInput):
            self._linked(canvas, column, model, line)
            return
        value, solved = model.value(line), line.key in model.settled
        fixed = isinstance(line, Setting) or not is_settable(line)
        look = styles.AS_EXPORTED if fixed else styles.SOLVED if solved else styles.INPUT
        # As text, an option such as 2:1 is not taken for a time of day.
        shown = self.format(model, line, typed=not fixed) if isinstance(line, Input) else "@"
        place = canvas.put(column, value, look.showing(shown))
        if not isinstance(line, Setting):
            self.book.define(model.name(line), place)
        self._note(model, line, Role.FIXED if fixed else Role.INPUT, value, place)
        if fixed:
            _warn(canvas, place, "Nothing follows this cell. Change it in the application, and export again.")
        elif isinstance(line, Choice):
            self._offer_options(canvas, place, line)
        else:
            _hold_to_limits(canvas, place, line, may_be_unknown=line.key in model.may_be_unknown)
            self._watch_input(model, line)

    def settled(self, canvas: Canvas, column: int, model: ExportedDesign, line: Line, *, may_change: bool) -> None:
        """Any line, as the figure that it has now."""
        value = model.value(line)
        may_change = may_change and is_settable(line) and isinstance(value, float)
        look = styles.SOLVED if may_change else styles.AS_EXPORTED
        place = canvas.put(column, value, look.showing(self.format(model, line, typed=may_change)))
        self.book.define(model.name(line), place)
        self._note(model, line, Role.INPUT if may_change else Role.FIXED, value, place)
        if may_change:
            _hold_to_limits(canvas, place, line)
        else:
            _warn(canvas, place, "This figure is as exported. Change it in the application, and export again.")

    def _watch_input(self, model: ExportedDesign, line: Line) -> None:
        (self.slips.may_be_unknown if line.key in model.may_be_unknown else self.slips.needs_number)(model.name(line))

    def watch_row(self, canvas: Canvas, name_column: int, model: ExportedDesign, line: Line) -> None:
        """For a finished row that holds an input, with its label first and its name last."""
        if not isinstance(line, Setting):
            held = {column: canvas.rows[canvas.row][column] for column in (1, name_column)}
            texts = {canvas.at(at): str(text) for at, (formula, text, _) in held.items() if text and not formula}
            self.slips.stays_in_row(model.name(line), texts)

    def _linked(self, canvas: Canvas, column: int, model: ExportedDesign, line: LinkedInput) -> None:
        """It holds the formula of its default until a figure is typed over that."""
        value = model.value(line)
        default = None if model.sized.is_overridden(line) else Live(self.workings.formula(model, line), value)
        place = canvas.put(column, default or value, styles.INPUT.showing(self.format(model, line, typed=True)))
        self.book.define(model.name(line), place)
        self._note(model, line, Role.LINKED, f"={default.formula}" if default else value, place)
        _hold_to_limits(canvas, place, line)
        self._watch_input(model, line)

    def ends(self, canvas: Canvas, column: int, model: ExportedDesign, line: Line) -> None:
        """The low and the high of an input, side by side."""
        ends = model.sized.range(line)
        for position, role in enumerate((Role.LOW, Role.HIGH)):
            if not isinstance(line, Input) or line.auto:
                canvas.put(column + position, None)
                continue
            value = in_unit(ends[position], line.unit) if ends else None
            look = styles.OVERRIDE.showing(self.format(model, line, typed=True))
            place = canvas.put(column + position, value, look)
            self._note(model, line, role, value, place)
            _hold_to_limits(canvas, place, line)

    def override(self, canvas: Canvas, column: int, model: ExportedDesign, line: Formula) -> None:
        """A price in force is typed on Inputs, and only repeated beside its formula."""
        if line.key in model.overrides:
            self.repeated(canvas, column, model, line, styles.REPEATED)
            return
        if not is_settable(line):
            canvas.put(column, None)
            return
        value = model.value(line) if model.sized.is_overridden(line) else None
        place = canvas.put(column, value, styles.OVERRIDE.showing(self.format(model, line, typed=True)))
        model.overrides[line.key] = place
        if not isinstance(value, str):
            self.slips.may_be_empty(model.name(line), place)
        self._note(model, line, Role.OVERRIDE, value, place)
        _hold_to_limits(canvas, place, line)

    def computed(
        self,
        canvas: Canvas,
        column: int,
        model: ExportedDesign,
        line: Formula,
        look: CellStyle = styles.COMPUTED,
        *,
        with_unit: bool = False,
    ) -> None:
        """The line's override, if it is to have one, must be written first."""
        formula = self.workings.formula(model, line)
        if typed_in := model.overrides.get(line.key):
            override = typed_in.local if typed_in.sheet == canvas.title else typed_in.absolute
            formula = f"IF(ISNUMBER({override}),{override},{formula})"
        shown = look.own_format or self.format(model, line, with_unit=with_unit)
        place = canvas.put(column, Live(formula, model.value(line)), look.showing(shown))
        self.book.define(model.name(line), place)
        self._note(model, line, Role.FORMULA, f"={formula}", place)
        _warn(canvas, place, "This cell holds a formula. To use a figure of your own, type it in its Override cell.")

    def has_placed(self, model: ExportedDesign, line: Line) -> bool:
        return model.name(line) in self.book.names

    def repeated(
        self,
        canvas: Canvas,
        column: int,
        model: ExportedDesign,
        line: Line,
        look: CellStyle,
        span: int = 1,
        *,
        with_unit: bool = False,
        blank: str = UNKNOWN,
    ) -> Place:
        """`blank` is what an input shows until it is entered."""
        if isinstance(line, Setting):
            return canvas.put(column, line.shown, styles.AS_EXPORTED.aligned(look.align), span)
        live = model.repeated(line, blank)
        if isinstance(line, Input) and not line.settable:
            look = styles.AS_EXPORTED.aligned(look.align)
        typed = isinstance(line, Input) and is_settable(line)
        shown = look.own_format or self.format(model, line, with_unit=with_unit, typed=typed)
        place = canvas.put(column, live, look.showing(shown), span)
        self._note(model, line, Role.REPEAT, f"={live.formula}", place)
        _warn(canvas, place, "This cell only repeats a line. Press Ctrl+[ to go to the cell that the totals follow.")
        return place

    @staticmethod
    def format(model: ExportedDesign, line: Line, *, with_unit: bool = False, typed: bool = False) -> str:
        if isinstance(line, Check):
            # LibreOffice would show a stored TRUE as 1.
            return '"TRUE";"TRUE";"FALSE"'
        if isinstance(line, Worded):
            return "General"
        return number_format(model.sized[line], line.unit, model.currency, with_unit=with_unit, typed=typed)

    def _note(self, model: ExportedDesign, line: Line, role: Role, value: Value, place: Place) -> None:
        self.recorded.add(place)
        pointer = Live(f"ROW({place.absolute})", place.row)
        unit = line.unit.label(model.currency)
        row = self.book.canvases[place.sheet].value_at(place.row, 1) or line.label
        self.record.append_plain((model.sized.design.id, line.key, role.value, value, pointer, line.label, unit, row))

    def _offer_options(self, canvas: Canvas, place: Place, line: Choice) -> None:
        listed = ",".join(line.options)
        inline = len(listed) <= _LONGEST_LIST and '"' not in listed and listed.count(",") < len(line.options)
        source = f'"{listed}"' if inline else self.workings.row_of(line.key, line.options)[1]
        canvas.validate(place, Validation("list", (source,), "Not an option", "Choose from the list."))


def _warn(canvas: Canvas, place: Place, advice: str) -> None:
    canvas.validate(place, _warning(advice))


@cache
def _warning(advice: str) -> Validation:
    return Validation("custom", ("FALSE",), "Not an input", advice, only_warns=True)


def _hold_to_limits(canvas: Canvas, place: Place, line: Line, *, may_be_unknown: bool = False) -> None:
    """The limits that the application holds the line to."""
    canvas.validate(place, _within(limits_of(line), line.unit, may_be_unknown))


@lru_cache(maxsize=1024)
def _within(limits: Limits, unit: Unit, may_be_unknown: bool) -> Validation:
    # An open end is left unconverted, so that cells of any unit can share one rule.
    least, most = (end if abs(end) == LARGEST else end / unit.scale for end in (limits.least, limits.most))

    def said(amount: float) -> str:
        return f"{amount:.0%}" if unit is FRACTION else describe(amount, unit) if unit.calendar else f"{amount:,.12g}"

    bounds = [f"of at least {said(least)}"] if limits.least > -LARGEST else []
    if limits.above_zero and least <= 0:
        bounds, least = ["above zero"], 1 if unit.whole else 1 / LARGEST
    bounds += [f"up to {said(most)}"] if limits.most < LARGEST else []
    wanted = "year" if unit.calendar else "whole number" if unit.whole else "number"
    advice = f"Enter a {wanted} {', '.join(bounds)}".rstrip() + ("." if unit.calendar else ", without its unit.")
    advice += f" Empty the cell if it is {UNKNOWN}." * may_be_unknown
    return Validation("whole" if unit.whole else "decimal", (f"{least:.15G}", f"{most:.15G}"), "Out of range", advice)
