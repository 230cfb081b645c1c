"""Excel number formats that make a native chart's live numbers read as they do in the window."""

import math

from planner.export.text import clean
from planner.report.charts.scales import names_its_unit
from planner.sheet import units as u
from planner.sheet.formatting import currency_sign, significant

_MAGNITUDES = ((1e12, ',,,,"T"'), (1e9, ',,,"B"'), (1e6, ',,"M"'), (1, ""))


def _quoted(text: str) -> str:
    return '"' + clean(text).replace('"', "") + '"' if text else ""


def _sign(unit: u.Unit, currency: str) -> str:
    return _quoted(currency_sign(unit.currency(currency))) if unit.is_money else ""


def _digits(size: float, unit: u.Unit, *, cents: bool) -> str:
    """As many decimal places as three significant figures of `size` need."""
    if unit.calendar:
        return f"{_quoted(unit.prefix)}0"
    places = len(significant(size * 100 if unit is u.FRACTION else size, 3).partition(".")[2][:8])
    if cents and unit.is_money and size < 100 and size % 1:
        places = 2 if size >= 1 else max(places, 2)
    return "#,##0" + ("." + "0" * places if places else "") + ("%" if unit is u.FRACTION else "")


def label_format(value: float, unit: u.Unit, currency: str, indent: int = 0) -> str:
    """For one value, in the unit shown."""
    size, mark = next((step for step in _MAGNITUDES if abs(value) >= step[0]), _MAGNITUDES[-1])
    symbol = _quoted(f" {unit.symbol}") if names_its_unit(unit) and not unit.is_money else ""
    digits = _digits(abs(value) / size, unit, cents=size == 1)
    code = _quoted("\u00a0" * indent) + _sign(unit, currency) + digits + mark + symbol
    return f"{code};−{code}" if value < 0 else code


def as_in_window(text: str, value: float, code: str, indent: int = 0) -> str:
    """Shows `text` until the value is edited, since no format can round 41,640 to 41,600 or turn seconds into hours."""
    spaces = "\u00a0" * indent
    return f"[<{value * (1 - 1e-6):.9f}]{code};[>{value * (1 + 1e-6):.9f}]{code};{_quoted(spaces + text)}"


def linear_format(step: float, largest: float, unit: u.Unit, currency: str) -> str:
    if unit.calendar:
        return f"{_quoted(unit.prefix)}0"
    size, mark = next((each for each in _MAGNITUDES if largest >= each[0]), _MAGNITUDES[-1])
    sign, zero = _sign(unit, currency), "0%" if unit is u.FRACTION else "0"
    code = sign + _digits(step / size, unit, cents=size == 1) + mark
    return f"{code};−{code};{sign}{zero}"


def log_format(lowest: float, unit: u.Unit, currency: str) -> str:
    if unit is u.FRACTION:
        return _digits(min(lowest, 0.01), unit, cents=False)
    sign = _sign(unit, currency)
    if lowest < 1 and not math.isclose(lowest, 1):
        return f"[>=1]{sign}#,##0;{sign}General"
    return f'[>=1000000000]{sign}#,##0,,,"B";[>=1000000]{sign}0,,"M";{sign}#,##0'
