"""An evaluated sheet: its values as numbers and as text, where each came from, and what its checks say."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from planner.records import record
from planner.sheet.builder import Sheet
from planner.sheet.evaluation import Array, upstream, vary
from planner.sheet.expressions import Call, Expr
from planner.sheet.formatting import NONE, UNKNOWN, describe, format_number
from planner.sheet.lines import Check, Formula, Input, Line, LinkedInput, Setting, Severity, Worded
from planner.sheet.operators import KNOWN_OR, WHEN, Number
from planner.sheet.sources import COMPUTED, Confidence, Source
from planner.sheet.value_text import read_value

Key = str | Line

_CHECK_WORDS = {True: "ok", False: "fails", None: "not tested"}
_ENTERED = Source("Entered in this plan", Confidence.ENTERED)
_SOLVED = Source("Solved for this design", Confidence.SOLVED)
_ASSUMED = Source("Planning assumption", Confidence.ASSUMED)


@record
class Finding:
    """What one check says. `ok` is None when an unknown value keeps it from being tested."""

    check: Check
    ok: bool | None
    severity: Severity
    cause: str
    advice: str = ""

    @property
    def message(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    sheet: Sheet
    values: Mapping[str, Number]
    entered: Mapping[str, float]
    """The user's inputs and overrides. A key ending in `.low` or `.high` is one end of an input's range."""
    solved: Mapping[str, float]

    def line(self, key: Key) -> Line:
        return self.sheet[key] if isinstance(key, str) else key

    def __getitem__(self, key: Key) -> float:
        """In base units, and NaN where unknown."""
        return float(self.values[self.line(key).key])

    def plain(self, key: Key) -> float | str | bool | None:
        """The value as JSON gives it."""
        line = self.line(key)
        if isinstance(line, Setting):
            return line.value
        value = self[line]
        if not math.isfinite(value):
            return None
        if isinstance(line, Worded):
            return line.options[int(value)]
        if isinstance(line, Check):
            return bool(value)
        return int(value) if value.is_integer() and abs(value) < 2**53 else value

    def as_data(self) -> dict[str, Any]:
        """What `calc --json` prints. A check that could not be tested is not ok."""
        return {
            "values": {line.key: self.plain(line) for line in self.sheet if not isinstance(line, Check)},
            "checks": [
                {"key": f.check.key, "ok": bool(f.ok), "severity": f.severity.value, "message": f.message}
                for f in self.findings
            ],
        }

    def text(self, key: Key, figures: int = 3) -> str:
        """For a sentence: the value with a unit that suits its size, or the word."""
        line = self.line(key)
        return self._word(line) or describe(self[line], line.unit, self.sheet.currency, figures)

    def number(self, key: Key) -> str:
        """For a table: the value in the line's own unit, without that unit."""
        line = self.line(key)
        return self._word(line) or format_number(self[line], line.unit)

    def is_overridden(self, key: Key) -> bool:
        line = self.line(key)
        return isinstance(line, Formula) and line.key in self.entered

    def is_typed_over(self, key: Key) -> bool:
        """Overridden, and not an input that merely starts from another line, as a price does from the catalog's."""
        return self.is_overridden(key) and not isinstance(self.line(key), LinkedInput)

    def is_lacking(self, line: Line) -> bool:
        """It has no value because the hardware has no such thing, and not because nobody knows it."""
        return line.source is not None and line.source.confidence is Confidence.LACKING and math.isnan(self[line])

    def computed(self, line: Formula) -> float:
        """What the formula gives, whether or not it is overridden."""
        return self.value_of(line.expression)

    def value_of(self, expression: Expr) -> float:
        with np.errstate(all="ignore"):
            return float(expression.evaluate(self.values))

    def source(self, key: Key) -> Source:
        line = self.line(key)
        if line.key in self.entered:
            return self._preset_sources.get(line.key) or _ENTERED
        if line.key in self.solved:
            return _SOLVED
        if isinstance(line, Input) and math.isnan(line.default) and not self.is_lacking(line):
            return Source("Unknown: enter it if you have it" if line.settable else "Nothing found", Confidence.UNKNOWN)
        if isinstance(line, Formula):
            return line.source or COMPUTED
        return line.source or _ASSUMED

    def rests_on(self, key: Key, confidence: Confidence) -> list[Line]:
        """The lines of that confidence, such as estimates, behind this one."""
        line = self.line(key)
        behind = map(self.line, upstream([line], self.entered) - {line.key})
        found = (other for other in behind if self.source(other).confidence is confidence)
        return sorted(found, key=lambda other: other.position)

    def first_unknown(self, key: Key) -> Line | None:
        """The line at which an unknown value starts."""
        line = self.line(key)
        if isinstance(line, Setting) or math.isfinite(self[line]):
            return None
        if not isinstance(line, Formula) or line.key in self.entered:
            return line
        with np.errstate(all="ignore"):
            feed = self._unknown_feed(line.expression)
        return line if feed is None else self.first_unknown(feed)

    def _unknown_feed(self, expression: Expr) -> Line | None:
        if isinstance(expression, Line):
            return expression
        if not isinstance(expression, Call):
            return None
        arguments = expression.arguments
        if expression.operator is KNOWN_OR:
            arguments = arguments[1:]
        elif expression.operator is WHEN and math.isfinite(condition := arguments[0].evaluate(self.values)):
            arguments = (arguments[1 if condition else 2],)
        unknown = next((part for part in arguments if not math.isfinite(part.evaluate(self.values))), None)
        return None if unknown is None else self._unknown_feed(unknown)

    def range(self, key: Key) -> tuple[float, float] | None:
        """The low and high of an uncertain input. Declared ends move in proportion with an entered value."""
        line = self.line(key)
        if not isinstance(line, Input | LinkedInput) or not math.isfinite(value := self[line]):
            return None
        if isinstance(line, LinkedInput):
            declared = [value * multiple for multiple in line.spread]
        else:
            factor = value / line.default if line.default > 0 else 1.0
            declared = [value if end is None else end * factor for end in (line.low, line.high)]
        low, high = (
            self.entered.get(f"{line.key}.{end}", at) for end, at in zip(("low", "high"), declared, strict=True)
        )
        low, high = max(min(low, value), line.minimum), min(max(high, value), line.maximum)
        return (low, high) if low < high else None

    def vary(self, changes: Mapping[str, ArrayLike], wanted: Sequence[str]) -> dict[str, Array]:
        """The wanted lines over arrays of changed values, in base units. Overrides and solved layouts stay put."""
        return vary(self.sheet, self.values, changes, wanted, self.entered)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(map(self.finding, self.sheet.checks))

    @cached_property
    def problems(self) -> tuple[Finding, ...]:
        return self.problems_among(self.sheet.checks)

    def problems_among(self, checks: Iterable[Check]) -> tuple[Finding, ...]:
        """Those that fail or cannot be tested, the gravest first."""
        order = list(Severity)
        found = (self.finding(check) for check in checks if self.values[check.key] != 1)
        return tuple(sorted((f for f in found if not f.ok), key=lambda f: order.index(f.severity)))

    def finding(self, check: Check) -> Finding:
        if (unknown := self.first_unknown(check)) is not None:
            severity = Severity.NOTE if check.severity is Severity.NOTE else Severity.WARNING
            return Finding(check, None, severity, f"Not tested: {check.label}. “{unknown.label}” is unknown.")
        if self[check]:
            return Finding(check, True, check.severity, f"{check.label}.")
        with np.errstate(all="ignore"):
            failing = ", ".join(name for name, holds in check.parts.items() if holds.evaluate(self.values) == 0)
        quoted = list(map(self.text, check.quoted))
        cause, advice = (text.format(*quoted, failing=failing) for text in (check.cause, check.advice))
        return Finding(check, False, check.severity, cause, advice)

    def _word(self, line: Line) -> str:
        if isinstance(line, Setting):
            return line.shown
        if isinstance(line, Check):
            return _CHECK_WORDS[None if math.isnan(self[line]) else bool(self[line])]
        if isinstance(line, Worded):
            return str(self.plain(line) or UNKNOWN)
        return NONE if self.is_lacking(line) else ""

    @cached_property
    def _preset_sources(self) -> dict[str, Source]:
        """An entered value keeps its preset's source for as long as all of that preset's values stand."""
        sources: dict[str, Source] = {}
        for menu in self.sheet.menus.values():
            preset = menu.presets.get(self.preset_in_force(menu.key) or "")
            if preset and preset.source:
                sources.update(dict.fromkeys(preset.values, preset.source))
        return sources

    def preset_in_force(self, menu_key: str) -> str | None:
        for name, preset in self.sheet.menus[menu_key].presets.items():
            if all(
                math.isclose(self[key], read_value(self.sheet[key], text, self.sheet.currency))
                for key, text in preset.values.items()
            ):
                return name
        return None
