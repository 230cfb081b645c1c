"""What-if questions in words and charts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from planner.progress import Progress, ignore_progress
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, HeatMap, Notice, Plot
from planner.report.charts.palette import Hue
from planner.report.line_names import full_label, shared_label
from planner.report.page import Answer, Figure, Verdict
from planner.report.wording import said
from planner.sheet import Line, Severity
from planner.sheet import units as u
from planner.sheet.evaluation import Array
from planner.sheet.formatting import describe, without_unit
from planner.sheet.lines import Worded
from planner.sheet.units import FRACTION
from planner.sheet.value_text import write_value
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import errors, ranking_line, renting_line
from planner.studies.what_if import Goal, Probe, Span

_POINTS, _SOLVED_POINTS, _CELLS = 81, 17, 7
_SLIDER_STEPS = 101


@dataclass(frozen=True)
class WhatIfQuestion:
    probe: Probe
    spans: Sequence[Span]
    """One or two. The first runs along the charts' horizontal axis."""


def value_text(sized: EvaluatedDesign, line: Line, value: float) -> str:
    return line.options[int(value)] if isinstance(line, Worded) and math.isfinite(value) else said(sized, value, line)


def slider_values(sized: EvaluatedDesign, span: Span, also: float) -> list[float]:
    """Round values across the span, with `also` among them if it is known."""
    steps = span.round_steps(_SLIDER_STEPS).tolist()
    return sorted({*steps, also} if math.isfinite(also) else set(steps))


def _changed(sized: EvaluatedDesign, tried: Mapping[str, float]) -> dict[str, float]:
    return {key: value for key, value in tried.items() if value != sized[key]}


def typed_changes(probe: Probe, tried: Mapping[str, float]) -> dict[str, str]:
    """The edit that puts the tried values into the plan."""
    changes = probe.with_twins(_changed(probe.sized, tried))
    return {key: write_value(probe.sized.line(key), value) for key, value in changes.items()}


def what_if_answer(question: WhatIfQuestion, tried: Mapping[str, float]) -> Answer:
    probe, sized, result = question.probe, question.probe.sized, question.probe.result
    label, planned, value = full_label(sized, result), sized[result], float(probe.at(tried))
    against = _against(probe, rent := float(_renting(probe, tried)))
    if not (changes := _changed(sized, tried)):
        headline, detail = (
            f"{label}: {sized.text(result)} as planned{against}.",
            "Move a slider to see what changes it.",
        )
        figures = [Figure(sized.text(result), "planned", result.key)]
        if math.isfinite(rent):
            figures.append(Figure(said(sized, rent, result), "to rent everything", renting_line(sized).key))
        return Answer(Verdict.CAUTION if rent < planned else Verdict.GOOD, headline, figures, detail)
    setting = " and ".join(
        f"“{input_name(probe, sized.line(key))}” at {value_text(sized, sized.line(key), tried[key])}" for key in changes
    )
    figures = [Figure(said(sized, value, result), "what if"), Figure(sized.text(result), "planned", result.key)]
    if math.isfinite(value - planned):
        sign, gap = "−" if value < planned else "+", abs(value - planned)
        figures.append(Figure(sign + said(sized, gap, result), "change"))
        figures += [Figure(sign + describe(gap / abs(planned), FRACTION), "of the planned")] if planned else []
    broken = _newly_failing(probe, tried)
    warning = f" That fails: {'; '.join(broken[:2])}." if broken else ""
    headline, detail = f"{label}: {said(sized, value, result)}{against}.", f"That is with {setting}.{warning}"
    return Answer(Verdict.CAUTION if broken or rent < value else Verdict.GOOD, headline, figures, detail)


def _renting(probe: Probe, changes: Mapping[str, ArrayLike]) -> Array:
    """What the cloud costs under the same changes. Unknown unless the result is the one that ranks designs."""
    if probe.result is not ranking_line(probe.sized):
        return np.array(math.nan)
    return Probe(probe.sized, renting_line(probe.sized)).at(changes)


def _against(probe: Probe, rent: float) -> str:
    return f", against {said(probe.sized, rent, probe.result)} for renting everything" if math.isfinite(rent) else ""


def _newly_failing(probe: Probe, tried: Mapping[str, float]) -> list[str]:
    sized = probe.sized
    passing = [f.check for f in sized.findings if f.ok and f.severity is Severity.ERROR]
    if probe.solving:
        failing = {finding.check.key for finding in errors(edit(sized, typed_changes(probe, tried)))}
    else:
        varied = sized.vary(probe.with_twins(tried), [check.key for check in passing])
        failing = {key for key, holds in varied.items() if holds == 0}
    return [f"“{full_label(sized, check)}”" for check in passing if check.key in failing]


def held_note(probe: Probe) -> str:
    solved = probe.solved_lines()
    if not solved:
        return "This result does not depend on how a model is split over GPUs."
    if probe.solving:
        return "The best way to split each model over GPUs is found again at each point."
    names = ", ".join(dict.fromkeys(line.label for line in solved[:3]))
    return f"These automatic choices stay as planned: {names}{' and more' * (len(solved) > 3)}."


def input_name(probe: Probe, line: Line) -> str:
    """One that moves several groups' lines is not named after the first of them."""
    return shared_label(probe.sized, line, len(probe.with_twins({line.key: 0})))


def goal_text(probe: Probe, line: Line, goal: Goal) -> str:
    sized = probe.sized
    value, result = value_text(sized, line, goal.value), said(sized, goal.result, probe.result)
    return f"{value} gives {result}." if goal.exact else f"No value gives exactly that. {value} is nearest: {result}."


def sweep_chart(question: WhatIfQuestion, tried: Mapping[str, float], progress: Progress = ignore_progress) -> Chart:
    """Along the first input, with the second at its tried value."""
    probe, sized, (span, *others) = question.probe, question.probe.sized, question.spans
    line, result = span.line, probe.result
    x_label, y_label = input_name(probe, line), full_label(sized, result)
    subject, steps = f"{y_label}, by {x_label}", span.steps(_SOLVED_POINTS if probe.solving else _POINTS)
    values = probe.at({**tried, line.key: steps}, progress)
    if not np.isfinite(values).any():
        return Notice(subject, f"“{y_label}” is unknown at every one of these values.")
    held = ", with models split as planned" if probe.solved_lines() and not probe.solving else ""
    finding, y = _extent(sized, result, values) + held, Axis(y_label, result.unit)
    if isinstance(line, Worded):
        return Bars(subject, finding, line.options, y, [BarSeries(y_label, _gapped(values), Hue.BLUE)])
    moved = [other.line for other in others if tried[other.line.key] != sized[other.line]]
    name = "".join(f"{other.label} at {value_text(sized, other, tried[other.key])}" for other in moved)
    curves = [Curve(name or y_label, steps.tolist(), _gapped(values), Hue.BLUE)]
    if moved:
        as_planned = _gapped(probe.at({line.key: steps}, progress))
        curves.append(Curve(f"{moved[0].label} as planned", steps.tolist(), as_planned, Hue.SKY, "dashed"))
    if np.isfinite(rents := _renting(probe, {**tried, line.key: steps})).any():
        curves.append(Curve("Rent everything", steps.tolist(), _gapped(rents), Hue.GREY, "dashed"))
    if span.low <= sized[line] <= span.high:
        curves.append(Curve("Planned", [sized[line]], [sized[result]], Hue.INK, "points"))
    if _changed(sized, tried):
        value = float(probe.at(tried))
        curves.append(Curve("What if", [tried[line.key]], [value], Hue.ORANGE, "points", [said(sized, value, result)]))
    return Plot(subject, finding, Axis(x_label, line.unit, span.is_wide), y, curves)


def heat_map(question: WhatIfQuestion, progress: Progress = ignore_progress) -> Chart:
    probe, sized, (across, down) = question.probe, question.probe.sized, question.spans
    columns, rows = across.round_steps(_CELLS), down.round_steps(_CELLS)[::-1]
    values = probe.at({across.line.key: columns, down.line.key: rows[:, None]}, progress)
    label, x_label, y_label = (input_name(probe, line) for line in (probe.result, across.line, down.line))
    subject = f"{label}, by {x_label} and {y_label}"
    if not np.isfinite(values).any():
        return Notice(subject, f"“{label}” is unknown at every one of these values.")
    return HeatMap(
        subject,
        f"With both: {_extent(sized, probe.result, values)}",
        [value_text(sized, across.line, value) for value in columns.tolist()],
        [value_text(sized, down.line, value) for value in rows.tolist()],
        [_gapped(row) for row in values],
        [[_cell_text(sized, value, probe.result) for value in row] for row in values.tolist()],
        Axis(label, probe.result.unit),
        x_label,
        y_label,
    )


def _cell_text(sized: EvaluatedDesign, value: float, result: Line) -> str:
    """A cell has little room, and the title gives the unit."""
    hourly = (u.MONEY_PER_GPU_HOUR, u.MONEY_PER_H100_HOUR, u.USD.per(u.GPU_HOURS))
    wording = without_unit if result.unit in hourly else describe
    return wording(value, result.unit, sized.sheet.currency)


def _extent(sized: EvaluatedDesign, result: Line, values: Array) -> str:
    known = values[np.isfinite(values)]
    least, most = said(sized, known.min(), result), said(sized, known.max(), result)
    return f"{full_label(sized, result)} " + (f"stays at {least}" if least == most else f"runs from {least} to {most}")


def _gapped(values: Array) -> list[float]:
    return [value if math.isfinite(value) else math.nan for value in values.tolist()]
