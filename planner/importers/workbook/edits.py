"""The round trip: the edits that someone made in an exported workbook, ready to be taken into the plan."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path

from planner.errors import InputError
from planner.formulas.site.own_items import own_line
from planner.importers.workbook.changed_cells import ChangedCell, find_changes
from planner.importers.workbook.other_cells import AddedItem, OtherChange, find_other_changes
from planner.importers.workbook.plan_drift import Drift, has_moved, why_another_plan
from planner.importers.workbook.recorded_cells import RecordedCell, ReturnedWorkbook, is_number
from planner.plan.document import OwnLine, Plan
from planner.plan.structure import add_own_line, replace_design
from planner.report.workbook_record import Role
from planner.sheet import Input, Line, Sheet, Topic
from planner.sheet.evaluation import upstream
from planner.sheet.formatting import UNKNOWN, describe
from planner.sheet.lines import Worded
from planner.sheet.value_text import is_settable, read_value, write_value
from planner.sizing.editing import RESET_WORDS, edit
from planner.sizing.evaluated_design import EvaluatedDesign, size, size_all

_ENDS = (Role.LOW, Role.HIGH)


@dataclass(frozen=True)
class WorkbookEdit:
    design_id: str
    key: str
    label: str
    cell: str
    old: str
    """What the plan has now, for showing."""
    new: str
    """For showing."""
    text: str | None
    """For `edit`. None clears an override, or goes back to the default."""
    note: str = ""
    """What to know before taking it, such as that the plan has changed this value too."""
    this_design_only: bool = False
    """Its cell moved no other design in the workbook, and so it moves none in the plan."""
    adds: OwnLine | None = None
    """The line that the plan needs first, for a row that was added to the bill."""


@dataclass(frozen=True)
class SkippedEdit:
    design_id: str
    key: str
    label: str
    cell: str
    reason: str


@dataclass(frozen=True)
class WorkbookEdits:
    edits: tuple[WorkbookEdit, ...]
    skipped: tuple[SkippedEdit, ...]
    warning: str
    """Why the workbook seems to be another plan's."""
    pasted: Mapping[str, int]
    """By sheet, how many formulas were replaced by their own values."""


def read_workbook_edits(path: Path, sized: EvaluatedDesign) -> WorkbookEdits:
    """Every changed cell is accounted for, as an edit or as skipped with its reason. The plan is not changed."""
    book = ReturnedWorkbook(path)
    changed = find_changes(book)
    designs = {design.design.id: Drift(book, design, design.design.id) for design in size_all(sized)}
    # The plan's own inputs outlive the design with which they were exported.
    designs.setdefault(book.design_id, Drift(book, sized, book.design_id))
    edits: dict[tuple[str, str], WorkbookEdit] = {}
    skipped: dict[tuple[str, str, str], SkippedEdit] = {}

    def skip(about: WorkbookEdit | RecordedCell, cell: str, reason: str) -> None:
        skipped[about.design_id, about.key, cell] = SkippedEdit(about.design_id, about.key, about.label, cell, reason)

    for cell in changed.cells:
        design_id = cell.was.design_id
        try:
            if design_id not in designs:
                raise InputError("The plan no longer has the design that this belongs to.")
            found = _as_edit(cell, designs[design_id], is_exported=design_id == book.design_id)
        except InputError as problem:
            skip(cell.was, cell.address, problem.cause + problem.advice)
            continue
        # A line's formula is recorded after its override, and a figure typed over it is what the workbook used.
        if earlier := edits.get((found.design_id, found.key)):
            skip(earlier, earlier.cell, f"The figure typed in {found.cell} takes its place.")
        edits[found.design_id, found.key] = found
    for refused, reason in _refused(sized, list(edits.values())):
        skip(edits.pop((refused.design_id, refused.key)), refused.cell, reason)
    added, others = _added_lines(book, sized, find_other_changes(book, changed.pasted))
    return WorkbookEdits(
        (*edits.values(), *added),
        (*skipped.values(), *(SkippedEdit("", "", other.label, other.address, other.reason) for other in others)),
        why_another_plan(book, designs[book.design_id].sized),
        Counter(cell.place.sheet for cell in changed.pasted if cell.place),
    )


def _added_lines(
    book: ReturnedWorkbook, sized: EvaluatedDesign, changes: Iterable[OtherChange | AddedItem]
) -> tuple[list[WorkbookEdit], list[OtherChange]]:
    """Rows added to the bill become own lines. The rest is returned, to be listed."""
    edits, others, plan, currency = [], [], sized.plan, sized.sheet.currency
    exported_in = cell.exported if (cell := book.named("budget.currency")) else currency
    for item in changes:
        if isinstance(item, OtherChange):
            others.append(item)
            continue
        try:
            if exported_in != currency:
                raise InputError(f"The workbook has this in {exported_in}, and the plan in {currency}.")
            if any(line.name == item.label for line in sized.plan.own_lines):
                raise InputError("The plan already has an own line of this name.")
            grown = add_own_line(plan, item.label, yearly=False)
            lines = own_line(Sheet().section("own", Topic.BUDGET, ""), grown.own_lines[-1].id, item.label)
            figures = {lines.quantity: item.quantity, lines.price: item.price}
            values = {line: read_value(line, f"{figure:.15g}", currency) for line, figure in figures.items()}
        except InputError as problem:
            others.append(OtherChange(item.address, item.label[:80], problem.cause[:1].upper() + problem.cause[1:]))
            continue
        plan, note = grown, "Becomes an own line of every design, paid once at the start."
        for line, value in values.items():
            texts = ("none", _shown(line, value, currency), write_value(line, value), note * (line is lines.price))
            edits.append(
                WorkbookEdit(sized.design.id, line.key, line.label, item.address, *texts, adds=grown.own_lines[-1])
            )
    return edits, others


def apply_workbook_edits(sized: EvaluatedDesign, edits: Sequence[WorkbookEdit]) -> EvaluatedDesign:
    """Each edit is made in its own design. The current design stays the current one."""
    added = dict.fromkeys(change.adds for change in edits if change.adds)
    plan = sized.plan.changed(own_lines=(*sized.plan.own_lines, *added))
    # Other designs' years go in first and unchecked: they may make sense only once the plan's first year has moved.
    dates = [change for change in _dates(sized, edits) if change.this_design_only]
    for change in dates:
        plan = _with_design_value(plan, change)
    batches: dict[tuple[bool, str], dict[str, str | None]] = {}
    for change in edits:
        if change not in dates:
            batches.setdefault((change.this_design_only, change.design_id), {})[change.key] = change.text
    for (alone, design_id), changes in sorted(batches.items()):
        plan = edit(size(plan, design_id, sized.library, sized), changes, this_design_only=alone).plan
    edited = size(plan, sized.design.id, sized.library, sized)
    if dates:
        size_all(edited)
    return edited


def _with_design_value(plan: Plan, change: WorkbookEdit) -> Plan:
    design = plan.design(change.design_id)
    values = {key: text for key, text in {**design.values, change.key: change.text}.items() if text is not None}
    return replace_design(plan, design.changed(values=values))


def _dates(sized: EvaluatedDesign, edits: Sequence[WorkbookEdit]) -> list[WorkbookEdit]:
    """Those that a plan may refuse, although each is within its own limits. Every group's go by the same names."""
    names = {key.rpartition(".")[2] for key in upstream(sized.sheet.refusals)}
    return [change for change in edits if change.key.rpartition(".")[2] in names]


def _refused(sized: EvaluatedDesign, edits: Sequence[WorkbookEdit]) -> Iterator[tuple[WorkbookEdit, str]]:
    """Such as a last year before the first. The years of one group stand or fall together."""

    def refusal(tried: Sequence[WorkbookEdit]) -> str:
        try:
            apply_workbook_edits(sized, tried)
        except InputError as problem:
            return problem.cause
        return ""

    dates = _dates(sized, edits)
    if not dates or not refusal(dates):
        return
    by_group: dict[tuple[str, str], list[WorkbookEdit]] = {}
    for change in dates:
        by_group.setdefault((change.design_id, change.key.rpartition(".")[0]), []).append(change)
    kept: list[WorkbookEdit] = []
    for changes in by_group.values():
        if reason := refusal([*kept, *changes]):
            yield from ((change, reason) for change in changes)
        else:
            kept += changes


def _as_edit(cell: ChangedCell, drift: Drift, *, is_exported: bool) -> WorkbookEdit:
    sized = drift.sized
    line = _line_to_change(cell, sized)
    drift.refuse_if_outdated(line)
    is_end, currency = cell.was.role in _ENDS, sized.sheet.currency
    key = f"{line.key}.{cell.was.role}" if is_end else line.key
    ends = sized.range(line)
    now = ends[_ENDS.index(cell.was.role)] if is_end and ends else sized[line]
    typed = _typed(cell, line)
    if typed is None:
        if key not in sized.entered:
            raise InputError("The plan has no figure of its own here to clear.")
        if not is_exported and key not in sized.design.values:
            raise InputError("This figure belongs to the whole plan. Clear it in the application.")
        text, new = None, "the formula" if cell.was.role is Role.OVERRIDE else "the default"
    else:
        try:
            value = read_value(line, typed, currency)
        except InputError as problem:
            reason = problem.cause + problem.advice
            raise InputError(reason[:1].upper() + reason[1:]) from None
        pins_a_formula = cell.was.role in (Role.OVERRIDE, Role.LINKED) and key not in sized.entered
        if _equal(value, now) and not pins_a_formula:
            raise InputError("The plan already has this value.")
        text, new = write_value(line, value), _shown(line, value, currency)
    label = ": ".join(filter(None, (sized.owner(line), sized.label(line)))) + f", {cell.was.role}" * is_end
    old = "none" if is_end and not ends else _shown(line, now, currency)
    former = drift.former_name(line)
    note = " ".join(filter(None, (_note(cell, sized, line, now), former and f"It was made on “{former}”.")))
    return WorkbookEdit(sized.design.id, key, label, cell.address, old, new, text, note, not is_exported)


def _line_to_change(cell: ChangedCell, sized: EvaluatedDesign) -> Line:
    if not cell.address:
        raise InputError("The cell has been deleted.")
    if cell.is_astray:
        raise InputError("The row is now about another line, as happens when rows are sorted.")
    if (line := sized.sheet.lines.get(cell.was.key)) is None:
        raise InputError("The plan no longer has this line.")
    if cell.was.role is Role.FIXED:
        raise InputError("This cell was fixed at export, and is no input. Change it in the application.")
    if cell.was.role is Role.REPEAT:
        raise InputError(f"This cell only repeated “{cell.was.label}”. Change that line's own cell, or its override.")
    if cell.was.role is Role.FORMULA and (cell.is_formula or cell.content is None):
        raise InputError("The formula has been changed, and a plan takes only figures. Use the Override cell.")
    if cell.may_be_pasted:
        raise InputError(
            "It is among pasted values, and may be left from earlier inputs. If it is meant, enter it in the plan."
        )
    if not is_settable(line):
        raise InputError("This is a finding, and cannot be set. Change the lines that it rests on.")
    if (unit := line.unit.label(sized.sheet.currency)) != cell.was.unit:
        raise InputError(f"The workbook has this in {cell.was.unit or 'no unit'}, and the plan in {unit or 'no unit'}.")
    return line


def _typed(cell: ChangedCell, line: Line) -> str | None:
    """The cell's content as it would be typed in the application, or None to clear the value."""
    content = cell.content
    if content is None and cell.is_formula:
        raise InputError("The cell holds a formula with no stored result. Open the file in a spreadsheet and save it.")
    if isinstance(content, date | time | timedelta):
        raise InputError("The spreadsheet took this for a date or a time. Type it again as a plain number.")
    if type(content) in (int, float):
        # The cell is in the line's unit, and a share is a fraction whatever its format.
        return f"{content:.15g}"
    text = "" if content is None else str(content).strip()
    if not text and cell.was.role is Role.INPUT:
        if isinstance(line, Input) and line.optional:
            return UNKNOWN
        raise InputError("The cell has been emptied, and this input needs a value.")
    return None if text.lower() in RESET_WORDS else text


def _equal(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-12) or (math.isnan(a) and math.isnan(b))


def _shown(line: Line, value: float, currency: str) -> str:
    return line.options[int(value)] if isinstance(line, Worded) else describe(value, line.unit, currency, figures=6)


def _note(cell: ChangedCell, sized: EvaluatedDesign, line: Line, now: float) -> str:
    if cell.was.role is Role.FORMULA:
        return "Typed over the formula, and taken as an override."
    if cell.was.role is Role.OVERRIDE and isinstance(cell.content, str) and cell.content.strip():
        return "The workbook ignored this text, so its totals did not include it."
    if line.key in sized.solved:
        return "The application will no longer solve this."
    was = cell.was
    if was.had_formula or was.exported is None:
        moved = was.role not in _ENDS and sized.is_overridden(line)
    elif was.role in _ENDS:
        moved = not is_number(was.exported) or not _equal(was.exported * line.unit.scale, now)
    else:
        moved = has_moved(was.exported, sized, line)
    return "The plan has changed this too since the export." if moved else ""
