"""Catalog rows: what the preview shows, and what the plan takes."""

from collections.abc import Iterable
from pathlib import Path

from planner.catalog.entry import Entry
from planner.catalog.library import KINDS
from planner.importers.apply_to_plan import AppliedImport
from planner.importers.catalog_rows import read_catalog_rows, wanted_for
from planner.importers.preview import ImportKind, Preview
from planner.importers.questions import Answers
from planner.progress import Progress
from planner.report.imports import changes as report
from planner.report.page import Answer, Verdict
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign, size, size_all


def preview_catalog(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    reading = read_catalog_rows(path, sized.library, answers)
    entries = [change.new for change in reading.changes]
    added = [change.new.id for change in reading.changes if change.old is None]
    changed = [change.new.id for change in reading.changes if change.old is not None]
    sentence = f"Your catalog gets {grouped(len(added))} new and {grouped(len(changed))} changed entries."
    if not entries:
        sentence = "This file changes nothing in your catalog."
    return Preview(
        Answer(Verdict.CAUTION if reading.refused else Verdict.GOOD, sentence),
        {"added": added, "changed": changed, "skipped": reading.ledger.skipped},
        lambda: adopt_entries(sized, entries),
        reading.ledger,
        tables=[report.entry_changes_table((change.old, change.new) for change in reading.changes)] if entries else [],
        columns=reading.columns,
        entries=entries,
        faulty_rows=reading.refused,
    )


def adopt_entries(sized: EvaluatedDesign, entries: Iterable[Entry]) -> AppliedImport:
    """The plan's copies of these entries are replaced. Entries that it does not use stay out of it."""
    entries = list(entries)
    held = [entry for entry in entries if entry.id in sized.plan.catalog.get(entry.kind, {})]
    adopted = size(sized.plan.with_entries(held), library=sized.library.with_entries(entries))
    size_all(adopted)
    return AppliedImport(adopted)


KIND = ImportKind(
    "Catalog rows or prices",
    "read catalog rows or a price list into your own catalog",
    preview_catalog,
    ("kind", "columns", "dates", "decimal"),
    fields=[wanted for kind in KINDS.values() for wanted in wanted_for(kind)],
)
