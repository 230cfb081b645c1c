"""How the plan has moved on since the export. An edit applies only to what it was made on."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from planner.catalog.compute import System
from planner.catalog.library import KINDS
from planner.errors import InputError
from planner.importers.workbook.changed_cells import same
from planner.importers.workbook.recorded_cells import Place, RecordedCell, ReturnedWorkbook, is_number
from planner.plan.document import FIRST_PURCHASE
from planner.plan.structure import is_speed_on, replace_design
from planner.report.workbook_record import Role, part_names
from planner.sheet import Line, Scope, Setting
from planner.sheet.evaluation import upstream
from planner.sheet.lines import Worded
from planner.sizing.evaluated_design import EvaluatedDesign, build

_MANY_INPUTS = 10
_NAMED_AFTER_HARDWARE = re.compile(r"[\d,]+ × ")


class _Swap(NamedTuple):
    setting: Setting
    was: str

    @property
    def reason(self) -> str:
        return f"It was made for {self.was}, and the plan now has {self.setting.shown} ({self.setting.label})."


def why_another_plan(book: ReturnedWorkbook, sized: EvaluatedDesign) -> str:
    """Nothing if the workbook is this plan's. Plans that start from one template share a name, and so figures count."""
    if not _is_same_name(book.plan_name, sized.plan.name):
        return f"This workbook was exported from “{book.plan_name}”, not from “{sized.plan.name}”."
    differing = agreeing = 0
    for cell in book.cells:
        line = sized.sheet.lines.get(cell.key)
        if cell.role is Role.INPUT and line is not None and line.scope is Scope.PLAN and not line.entry:
            # The first release had other defaults.
            moved = (cell.key in sized.entered or bool(book.names)) and has_moved(cell.exported, sized, line)
            differing, agreeing = differing + moved, agreeing + (cell.key in sized.entered and not moved)
    if differing >= _MANY_INPUTS and differing > agreeing:
        return f"This workbook may be from another plan of the same name: {differing} of the plan’s inputs differ."
    return ""


def has_moved(exported: Any, sized: EvaluatedDesign, line: Line) -> bool:
    """Whether the plan's figure is another than the one exported."""
    if isinstance(line, Worded):
        return not same(exported, sized.plain(line))
    if not is_number(exported) or abs(exported) > 1e300:
        return not math.isnan(sized[line])
    return not math.isclose(exported * line.unit.scale, sized[line], rel_tol=1e-12)


class Drift:
    """Of one design."""

    def __init__(self, book: ReturnedWorkbook, sized: EvaluatedDesign, design_id: str) -> None:
        self._book, self.sized, self._id = book, sized, design_id

    def refuse_if_outdated(self, line: Line) -> None:
        if self.sized.design.id != self._id and line.scope is Scope.DESIGN:
            raise InputError("The plan no longer has the design that this belongs to.")
        for part, reason in self._replaced_parts.items():
            if self._is_about(line, part):
                raise InputError(reason)
        if not self._swaps:
            return
        stale, is_exact = self._stale_lines
        if behind := [self.sized.line(key) for key in stale & upstream([line])]:
            entries = {each.entry for each in behind}
            raise InputError(min(self._swaps, key=lambda swap: swap.setting.value not in entries).reason)
        # The price of a product that is still there holds, as it does when the system is changed in the application.
        if not (line.entry and is_exact):
            for swap in self._swaps:
                if self._was_chosen_for(line, swap.setting):
                    raise InputError(swap.reason)

    def former_name(self, line: Line) -> str:
        """Of a part that has been renamed, and is otherwise as it was."""
        return next((was for part, (was, _) in self._renamed.items() if was and self._is_about(line, part)), "")

    def _exported(self, key: str) -> RecordedCell | None:
        """Another design's sheet leaves out what it shares with the exported one."""
        line = self.sized.sheet.lines.get(key)
        is_shared = line is not None and line.scope is Scope.PLAN
        own = self._book.own_cell(self._id, key) if is_shared or self.sized.design.id == self._id else None
        return own or (self._book.named(key) if is_shared else None)

    @cached_property
    def _swaps(self) -> list[_Swap]:
        settings = ((line, self._exported(line.key)) for line in self.sized.sheet if isinstance(line, Setting))
        swaps = [
            _Swap(line, str(cell.exported))
            for line, cell in settings
            if cell and not _is_same_name(str(cell.exported), line.shown)
        ]
        return sorted(swaps, key=lambda swap: (swap.setting.catalog_kind != System.kind, not swap.setting.catalog_kind))

    @cached_property
    def _stale_lines(self) -> tuple[set[str], bool]:
        """Those that belonged to another catalog entry then, and whether the entries of that time were all found."""
        sized, earlier, is_exact = self.sized, {}, True
        for setting, was in self._swaps:
            earlier[setting.key] = was
            if setting.catalog_kind and was not in setting.options:
                others = [
                    entry for entry in sized.catalog.all(KINDS[setting.catalog_kind]) if entry.id != setting.value
                ]
                # Any other entry shows which lines go with the setting.
                entry = min(others, key=lambda each: not _is_same_name(each.name, was))
                earlier[setting.key], is_exact = entry.id, is_exact and _is_same_name(entry.name, was)
        design = sized.design.changed(values=sized.design.values | earlier)
        try:
            then = build(replace_design(sized.plan, design), sized.library).sheet.lines
        except InputError:
            then = {}
        entries = {key: line.entry for key, line in then.items()}
        return {line.key for line in sized.sheet if line.entry and line.entry != entries.get(line.key)}, is_exact

    def _was_chosen_for(self, line: Line, setting: Setting) -> bool:
        """As a count of nodes is for a system, and a layout for a model."""
        parts = self.sized.parts
        if setting.catalog_kind != System.kind:
            return setting.owner in parts.runs_on and line.owner == setting.owner and line.scope is Scope.DESIGN
        if groups := [group for group in parts.groups if self._is_about(line, group)]:
            return setting.owner in groups
        return line.scope is Scope.DESIGN and (setting.owner == FIRST_PURCHASE or line.owner in parts.runs_on)

    def _is_about(self, line: Line, part: str) -> bool:
        if part == self._id:
            return line.scope is Scope.DESIGN or line.key in self.sized.design.values
        if part.startswith("own."):
            return line.key.rpartition("_")[0] == part
        return line.owner == part or is_speed_on(line.key, part) or line.key.endswith(f"paid_by_{part}")

    @cached_property
    def _renamed(self) -> dict[str, tuple[str, str]]:
        now = part_names(self.sized.plan)
        then = {part: name for (design_id, part), name in self._book.names.items() if design_id == self._id}
        then = then if self._book.names else dict(self._names_in_first_release(now))
        return {
            part: (was, now[part]) for part, was in then.items() if part in now and not _is_same_name(was, now[part])
        }

    def _names_in_first_release(self, now: dict[str, str]) -> Iterator[tuple[str, str]]:
        """It recorded none, so they are taken from its labels and its About sheet."""
        book = self._book
        about = {row[0]: str(row[1]) for row in book.sheets.get("About", {}).values() if len(row) > 1}
        for part in now:
            if part.startswith("own.") and (cell := book.named(f"{part}_price")):
                yield part, cell.label.removesuffix(": price")
        listed = re.findall(r"(.*?) \((?:training|inference|pool)\)(?:; |$)", about.get("Workloads", ""))
        for workload in self.sized.plan.workloads:
            if listed and not any(_is_same_name(workload.name, name) for name in listed):
                yield workload.id, ""
        system = book.own_cell(self._id, "design.system")
        title = about.get("Design") if self._id == book.design_id else None
        if self._id != book.design_id and system and system.place:
            title = book.written(Place(system.place.sheet, 1, 1))
        if isinstance(title, str):
            yield self._id, "" if _NAMED_AFTER_HARDWARE.match(title) else title

    @cached_property
    def _replaced_parts(self) -> dict[str, str]:
        """Undo, a copy of the plan or the first release may have given a part's id to another."""
        replaced = {}
        for part, (was, now) in self._renamed.items():
            if any(self._differs(line.key) for line in self.sized.sheet if self._is_about(line, part)):
                made_on, found = (f"“{name}”" if name else "another" for name in (was, now))
                replaced[part] = f"It was made on {made_on}, and the plan now has {found} in its place."
        if self._has_new_first_purchase():
            replaced[FIRST_PURCHASE] = "It was made on a purchase that has been deleted."
        return replaced

    def _differs(self, key: str) -> bool:
        cell, line = self._exported(key), self.sized.line(key)
        if cell is None or cell.role not in (Role.INPUT, Role.LINKED) or cell.had_formula or key in self.sized.solved:
            return False
        return (key in self.sized.entered or bool(self._book.names)) and has_moved(cell.exported, self.sized, line)

    def _has_new_first_purchase(self) -> bool:
        """When the first purchase is deleted, the next one takes its keys."""

        def has_figures_of(prefix: str) -> bool:
            cells = {key: self._book.own_cell(self._id, prefix + key) for key in ("design.nodes", "design.first_year")}
            given = {key: cell for key, cell in cells.items() if cell and not cell.had_formula}
            return bool(given) and not any(
                has_moved(c.exported, self.sized, self.sized.line(k)) for k, c in given.items()
            )

        groups = self.sized.parts.groups
        gone = [part for design_id, part in self._book.names if design_id == self._id and part not in groups]
        return not has_figures_of("") and any(has_figures_of(f"{part}.") for part in gone if part != self._id)


def _is_same_name(a: str, b: str) -> bool:
    """A file cannot hold every character, and a spreadsheet may trim spaces."""
    return [*filter(str.isprintable, "".join(a.split()))] == [*filter(str.isprintable, "".join(b.split()))]
