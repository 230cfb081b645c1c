"""Edited workbooks: what the preview shows, and what the plan takes."""

from dataclasses import replace
from pathlib import Path

from planner.importers.apply_to_plan import AppliedImport
from planner.importers.preview import ImportKind, Preview
from planner.importers.questions import Answers, Question
from planner.importers.workbook.edits import SkippedEdit, apply_workbook_edits, read_workbook_edits
from planner.progress import Progress
from planner.report.imports.figures import counted
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign

_CONSENT = {"take": "take them", "refuse": "leave them out"}


def preview_workbook(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    found = read_workbook_edits(path, sized)
    if found.warning and answers.other_plan == "refuse":
        left = (SkippedEdit(e.design_id, e.key, e.label, e.cell, "It was made in another plan.") for e in found.edits)
        found = replace(found, edits=(), skipped=(*left, *found.skipped))

    def adopt() -> AppliedImport:
        # Asked only now, so that the edits can be seen first, and read with no plan at all.
        if found.warning and found.edits and answers.other_plan != "take":
            raise Question(f"{found.warning} Take another plan’s edits into this one?", "other_plan", _CONSENT)
        return AppliedImport(apply_workbook_edits(sized, found.edits))

    notes = [found.warning] if found.warning else []
    if found.pasted:
        counts = ", ".join(f"{grouped(count)} on {title}" for title, count in found.pasted.items())
        notes.append(
            f"Formulas were replaced by their own values ({counts}). That is no edit, but those cells no longer follow "
            "the inputs, and notes or totals typed among them are not listed."
        )
    edits = [Row([Cell(text) for text in (e.label, e.cell, e.old, e.new, e.note)]) for e in found.edits]
    skipped = [Row([Cell(text) for text in (skip.label, skip.cell, skip.reason)]) for skip in found.skipped]
    tables = [
        Table("Edits", ("Figure", "Cell", "In the plan", "In the workbook", "Note"), edits),
        Table("Skipped cells", ("Figure", "Cell", "Why"), skipped),
    ]
    facts = {
        "edits": [{"design": e.design_id, "key": e.key, "value": e.text} for e in found.edits],
        "skipped": [{"cell": skip.cell, "reason": skip.reason} for skip in found.skipped],
    }
    sentence = (
        f"The workbook has {counted(len(edits), 'edit')} for the plan to take."
        if edits
        else "The workbook holds no edit for the plan to take."
    )
    figures = [Figure(grouped(len(edits)), "cells to take"), Figure(grouped(len(skipped)), "cells skipped")]
    return Preview(
        Answer(Verdict.CAUTION if skipped or notes else Verdict.GOOD, sentence, figures),
        facts,
        adopt,
        notes=notes,
        tables=[table for table in tables if table.rows],
    )


KIND = ImportKind("Edited workbook", "read the edits made in an exported workbook", preview_workbook, ("other_plan",))
