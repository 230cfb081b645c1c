"""Printing an expression as an Excel formula, with Excel 2007 functions only.

A cell holds its line's value in the line's own unit, since people type GB and hours. Printing
tracks the scale of each piece and writes a conversion only where two scales meet.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from planner.sheet import operators as op
from planner.sheet.expressions import Call, Constant, Expr, Word, is_zero
from planner.sheet.lines import Check, Formula, Line, Outcome, Worded
from planner.sheet.operators import Rule
from planner.sheet.printing import Text, fill_in
from planner.sheet.units import Unit

Reference = Callable[[Line], str]
"""The text that stands for a line: a defined name or a cell address."""

_LONGEST_LITERAL = 120
"""Excel allows 255 UTF-16 units between quotes, and a letter may take two."""
_LONGEST_KEPT = 2000
"""Keeping every partial sum of a long total would take memory as its terms squared."""
_PLAIN, _COMPARE, _BRANCH = Rule.PLAIN, Rule.COMPARE, Rule.BRANCH
_JOINING = {op.ALL, op.ANY, op.NOT}
_CONDITIONS = {*_JOINING, op.IS_KNOWN}
_SCALES: Mapping[Rule, Callable[[Sequence[Text]], float]] = {
    Rule.PRODUCT: lambda pieces: pieces[0].scale * pieces[1].scale,
    Rule.QUOTIENT: lambda pieces: pieces[0].scale / pieces[1].scale,
    Rule.ROOT: lambda pieces: math.sqrt(pieces[0].scale),
    Rule.ANY: lambda pieces: 1,
}
"""That of a result, for the rules under which each argument keeps its own."""


class Printer:
    """Prints once what several formulas share, so `reference` must always give a line the same text."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._numbers: dict[Expr, Text] = {}
        self._conditions: dict[Expr, Text] = {}

    def formula(self, expression: Expr, unit: Unit, kind: type[Line] = Formula) -> str:
        """Without its equals sign, for a cell that holds the result in `unit`.

        The cell of a Check holds TRUE or FALSE, that of an Outcome a word, and any other a number.
        """
        if kind is Outcome:
            return self._word(expression).text
        if kind is Check:
            text = self._condition(expression).text
            return text if _is_condition(expression) else f"({text})<>0"
        return self._in_scale(expression, unit.scale).text

    def _in_scale(self, expression: Expr, scale: float) -> Text:
        piece = self._number(expression)
        return piece if piece.scale == scale else _converted(expression, piece, scale)

    def _word(self, expression: Expr) -> Text:
        if isinstance(expression, Word):
            return Text(excel_text(expression.text))
        if isinstance(expression, Line):
            return Text(self._reference(expression))
        assert isinstance(expression, Call) and expression.operator is op.WHEN
        condition, *branches = expression.arguments
        return fill_in(op.WHEN, op.WHEN.excel, [self._condition(condition), *map(self._word, branches)], ",")

    def _condition(self, expression: Expr) -> Text:
        if (known := self._conditions.get(expression)) is not None:
            return known
        if not _is_condition(expression):
            return self._in_scale(expression, 1)
        if isinstance(expression, Line):
            return Text(self._reference(expression))
        assert isinstance(expression, Call)
        operator, arguments = expression.operator, expression.arguments
        if operator is op.EQUAL and isinstance(arguments[0], Worded) and isinstance(arguments[1], Word):
            template, pieces = operator.exact_excel, list(map(self._word, arguments))
        elif operator in _JOINING:
            template, pieces = operator.excel, list(map(self._condition, arguments))
        else:
            exact = operator.exact_excel and (is_zero(arguments[1]) or all(map(_is_whole, arguments)))
            template, pieces = operator.exact_excel if exact else operator.excel, self._arguments(expression)[0]
        piece = self._conditions[expression] = fill_in(operator, template, pieces, ",")
        return piece

    def _number(self, expression: Expr) -> Text:
        """Excel ranks TRUE and text above every number, and MIN passes over them."""
        if (piece := self._numbers.get(expression)) is not None:
            return piece
        if _is_condition(expression):
            piece = Text(f"IF({self._condition(expression).text},1,0)")
        elif type(expression) is Call:
            pieces, scale = self._arguments(expression)
            piece = fill_in(expression.operator, expression.operator.excel, pieces, ",", scale)
        elif isinstance(expression, Worded):
            options = ",".join(map(excel_text, expression.options))
            piece = Text(f"(MATCH({self._reference(expression)},{{{options}}},0)-1)")
        elif isinstance(expression, Line):
            piece = Text(self._reference(expression), scale=expression.unit.scale)
        else:
            assert isinstance(expression, Constant)
            piece = _figure(expression.value, expression.unit.scale)
        if len(piece.text) < _LONGEST_KEPT:
            self._numbers[expression] = piece
        return piece

    def _arguments(self, expression: Call) -> tuple[list[Text], float]:
        """The arguments' texts, brought to one scale where the operator needs that, and the scale of the result."""
        rule, arguments = expression.operator.rule, expression.arguments
        if rule is _PLAIN:
            return [self._in_scale(argument, 1) for argument in arguments], 1
        first = int(rule is _BRANCH)
        pieces = [self._condition(arguments[0])] if first else []
        # A total of hundreds of terms nests as deep, and a comprehension would add a frame at every level.
        for argument in arguments[first:]:
            pieces.append(self._number(argument))
        if rule in _SCALES:
            return pieces, _SCALES[rule](pieces)
        alike = range(first, len(arguments))
        for leader in alike:
            if not isinstance(arguments[leader], Constant):
                break
        scale = pieces[leader].scale
        for i in alike:
            if pieces[i].scale != scale:
                pieces[i] = _converted(arguments[i], pieces[i], scale)
        return pieces, 1 if rule is _COMPARE else scale


def excel_formula(
    expression: Expr, unit: Unit, reference: Reference = lambda line: line.key, kind: type[Line] = Formula
) -> str:
    """For a formula on its own."""
    return Printer(reference).formula(expression, unit, kind)


def excel_text(text: str) -> str:
    """Text as it is written inside a formula."""
    if len(text) <= _LONGEST_LITERAL:
        return '"' + text.replace('"', '""') + '"'
    starts = range(0, len(text), _LONGEST_LITERAL)
    return "&".join(excel_text(text[start : start + _LONGEST_LITERAL]) for start in starts)


@lru_cache(maxsize=1024)
def _figure(value: float, scale: float) -> Text:
    amount = value / scale + 0.0
    digits = "NA()" if math.isnan(amount) else f"{amount:.15g}".upper()
    return Text(f"({digits})" if amount < 0 else digits, scale=scale)


def _converted(expression: Expr, piece: Text, scale: float) -> Text:
    if type(expression) is Constant:
        return _figure(expression.value, scale)
    factor = piece.scale / scale
    if math.isclose(factor, 1, rel_tol=1e-13):
        return piece
    operator, by = (op.MULTIPLY, factor) if factor > 1 else (op.DIVIDE, 1 / factor)
    return fill_in(operator, operator.excel, [piece, _figure(by, 1)], ",", scale)


def _is_whole(expression: Expr) -> bool:
    if isinstance(expression, Constant):
        return bool(expression.value % 1 == 0)
    return isinstance(expression, Worded) or (isinstance(expression, Line) and expression.unit.whole)


def _is_condition(expression: Expr) -> bool:
    if type(expression) is Call:
        return expression.operator.rule is _COMPARE or expression.operator in _CONDITIONS
    return isinstance(expression, Check)
