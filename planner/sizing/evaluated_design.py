"""One design of a plan, evaluated."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.formulas.picker import Picker
from planner.gc_pause import collector_paused
from planner.plan.document import Design, Measurement, Plan, Quote
from planner.plan.quotes import bare_key
from planner.records import record
from planner.sheet import Check, Confidence, Input, Line, LinkedInput, Setting, Sheet, Source
from planner.sheet.formatting import describe
from planner.sheet.result import Key, Result
from planner.sheet.value_text import read_value
from planner.sizing.assembly import assemble
from planner.sizing.group_lines import RENTED
from planner.sizing.parts import GroupParts, Parts
from planner.sizing.solver import solve
from planner.sizing.solver_cache import RecentlyUsed

RANGE_ENDS = (".low", ".high")
_RANGED = Input | LinkedInput
_SHEETS_KEPT = 8

KeptSheets = RecentlyUsed[tuple[Plan, Parts]]


@record
class Focus:
    """The group and the year that pages show. It is no part of the plan, and moves no figure."""

    group: str = ""
    year: int = 0
    """0 until one is picked."""


@dataclass(frozen=True, eq=False, repr=False)
class EvaluatedDesign(Result):
    plan: Plan
    """It holds a copy of every catalog entry that this design uses, and this design is its current one."""
    library: Catalog
    """The shipped catalog and the user's own, without the plan's copies."""
    parts: Parts
    sheets: KeptSheets
    """By design. It is handed on from edit to edit, so that a comparison need not build each sheet again."""
    focus: Focus = field(default_factory=Focus)

    @property
    def design(self) -> Design:
        return self.plan.design()

    @property
    def catalog(self) -> Catalog:
        """The library with the plan's copies laid over it."""
        return self.library.with_entries(self.plan.entries())

    @property
    def title(self) -> str:
        return self.design.name or self.purchases_text

    @property
    def purchases_text(self) -> str:
        """Such as "4 × DGX B200 + 2 × DGX B300 in 2029"."""
        bought = sorted((g for g in self.parts.purchases if self[g.hardware.nodes]), key=lambda g: self[g.span.start])
        years = (f" in {self.text(g.span.first_year)}" * (self[g.span.start] != 1) for g in bought)
        return " + ".join(map(str.__add__, self.size_texts(bought), years)) or "Buy nothing"

    def size_texts(self, groups: Sequence[GroupParts]) -> list[str]:
        """To be read in turn, so a system that repeats is not named again: "4 × DGX B200", "2 more"."""
        systems = [None, *(group.hardware.system for group in groups)]
        return [
            f"{self.number(group.hardware.units)} more" if group.hardware.system == earlier else self.size_text(group)
            for group, earlier in zip(groups, systems, strict=False)
        ]

    def size_text(self, group: GroupParts) -> str:
        return f"{self.number(group.hardware.units)} × {group.hardware.system.short_name}"

    def group_title(self, group: GroupParts) -> str:
        """Its name, or else its system and first year, which tell it from the others."""
        return group.name or f"{group.hardware.system.short_name}, {self.text(group.span.first_year)}"

    def calendar_year(self, year: int) -> int:
        """Of the plan's year, where year 0 is the one before the first."""
        return int(self[self.parts.calendar.first_year]) + year - 1

    def date_text(self, year: int) -> str:
        """Such as 2027 or FY2027, for year 0 too."""
        return describe(self.calendar_year(year), self.parts.calendar.unit)

    def year_title(self, year: int) -> str:
        return self.date_text(year) if year else "Start"

    def label(self, key: Key) -> str:
        """A line's label, with the calendar year if it is one of a yearly row."""
        line = self.line(key)
        if line.year is None:
            return line.label
        return f"{self.sheet.row_of(line).label}, {self.year_title(line.year) if line.year else 'at the start'}"

    def quote_behind(self, key: Key) -> Quote | None:
        """The latest quote that gave this very amount for this very item."""
        line = self.line(key)
        if line.key not in self.entered:
            return None
        wanted = (bare_key(line.key), line.entry, self.entered[line.key])
        quotes = reversed(self.plan.quotes)
        return next((q for q in quotes if any((p.key, p.entry, p.amount) == wanted for p in q.prices)), None)

    def measurement_behind(self, key: Key) -> Measurement | None:
        line = self.line(key)
        if line.key not in self.entered:
            return None
        known = (each for workload in self.plan.workloads for each in reversed(workload.measurements or ()))
        return next((each for each in known if (each.key, each.value) == (line.key, self.entered[line.key])), None)

    def source(self, key: Key) -> Source:
        if measured := self.measurement_behind(key):
            return Source(measured.source, Confidence.ENTERED, measured.date)
        if (quote := self.quote_behind(key)) is None:
            return super().source(key)
        lasts = "expired on" if quote.has_expired(self.parts.picker.today) else "valid until"
        parts = (quote.title, f"{lasts} {quote.expires}" if quote.expires else "", quote.remark)
        return Source(", ".join(filter(None, parts)), Confidence.ENTERED, str(quote.date or ""))

    def owner(self, key: Key) -> str:
        """The name of the workload, group or funder that a line belongs to. A design's only group needs none."""
        return self.owner_title(self.line(key).owner)

    def owner_title(self, owner: str) -> str:
        if owner in self.parts.groups:
            return self.group_title(self.parts.groups[owner]) if self.is_fleet else ""
        if funder := self.parts.finance.funders.get(owner):
            return funder.name
        if owner == RENTED:
            return "Rented system"
        return next((workload.name for workload in self.plan.workloads if workload.id == owner), "")

    @property
    def is_fleet(self) -> bool:
        return len(self.parts.groups) > 1

    @property
    def changes_by_year(self) -> bool:
        """Whether some group serves in only some of the plan's years."""
        return any(len({self[line] for line in group.span.serves}) > 1 for group in self.parts.groups.values())

    def groups_in(self, year: int) -> list[GroupParts]:
        """Those in service."""
        return [group for group in self.parts.groups.values() if self[group.span.serves[year]]]

    def looking_at(self, focus: Focus) -> "EvaluatedDesign":
        return self if focus == self.focus else replace(self, focus=focus)

    @property
    def shown_group(self) -> GroupParts:
        """The one picked, or else the first that has nodes. Purchases come before owned groups."""
        groups = self.parts.groups
        return groups.get(self.focus.group) or self._first_with_nodes(groups.values())

    @property
    def shown_purchase(self) -> GroupParts:
        """For a bill or a tender, which an owned group does not have."""
        return self._first_with_nodes(self.parts.purchases) if self.shown_group.owned else self.shown_group

    @property
    def shown_year(self) -> int:
        """The one picked, or else the first in which the group shown serves."""
        serving = (year for year, line in self.shown_group.span.serves.lines.items() if self[line])
        return min(self.focus.year or next(serving, 1), self.parts.calendar.count)

    def _first_with_nodes(self, groups: Iterable[GroupParts]) -> GroupParts:
        return next((group for group in groups if self[group.hardware.nodes]), self.parts.first)


def line_of(sheet: Sheet, key: str) -> Line:
    """The line that a key sets. `site.pue.low` sets one end of the range of `site.pue`."""
    if key not in sheet and key.endswith(RANGE_ENDS) and isinstance(line := sheet[key.rpartition(".")[0]], _RANGED):
        return line
    return sheet[key]


def build(plan: Plan, library: Catalog, earlier: EvaluatedDesign | None = None) -> Parts:
    """The current design's sheet. Its lines depend on the plan's structure alone, so an earlier one may serve."""
    picker = Picker({**plan.values, **plan.design().values}, library.with_entries(plan.entries()), date.today())

    def serves(built: tuple[Plan, Parts]) -> bool:
        return _structure(built[0]) == _structure(plan) and built[1].picker.reads_as(picker)

    if earlier is None:
        return assemble(plan, picker)
    if serves((earlier.plan, earlier.parts)):
        return earlier.parts
    if plan.design().id == earlier.design.id:
        return assemble(plan, picker)
    return earlier.sheets.get(plan.design().id, serves, lambda: (plan, assemble(plan, picker)))[1]


def _structure(plan: Plan) -> object:
    design = plan.design()
    return plan.workloads, plan.own_lines, plan.owned, plan.funders, plan.quotes, design.purchase_name, design.purchases


def size(
    plan: Plan, design_id: str | None = None, library: Catalog | None = None, earlier: EvaluatedDesign | None = None
) -> EvaluatedDesign:
    """Evaluate one design, by default the current one. `earlier` only saves time."""
    if design_id not in (None, plan.current_design):
        plan = plan.changed(current_design=plan.design(design_id).id)
    library = library or Catalog()
    with collector_paused():
        return size_built(plan, library, build(plan, library, earlier), earlier)


def size_built(plan: Plan, library: Catalog, parts: Parts, earlier: EvaluatedDesign | None = None) -> EvaluatedDesign:
    sheet = parts.sheet
    entered = {
        key: read_value(line, text, sheet.currency)
        for key, text in {**plan.values, **plan.design().values}.items()
        if not isinstance(line := line_of(sheet, key), Setting)
    }
    result = solve(parts, entered)
    plan = plan.with_entries(entry for entry in parts.picker.entries_read.values() if entry)
    sheets = earlier.sheets if earlier else KeptSheets(_SHEETS_KEPT)
    sized = EvaluatedDesign(sheet, result.values, entered, result.solved, plan, library, parts, sheets)
    for check in sheet.refusals:
        if sized[check] == 0:
            raise _refusal(sized, check)
    return sized


def _refusal(sized: EvaluatedDesign, check: Check) -> InputError:
    group = sized.parts.groups.get(check.owner)
    cause = (f"“{group.title}”: " if group else "") + sized.finding(check).message
    line = check if check.fix is None else check.fix
    return InputError(cause, key=line.key, label=line.label)


class OtherDesignRefused(InputError):
    """The command line names the design and the line by their keys, and the window as its own lists do."""

    def __init__(self, problem: InputError, design: Design, shown_as: str) -> None:
        super().__init__(f"in the design {design.name or design.id}: {problem}")
        self.problem, self.shown_as = problem, shown_as

    @property
    def in_window(self) -> str:
        return (
            f"Design {self.shown_as} stands in the way. {self.problem.by_label} "
            "To change or delete that design, pick it in the toolbar's Design list."
        )


def size_all(sized: EvaluatedDesign, before: EvaluatedDesign | None = None) -> list[EvaluatedDesign]:
    """Every design of the plan, in order. One that is refused takes its title from `before` the change."""
    designs = []
    for design in sized.plan.designs:
        try:
            designs.append(sized if design.id == sized.design.id else size(sized.plan, design.id, sized.library, sized))
        except InputError as problem:
            raise OtherDesignRefused(problem, design, _as_listed(sized.plan, design, before)) from None
    return designs


def _as_listed(plan: Plan, design: Design, before: EvaluatedDesign | None) -> str:
    title = design.name
    if not title and before is not None:
        with suppress(InputError):
            title = size(before.plan, design.id, before.library, before).title
    return f"{plan.designs.index(design) + 1} of {len(plan.designs)}" + f", “{title}”," * bool(title)
