"""The Summary: one printed page, all of it live but the names of what was chosen."""

from collections.abc import Sequence
from itertools import zip_longest

from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas, Live
from planner.export.workbook.checks_sheet import FAILED, NOT_TESTED, OK, Statuses, colour_statuses
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.sentences import Words
from planner.export.workbook.styles import CellStyle
from planner.export.workbook.summary_text import Entry, costs, fleet, headlines, verdict
from planner.export.workbook.worksheets import ChartSpace, keep_room
from planner.report.charts.kinds import Bars, Plot
from planner.report.page import Verdict
from planner.report.pages.budget.charts import cash_chart, categories_chart
from planner.report.pages.fleet_charts import capacity_chart
from planner.report.pages.overview.concerns import Concern
from planner.sheet import Line, Severity
from planner.sheet.excel import excel_text
from planner.studies.ranking import ranks_on_demand

WIDTHS = (26.5, 5, 21.5, 7, 19.5, 14, 13)
"""For an upright page. They join into four equal tiles, and into two lists with room for their longer labels."""
_TILES = ((1, 1), (2, 2), (4, 2), (6, 2))
_LISTS = (((1, 2), (3, 2)), ((5, 2), (7, 1)))
"""The first column and the span of each tile, and of each list's labels and figures."""
_VERDICT = CellStyle(size=12, bold=True, ruled=False)
_BIG = CellStyle(size=18, bold=True, colour=styles.NAVY, fill=styles.BAND, align="center", ruled=False)
_FINDING = CellStyle(size=9, colour=styles.BAD[0], ruled=False)
_CAPTION = CellStyle(colour=styles.GREY, fill=styles.BAND, align="center", ruled=False)
_NOTE = (
    "Change any blue figure on Inputs, and this page follows. The tightest limit and the speed of each workload on "
    "each system rest on searches by the application: export again after changing hardware, prices or limits."
)
_BRIEF_NOTE = (
    "Change any blue figure on Inputs, and the figures here follow. The tightest limit, and the list of what could go "
    "wrong, do not: they need a new export, as do other systems, workloads, funders or a longer plan."
)
_LEVELS = {Verdict.BAD: "Problem: ", Verdict.CAUTION: "Caution: ", None: ""}


def write_summary(
    canvas: Canvas,
    cells: LineCells,
    model: ExportedDesign,
    statuses: Statuses,
    today: str,
    concerns: Sequence[Concern] = (),
) -> list[ChartSpace]:
    sized, is_brief = model.sized, canvas.book.is_brief

    def write(columns: tuple[int, int], figure: Line | Words, look: CellStyle) -> None:
        column, span = columns
        if isinstance(figure, Line):
            cells.repeated(canvas, column, model, figure, look, span, with_unit=True)
        else:
            canvas.put(column, figure, look, span)

    canvas.sheet.page_setup.fitToHeight, canvas.is_upright = 1, True
    canvas.start(sized.plan.name, f"Design: {sized.title}. Exported on {today}. Amounts are in {model.currency}.")
    canvas.set_height(48)
    canvas.across(verdict(model), _VERDICT)
    tiles = headlines(model)
    for columns, tile in zip(_TILES, tiles, strict=True):
        write(columns, tile.label, _CAPTION)
    canvas.set_height(27)
    canvas.next_row()
    for columns, tile in zip(_TILES, tiles, strict=True):
        write(columns, tile.figure, _BIG)
    canvas.set_height(36)
    canvas.next_row()
    canvas.gap()
    canvas.put(1, "Fleet", styles.HEADER, 4)
    canvas.put(5, "Cost", styles.HEADER, 3)
    canvas.next_row()
    for pair in zip_longest(fleet(model), costs(model), fillvalue=Entry("", "")):
        for (labels, figures), entry in zip(_LISTS, pair, strict=True):
            look = styles.SUBTOTAL if entry.is_total else styles.COMPUTED
            write(labels, entry.label, look.aligned("left"))
            write(figures, entry.figure, look)
        canvas.next_row()
    canvas.gap()
    _write_status(canvas, statuses)
    if concerns:
        canvas.across("What could go wrong, as exported", styles.GROUP)
        for concern in concerns:
            canvas.across(_LEVELS[concern.verdict] + concern.text, styles.TEXT)
        canvas.gap()
    made = (make(sized) for make in (capacity_chart if ranks_on_demand(sized) else categories_chart, cash_chart))
    spaces = keep_room(canvas, [chart for chart in made if isinstance(chart, Plot | Bars)], 3)
    canvas.gap()
    canvas.across(_BRIEF_NOTE if is_brief else _NOTE, styles.FOOTNOTE)
    return spaces


def _write_status(canvas: Canvas, statuses: Statuses) -> None:
    problem, warning, note = FAILED[Severity.ERROR], FAILED[Severity.WARNING], FAILED[Severity.NOTE]
    captions = {problem: "Problems", warning: "Warnings", NOT_TESTED: "Not tested", note: "Notes", OK: "Passed"}
    counts = {word: statuses.count(word) for word in captions}
    doubts = f"{counts[warning].formula}+{counts[NOT_TESTED].formula}"
    overall = f'IF({counts[problem].formula}>0,"{problem}",IF({doubts}>0,"{warning}","{OK}"))'
    worst = problem if counts[problem].value else warning if counts[warning].value or counts[NOT_TESTED].value else OK
    said = Live(f'"Checks: "&{overall}', f"Checks: {worst}")
    status = canvas.put(1, said, styles.TEXT, 2)
    colour_statuses(canvas, status, status, "Checks: ")
    tally = Live(
        '&"     "&'.join(f"{excel_text(captions[word] + ': ')}&{count.formula}" for word, count in counts.items()),
        "     ".join(f"{captions[word]}: {count.value}" for word, count in counts.items()),
    )
    canvas.put(3, tally, styles.TEXT, 5)
    canvas.next_row()
    first, second = statuses.first_message(problem), statuses.first_message(warning)
    canvas.set_height(36)
    canvas.across(Live(f"TRIM({first.formula}&{second.formula})", f"{first.value}{second.value}".strip()), _FINDING)
