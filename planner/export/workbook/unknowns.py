"""Which lines can become unknown in the workbook, found from the ranges that their expressions can take.

Only these are guarded, which keeps the other formulas readable. Inputs range over their limits, and overrides are
taken to stay within what their formulas can give.
"""

import math
from collections.abc import Callable, Container, Iterable, Mapping

from planner.sheet import Check, Expr, Formula, Input, Line, LinkedInput, Setting
from planner.sheet import operators as op
from planner.sheet.expressions import Call, Constant, is_zero
from planner.sheet.limits import limits_of
from planner.sheet.lines import Worded
from planner.sheet.result import Result

_HUGE, _TINY = 1e150, 1e-150
"""Ends are held within these, so that no product of two overflows, or is taken for zero."""
_LARGEST_EXPONENT = 700


class _Range:
    __slots__ = ("high", "low", "may_be_unknown")

    def __init__(self, low: float, high: float, may_be_unknown: bool = False) -> None:
        self.low, self.high, self.may_be_unknown = low, high, may_be_unknown

    def with_unknown(self, may_be_unknown: bool) -> "_Range":
        return _Range(self.low, self.high, may_be_unknown)


_ANYTHING = _Range(-_HUGE, _HUGE, True)
_ONLY_UNKNOWN = _Range(0, 0, True)
_TRUTH = _Range(0, 1)
_LOGICAL = {op.ALL, op.ANY, op.NOT, op.AT_MOST, op.AT_LEAST, op.ABOVE, op.BELOW, op.EQUAL}
_Assumed = Mapping[Expr, _Range]
"""What the conditions of the enclosing branches say."""


class Unknowns:
    def __init__(
        self,
        result: Result,
        like: "Unknowns | None" = None,
        shared: Container[str] = (),
        lines: Iterable[Line] | None = None,
    ) -> None:
        """The `shared` lines are the very cells of the design that this one is `like`."""
        self._ranges: dict[str, _Range] = {}
        self._found: dict[Expr, _Range] = {}
        """Of expressions, with nothing assumed."""
        for line in result.sheet if lines is None else lines:
            if like and line.key in shared:
                self._ranges[line.key] = like._ranges[line.key]
            elif not isinstance(line, Setting):
                possible, now = self._of_line(line), result[line]
                self._ranges[line.key] = _either(possible, _Range(now, now) if now == now else _ONLY_UNKNOWN)
        self.keys = {key for key, possible in self._ranges.items() if possible.may_be_unknown}

    def can_reach(self, expression: Expr) -> bool:
        return self._of(expression, {}).may_be_unknown

    def _of_line(self, line: Line) -> _Range:
        if isinstance(line, Worded | Check):
            last = len(line.options) - 1 if isinstance(line, Worded) else 1
            return _Range(0, last, isinstance(line, Formula) and self.can_reach(line.expression))
        if isinstance(line, Formula) and not isinstance(line, LinkedInput):
            return self._of(line.expression, {})
        limits = limits_of(line)
        least = max(limits.least, _TINY) if limits.above_zero else limits.least
        if isinstance(line, Formula):
            return _Range(least, limits.most, self.can_reach(line.expression))
        assert isinstance(line, Input)
        may_be_emptied = line.optional and not line.auto and (line.unit.is_money or math.isnan(line.default))
        return _Range(least, limits.most, may_be_emptied)

    def _of(self, expression: Expr, assumed: _Assumed) -> _Range:
        if (known := (assumed or self._found).get(expression)) is not None:
            return known
        if type(expression) is Call:
            possible = self._of_call(expression.operator, expression.arguments, assumed)
        elif isinstance(expression, Line):
            possible = self._ranges[expression.key]
        else:
            assert isinstance(expression, Constant)
            value = float(expression.value)
            possible = _ONLY_UNKNOWN if math.isnan(value) else _Range(value, value)
        if not assumed:
            self._found[expression] = possible
        return possible

    def _of_call(self, operator: op.Operator, arguments: tuple[Expr, ...], assumed: _Assumed) -> _Range:
        if operator is op.WHEN:
            condition, then, otherwise = arguments
            branches = self._of(then, {**assumed, **self._implied(condition, assumed)}), self._of(otherwise, assumed)
            return _with_unknowns(_either(*branches), [self._of(condition, assumed)])
        if operator is op.IS_KNOWN:
            return _TRUTH
        ranges = []
        # A total of hundreds of terms nests as deep, and a comprehension would add a frame at every level.
        for argument in arguments:
            ranges.append(self._of(argument, assumed))
        if rule := _RULES.get(operator):
            return _with_unknowns(rule(*ranges), ranges)
        if operator is op.KNOWN_OR:
            return _either(ranges[0].with_unknown(False), ranges[1]) if ranges[0].may_be_unknown else ranges[0]
        # An operator with no rule here could give anything.
        return _with_unknowns(_TRUTH, ranges) if operator in _LOGICAL else _ANYTHING

    def _implied(self, condition: Expr, assumed: _Assumed) -> dict[Expr, _Range]:
        """As in `when(x > 0, y / x, 0)`, which cannot divide by zero."""
        if not isinstance(condition, Call):
            return {}
        operator, (subject, *others) = condition.operator, condition.arguments
        if operator is op.ALL:
            return {key: each for part in condition.arguments for key, each in self._implied(part, assumed).items()}
        if operator is op.IS_KNOWN:
            return {subject: self._of(subject, assumed).with_unknown(False)}
        if operator is op.ABOVE and is_zero(others[0]):
            possible = self._of(subject, assumed)
            return {subject: _Range(max(possible.low, _TINY), max(possible.high, _TINY))}
        return {}


def _either(a: _Range, b: _Range) -> _Range:
    if _ONLY_UNKNOWN is a or _ONLY_UNKNOWN is b:
        return (b if a is _ONLY_UNKNOWN else a).with_unknown(True)
    return _Range(min(a.low, b.low), max(a.high, b.high), a.may_be_unknown or b.may_be_unknown)


def _with_unknowns(result: _Range, arguments: Iterable[_Range]) -> _Range:
    for each in arguments:
        if each.may_be_unknown:
            return result.with_unknown(True)
    return result


def _spanning(*ends: float) -> _Range:
    return _Range(_held(min(ends)), _held(max(ends)))


def _held(end: float) -> float:
    if not end or _TINY <= abs(end) <= _HUGE:
        return end
    return math.copysign(min(max(abs(end), _TINY), _HUGE), end)


def _quotient(a: _Range, b: _Range) -> _Range:
    if b.low > 0 or b.high < 0:
        return _spanning(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high)
    return _Range(_TINY if a.low > 0 else 0, _HUGE, True) if a.low >= 0 and b.low >= 0 else _ANYTHING


def _exponential(a: _Range) -> _Range:
    ends = (math.exp(min(max(end, -_LARGEST_EXPONENT), _LARGEST_EXPONENT)) for end in (a.low, a.high))
    return _spanning(*ends).with_unknown(a.high > _LARGEST_EXPONENT)


def _logarithm(a: _Range) -> _Range:
    return _spanning(math.log(a.low), math.log(a.high)) if a.low > 0 else _ANYTHING


def _product(a: _Range, b: _Range) -> _Range:
    return _spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)


def _power(base: _Range, exponent: _Range) -> _Range:
    if base.low > 0:
        return _exponential(_product(_logarithm(base), exponent))
    return _Range(0, _HUGE, exponent.low <= 0) if base.low == 0 else _ANYTHING


_RULES: dict[op.Operator, Callable[..., _Range]] = {
    op.ADD: lambda a, b: _spanning(a.low + b.low, a.high + b.high),
    op.SUBTRACT: lambda a, b: _spanning(a.low - b.high, a.high - b.low),
    op.MULTIPLY: _product,
    op.DIVIDE: _quotient,
    op.MINUS: lambda a: _spanning(-a.high, -a.low),
    op.POWER: _power,
    op.SQRT: lambda a: _Range(math.sqrt(max(a.low, 0)), math.sqrt(max(a.high, 0)), a.low < 0),
    op.EXP: _exponential,
    op.EXPM1: lambda a: _Range(max(a.low, -1), _HUGE, a.high > _LARGEST_EXPONENT),
    op.CHANCE: lambda a: _Range(min(a.low, 1) / 2, 1, False) if a.low >= 0 else _ANYTHING,
    op.LOG: _logarithm,
    op.ABSOLUTE: lambda a: _spanning(max(a.low, -a.high, 0), max(a.high, -a.low)),
    op.CEIL: lambda a: _spanning(op.CEIL.compute(a.low), op.CEIL.compute(a.high)),
    op.FLOOR: lambda a: _spanning(op.FLOOR.compute(a.low), op.FLOOR.compute(a.high)),
    op.SMALLEST: lambda *each: _spanning(min(a.low for a in each), min(a.high for a in each)),
    op.LARGEST: lambda *each: _spanning(max(a.low for a in each), max(a.high for a in each)),
}
