"""Each operator's arithmetic, unit rule, Excel text and wording, side by side so that they cannot drift apart.

A value that cannot be computed is NaN, and it spreads as an error does in a spreadsheet.
Conditions are 1, 0 or NaN for the same reason.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any

import numpy as np

Number = Any
"""A NumPy float, or an array of them."""

TOLERANCE = 1e-9
"""Relative. Without it 0.1 + 0.2 <= 0.3 is true in a spreadsheet and false here."""
GUARD_DIGITS = 6
"""Rounding to these places first keeps ceil(100 * 1.1) at 110."""


class Rule(IntEnum):
    """How the units of the arguments give the unit of the result."""

    SAME = auto()
    PRODUCT = auto()
    QUOTIENT = auto()
    ROOT = auto()
    PLAIN = auto()
    COMPARE = auto()
    BRANCH = auto()
    ANY = auto()


class Binding(IntEnum):
    """How tightly printed text holds together; a looser argument gets brackets."""

    COMPARISON = 1
    SUM = 2
    PRODUCT = 3
    ATOM = 4


@dataclass(frozen=True, slots=True, eq=False)
class Operator:
    """`excel` and `words` are templates: {0} and {1} are arguments, and {all} is every argument, joined."""

    compute: Callable[..., Number]
    rule: Rule
    excel: str
    words: str
    binding: Binding = Binding.ATOM
    exact_excel: str = ""
    """For comparing whole numbers, which need no tolerance."""


def _finite(value: Number) -> Number:
    return value + (value - value)


def _at_most(a: Number, b: Number) -> Number:
    """The float stands first in the sum: NumPy takes ten times as long with a scalar truth value there."""
    excess = a - b
    return excess * 0 + (excess <= TOLERANCE * abs(b))


def _at_least(a: Number, b: Number) -> Number:
    shortfall = b - a
    return shortfall * 0 + (shortfall <= TOLERANCE * abs(b))


def _equal(a: Number, b: Number) -> Number:
    gap = abs(a - b)
    return gap * 0 + (gap <= TOLERANCE * abs(b))


def _when(condition: Number, then: Number, otherwise: Number) -> Number:
    return np.where(condition > 0, then, otherwise) + condition * 0


def _known_or(value: Number, fallback: Number) -> Number:
    if isinstance(value, np.ndarray):
        return np.where(np.isnan(value), fallback, value)
    return fallback if value != value else value


def _least(least: Number, *others: Number) -> Number:
    """NumPy takes several times as long over two scalars, of which an edit compares thousands."""
    for other in others:
        if type(least) is np.ndarray or type(other) is np.ndarray:
            least = np.minimum(least, other)
        elif not (least < other or least != least):
            least = other
    return least


def _most(most: Number, *others: Number) -> Number:
    for other in others:
        if type(most) is np.ndarray or type(other) is np.ndarray:
            most = np.maximum(most, other)
        elif not (most > other or most != most):
            most = other
    return most


def _comparison(compute: Callable[..., Number], sign: str, slack: str, words: str) -> Operator:
    excel = f"{{0}}{sign}{{1}}{slack}{TOLERANCE:.0E}*ABS({{1}})"
    return Operator(compute, Rule.COMPARE, excel, f"{{0}} {words} {{1}}", Binding.COMPARISON, f"{{0}}{sign}{{1}}")


ADD = Operator(operator.add, Rule.SAME, "{0}+{1}", "{0} + {1}", Binding.SUM)
SUBTRACT = Operator(operator.sub, Rule.SAME, "{0}-{1}", "{0} − {1}", Binding.SUM)
MULTIPLY = Operator(operator.mul, Rule.PRODUCT, "{0}*{1}", "{0} × {1}", Binding.PRODUCT)
DIVIDE = Operator(lambda a, b: _finite(a / b), Rule.QUOTIENT, "{0}/{1}", "{0} ÷ {1}", Binding.PRODUCT)
MINUS = Operator(operator.neg, Rule.SAME, "(-({0}))", "−({0})")
POWER = Operator(lambda a, b: _finite(a**b) + (a + b) * 0, Rule.PLAIN, "POWER({0},{1})", "({0})^({1})")
SQRT = Operator(np.sqrt, Rule.ROOT, "SQRT({0})", "√({0})")
EXP = Operator(lambda a: _finite(np.exp(a)), Rule.PLAIN, "EXP({0})", "exp({0})")
# EXP(x)-1 loses its digits for tiny x; the hyperbolic form is the same quantity and keeps them.
EXPM1 = Operator(lambda a: _finite(np.expm1(a)), Rule.PLAIN, "(TANH(({0})/2)*(EXP({0})+1))", "(exp({0}) − 1)")
CHANCE = Operator(lambda a: _finite(-np.expm1(-a)), Rule.PLAIN, "(TANH(({0})/2)*(1+EXP(-({0}))))", "(1 − exp(−({0})))")
LOG = Operator(lambda a: _finite(np.log(a)), Rule.PLAIN, "LN({0})", "ln({0})")
ABSOLUTE = Operator(abs, Rule.SAME, "ABS({0})", "|{0}|")
CEIL = Operator(
    lambda a: np.ceil(a - 0.5 * 10**-GUARD_DIGITS) + 0.0,
    Rule.PLAIN,
    f"(-INT(-ROUND({{0}},{GUARD_DIGITS})))",
    "round up({0})",
)
FLOOR = Operator(
    lambda a: np.floor(a + 0.5 * 10**-GUARD_DIGITS), Rule.PLAIN, f"INT(ROUND({{0}},{GUARD_DIGITS}))", "round down({0})"
)
SMALLEST = Operator(_least, Rule.SAME, "MIN({all})", "least of ({all})")
LARGEST = Operator(_most, Rule.SAME, "MAX({all})", "greatest of ({all})")

AT_MOST = _comparison(_at_most, "<=", "+", "≤")
AT_LEAST = _comparison(_at_least, ">=", "-", "≥")
ABOVE = _comparison(lambda a, b: 1 - _at_most(a, b), ">", "+", ">")
BELOW = _comparison(lambda a, b: 1 - _at_least(a, b), "<", "-", "<")
EQUAL = Operator(
    _equal, Rule.COMPARE, f"ABS({{0}}-({{1}}))<={TOLERANCE:.0E}*ABS({{1}})", "{0} is {1}", Binding.COMPARISON, "{0}={1}"
)
ALL = Operator(_least, Rule.PLAIN, "AND({all})", "all of ({all})")
ANY = Operator(_most, Rule.PLAIN, "OR({all})", "any of ({all})")
NOT = Operator(lambda a: 1 - a, Rule.PLAIN, "NOT({0})", "not ({0})")
WHEN = Operator(_when, Rule.BRANCH, "IF({0},{1},{2})", "({1} if {0}, otherwise {2})")
IS_KNOWN = Operator(lambda a: np.float64(1) * (a == a), Rule.ANY, "ISNUMBER({0})", "({0} is known)")
KNOWN_OR = Operator(_known_or, Rule.SAME, "IFERROR({0},{1})", "({0}, or {1} if unknown)")
