"""The Checks sheet: each check, live, with a message that quotes the figures in force."""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from string import Formatter

import numpy as np
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill

from planner.export.workbook import styles
from planner.export.workbook.canvas import Canvas, Live, Place
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.sentences import fixed, joined, quoted, with_owner
from planner.export.workbook.tamper_checks import Slip
from planner.export.workbook.workings import LONGEST_FORMULA
from planner.formulas.limits import Limit
from planner.sheet import Check, Expr, Severity, Topic
from planner.sheet.excel import excel_text
from planner.sheet.units import RATIO

WIDTHS = (58, 12, 12, 88, 40)
BRIEF_WIDTHS = (52, 12, 9, 80, 40)
OK, NOT_TESTED = "ok", "not tested"
FAILED = {Severity.ERROR: "problem", Severity.WARNING: "warning", Severity.NOTE: "note"}
_COLOURS = {OK: styles.GOOD, "problem": styles.BAD, "warning": styles.CAUTION, NOT_TESTED: styles.CAUTION}
_UNTESTED_MESSAGE = "A figure that this check needs is unknown."


@dataclass(frozen=True)
class Statuses:
    """The columns of status words and of messages."""

    cells: str
    message_cells: str
    said: list[tuple[str, str]]
    """Each check's status and message."""
    settled: int = 0
    """How many checks passed and have no row, since nothing in the workbook can move them."""

    def count(self, word: str) -> Live:
        more = self.settled * (word == OK)
        found = f"COUNTIF({self.cells},{excel_text(word)})"
        return Live(f"({found}+{more})" if more else found, more + sum(status == word for status, _ in self.said))

    def first_message(self, word: str) -> Live:
        """With a space after it, or nothing when no check has that status."""
        opening = f"First {word}: "
        found = f"INDEX({self.message_cells},MATCH({excel_text(word)},{self.cells},0))"
        message = next((f"{opening}{message} " for status, message in self.said if status == word), "")
        return Live(f'IFERROR({excel_text(opening)}&{found}&" ","")', message)


def write_checks(canvas: Canvas, cells: LineCells, model: ExportedDesign, moving: Container[str] = ()) -> Statuses:
    """The brief workbook needs the keys of the lines that are `moving` in it."""
    canvas.printed_columns -= 1
    which = "The checks follow the inputs that this workbook offers" if canvas.book.is_brief else "The checks are live"
    canvas.start("Checks", f"{which}. One that fails is a problem, a warning or only a note, and stops no calculation.")
    canvas.headings(("Check", "Status", "Holds", "Finding", "Name in formulas"), centred=(2, 3))
    canvas.freeze_header()
    first = canvas.at(2)
    # These come first, so that the Summary quotes the slip and not what follows from it.
    canvas.across("This workbook", styles.GROUP)
    said = [_write_slip(canvas, cells, slip) for slip in cells.slips.all]
    if canvas.book.is_brief:
        of_brief, settled = _write_brief(canvas, cells, model, moving)
        return _statuses(canvas, first, said + of_brief, settled)
    for heading, checks in _headed(model):
        canvas.across(heading, styles.GROUP)
        said += [_write_check(canvas, cells, model, check) for check in checks]
    return _statuses(canvas, first, said)


def _statuses(canvas: Canvas, first: Place, said: list[tuple[str, str]], settled: int = 0) -> Statuses:
    last = first._replace(row=canvas.row - 1)
    colour_statuses(canvas, first, last)
    return Statuses(first.through(last), first._replace(column=4).through(last._replace(column=4)), said, settled)


def _write_brief(
    canvas: Canvas, cells: LineCells, model: ExportedDesign, moving: Container[str]
) -> tuple[list[tuple[str, str]], int]:
    """Prints what did not pass, and the limits that are set. A live line speaks for the rest, which lie below."""
    sized, money = model.sized, model.sized.parts.budget.limits
    checks = [check for _, members in _headed(model) for check in members]
    awards = (funder.award for funder in sized.parts.finance.funders.values())
    limits = (money.total, money.funds, *awards, *sized.parts.site.limits)
    watched = {limit.check: limit for limit in limits if math.isfinite(sized[limit.limit])}
    failed = [check for check in checks if sized[check] != 1]
    passed = [check for check in checks if sized[check] == 1]
    said = []
    for heading, members in (("Not passed at export", failed), ("Limits", [c for c in passed if c in watched])):
        if members:
            canvas.across(heading, styles.GROUP)
            said += [_write_check(canvas, cells, model, check, watched.get(check)) for check in members]
    rest = [check for check in passed if check not in watched]
    below = [check for check in rest if check.key in moving]
    start = canvas.at(2)._replace(row=canvas.row + 1)
    holding = f'COUNTIF({start.through(start._replace(row=start.row + len(below)))},"{OK}")'
    opening = f"{len(rest)} other checks passed at export. Those that a change here can move are below the printed page"
    fine, ending = f"{opening}, and still pass.", excel_text(". See the Summary, or this sheet on screen.")
    warning = f"{excel_text(opening + '. No longer passing: ')}&({len(below)}-{holding})&{ending}"
    canvas.set_height(26)
    canvas.end_printing(Live(f"IF({holding}={len(below)},{excel_text(fine)},{warning})", fine))
    canvas.across("Other checks", styles.GROUP)
    return said + [_write_check(canvas, cells, model, check) for check in below], len(rest) - len(below)


def _headed(model: ExportedDesign) -> Iterator[tuple[str, Sequence[Check]]]:
    """The Summary quotes the first warning, so those that qualify every total come first."""
    sized = model.sized
    on_totals = sized.parts.budget.price_checks
    yield "What the totals leave out", on_totals
    others = [line for line in sized.sheet if isinstance(line, Check) and line not in on_totals]
    for topic in reversed(Topic):
        of_topic = [check for check in others if check.topic is topic]
        for heading in dict.fromkeys(check.heading for check in of_topic):
            yield f"{topic}  ·  {heading}", [check for check in of_topic if check.heading == heading]


def colour_statuses(canvas: Canvas, first: Place, last: Place, opening: str = "") -> None:
    for word, (text, fill) in _COLOURS.items():
        font, shade = Font(color=f"FF{text}", bold=True), PatternFill("solid", bgColor=f"FF{fill}")
        rule = CellIsRule("equal", [excel_text(opening + word)], font=font, fill=shade)  # type: ignore[no-untyped-call]
        canvas.sheet.conditional_formatting.add(f"{first.local}:{last.local}", rule)


def _write_check(
    canvas: Canvas, cells: LineCells, model: ExportedDesign, check: Check, limit: Limit | None = None
) -> tuple[str, str]:
    """While it passes, the check of a `limit` says how much of that is used."""
    name, holds, failed = model.name(check), model.sized.plain(check), FAILED[check.severity]

    def by_result(passes: Live, fails: Live, untested: str) -> Live:
        formula = f"IFERROR(IF({name},{passes.formula},{fails.formula}),{excel_text(untested)})"
        return Live(formula, untested if holds is None else passes.value if holds else fails.value)

    status, message = (
        by_result(fixed(OK), fixed(failed), NOT_TESTED),
        fixed(with_owner(model, check.owner, _message(model, check))),
    )
    canvas.put(1, with_owner(model, check.owner, check.label))
    canvas.put(2, status, styles.TEXT.aligned("center"))
    cells.computed(canvas, 3, model, check, styles.NOTE.aligned("center"))
    used = "" if limit is None else joined(quoted(model, limit.use), ", within ", quoted(model, limit.limit), ".")
    shown = by_result(fixed(used), message, _UNTESTED_MESSAGE)
    canvas.put(4, shown, styles.NOTE)
    canvas.make_room(str(message.value), 4, styles.NOTE)
    canvas.put(5, name, styles.NOTE)
    canvas.next_row()
    return str(status.value), str(shown.value)


def _write_slip(canvas: Canvas, cells: LineCells, slip: Slip) -> tuple[str, str]:
    message = Live(f'IFERROR({slip.first_found(cells.workings.canvas)}&{excel_text(slip.advice)},"")', "")
    status = Live(f'IF({canvas.at(4).local}="","{OK}","{FAILED[Severity.ERROR]}")', OK)
    canvas.put(1, slip.label)
    canvas.put(2, status, styles.TEXT.aligned("center"))
    canvas.put(3, None)
    canvas.put(4, message, styles.NOTE)
    canvas.make_room("x" * 40 + slip.advice, 4, styles.NOTE)
    canvas.next_row()
    return OK, ""


def _message(model: ExportedDesign, check: Check) -> Live:
    pieces, unnumbered = [], iter(check.quoted)
    for text, field, _, _ in Formatter().parse(check.message):
        pieces += [fixed(text)] if text else []
        if field == "failing":
            pieces.append(_failing(model, check))
        elif field is not None:
            pieces.append(quoted(model, check.quoted[int(field)] if field else next(unnumbered)))
    formula = "&".join(piece.formula for piece in pieces) or '""'
    if len(formula) > LONGEST_FORMULA:
        return fixed("This does not hold. The application lists the causes, which are too many for one formula.")
    return Live(formula, "".join(str(piece.value) for piece in pieces))


def _failing(model: ExportedDesign, check: Check) -> Live:
    def term(name: str, holds: Expr) -> str:
        return f'IFERROR(IF({model.printer.formula(holds, RATIO, Check)},"",{excel_text(", " + name)}),"")'

    with np.errstate(all="ignore"):
        names = [name for name, holds in check.parts.items() if holds.evaluate(model.sized.values) == 0]
    terms = "&".join(term(*part) for part in check.parts.items()) or '""'
    return Live(f"MID({terms},3,32767)", ", ".join(names))
