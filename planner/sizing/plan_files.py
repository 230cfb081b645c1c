"""Opening and saving plans together with their copies of catalog entries."""

from pathlib import Path

from planner.catalog.entry import Entry
from planner.catalog.library import Catalog
from planner.catalog.site import Price
from planner.errors import InputError
from planner.plan.document import Plan
from planner.plan.file import STARTER, read_plan
from planner.records import record
from planner.sizing.evaluated_design import EvaluatedDesign, OtherDesignRefused, size, size_all


@record
class CatalogUpdate:
    in_plan: Entry
    in_library: Entry

    @property
    def is_newer(self) -> bool:
        """False where the plan has the later price, as it does once a price list is imported."""
        own, other = self.in_plan, self.in_library
        return not (isinstance(own, Price) and isinstance(other, Price) and own.price_date > other.price_date > "")


class _Unopened(InputError):
    def __init__(self, place: Path | str, problem: InputError) -> None:
        super().__init__(f"{place}: {problem}")
        # No list in the window has the designs of a plan that did not open, so only the cause is told.
        cause = problem.problem if isinstance(problem, OtherDesignRefused) else problem
        design = f"in design {problem.shown_as.rstrip(',')}: " if isinstance(problem, OtherDesignRefused) else ""
        self._in_words = f"{place}: {design}{cause.by_label}"

    @property
    def in_window(self) -> str:
        return self._in_words


def open_plan(
    path: Path | None = None, design_id: str | None = None, library: Catalog | None = None
) -> EvaluatedDesign:
    """With no path, the starter plan. Every design is checked, so that a damaged one is found now."""
    plan = read_plan(path or STARTER)
    try:
        sized = size(plan, design_id, library)
        size_all(sized)
    except InputError as problem:
        raise _Unopened(path or "The starter plan", problem) from None
    return sized


def plan_to_save(sized: EvaluatedDesign) -> Plan:
    """The plan with the entries that any design uses, and those that exist nowhere else."""
    used = [entry for design in size_all(sized) for entry in design.parts.picker.entries_read.values() if entry]
    own = [entry for entry in sized.plan.entries() if sized.library.find(type(entry), entry.id) is None]
    return sized.plan.changed(catalog={}).with_entries([*used, *own])


def catalog_updates(sized: EvaluatedDesign) -> list[CatalogUpdate]:
    """The plan's copies that differ from today's catalog. `plan.with_entries` takes the newer ones."""
    pairs = ((entry, sized.library.find(type(entry), entry.id)) for entry in sized.plan.entries())
    return [CatalogUpdate(old, new) for old, new in pairs if new and not new.says_the_same_as(old)]
