"""Numbers in a table's cells, where 1.234 and 1,234 mean what the rest of the file says they mean."""

import re
from collections.abc import Iterable

from planner.errors import InputError
from planner.importers.questions import Question
from planner.sheet.number_style import styled
from planner.sheet.quantities import parse_quantity
from planner.sheet.units import RATIO

_AMOUNT = re.compile(r"((?:[A-Z]{2,3} ?)?[-+−$€£¥₹₩ ]{0,3})([0-9]+(?:[.,][0-9]+)+)((?:[eE][-+]?[0-9]+)?[^0-9.,]*)")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_WITH_POINT = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?")
_WITH_COMMA = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,[0-9]+)?")
_GROUPING_SPACE = re.compile(r"(?<=[0-9])[ \u00a0\u202f\u2009'’](?=[0-9]{3}(?![0-9]))")


class ExactNumber(str):
    """A number that a workbook stored as a number, so that its point is a decimal point."""


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The conventions, `point` and `comma`, that some cell proves."""
    marks = set()
    for cell in cells:
        if (
            isinstance(cell, ExactNumber)
            or len(cell) > 60
            or not (match := _amount(cell))
            or _TWO_WAYS.fullmatch(match[2])
        ):
            continue
        if _WITH_POINT.fullmatch(match[2]):
            marks.add("point")
        elif _WITH_COMMA.fullmatch(match[2]):
            marks.add("comma")
    return marks


def settle(cell: str, decimal: str, place: str) -> str:
    """The cell as it would be typed in the window. `decimal` is `point`, `comma`, `likely point` or unknown."""
    if isinstance(cell, ExactNumber) or not (match := _amount(cell)):
        return cell
    before, digits, after = match.groups()
    if not _TWO_WAYS.fullmatch(digits):
        return cell
    as_decimal, as_thousands = digits.replace(",", "."), re.sub("[.,]", "", digits)
    # Few people write 50.000 for fifty, so it is asked about even where a point is likely.
    if not decimal or (decimal == "likely point" and re.fullmatch(r".*\..00", digits)):
        point, comma = (as_decimal, as_thousands) if "." in digits else (as_thousands, as_decimal)
        # With no mark between the thousands, which would read in two ways again.
        options = {"point": styled(f"it is {float(point):g}"), "comma": styled(f"it is {float(comma):g}")}
        raise Question(f"{place}: {cell!r} is ambiguous: is the decimal mark a point or a comma?", "decimal", options)
    return before + (as_decimal if ("," in digits) == (decimal == "comma") else as_thousands) + after


def plain_number(cell: str) -> float | None:
    """The value of a settled cell that holds a number and nothing else."""
    if not re.fullmatch(r"[-+−]?[0-9.,][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?", cell):
        return None
    try:
        return parse_quantity(cell, RATIO)
    except InputError:
        return None


def with_unit(cell: str, unit: str) -> str:
    """A bare number takes the unit of its column's header. Under a currency, 300k is bare too."""
    magnitude = "[kKM]?" if re.fullmatch("[A-Z]{3}|[$€£¥₹]", unit) else ""
    bare = re.fullmatch(rf"[-+−]?[0-9.,][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?{magnitude}", cell)
    return f"{cell} {unit}" if unit and bare else cell


def _amount(cell: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(_GROUPING_SPACE.sub("", cell))
