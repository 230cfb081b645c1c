"""The open warnings, and what the estimate leaves out."""

from planner.report.page import Table
from planner.report.story.decision.words import sources, text_row
from planner.report.story.exclusions import EXCLUSIONS
from planner.report.story.figure_caveats import is_failure, overrides, quoted_names, worded
from planner.report.story.pages import NOT_A_QUOTE, PlannedPage, Section
from planner.report.wording import cut_short
from planner.sheet import Severity
from planner.sizing.evaluated_design import EvaluatedDesign

_MOST_WARNINGS, _LONGEST = 4, 260
_FAILED, _WARNING = "Failed check", "Warning"


def _open(sized: EvaluatedDesign, *, advice: bool = False) -> list[tuple[str, str]]:
    warnings = [f for f in sized.problems if f.severity is not Severity.NOTE and not is_failure(f)]
    kinds = {_FAILED: list(filter(is_failure, sized.problems)), _WARNING: warnings}
    return [(kind, text) for kind, findings in kinds.items() for text in worded(sized, findings, advice=advice)]


def _table(sized: EvaluatedDesign) -> Table:
    found = _open(sized)
    shown = found if len(found) <= _MOST_WARNINGS + 1 else found[:_MOST_WARNINGS]
    rows = [text_row(kind, cut_short(text, _LONGEST)) for kind, text in shown]
    if more := len(found) - len(rows):
        rows.append(text_row("More warnings", f"The notes list {more} more."))
    if typed := overrides(sized):
        rows.append(text_row("Overridden", f"Entered in place of the computed figure: {quoted_names(sized, typed)}."))
    columns = ("Subject", "What to know") if rows else ("Left out", "Which means")
    rows += [text_row(f"Left out: {subject.lower()}" if rows else subject, detail) for subject, detail in EXCLUSIONS]
    return Table(_title([kind for kind, _ in found]), columns, rows, NOT_A_QUOTE)


def _title(kinds: list[str]) -> str:
    """Other slides may still carry cautions, such as a close call, so this does not claim that there are none."""
    failed, warned = kinds.count(_FAILED), kinds.count(_WARNING)
    fails = f"{failed} checks fail" if failed > 1 else "One check fails" if failed else "No check fails"
    warns = f"{warned} warnings are open" if warned > 1 else "one warning is open"
    state = f"{fails}{' and' if failed else ', but'} {warns}" if warned else fails
    return f"{state}; site works, insurance and engineering are not in the cost"


def _notes(sized: EvaluatedDesign) -> list[str]:
    minor = worded(sized, (finding for finding in sized.problems if finding.severity is Severity.NOTE), advice=True)
    return [
        "The planner tests the design against the budget, the room and each workload. A failed check rules it out "
        "as it stands; a warning does not.",
        "\n".join(f"{kind}: {text}" for kind, text in _open(sized, advice=True)),
        "\n".join(["Lesser notes:", *minor]) if minor else "",
        sources(sized, overrides(sized)),
    ]


PAGE = PlannedPage("limits", Section("open", "Warnings and limits"), _table, notes=_notes)
