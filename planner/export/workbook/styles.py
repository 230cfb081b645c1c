"""The workbook's colours, cell styles and number formats."""

import math
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property, lru_cache

from planner.sheet.formatting import currency_sign, describe
from planner.sheet.units import FRACTION, MONEY, YEAR, Unit

FONT = "Arial"
INK, NAVY, GREY, RULE, WHITE = "1F2933", "17365D", "5F6B7A", "D9DEE4", "FFFFFF"
INPUT_BLUE, INPUT_FILL, SOLVED_FILL, OVERRIDE_FILL, BAND = "0000FF", "FFF9E5", "E9E3F3", "F3F8FD", "E8EDF3"
GOOD, CAUTION, BAD = ("1E6B34", "E2F2E5"), ("8A5A00", "FFEFCC"), ("A61C1C", "FBE0DE")
"""Text and fill."""


@dataclass(frozen=True)
class CellStyle:
    size: float = 10
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    colour: str = INK
    fill: str = ""
    align: str = "left"
    ruled: bool = True
    number_format: str = "General"

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """A look is looked up for every cell."""
        return hash(astuple(self))

    @cache  # noqa: B019 - there are few looks, and they last as long as the program
    def showing(self, number_format: str) -> "CellStyle":
        return replace(self, number_format=number_format)

    @property
    def own_format(self) -> str:
        """Empty unless one was given."""
        return "" if self.number_format == CellStyle.number_format else self.number_format

    @cache  # noqa: B019
    def aligned(self, align: str) -> "CellStyle":
        return replace(self, align=align)


TITLE = CellStyle(size=18, bold=True, colour=NAVY, ruled=False)
SUBTITLE = CellStyle(colour=GREY, ruled=False)
HEADING = CellStyle(size=12, bold=True, colour=NAVY, ruled=False)
HEADER = CellStyle(bold=True, colour=WHITE, fill=NAVY, ruled=False)
GROUP = CellStyle(bold=True, colour=NAVY, fill=BAND, ruled=False)
TEXT = CellStyle()
NOTE = CellStyle(size=9, colour=GREY)
LINK = CellStyle(size=9, colour="0563C1", underlined=True)
FOOTNOTE = CellStyle(size=9, colour=GREY, ruled=False)
COMPUTED = CellStyle(align="right")
SUBTOTAL = CellStyle(align="right", bold=True)
TOTAL = CellStyle(size=11, align="right", bold=True, colour=NAVY, fill=BAND)
REPEATED = CellStyle(align="right", colour="1E6B34")
INPUT = CellStyle(align="right", colour=INPUT_BLUE, fill=INPUT_FILL)
SOLVED = CellStyle(align="right", colour=INPUT_BLUE, fill=SOLVED_FILL)
OVERRIDE = CellStyle(align="right", colour=INPUT_BLUE, fill=OVERRIDE_FILL)
AS_EXPORTED = CellStyle(align="right", colour=GREY, italic=True)


def decimal_places(amount: float, unit: Unit) -> int:
    """Enough for three figures. The amount is as shown: 85 for 85%."""
    size = abs(amount)
    if unit.whole or size >= 1000:
        return 0
    if not math.isfinite(size) or size == 0:
        return 0 if unit in (MONEY, MONEY.per(YEAR)) else 1
    places = min(max(2 - math.floor(math.log10(size)), 0), 9)
    return max(places, 2) if unit.is_money else places


def affixes(unit: Unit, currency: str) -> tuple[str, str]:
    """What goes before and after a figure: ("$", "/kWh") or ("", " GB")."""
    if unit.is_money:
        return currency_sign(unit.currency(currency)), unit.suffix.replace("/years", "/year")
    symbol = unit.label(currency)
    return unit.prefix, symbol if symbol in ("", "%") or symbol.startswith("/") else f" {symbol}"


@lru_cache(maxsize=4096)
def number_format(value: float, unit: Unit, currency: str, *, with_unit: bool = False, typed: bool = False) -> str:
    """For a cell that now holds `value`, in base units. A `typed` cell shows whatever decimals are put in it."""
    if unit.calendar:
        return year_format(unit)
    amount = value * 100 if unit is FRACTION else value / unit.scale
    before, after = affixes(unit, currency)
    places = decimal_places(amount, unit)
    decimals = "0" * places
    if typed and not unit.whole and not (abs(amount) >= 1000 and amount % 1 == 0):
        decimals = ("00" if before else "0").ljust(places + 2, "#")
    digits = f"#,##0.{decimals}".rstrip(".")
    if abs(amount) >= 1e15 or 0 < abs(amount) < 1e-6:
        digits = "0.00E+00"
    if unit is FRACTION:
        return f"{digits}%"
    if typed and not (unit.whole or before) and 1e-4 <= abs(amount) < 1000 and math.isclose(amount, round(amount, 4)):
        digits = "General"
    shown = _literal(before) + digits + _literal(after if with_unit else "")
    if with_unit and unit.whole and (one := describe(unit.scale, unit, currency).removeprefix("1")) != after:
        return f"[=1]0{_literal(one)};{shown}"
    return shown


def year_format(unit: Unit) -> str:
    return f"{_literal(unit.prefix)}0"


def with_dash_for_zero(shown: str) -> str:
    return f'{shown};-{shown};"–"'


def _literal(text: str) -> str:
    return '"' + text.replace('"', "") + '"' if text else ""
