"""The hidden sheet of workings: the charts' figures, long lists of options, and pieces of very long formulas."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from planner.export.workbook.canvas import Book, Live, Value
from planner.export.workbook.exported_design import UNKNOWN_TEXT, ExportedDesign, in_unit
from planner.report.workbook_record import WORKINGS
from planner.sheet import Expr, Formula, Line, Outcome
from planner.sheet.excel import Printer
from planner.sheet.expressions import Call
from planner.sheet.operators import Number
from planner.sheet.units import Dimension, Unit

LONGEST_FORMULA = 8000
"""Excel takes 8,192 characters. The rest is room for the override and the guard against unknowns."""
_LONGEST_WHOLE, _LONGEST_PIECE = 4000, 1000
_MOST_ARGUMENTS = 6
"""Of one MIN, MAX, AND or OR in a formula that is split, so that its pieces together stay short."""


@cache
def _plain(dimension: Dimension) -> Unit:
    return Unit("", 1, dimension)


class Workings:
    def __init__(self, book: Book) -> None:
        self.canvas = book.add(WORKINGS, (44,), hidden=True)

    def row_of(self, label: str | Live, contents: Sequence[Value | Live]) -> tuple[str, str]:
        """Writes a labelled row, and gives the addresses of the label and of the contents."""
        canvas = self.canvas
        addresses = canvas.at(1).absolute, canvas.at(2).through(canvas.at(1 + len(contents)))
        canvas.append_plain([label, *contents])
        return addresses

    def formula(self, model: ExportedDesign, line: Formula) -> str:
        """The line's formula. If it is too long for Excel, as a total of many workloads is, pieces are put here."""
        text = model.printer.formula(line.expression, line.unit, type(line))
        if len(text) > _LONGEST_WHOLE and not isinstance(line, Outcome):
            text = self._in_pieces(model, line)
        return f"IFERROR({text},{UNKNOWN_TEXT})" if line.key in model.may_be_unknown else text

    def _in_pieces(self, model: ExportedDesign, line: Formula) -> str:
        pieces: dict[str, str] = {}
        values: dict[str, Number] = {feed.key: model.sized.values[feed.key] for feed in line.feeds}
        printer = Printer(lambda feed: pieces.get(feed.key) or model.reference(feed))

        def shortened(expression: Expr) -> Expr:
            if not isinstance(expression, Call):
                return expression
            operator, arguments, dimension = expression.operator, expression.arguments, expression.dimension
            if len(arguments) > _MOST_ARGUMENTS:
                half = len(arguments) // 2
                arguments = (Call(operator, arguments[:half], dimension), Call(operator, arguments[half:], dimension))
            expression, unit = Call(operator, tuple(map(shortened, arguments)), dimension), _plain(dimension)
            if len(text := printer.formula(expression, unit)) < _LONGEST_PIECE:
                return expression
            piece = Line(f"piece {len(pieces)}", "", unit, "", line.topic, "")
            pieces[piece.key] = f"VALUE({self.canvas.at(2).absolute})"
            with np.errstate(all="ignore"):
                values[piece.key] = expression.evaluate(values)
            live = Live(f"IFERROR({text},{UNKNOWN_TEXT})", in_unit(float(values[piece.key]), unit))
            self.row_of(f"Part of {model.name(line)}", [live])
            return piece

        return printer.formula(shortened(line.expression), line.unit, type(line))
