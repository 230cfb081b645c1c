"""Live checks on the workbook itself: slips that a spreadsheet allows, and that make the figures wrong in silence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from planner.export.workbook.canvas import Canvas, Live, Place
from planner.sheet.excel import excel_text
from planner.sheet.formatting import NONE, UNKNOWN

_LONGEST_RUN = 4000


@dataclass
class Slip:
    """One kind, with a term for each cell that is watched. A term gives the line's name and a space, or nothing."""

    label: str
    advice: str
    terms: list[str] = field(default_factory=list)

    def watch(self, name: str, has_slipped: str) -> None:
        self.terms.append(f'IF({has_slipped},{excel_text(name + " ")},"")')

    def first_found(self, workings: Canvas) -> str:
        """Writes the terms among the workings, and gives the formula of the first name, which is an error for none."""
        first = workings.at(2)
        for run in _runs(self.terms):
            workings.append_plain([self.label, Live(run, ""), Live(f'IF({workings.at(2).local}="",0,1)', 0)])
        last = first._replace(row=workings.row - 1)
        flags = first._replace(column=3).through(last._replace(column=3))
        names = f"INDEX({first.through(last)},MATCH(1,{flags},0))"
        return f'LEFT({names},FIND(" ",{names})-1)'


def _runs(terms: Sequence[str]) -> Iterator[str]:
    run = '""'
    for term in terms:
        if len(run) + len(term) > _LONGEST_RUN:
            yield run
            run = '""'
        run += f"&{term}"
    yield run


class Slips:
    def __init__(self) -> None:
        self._no_number = Slip(
            "Every input that needs a number has one",
            " is empty or holds text, so the results are wrong. Enter a number.",
        )
        self._text = Slip(
            "No override or optional input holds text",
            " has text in its Override or input cell, which the formulas ignore. Type a plain number, or empty it.",
        )
        self._sorted = Slip(
            "No rows have been sorted",
            " is no longer in its row, so the results may be wrong: rows were sorted or deleted, or a label was "
            "changed. Undo that, or export again.",
        )
        self.all = (self._sorted, self._no_number, self._text)

    def needs_number(self, name: str) -> None:
        """A spreadsheet takes an emptied cell for zero."""
        self._no_number.watch(name, f"NOT(ISNUMBER({name}))")

    def may_be_unknown(self, name: str) -> None:
        words = ",".join(f"{name}<>{excel_text(word)}" for word in (UNKNOWN, NONE))
        self._text.watch(name, f"IFERROR(AND(ISTEXT({name}),{words}),TRUE)")

    def may_be_empty(self, name: str, place: Place) -> None:
        self._text.watch(name, f"ISTEXT({place.absolute})")

    def stays_in_row(self, name: str, texts: dict[Place, str]) -> None:
        """Sorting moves what cells hold and no reference to them, so the name would mean another input."""
        moved = ",".join(f"{place.absolute}<>{excel_text(text)}" for place, text in texts.items())
        self._sorted.watch(name, f"IFERROR(OR({moved}),TRUE)")
