"""A quote's cells. Unlike a plain table's, those above the header count, and so does a number's currency."""

import csv
import datetime
import io
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from planner.errors import InputError
from planner.files import read_text
from planner.importers.tables.numbers import ExactNumber
from planner.importers.tables.reader import Row, is_workbook, tidy_row
from planner.importers.tables.xlsx_guard import open_workbook, sheet_rows
from planner.sheet.formatting import grouped

SIZE_LIMIT = 10_000_000
ROW_LIMIT = 5_000
SHEET_LIMIT = 50
_COLUMNS, _LONGEST_CELL = 60, 2_000
_LOCALE = re.compile(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|[\\\"]")
_CURRENCY = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩]|\b[A-Z]{3}\b|kr|zł|Kč")


def quote_sheets(path: Path, score: Callable[[list[Row]], int]) -> dict[str, list[Row]]:
    """The visible sheets, by name. Text is one sheet with no name, split at the delimiter that scores highest."""
    if is_workbook(path):
        return _workbook(path)
    text = read_text(path, SIZE_LIMIT)
    if "\0" in text:
        raise InputError(
            f"{path}: is neither text nor an .xlsx workbook. Ask the vendor for the quote as a spreadsheet."
        )
    delimiter = max(",;\t|", key=lambda mark: score(_text_rows(path, text, mark, 200)))
    return {"": _within_limit(path, _text_rows(path, text, delimiter, ROW_LIMIT + 1))}


def _text_rows(path: Path, text: str, delimiter: str, most: int) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        return [_row(number, cells) for number, cells in enumerate(islice(reader, most), 1)]
    except csv.Error:
        raise InputError(
            f"{path}, row {reader.line_num}: a quotation mark is not closed, or a cell is far too long."
        ) from None


def _row(number: int, cells: list[str]) -> Row:
    return tidy_row(number, [cell if len(cell) < _LONGEST_CELL else cell[:_LONGEST_CELL] for cell in cells[:_COLUMNS]])


def _within_limit(path: Path, rows: list[Row]) -> list[Row]:
    if len(rows) > ROW_LIMIT:
        raise InputError(f"{path}: is over the limit of {grouped(ROW_LIMIT)} rows on a sheet of a quote.")
    return rows


def _workbook(path: Path) -> dict[str, list[Row]]:
    if path.stat().st_size > SIZE_LIMIT:
        raise InputError(f"{path}: is larger than the limit of {SIZE_LIMIT / 1e6:.0f} MB for a quote.")
    sheets = {}
    with open_workbook(path) as results, open_workbook(path, formulas=True) as formulas:
        if len(results.worksheets) > SHEET_LIMIT:
            raise InputError(f"{path}: is over the limit of {SHEET_LIMIT} sheets for a quote.")
        for sheet in formulas.worksheets:
            if sheet.sheet_state == "visible":
                stored = dict(islice(sheet_rows(path, results[sheet.title]), ROW_LIMIT + 1))
                rows = [
                    _row(number, list(map(_text, stored.get(number, cells), cells)))
                    for number, cells in islice(sheet_rows(path, sheet), ROW_LIMIT + 1)
                ]
                sheets[sheet.title] = _within_limit(path, rows)
    return sheets


def _text(stored: Any, written: Any) -> str:
    """A formula that was never calculated stays a formula, and so does not pass for an empty cell."""
    value = written.value if stored.value is None and stored.data_type == "n" else stored.value
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e15:
        return "" if value is None else str(value)
    try:
        shown = _LOCALE.sub(lambda match: f" {match[1]} " if match[1] else "", str(written.number_format))
    except IndexError:  # The cell names a style that the file lacks.
        shown = ""
    if "%" in shown:
        return ExactNumber(f"{value * 100:.12g}%")
    currency = _CURRENCY.search(shown)
    return ExactNumber(f"{value:.6f}".rstrip("0").rstrip(".") + (f" {currency[0]}" if currency else ""))
