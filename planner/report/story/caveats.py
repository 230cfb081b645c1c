"""What a reader must know before trusting the figures: warnings, assumptions, and what is left out."""

from planner.report.line_names import full_label
from planner.report.page import Cell, Row, Table, line_cell
from planner.report.pages.fleet import bears_on_fleet
from planner.report.pages.tab_order import PAGES
from planner.report.story.exclusions import exclusions
from planner.report.story.figure_caveats import (
    MOSTLY_IDLE,
    Caveat,
    first_of,
    of_checks,
    on_capital,
    on_financing,
)
from planner.report.story.pages import NOT_A_QUOTE
from planner.report.studies.risk import swing_name
from planner.report.wording import problems_on, said
from planner.sheet import Formula, Line, Severity, Topic
from planner.sheet.formatting import describe
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranking_line
from planner.studies.risk import tornado

_MAIN_INPUTS = 5
_MAIN_UNCERTAINTIES = 8


def topic_caveats(sized: EvaluatedDesign, topic: Topic, workload: str) -> list[Caveat]:
    """What the tab of the window warns of, after the caveats of any money that it shows."""
    if topic is Topic.BUDGET:
        return [*on_capital(sized), *on_financing(sized), *of_checks(sized, MOSTLY_IDLE)]
    if topic is Topic.FLEET:
        shown = [f for f in sized.problems if f.severity is not Severity.NOTE and bears_on_fleet(sized, f.check)]
        return [*on_capital(sized), *first_of(sized, shown)]
    return first_of(sized, problems_on(sized, topic, workload))


def warnings_table(sized: EvaluatedDesign) -> Table:
    problems = [finding for finding in sized.problems if finding.severity is not Severity.NOTE]
    rows = [
        Row(
            [
                Cell(finding.severity.value.capitalize(), marked=finding.severity is Severity.ERROR),
                Cell(sized.owner(finding.check) or finding.check.topic.value),
                Cell(finding.message),
            ]
        )
        for finding in problems
    ]
    count = len(problems)
    title = (
        f"{count} checks need attention" if count > 1 else "One check needs attention" if count else "No check warns"
    )
    return Table(title, ("Level", "About", "Cause and remedy"), rows)


def assumptions_table(sized: EvaluatedDesign, *, in_full: bool = False) -> Table:
    """Each tab's first inputs, and every override. In full, all that the user entered too."""
    keys = []
    for page in PAGES:
        for workload, view in page.subjects(sized):
            named = [key.format(w=workload.id if workload else "") for key in view.inputs]
            keys += [key for key in named if key in sized.sheet][: None if in_full else _MAIN_INPUTS]
    keys += [key for key in sized.entered if key in sized.sheet and (in_full or sized.is_overridden(key))]
    lines = [sized.line(key) for key in dict.fromkeys(keys)]
    rows = [Row([Cell(full_label(sized, line)), _value(sized, line), *_provenance(sized, line)]) for line in lines]
    note = "" if in_full else "These are the main ones. The workbook lists every input with its source."
    return Table("Assumptions, with their sources", ("Assumption", "Value", "Confidence", "Source"), rows, note)


def uncertainty_table(sized: EvaluatedDesign, *, in_full: bool = False) -> Table:
    """The quantities whose range moves the cost that ranks designs, the largest swing first."""
    cost, rows = ranking_line(sized), []
    for swing in tornado(sized, cost)[: None if in_full else _MAIN_UNCERTAINTIES]:
        line = swing.input.line
        span = " to ".join(said(sized, end, line) for end in (swing.input.low, swing.input.high))
        cells = [line_cell(sized, line), Cell(span), Cell(said(sized, swing.size, cost), swing.size)]
        rows.append(Row([Cell(swing_name(sized, swing)), *cells, *_provenance(sized, line)]))
    return Table(
        "Assumptions that are uncertain, by their effect on the cost",
        ("Assumption", "Value", "Range", "Swing", "Confidence", "Source"),
        rows,
        f"The swing is the change in “{cost.label}” from the low end to the high, with all else as planned.",
    )


def exclusions_table(sized: EvaluatedDesign) -> Table:
    rows = [Row([Cell(subject), Cell(detail)]) for subject, detail in exclusions(sized)]
    return Table("What this estimate leaves out", ("Left out", "Which means"), rows, NOT_A_QUOTE)


def _value(sized: EvaluatedDesign, line: Line) -> Cell:
    return Cell(sized.text(line, 4), line=line, marked=sized.is_typed_over(line))


def _provenance(sized: EvaluatedDesign, line: Line) -> list[Cell]:
    source = sized.source(line)
    name = f"{source.name}, {source.date}" if source.date and source.date not in source.name else source.name
    if isinstance(line, Formula) and sized.is_typed_over(line):
        name = f"Overrides the computed {describe(sized.computed(line), line.unit, sized.sheet.currency)}"
    return [Cell(source.confidence.value), Cell(name)]
