"""The one table reader. It takes CSV and xlsx files as people save them, and gives a header and rows of text."""

import csv
import datetime
import io
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from planner.errors import InputError
from planner.files import read_text
from planner.importers.questions import Skipped
from planner.importers.tables import xlsx_guard
from planner.importers.tables.numbers import ExactNumber, decimal_marks, settle
from planner.importers.tables.xlsx_guard import COLUMN_LIMIT, FILE_LIMIT, ROW_LIMIT
from planner.office_files import OLD_OFFICE_MARK, ZIP_MARK
from planner.sheet.formatting import grouped

HEADER_SEARCH_ROWS = 50
SAMPLE_SIZE = 200_000
ONE_COLUMN = "\x1f"
"""A delimiter that no file uses, under which 1,5 stays one cell."""
DELIMITERS = (ONE_COLUMN, ",", ";", "\t", "|")

Recogniser = Callable[[str], float]
"""How much a cell looks like one of the headers that the caller wants. Zero for not at all."""

_UNIT_IN_HEADER = re.compile(r"(.*?\S) ?(?:\(([^()]*)\)|\[([^\[\]]*)\])")
_UNIT = re.compile(
    r"[(\[]?((?:[kMGTP]i?)?(?:Wh?|[Bb]|FLOPS)(?:/s)?|kg|lb|s|min|h|hours|days|%|USD|EUR|GBP|[$€£])[)\]]?"
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class DataTable:
    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    """Each has at least as many cells as the header. `misfit` tells of those with more."""
    skipped: tuple[Skipped, ...]
    """Titles, empty rows and repeats of the header."""
    delimiter: str = ""
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    """Sheets that hold something, and were not read."""
    titles: tuple[str, ...] = ()
    """The text of each row above the header."""

    def misfit(self, row: Row) -> str:
        """Why the row's cells cannot be matched with the header, or nothing."""
        if len(row.cells) > len(self.header):
            return f"has {len(row.cells)} cells under a header of {len(self.header)}; put quotes round a cell's commas"
        return ""

    def number(self, cell: str, row: Row, decimal: str = "") -> str:
        """The cell with its separators settled by `decimal`, or else by the file's convention."""
        return settle(cell, decimal or self.decimal, f"{self.path}, row {row.number}")

    def unread_notes(self) -> list[str]:
        return [f"Only the sheet {self.sheet} was read."] if self.other_sheets else []

    @cached_property
    def decimal(self) -> str:
        """The file's own convention, as `settle` takes it."""
        marks = decimal_marks(cell for row in self.rows for cell in row.cells)
        if marks:
            return marks.pop() if len(marks) == 1 else ""
        # Excel writes semicolons where the comma is the decimal mark, but so do other programs elsewhere.
        return {",": "point", ";": ""}.get(self.delimiter, "likely point")


def read_table(path: Path, recognise: Recogniser | None = None) -> DataTable:
    """The sheet, delimiter and header row are those that `recognise` scores highest; without it, the widest."""
    score = recognise or (lambda cell: 0.0)
    if is_workbook(path):
        sheets = _sheets(path)
        if not sheets:
            raise InputError(f"{path}: is empty.")
        name = max(sheets, key=lambda title: _best_header(sheets[title], score)[0])
        return table_of(path, sheets[name], score, "", name, tuple(title for title in sheets if title != name))
    text = read_text(path, FILE_LIMIT)
    if "\0" in text:
        raise InputError(f"{path}: is not a table: it is neither text nor an .xlsx workbook.")
    delimiter = find_header(text[:SAMPLE_SIZE], score)[0]
    return table_of(path, _text_rows(path, text, delimiter), score, delimiter)


def find_header(start: str, recognise: Recogniser) -> tuple[str, Row]:
    """The delimiter and the header of a text that starts in this way."""
    samples = {mark: _sample(start, mark) for mark in DELIMITERS}
    best = {mark: _best_header(rows, recognise) for mark, rows in samples.items()}
    delimiter = max(best, key=lambda mark: best[mark][0])
    return delimiter, samples[delimiter][best[delimiter][1]] if samples[delimiter] else Row(1, ())


def is_workbook(path: Path) -> bool:
    """Judged by content, since files are often misnamed."""
    try:
        with path.open("rb") as file:
            return file.read(4) in (ZIP_MARK, OLD_OFFICE_MARK)
    except (OSError, ValueError):
        return False


def split_header(header: str) -> tuple[str, str]:
    """The name and the unit of a header such as `Power (kW)` or `Power [kW]`."""
    tidy = " ".join(unicodedata.normalize("NFKC", header[:300]).split())
    match = _UNIT_IN_HEADER.fullmatch(tidy)
    return (match[1], (match[2] or match[3] or "").strip()) if match else (tidy, "")


def _best_header(rows: list[Row], recognise: Recogniser) -> tuple[tuple[float, int], int]:
    """The score and the position of the first row that looks most like the header."""
    filled = [(position, row) for position, row in enumerate(rows[:1000]) if row.cells][:HEADER_SEARCH_ROWS]
    scores = [
        ((sum(recognise(cell) for cell in row.cells if cell), sum(map(_is_word, row.cells))), position)
        for position, row in filled
    ]
    return max(scores, key=lambda scored: scored[0], default=((0.0, 0), 0))


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha()


def table_of(
    path: Path, rows: list[Row], recognise: Recogniser, delimiter: str, sheet: str = "", others: tuple[str, ...] = ()
) -> DataTable:
    if not any(row.cells for row in rows):
        raise InputError(f"{path}: is empty.")
    position = _best_header(rows, recognise)[1]
    header = tuple(" ".join(cell.split()) for cell in rows[position].cells)
    skipped = [Skipped(row.number, "above the header" if row.cells else "empty row") for row in rows[:position]]
    data, below = [], rows[position + 1 :]
    if below and len(below[0].cells) <= len(header) and (units := _units_in(below[0])):
        header = tuple(
            f"{name} ({unit})" if unit and not split_header(name)[1] else name
            for name, unit in zip_longest(header, units, fillvalue="")
        )
        skipped.append(Skipped(below.pop(0).number, "units, taken into the header"))
    for row in below:
        if not row.cells or row.cells == rows[position].cells:
            skipped.append(Skipped(row.number, "repeated header" if row.cells else "empty row"))
        else:
            data.append(Row(row.number, row.cells + ("",) * (len(header) - len(row.cells))))
    titles = tuple(" ".join(filter(None, row.cells)) for row in rows[:position] if row.cells)
    return DataTable(path, header, tuple(data), tuple(skipped), delimiter, sheet, others, titles)


def _units_in(row: Row) -> list[str]:
    """The unit of each column, if the row holds nothing but units."""
    matches = [_UNIT.fullmatch(cell) for cell in row.cells]
    if any(matches) and all(match or cell in ("", "-") for match, cell in zip(matches, row.cells, strict=True)):
        return [match[1] if match else "" for match in matches]
    return []


def tidy_row(number: int, cells: list[str]) -> Row:
    tidy = [cell if isinstance(cell, ExactNumber) else cell.translate(_INVISIBLE).strip() for cell in cells]
    trailing = sum(1 for _ in takewhile(lambda cell: not cell, reversed(tidy)))
    return Row(number, tuple(tidy[: len(tidy) - trailing]))


def _sample(start: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = []
    with suppress(csv.Error):
        for cells in islice(reader, 200):
            rows.append(tidy_row(reader.line_num, cells[:COLUMN_LIMIT]))
    return rows


def _text_rows(path: Path, text: str, delimiter: str, *, quoted: bool = True) -> list[Row]:
    """Rows are numbered as a spreadsheet shows them: a line break within a cell does not start a new one."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    rows: list[Row] = []
    try:
        for number, cells in enumerate(reader, start=1):
            rows.append(tidy_row(number, cells))
            if number > ROW_LIMIT or len(rows[-1].cells) > COLUMN_LIMIT:
                raise InputError(
                    f"{path}: is over the limit of {grouped(ROW_LIMIT)} rows and {grouped(COLUMN_LIMIT)} columns."
                )
    except csv.Error:
        if quoted and delimiter == "|":  # Slurm quotes nothing, so a quote mark in its output is only text.
            return _text_rows(path, text, delimiter, quoted=False)
        raise InputError(f"{path}, row {len(rows) + 1}: a quote is not closed, or a cell is far too long.") from None
    return rows


def _sheets(path: Path) -> dict[str, list[Row]]:
    sheets: dict[str, list[Row]] = {}
    with xlsx_guard.open_workbook(path) as results, xlsx_guard.open_workbook(path, formulas=True) as formulas:
        # Hidden sheets go last, so that a visible one wins a tie.
        for sheet in sorted(formulas.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
            rows = dict(xlsx_guard.sheet_rows(path, sheet))
            if any(cell.data_type == "f" for cells in rows.values() for cell in cells):
                for number, stored in xlsx_guard.sheet_rows(path, results[sheet.title]):
                    rows[number] = tuple(map(_result_or_formula, stored, rows.get(number, stored)))
            if rows:
                sheets[sheet.title] = [tidy_row(number, list(map(_text, cells))) for number, cells in rows.items()]
    return sheets


def _result_or_formula(stored: Any, written: Any) -> Any:
    """A formula that was never calculated stays a formula, which is refused later instead of passing for empty."""
    return written if stored.value is None and stored.data_type == "n" else stored


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        shown_as = _number_format(cell)
        if abs(value) < 1e300 and "%" in re.sub(r'"[^"]*"|\\.', "", shown_as):
            return ExactNumber(f"{value * 100:.15g}%")
        # An amount that the sheet shows in euros must not pass for dollars.
        currency = re.search(r"[€£¥₹]|(?<=\[\$)[A-Z]{3}", shown_as)
        return ExactNumber(repr(value).removesuffix(".0") + (f" {currency[0]}" if currency else ""))
    if isinstance(value, datetime.timedelta):
        return ExactNumber(f"{value.total_seconds():.15g} s")
    return str(value)


def _number_format(cell: Any) -> str:
    try:
        return str(cell.number_format)
    except IndexError:  # The cell names a style that the file lacks.
        return ""
