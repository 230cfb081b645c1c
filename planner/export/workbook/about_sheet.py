"""The About sheet: what the workbook is for, how to read it, what it rests on and what it leaves out."""

from collections import Counter

from planner.catalog.library import CATALOG_DATE
from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas
from planner.report.story.exclusions import EXCLUSIONS
from planner.sheet import Confidence
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.version import PRODUCT, __version__

WIDTHS = (26, 104, 12)
_COLOUR_KEY = (
    (
        styles.INPUT,
        "An input. Type a number in the unit beside it, or choose from its list. "
        "Some, such as a last year, hold a formula until you type over it.",
    ),
    (styles.SOLVED, "An input that the engineering or the application settled. It is not worked out again here."),
    (styles.OVERRIDE, "Optional, such as an override that replaces the formula in its row."),
    (styles.COMPUTED, "A formula. Each line has a name, such as budget.capital, which the Name Box goes to."),
    (styles.REPEATED, "A line repeated from Inputs or Checks."),
    (styles.AS_EXPORTED, "As exported. It does not follow changes."),
)
_UNKNOWN = (
    "A figure that nobody has given reads “unknown”, as does what rests on it. Totals add what is known, and Checks "
    "lists what is missing. Type the figure on Inputs and the rest follows."
)
_USING = {
    "Unknown figures": f"{_UNKNOWN} A number format that the GPU lacks reads “none”.",
    "Needs a new export": "The workloads, the groups of nodes, the number of years, the currency, the models, and the "
    "systems, storage and switches chosen; the layouts and speeds that the application solves; "
    "and anything marked “as exported”.",
    "Sending changes back": "Save this file and open it in the application, which shows the inputs and overrides that "
    "were changed and takes them into the plan. Keep the hidden sheets: Workings feeds the charts, and As exported "
    "says what has changed.",
}
_USING_BRIEF = _USING | {
    "Unknown figures": _UNKNOWN,
    "Needs a new export": "Anything that is neither on Inputs nor an Override: the workloads, the groups of nodes and "
    "their systems, the funders, the number of years, the currency, the room, and what the other designs buy. Also the "
    "speeds that the application solves, the tightest limit, and the Summary's list of what could go wrong.",
    "What is not shown": "Rows that were empty at export: the totals count them, and a note names any that fills. "
    "Overrides are to the right of the printed pages. The hidden sheet Arithmetic has the formulas behind the "
    "quantities, and the figures that the engineering settled. The full workbook has every line and every source.",
}
_CITED = (Confidence.PUBLISHED, Confidence.REPORTED, Confidence.ESTIMATE)


def write_about(canvas: Canvas, sized: EvaluatedDesign, today: str) -> None:
    def write_section(heading: str, entries: dict[str, str]) -> None:
        canvas.across(heading, styles.GROUP)
        for label, text in entries.items():
            canvas.put(1, label)
            canvas.put(2, text, span=2)
            canvas.next_row()
        canvas.gap()

    rounding = "Figures are shown rounded, so a total may differ from its rows in the last digit."
    canvas.start("About", f"A live model of the plan, with no macros and no other file. {rounding}")
    facts = {
        "Purpose": "To size and budget a GPU cluster before asking for bids. It is a planning estimate, not a quote.",
        "Plan": sized.plan.name,
        "Design": sized.title,
        "Workloads": "; ".join(f"{workload.name} ({workload.kind})" for workload in sized.plan.workloads) or "None",
        "Exported": f"{today}, by {PRODUCT} {__version__} with the catalog of {CATALOG_DATE}",
    }
    write_section("This workbook", facts)
    canvas.across("Colour key", styles.GROUP)
    for look, meaning in _COLOUR_KEY:
        canvas.put(1, 1234, look.showing("#,##0"))
        canvas.put(2, meaning, span=2)
        canvas.next_row()
    canvas.gap()
    write_section("Using it", _USING_BRIEF if canvas.book.is_brief else _USING)
    write_section("What this estimate leaves out", dict(EXCLUSIONS))
    if canvas.book.is_brief:
        canvas.prefers_one_page = True
        return
    canvas.put(1, "Sources", styles.GROUP, 2)
    canvas.put(3, "Lines", styles.GROUP.aligned("right"))
    canvas.next_row()
    uses = Counter(source for line in sized.sheet if (source := sized.source(line)).confidence in _CITED)
    for source in sorted(uses, key=lambda source: (_CITED.index(source.confidence), source.name.lower())):
        canvas.put(1, ", ".join(filter(None, (source.confidence.value, source.date))), styles.NOTE)
        canvas.put(2, source.name, styles.NOTE)
        canvas.put(3, uses[source], styles.NOTE.aligned("right"))
        canvas.next_row()
        for link in source.links:
            canvas.put_note(1, "")
            canvas.put_note(2, link, [link])
            canvas.put_note(3, "")
            canvas.next_row()
