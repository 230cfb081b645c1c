"""Building a sheet, one line at a time. A line can refer only to earlier ones, so there are no cycles."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from planner.errors import InputError, did_you_mean
from planner.records import record
from planner.sheet.by_year import ByYear
from planner.sheet.expressions import Expr, Operand, Word, as_expression, is_zero
from planner.sheet.functions import all_of, holds, when
from planner.sheet.last_answer import LastAnswer
from planner.sheet.lines import (
    Check,
    Choice,
    Formula,
    Input,
    Line,
    LinkedInput,
    Outcome,
    Preset,
    PresetMenu,
    Scope,
    Setting,
    Severity,
    Topic,
)
from planner.sheet.origin import caller
from planner.sheet.sources import Fact, Source
from planner.sheet.units import RATIO, Unit, UnitError

AnyLine = TypeVar("AnyLine", bound=Line)
Options = Sequence[str] | dict[str, str]
"""The words to choose from, or each word with its meaning."""


class Sheet:
    """Every line of one design, in the order of evaluation."""

    def __init__(self) -> None:
        self.lines: dict[str, Line] = {}
        self.menus: dict[str, PresetMenu] = {}
        self.rows: dict[str, ByYear] = {}
        self.checks: list[Check] = []
        self.refusals: list[Check] = []
        """A plan that fails one of these makes no sense, so the edit is refused. A workbook can only show it."""
        self.currency = "USD"
        self.paths: dict[object, Any] = {}
        """Remembered by `evaluation.lines_between`: charts ask for the same ones after every edit."""
        self.varied: dict[object, LastAnswer[tuple[object, Any]]] = {}
        """Remembered by `evaluation.vary_again`."""

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines.values())

    def __contains__(self, key: str) -> bool:
        return key in self.lines

    def __getitem__(self, key: str) -> Line:
        if key not in self.lines:
            raise InputError(f"{key}: there is no such key.{did_you_mean(key, [*self.lines, *self.menus])}")
        return self.lines[key]

    def add(self, line: AnyLine) -> AnyLine:
        if line.key in self.lines:
            raise ValueError(f"{line.key} is defined twice.")
        line.position = len(self.lines)
        line.ancestry = 1 << line.position
        for feed in line.feeds:
            line.ancestry |= feed.ancestry
        self.lines[line.key] = line
        return line

    def row_of(self, line: Line) -> ByYear:
        """For a line that has a year."""
        return self.rows[line.key.removesuffix(f"_{line.year}")]

    def section(self, stem: str, topic: Topic, heading: str = "", owner: str = "") -> "Section":
        return Section(self, stem, topic, heading, owner)


@record
class Section:
    """Adds lines whose keys are `<prefix><stem>.<name>`, under one heading of one tab."""

    sheet: Sheet
    stem: str
    topic: Topic
    heading: str
    owner: str = ""
    prefix: str = ""
    """Sets a group's keys apart from the first purchase's."""
    scope: Scope | None = None
    """Overrules the scope of every line: all of an owned group belongs to the plan."""
    applies: Expr | None = None
    """Checks pass while this does not hold, as for a group with no nodes."""

    def under(self, heading: str, topic: Topic | None = None) -> "Section":
        return replace(self, heading=heading, topic=topic or self.topic)

    def beside(self, stem: str) -> "Section":
        return replace(self, stem=stem)

    def scoped(self, scope: Scope) -> "Section":
        return replace(self, scope=scope)

    def checked_while(self, condition: Expr | None) -> "Section":
        return replace(self, applies=condition)

    def key(self, name: str) -> str:
        return f"{self.prefix}{self.stem}.{name}"

    def input(
        self,
        name: str,
        label: str,
        unit: Unit,
        default: float | None,
        help: str,
        *,
        minimum: float = 0.0,
        maximum: float = math.inf,
        positive: bool = False,
        between: tuple[float, float] | None = None,
        source: Source | None = None,
        scope: Scope = Scope.PLAN,
        optional: bool = False,
        auto: bool = False,
    ) -> Input:
        """Numbers are given in `unit`. `between` is the low and high of an uncertain input; no default is unknown."""
        low, high = (between[0] * unit.scale, between[1] * unit.scale) if between else (None, None)
        return self._add(
            Input(
                *self._heading(name, label, unit, help),
                source=source,
                scope=Scope.DESIGN if auto else scope,
                default=math.nan if default is None else default * unit.scale,
                minimum=minimum * unit.scale,
                maximum=maximum * unit.scale,
                positive=positive,
                low=low,
                high=high,
                optional=optional or default is None,
                auto=auto,
            )
        )

    def fact(self, name: str, label: str, unit: Unit, fact: Fact, help: str, *, required: bool = False) -> Input:
        """A catalog figure, which a design may replace. A `required` one can be neither zero nor unknown."""
        return self._add(
            Input(
                *self._heading(name, label, unit, help),
                source=fact.source,
                default=math.nan if fact.value is None else fact.value,
                positive=required,
                low=fact.low,
                high=fact.high,
                optional=not required,
                entry=fact.entry,
            )
        )

    def choice(
        self,
        name: str,
        label: str,
        options: Options,
        default: str,
        help: str,
        *,
        scope: Scope = Scope.PLAN,
        auto: bool = False,
    ) -> Choice:
        words, meanings = tuple(options), _meanings(options)
        heading = self._heading(name, label, RATIO, _with_meanings(help, meanings))
        scope = Scope.DESIGN if auto else scope
        return self._add(
            Choice(*heading, scope=scope, options=words, meanings=meanings, default=words.index(default), auto=auto)
        )

    def switch(self, name: str, label: str, default: bool, help: str, *, scope: Scope = Scope.PLAN) -> Choice:
        return self.choice(name, label, ("no", "yes"), "yes" if default else "no", help, scope=scope)

    def setting(
        self,
        name: str,
        label: str,
        value: str,
        help: str,
        *,
        scope: Scope,
        shown: str = "",
        catalog_kind: str = "",
        options: Options = (),
        source: Source | None = None,
    ) -> Setting:
        return self._add(
            Setting(
                *self._heading(name, label, RATIO, _with_meanings(help, _meanings(options))),
                source=source,
                scope=scope,
                value=value,
                shown=shown or value,
                catalog_kind=catalog_kind,
                options=tuple(options),
                meanings=_meanings(options),
            )
        )

    def line(
        self,
        name: str,
        label: str,
        unit: Unit,
        formula: Operand,
        help: str,
        *,
        source: Source | None = None,
        signed: bool = False,
        settable: bool = True,
    ) -> Formula:
        heading, expression = self._heading(name, label, unit, help), _in_unit(formula, unit, self.key(name))
        return self._add(Formula(*heading, source=source, expression=expression, signed=signed, settable=settable))

    def linked_input(
        self,
        name: str,
        label: str,
        unit: Unit,
        default: Operand,
        help: str,
        *,
        minimum: float = 0.0,
        maximum: float = math.inf,
        scope: Scope = Scope.PLAN,
    ) -> LinkedInput:
        """An input whose default is a formula."""
        return self._add(
            LinkedInput(
                *self._heading(name, label, unit, help),
                scope=scope,
                expression=_in_unit(default, unit, self.key(name)),
                minimum=minimum * unit.scale,
                maximum=maximum * unit.scale,
            )
        )

    def by_year(
        self,
        name: str,
        label: str,
        unit: Unit,
        years: Iterable[int],
        formula: Callable[[int], Operand],
        help: str,
        *,
        signed: bool = False,
        settable: bool = True,
    ) -> ByYear:
        row = self.row(name, label, unit, help)
        for year in years:
            self.add_year(row, year, formula(year), signed=signed, settable=settable)
        return row

    def yearly_input(self, name: str, label: str, unit: Unit, years: Iterable[int], help: str) -> ByYear:
        """An input for each year, unknown until it is entered."""
        row = self.row(name, label, unit, help)
        for year in years:
            row.lines[year] = self.input(f"{name}_{year}", f"{label}, year {year}", unit, None, help)
            row.lines[year].year = year
        return row

    def row(self, name: str, label: str, unit: Unit, help: str) -> ByYear:
        """An empty row, for figures that read each other's earlier years. Fill it with `add_year`."""
        key = self.key(name)
        self.sheet.rows[key] = ByYear(key, label, unit, help, self.topic, self.heading, self.owner)
        return self.sheet.rows[key]

    def add_year(
        self, row: ByYear, year: int, formula: Operand, *, signed: bool = False, settable: bool = True
    ) -> Formula:
        heading = (f"{row.key}_{year}", f"{row.label}, year {year}", row.unit, row.help, row.topic, row.heading)
        expression = _in_unit(formula, row.unit, row.key)
        row.lines[year] = line = self._add(
            Formula(*heading, row.owner, year=year, expression=expression, signed=signed, settable=settable)
        )
        return line

    def outcome(self, name: str, label: str, cases: Mapping[str, Expr], otherwise: str, help: str) -> Outcome:
        """The first word whose condition holds."""
        expression: Expr = Word(len(cases), otherwise)
        for position, (word, condition) in reversed(list(enumerate(cases.items()))):
            expression = when(condition, Word(position, word), expression)
        heading = self._heading(name, label, RATIO, help)
        return self._add(Outcome(*heading, options=(*cases, otherwise), expression=expression))

    def check(
        self,
        name: str,
        label: str,
        condition: Expr,
        message: str,
        *quoted: Line,
        advice: str = "",
        severity: Severity = Severity.ERROR,
        fix: Line | None = None,
        refuses: bool = False,
    ) -> Check:
        """`label` says what holds when all is well. A condition that is unknown is reported as untested."""
        heading = self._heading(name, label, RATIO, f"Passes when this holds: {label}.")
        condition = condition if self.applies is None else when(self.applies, condition, holds(True))
        check = Check(
            *heading, expression=condition, severity=severity, cause=message, advice=advice, quoted=quoted, fix=fix
        )
        self.sheet.checks.append(check)
        if refuses:
            self.sheet.refusals.append(check)
        return self._add(check)

    def check_each(
        self,
        name: str,
        label: str,
        parts: Mapping[str, Expr],
        message: str,
        severity: Severity = Severity.WARNING,
        *,
        advice: str = "",
    ) -> Check:
        """One check over several named conditions. {failing} in the message lists those that do not hold."""
        check = self.check(name, label, all_of(*parts.values()), message, advice=advice, severity=severity)
        check.parts = parts
        return check

    def found(self, name: str, label: str, unit: Unit, help: str) -> Input:
        """What a search found. It is unknown until the search has run, and it is not live in Excel."""
        line = self.input(name, label, unit, None, help, auto=True)
        line.settable = False
        return line

    def presets(self, name: str, label: str, presets: Mapping[str, Preset], help: str) -> None:
        """Setting this key to a preset's id writes that preset's values."""
        key = self.key(name)
        self.sheet.menus[key] = PresetMenu(key, label, help, self.topic, self.heading, self.owner, presets)

    def _add(self, line: AnyLine) -> AnyLine:
        line.scope, line.origin = self.scope or line.scope, caller()
        return self.sheet.add(line)

    def _heading(self, name: str, label: str, unit: Unit, help: str) -> tuple[str, str, Unit, str, Topic, str, str]:
        return self.key(name), label, unit, help, self.topic, self.heading, self.owner


def _in_unit(formula: Operand, unit: Unit, name: str) -> Expr:
    expression = as_expression(formula)
    if expression.dimension != unit.dimension and not is_zero(expression):
        raise UnitError(f"The formula of {name} does not give {unit.symbol or 'a plain number'}.")
    return expression


def _meanings(options: Options) -> dict[str, str]:
    return options if isinstance(options, dict) else {}


def _with_meanings(help: str, meanings: Mapping[str, str]) -> str:
    return " ".join([help, *(f"“{word}”: {meaning}." for word, meaning in meanings.items())])
