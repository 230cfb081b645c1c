"""Small pieces that every page's sentences and charts share."""

from collections.abc import Iterable, Sequence

import numpy as np

from planner.report.charts.kinds import BarSeries, Curve, Rule, Sweep
from planner.report.charts.palette import Hue
from planner.report.page import Figure, Verdict
from planner.sheet import Line, Severity, Topic
from planner.sheet.evaluation import Array
from planner.sheet.formatting import describe, without_unit
from planner.sheet.result import Finding, Key
from planner.sizing.evaluated_design import EvaluatedDesign

CURVE_POINTS = 25
NO_PRICE = "The servers have no price. Enter a quote."
HEADLINE_LENGTH = 100
"""The characters that fit one line of the banner in a window 1366 pixels wide."""


def figure(sized: EvaluatedDesign, key: Key, caption: str) -> Figure:
    return Figure(sized.text(key), caption, sized.line(key).key)


def said(sized: EvaluatedDesign, value: float, like: Key) -> str:
    """A value that is not on the sheet, worded as that line's would be."""
    return describe(value, sized.line(like).unit, sized.sheet.currency)


def amount(sized: EvaluatedDesign, key: Key) -> str:
    """The figure of a sentence that words the unit for itself: $2.10 an H100-hour."""
    return without_unit(sized[key], sized.line(key).unit, sized.sheet.currency)


def listed(texts: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def in_turn(*sentences: str) -> str:
    """One after another, without those that are empty."""
    return " ".join(filter(None, map(str.strip, sentences)))


def cut_short(text: str, most: int) -> str:
    """Between words, since "202…" reads as another number. Only a first word that is too long is itself cut."""
    if len(text) <= most:
        return text
    return f"{text[:most].rpartition(' ')[0].rstrip(' ,;:+×') or text[: most - 1].rstrip()}…"


def problems_on(sized: EvaluatedDesign, topic: Topic, workload: str = "") -> list[Finding]:
    """Errors and warnings of one page, the gravest first."""
    checks = (check for check in sized.sheet.checks if check.topic is topic and workload in ("", check.owner))
    return [finding for finding in sized.problems_among(checks) if finding.severity is not Severity.NOTE]


def objection(sized: EvaluatedDesign, *keys: str) -> str:
    """The message of the first of these checks that fails, to follow a sentence that it would otherwise belie."""
    found = sized.problems_among(check for check in sized.sheet.checks if check.key in keys)
    return next((f" {finding.message}" for finding in found if finding.ok is False), "")


def verdict_of(problems: Sequence[Finding]) -> Verdict:
    if not problems:
        return Verdict.GOOD
    return Verdict.BAD if problems[0].severity is Severity.ERROR else Verdict.CAUTION


def series(sized: EvaluatedDesign, name: str, lines: Iterable[Line | None], hue: Hue) -> BarSeries:
    """One bar for each line, live in the workbook. None leaves a gap."""
    live = list(lines)
    return BarSeries(name, [np.nan if line is None else sized[line] for line in live], hue, live)


def rule(sized: EvaluatedDesign, label: str, line: Line, *, vertical: bool = False) -> Rule:
    return Rule(f"{label}: {sized.text(line)}", sized[line], "x" if vertical else "y", line, label)


def swept(sized: EvaluatedDesign, name: str, x: Line, over: Array, y: Line, hue: Hue) -> Curve:
    values = sized.vary({x.key: over}, [y.key])[y.key]
    return Curve(name, over.tolist(), values.tolist(), hue, sweep=Sweep(x.key, y.key))


def point(sized: EvaluatedDesign, name: str, x: Line, y: Line, hue: Hue = Hue.INK) -> Curve:
    return Curve(name, [sized[x]], [sized[y]], hue, "points", live=[(x, y)])


def log_steps(low: float, high: float, *, whole: bool = False) -> Array:
    steps = np.geomspace(low, high, CURVE_POINTS)
    return np.unique(np.maximum(steps.round(), 1)) if whole else steps
