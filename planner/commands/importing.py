"""`planner import`: read a file, print what it holds, and with --into take it into a plan."""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from planner.catalog.user import catalog_file, save_entries
from planner.commands.import_flags import add_flags, answers_from
from planner.commands.plan_options import library_with_warnings
from planner.commands.tables import table_text
from planner.importers.preview import Decision, Decisions, Preview
from planner.importers.previews import IMPORTS
from planner.importers.questions import Ledger, Skipped
from planner.importers.tables.times import moment_text
from planner.plan.file import write_plan
from planner.progress import ignore_progress
from planner.report.imports.changes import plan_changes_table
from planner.report.page import Cell, Row, Table
from planner.sheet.formatting import grouped
from planner.sizing.plan_files import open_plan, plan_to_save

_ROWS_LISTED = 12


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="what", required=True)
    for name, kind in IMPORTS.items():
        command = kinds.add_parser(name, help=kind.summary, description=kind.summary)
        command.add_argument("file", type=Path, metavar="FILE")
        add_flags(command, kind.settings)
        command.add_argument("--into", type=Path, metavar="PLAN", help="change this plan file")
        command.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    sized = open_plan(arguments.into, library=library_with_warnings())
    preview = IMPORTS[arguments.what].preview(arguments.file, sized, answers_from(arguments), ignore_progress)
    adopted = preview.adopt() if arguments.into else None
    outcome = []
    if preview.entries:
        save_entries(preview.entries)
        outcome.append(f"Saved in your catalog, in {catalog_file(type(preview.entries[0])).parent}.")
    if adopted and adopted.sized.plan != sized.plan:
        write_plan(plan_to_save(adopted.sized), arguments.into)
        changes = plan_changes_table(sized, adopted.sized, adopted.keys)
        outcome += [table_text(changes) if changes.rows else "", f"Saved {arguments.into}."]
    else:
        outcome.append("The plan is unchanged." if adopted else "No plan was changed. Add --into PLAN for that.")
    if arguments.json:
        print(json.dumps({name: _plain(value) for name, value in preview.facts.items()}))
        for warning in preview.ledger.warnings if preview.ledger else preview.notes:
            print(f"planner: warning: {arguments.file}: {warning}", file=sys.stderr)
    else:
        print("\n\n".join(filter(None, [*_paragraphs(preview), *outcome])))
    if preview.faulty_rows and not arguments.json:
        print(f"planner: {arguments.file}: {preview.warnings[0]}", file=sys.stderr)
    return 2 if preview.faulty_rows else 0


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [item._asdict() if isinstance(item, Skipped) else item for item in value]
    return value


def _paragraphs(preview: Preview) -> list[str]:
    width = max((len(figure.value) for figure in preview.answer.figures), default=0)
    figures = [f"  {figure.value:>{width}}  {figure.caption}" for figure in preview.answer.figures]
    outages = [
        Row([Cell(str(o.row), o.row), Cell(moment_text(o.start)), Cell(o.kind), Cell(o.note[:70])])
        for o in preview.outages
    ]
    tables = [*preview.tables, Table("Outages", ("Row", "Start", "Counts as", "Note"), outages)]
    return [
        "\n".join([*filter(None, (preview.answer.headline, preview.answer.detail)), *figures]),
        _decisions_text(preview.decisions) if preview.decisions else "",
        *(table_text(table) for table in tables if table.rows),
        _ledger_text(preview.ledger) if preview.ledger else "",
        "\n".join(f"Note: {warning}" for warning in preview.warnings),
    ]


def _decisions_text(decisions: Decisions) -> str:
    rows = [
        Row([Cell(cell.value or f"({cell.hint})") if isinstance(cell, Decision) else cell for cell in cells])
        for cells in decisions.rows.values()
    ]
    return f"{table_text(Table(decisions.title, decisions.columns, rows))}\n{decisions.usage}"


def _ledger_text(ledger: Ledger) -> str:
    by_reason: defaultdict[str, list[int]] = defaultdict(list)
    for skip in ledger.skipped:
        by_reason[skip.summary].append(skip.row)
    lines = [ledger.tally]
    for reason, rows in by_reason.items():
        more = f" and {grouped(len(rows) - _ROWS_LISTED)} more" if len(rows) > _ROWS_LISTED else ""
        lines.append(f"  {reason}: row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_ROWS_LISTED]))}{more}")
    return "\n".join(lines)
