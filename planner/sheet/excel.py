"""Printing an expression as an Excel formula, with Excel 2007 functions only.

A cell holds its line's value in the line's own unit, since people type GB and hours. Printing
tracks the scale of each piece and writes a conversion only where two scales meet.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from planner.sheet import operators as op
from planner.sheet.expressions import Call, Constant, Expr, Word, is_zero
from planner.sheet.lines import Line, Worded
from planner.sheet.operators import Binding, Rule
from planner.sheet.printing import Text, fill_in
from planner.sheet.units import Unit

Reference = Callable[[Line], str]
"""The text that stands for a line: a defined name or a cell address."""


class _Scaled(NamedTuple):
    text: Text
    scale: float


def excel_formula(expression: Expr, unit: Unit, reference: Reference = lambda line: line.key) -> str:
    """The formula, without its equals sign, for a cell that holds the result in `unit`."""
    return _in_scale(expression, unit.scale, reference).text


def _number(value: float) -> Text:
    digits = f"{value:.15g}".upper()
    return Text(f"({digits})" if value < 0 else digits)


def _in_scale(expression: Expr, scale: float, reference: Reference) -> Text:
    if type(expression) is Constant:
        return _number(expression.value / scale)
    return _converted(_print(expression, reference), scale)


def _converted(piece: _Scaled, scale: float) -> Text:
    factor = piece.scale / scale
    if math.isclose(factor, 1, rel_tol=1e-13):
        return piece.text
    operator, by = (op.MULTIPLY, factor) if factor > 1 else (op.DIVIDE, 1 / factor)
    return fill_in(operator, operator.excel, [piece.text, _number(by)], ",")


def _is_whole(expression: Expr) -> bool:
    if isinstance(expression, Constant):
        return bool(expression.value % 1 == 0)
    return isinstance(expression, Worded) or (isinstance(expression, Line) and expression.unit.whole)


def _print(expression: Expr, reference: Reference) -> _Scaled:
    if isinstance(expression, Line):
        return _Scaled(Text(reference(expression)), expression.unit.scale)
    if isinstance(expression, Word):
        return _Scaled(Text('"' + expression.text.replace('"', '""') + '"'), 1)
    if isinstance(expression, Constant):
        return _Scaled(_number(expression.value / expression.unit.scale), expression.unit.scale)
    assert isinstance(expression, Call)
    operator, arguments = expression.operator, expression.arguments
    texts, scale = _arguments(expression, reference)
    exact = operator.exact_excel and (all(map(_is_whole, arguments)) or is_zero(arguments[1]))
    text = fill_in(operator, operator.exact_excel if exact else operator.excel, texts, ",")
    # A spreadsheet ranks TRUE above every number, so a comparison is never left loose inside another.
    return _Scaled(Text(text.text, Binding.LOGIC) if operator.rule is Rule.COMPARE else text, scale)


def _arguments(expression: Call, reference: Reference) -> tuple[list[Text], float]:
    """The arguments' texts, brought to one scale where the operator needs that, and the scale of the result."""
    rule, arguments = expression.operator.rule, expression.arguments
    if rule is Rule.PLAIN:
        return [_in_scale(argument, 1, reference) for argument in arguments], 1
    pieces = [_print(argument, reference) for argument in arguments]
    texts = [piece.text for piece in pieces]
    if rule is Rule.PRODUCT:
        return texts, pieces[0].scale * pieces[1].scale
    if rule is Rule.QUOTIENT:
        return texts, pieces[0].scale / pieces[1].scale
    if rule is Rule.ROOT:
        return texts, math.sqrt(pieces[0].scale)
    if rule is Rule.ANY:
        return texts, 1
    alike = range(1 if rule is Rule.BRANCH else 0, len(arguments))
    scale = next((pieces[i].scale for i in alike if not isinstance(arguments[i], Constant)), pieces[-1].scale)
    for i in alike:
        plain = type(arguments[i]) is Constant
        texts[i] = _in_scale(arguments[i], scale, reference) if plain else _converted(pieces[i], scale)
    return texts, 1 if rule is Rule.COMPARE else scale
