"""The XML of a sheet's cells and their rules. openpyxl stores no value with a formula, and is several times slower."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from openpyxl.utils import get_column_letter

Value = float | str | bool | None
Held = tuple[str, Value, int]
"""A cell's formula or nothing, what it holds or gives, and the number of its style."""
Rows = dict[int, dict[int, Held]]


class Validation(NamedTuple):
    """What may be typed in a cell, and what is said to anything else."""

    kind: str
    """Excel's word: whole, decimal, list or custom."""
    formulas: tuple[str, ...]
    title: str
    advice: str
    only_warns: bool = False


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def extent(rows: Rows) -> str:
    last = max((max(row) for row in rows.values()), default=1)
    return f"A1:{get_column_letter(last)}{max(rows, default=1)}"


def cells_xml(rows: Rows, heights: Mapping[int, float], merged: Sequence[str]) -> bytes:
    pieces = [b"<sheetData>"]
    for number in sorted(rows.keys() | heights.keys()):
        height = f' ht="{heights[number]}" customHeight="1"' if number in heights else ""
        cells, row = [f'<row r="{number}"{height}>'], str(number)
        for column, (formula, value, style) in sorted(rows.get(number, {}).items()):
            if formula:
                kind, stored = _stored(value)
                rest = f' s="{style}" t="{kind}"><f>{escaped(formula)}</f><v>{stored}</v></c>'
            elif not (rest := _after_address(value, style)):
                continue
            cells.append(f'<c r="{get_column_letter(column)}{row}"{rest}')
        pieces += ("".join(cells).encode(), b"</row>")
    pieces.append(b"</sheetData>")
    if merged:
        ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
        pieces.append(f'<mergeCells count="{len(merged)}">{ranges}</mergeCells>'.encode())
    return b"".join(pieces)


@lru_cache(maxsize=4096, typed=True)
def _after_address(value: Value, style: int) -> str:
    """The rest of a cell that has no formula, or nothing if it need not be written."""
    if value is None or value == "":
        # It has no type, since some readers take an empty number for 0, and every override would win.
        return f' s="{style}"/>' if style else ""
    if isinstance(value, str):
        spaces = "" if value == value.strip() else ' xml:space="preserve"'
        return f' s="{style}" t="inlineStr"><is><t{spaces}>{escaped(value)}</t></is></c>'
    kind, stored = _stored(value)
    return f' s="{style}" t="{kind}"><v>{stored}</v></c>'


def validations_xml(cells_under: Mapping[Validation, Sequence[str]]) -> bytes:
    rules = "".join(_validation_xml(*each) for each in cells_under.items())
    return f'<dataValidations count="{len(cells_under)}">{rules}</dataValidations>'.encode() if rules else b""


def _validation_xml(rule: Validation, cells: Sequence[str]) -> str:
    settings = {"sqref": " ".join(dict.fromkeys(cells)), "type": rule.kind, "showErrorMessage": "1"}
    settings |= {"errorTitle": rule.title, "error": rule.advice}
    if rule.only_warns:
        settings["errorStyle"] = "warning"
    if len(rule.formulas) == 2:
        settings |= {"operator": "between", "allowBlank": "1"}
    attributes = "".join(f' {name}="{_in_quotes(text)}"' for name, text in settings.items())
    formulas = "".join(f"<formula{at}>{escaped(text)}</formula{at}>" for at, text in enumerate(rule.formulas, 1))
    return f"<dataValidation{attributes}>{formulas}</dataValidation>"


def _in_quotes(text: str) -> str:
    return escaped(text).replace('"', "&quot;")


def _stored(value: Value) -> tuple[str, str]:
    if isinstance(value, str):
        return "str", escaped(value)
    if isinstance(value, bool):
        return "b", str(int(value))
    if value is None or not math.isfinite(value):
        raise ValueError(f"A cell cannot store {value}.")
    return "n", repr(float(value)).removesuffix(".0")
