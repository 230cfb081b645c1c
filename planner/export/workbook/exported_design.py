"""One design as the workbook sees it: each line's name, formula and value, and where its cells are."""

import math
from collections.abc import Collection, Iterable

from planner.export.workbook.canvas import Live, Place, Value
from planner.export.workbook.unknowns import Unknowns
from planner.sheet import Check, Choice, Expr, Input, Line, Setting
from planner.sheet.excel import Printer, excel_text
from planner.sheet.formatting import NONE, UNKNOWN
from planner.sheet.lines import Worded
from planner.sheet.units import Unit
from planner.sizing.evaluated_design import EvaluatedDesign

UNKNOWN_TEXT = excel_text(UNKNOWN)


class ExportedDesign:
    """Another design's names start with its id, except for the `shared` inputs, which are the exported design's."""

    def __init__(
        self,
        sized: EvaluatedDesign,
        prefix: str = "",
        shared: Collection[str] = (),
        main: "ExportedDesign | None" = None,
        lines: Iterable[Line] | None = None,
    ) -> None:
        """`lines` are those that may be written, in the sheet's order. By default, all."""
        self.sized, self.prefix, self.shared = sized, prefix, shared
        self.currency = sized.sheet.currency
        self._unknowns: Unknowns = Unknowns(sized, main._unknowns if main else None, shared, lines)
        self.may_be_unknown = self._unknowns.keys
        self.overrides: dict[str, Place] = {}
        self.settled = set(sized.solved)
        """The keys of the inputs that are marked as the engineering's."""
        self.named: set[str] = set()
        """The keys of the lines that have been named so far, and so must have a cell."""
        self.printer = Printer(self.reference)

    def name(self, line: Line) -> str:
        self.named.add(line.key)
        return line.key if line.key in self.shared else self.prefix + line.key

    def reference(self, line: Line) -> str:
        return self.read(line, self.name(line))

    def read(self, line: Line, cell: str) -> str:
        """How a formula reads a cell. MIN, MAX and comparisons pass over text, so "unknown" is made an error."""
        if isinstance(line, Choice):
            # Picking 2 from a list may leave the number 2 in the cell, which does not equal "2".
            return f'({cell}&"")' if any(option[0].isdigit() for option in line.options) else cell
        if line.key not in self.may_be_unknown:
            return cell
        if isinstance(line, Check | Worded):
            return f"IF({cell}={UNKNOWN_TEXT},NA(),{cell})"
        # An emptied input would otherwise count as zero.
        return f"IF(ISNUMBER({cell}),{cell},NA())" if isinstance(line, Input) else f"VALUE({cell})"

    def value(self, line: Line) -> Value:
        if isinstance(line, Setting):
            return line.shown
        if isinstance(line, Worded | Check) and (plain := self.sized.plain(line)) is not None:
            return plain
        return NONE if self.sized.is_lacking(line) else in_unit(self.sized[line], line.unit)

    def repeated(self, line: Line, blank: str = UNKNOWN) -> Live:
        """For a cell that shows a line whose own cell is elsewhere."""
        name = self.name(line)
        if isinstance(line, Check):
            return Live(f'IFERROR(IF({name},"ok","fails"),"not tested")', self.sized.text(line))
        if isinstance(line, Input) and line.key in self.may_be_unknown:
            value = self.value(line)
            blank = NONE if value == NONE else blank
            return Live(f"IF(ISNUMBER({name}),{name},{excel_text(blank)})", blank if value == UNKNOWN else value)
        return Live(name, self.value(line))

    def live(self, expression: Expr, unit: Unit) -> Live:
        value = in_unit(self.sized.value_of(expression), unit)
        text = self.printer.formula(expression, unit)
        guarded = value == UNKNOWN or self._unknowns.can_reach(expression)
        return Live(f"IFERROR({text},{UNKNOWN_TEXT})" if guarded else text, value)


def in_unit(value: float, unit: Unit) -> float | str:
    """Fifteen figures are all that Excel keeps."""
    return float(f"{value / unit.scale:.15g}") if math.isfinite(value) else UNKNOWN
