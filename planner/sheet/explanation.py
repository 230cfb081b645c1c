"""Why a number is what it is: the formula in words, the same with the numbers in, and what it rests on."""

import math
from collections.abc import Callable
from operator import attrgetter

import numpy as np

from planner.records import record
from planner.sheet import operators as op
from planner.sheet.expressions import Call, Constant, Expr, Term, Word, call
from planner.sheet.formatting import describe
from planner.sheet.lines import Check, Formula, Line, Outcome, lines_in
from planner.sheet.printing import Text, fill_in
from planner.sheet.result import Key, Result
from planner.sheet.sources import Confidence, Source

_OPPOSITES = {
    op.AT_MOST: "{0} > {1}",
    op.AT_LEAST: "{0} < {1}",
    op.ABOVE: "{0} ≤ {1}",
    op.BELOW: "{0} ≥ {1}",
    op.EQUAL: "{0} is not {1}",
    op.IS_KNOWN: "{0} is unknown",
    op.NOT: "{0}",
}


@record
class Explanation:
    line: Line
    value: str
    source: Source
    in_words: str = ""
    in_numbers: str = ""
    conditions: tuple[str, ...] = ()
    """The choices that picked this form of the formula, such as "ZeRO stage ≥ 1"."""
    feeds: tuple[Line, ...] = ()
    estimates: tuple[Line, ...] = ()
    remark: str = ""


def explain(result: Result, key: Key, name: Callable[[Line], str] = attrgetter("label")) -> Explanation:
    line = result.line(key)
    value, source = result.text(line, figures=4), result.source(line)
    if not isinstance(line, Formula):
        ends = [describe(end, line.unit, result.sheet.currency) for end in result.range(line) or ()]
        return Explanation(line, value, source, remark=f"Likely between {ends[0]} and {ends[1]}." if ends else "")
    decided: list[tuple[Expr, bool]] = []
    taken = _branches_taken(_as_read(line, result), result, decided)
    currency = result.sheet.currency
    # Of a list of alternatives, only the one that holds is worth reading.
    decided = [(c, holds) for c, holds in decided if holds or not (isinstance(line, Outcome) or _picks_a_word(c))]
    conditions = [
        _condition_words(_branches_taken(condition, result, []), holds, name, currency) for condition, holds in decided
    ]
    read = (taken, *(c for c, _ in decided), *[line.expression] * (line.spelled_out is not None))
    return Explanation(
        line,
        value,
        source,
        in_words=_words(taken, name, currency).text,
        in_numbers=_words(taken, lambda feed: result.text(feed, figures=4), currency, in_words=False).text,
        conditions=tuple(dict.fromkeys(conditions)),
        feeds=tuple(dict.fromkeys(feed for part in read for feed in lines_in(part))),
        estimates=tuple(result.rests_on(line, Confidence.ESTIMATE)),
        remark=_remark(result, line),
    )


def _condition_words(condition: Expr, holds: bool, name: Callable[[Line], str], currency: str) -> str:
    """One that does not hold is turned round, so that it reads as a fact."""
    if holds:
        return _words(condition, name, currency).text
    if isinstance(condition, Call) and condition.operator in _OPPOSITES:
        arguments = (_words(argument, name, currency).text for argument in condition.arguments)
        return _OPPOSITES[condition.operator].format(*arguments)
    return f"it is not so that {_words(condition, name, currency).text}"


def _as_read(line: Formula, result: Result) -> Expr:
    """An override of a step that the spelled-out form skips makes that form untrue."""
    if line.spelled_out is not None and math.isclose(result.value_of(line.spelled_out), result.computed(line)):
        return line.spelled_out
    return line.expression


def _remark(result: Result, line: Formula) -> str:
    if result.is_overridden(line):
        computed = describe(result.computed(line), line.unit, result.sheet.currency, 4)
        is_read = any(line in other.feeds for other in result.sheet)
        return f"Overridden. The formula gives {computed}." + " No other line reads this one." * (not is_read)
    if isinstance(line, Check):
        return next(finding.message for finding in result.findings if finding.check is line)
    if (unknown := result.first_unknown(line)) is None:
        return ""
    if unknown is line and line.unit.calendar:
        return "There is no such year in this plan."
    cause = "has no value here, as when dividing by zero" if isinstance(unknown, Formula) else "is unknown"
    return f"Cannot be computed: “{unknown.label}” {cause}."


def _picks_a_word(condition: Expr) -> bool:
    return isinstance(condition, Call) and isinstance(condition.arguments[-1], Word)


def _branches_taken(expression: Expr, result: Result, decided: list[tuple[Expr, bool]]) -> Expr:
    """The expression with each `when` replaced by the branch in force, which is all that a reader needs."""
    if not isinstance(expression, Call):
        return expression
    if expression.operator in (op.WHEN, op.KNOWN_OR):
        with np.errstate(all="ignore"):
            first = float(expression.arguments[0].evaluate(result.values))
        if expression.operator is op.KNOWN_OR:
            if math.isnan(first):
                decided.append((call(op.IS_KNOWN, expression.arguments[0]), False))
            return _branches_taken(expression.arguments[math.isnan(first)], result, decided)
        if not math.isnan(first):
            decided.append((expression.arguments[0], bool(first)))
            return _branches_taken(expression.arguments[1 if first else 2], result, decided)
    arguments = tuple(_branches_taken(argument, result, decided) for argument in expression.arguments)
    return Call(expression.operator, arguments, expression.dimension)


def _words(expression: Expr, name: Callable[[Line], str], currency: str, *, in_words: bool = True) -> Text:
    if isinstance(expression, Line):
        return Text(name(expression))
    if isinstance(expression, Word) or (in_words and isinstance(expression, Term)):
        return Text(expression.text)
    if isinstance(expression, Constant):
        return Text(describe(expression.value, expression.unit, currency, figures=6))
    assert isinstance(expression, Call)
    arguments = [_words(argument, name, currency, in_words=in_words) for argument in expression.arguments]
    return fill_in(expression.operator, expression.operator.words, arguments, "; ")
