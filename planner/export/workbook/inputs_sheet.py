"""The Inputs sheet: every assumption, with its range and its source."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells, is_entered
from planner.export.workbook.outline import by_owner, unit_label
from planner.export.workbook.sentences import Words, group_title, joined, line_label, with_owner
from planner.report.pages.fleet_groups import KINDS, owned_first
from planner.sheet import Formula, Line, LinkedInput, Setting, Topic
from planner.sizing.prices_in_force import prices_in_force

WIDTHS = (52, 21, 14, 13, 13, 21, 54, 11, 40)
BRIEF_WIDTHS = (55, 12, 14, 62, 11, 40)
InputGroups = list[tuple[Words, Sequence[Line]]]
_ENDS = ("Low", "High")
_NOT_IN_BRIEF = (*_ENDS, "Basis")
_GLOSSES = {"site.pue": " (facility power over IT power)"}
"""For the terms of art that finance meets in the brief workbook."""
_HEADINGS = ("Input", "Value", "Unit", "Low", "High", "Basis", "Source", "Date", "Name in formulas")
_FIRST = ("budget.first_year", "demand.growth", "site.energy_price", "budget.limit")
_TOPICS = (Topic.BUDGET, Topic.FLEET, Topic.CENTER, Topic.FIT, Topic.KV_CACHE, Topic.CHECKPOINTS, Topic.DESIGN)
"""Those that finance changes come first."""


def write_inputs(canvas: Canvas, cells: LineCells, model: ExportedDesign, chosen: InputGroups | None = None) -> None:
    """Every input with its low and high, unless some are `chosen`."""
    canvas.printed_columns -= 1
    if is_brief := canvas.book.is_brief:
        advice = "Violet ones were settled by the engineering. About says what needs a new export."
    else:
        advice = "Low and high go back to the application's risk study; no formula here reads them."
    canvas.start("Inputs", f"Change the blue figures, and the other sheets follow. {advice}")
    headings = [heading for heading in _HEADINGS if not (is_brief and heading in _NOT_IN_BRIEF)]
    canvas.headings(headings, right=[at for at, heading in enumerate(headings, 1) if heading in ("Value", *_ENDS)])
    canvas.freeze_header()
    in_force = prices_in_force(model.sized)
    for title, members in chosen or _all_inputs(model, in_force):
        canvas.across(title, styles.GROUP)
        for line in members:
            _write_input(canvas, cells, model, line, in_force.get(line))


def _all_inputs(model: ExportedDesign, in_force: Mapping[Line, Line]) -> InputGroups:
    sized, leading = model.sized, _leading(model)
    if quoted := sorted({line for line in in_force.values() if not is_entered(line)}, key=attrgetter("position")):
        leading.insert(1, ("Your prices and quotes", quoted))
    first = {line for _, lines in leading for line in lines}
    rest = [line for line in sized.sheet if is_entered(line) and line not in first]
    return leading + [
        (joined(f"{topic}  ·  ", with_owner(model, owner, heading)), members)
        for topic in _TOPICS
        for (owner, heading), members in by_owner(sized, (line for line in rest if line.topic is topic)).items()
    ]


def _leading(model: ExportedDesign) -> InputGroups:
    """What is most often changed: a few of the plan's inputs, the size and years of each group, and the money."""
    sized = model.sized
    groups: InputGroups = [("Main inputs", [sized.line(key) for key in _FIRST])]
    for group in owned_first(sized):
        span, system = group.span, sized.line(group.s.key("system"))
        lines = (system, group.hardware.nodes, span.first_year, span.life, span.last_year)
        groups.append((joined(f"{KINDS[group.owned]}  ·  ", group_title(model, group.id)), lines))
    return [*groups, ("Money by year", list(sized.parts.budget.limits.available))]


def source_text(model: ExportedDesign, line: Line) -> str:
    if line.key in model.sized.solved:
        return "Solved by the application. Solving it again needs a new export."
    if isinstance(line, Setting):
        return "Changing this needs a new export."
    if isinstance(line, LinkedInput) and not model.sized.is_overridden(line):
        return f"{line.help} Type over the formula to set it."
    if line.key not in model.sized.entered and any(line is each for each in model.sized.parts.budget.limits.available):
        return "Not entered. It counts as 0 once any year has a figure."
    return model.sized.source(line).name


def _is_away_from_owner(model: ExportedDesign, line: Line) -> bool:
    """In the brief workbook a workload's inputs, and a group's under a funder, have no heading to name the owner."""
    parts = model.sized.parts
    if line.owner in parts.groups:
        return any(line is funder.share_of(line.owner) for funder in parts.finance.funders.values())
    return any(line.owner == workload.id for workload in model.sized.plan.workloads)


def _write_input(canvas: Canvas, cells: LineCells, model: ExportedDesign, line: Line, replaced_by: Line | None) -> None:
    source, is_quoted = model.sized.source(line), not is_entered(line)
    names_owner = _is_away_from_owner(model, line) if canvas.book.is_brief else is_quoted
    label = with_owner(model, line.owner, line.label) if names_owner else line_label(model, line)
    canvas.put(1, joined(label, _GLOSSES.get(line.key, "")) if canvas.book.is_brief else label)
    if is_quoted:
        assert isinstance(line, Formula)
        cells.override(canvas, 2, model, line)
    else:
        cells.entered(canvas, 2, model, line)
    canvas.put(3, unit_label(line, model.currency), styles.NOTE)
    if not canvas.book.is_brief:
        cells.ends(canvas, 4, model, line)
    basis = "setting" if isinstance(line, Setting) else source.confidence.value
    cited = source_text(model, line)
    if replaced_by is not None:
        basis, cited = "not in force", f"It counts only if “{replaced_by.label}”, above, is emptied. {cited}"
    at = canvas.printed_columns - 2
    links = source.links if cited == source.name else ()
    if not canvas.book.is_brief:
        canvas.put_note(at, basis)
    elif cited == source.name:
        cited = str(replace(source, date=""))
    canvas.put_note(at + 1, cited, links)
    canvas.put_note(at + 2, source.date)
    canvas.put_note(at + 3, "" if isinstance(line, Setting) else line.key)
    if not is_quoted:
        cells.watch_row(canvas, at + 3, model, line)
    canvas.next_row()
