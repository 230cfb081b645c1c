"""Opening a workbook that anyone may have made, within limits of size, rows and columns."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.errors import InputError
from planner.files import read_bytes
from planner.office_files import OLD_OFFICE_MARK, chunks_of, refusing_damage, unpacks_beyond
from planner.sheet.formatting import grouped

if TYPE_CHECKING:
    from openpyxl import Workbook

FILE_LIMIT = 50_000_000
UNPACKED_LIMIT = 150_000_000
MEMBER_LIMIT = 2_000
ROW_LIMIT = 200_000
COLUMN_LIMIT = 1_000
CELL_LIMIT = 5_000_000


@contextmanager
def open_workbook(path: Path, *, formulas: bool = False) -> Iterator["Workbook"]:
    """The workbook, read-only. Cells hold their stored results, or with `formulas` their formulas."""
    from openpyxl import load_workbook

    data = read_bytes(path, FILE_LIMIT)
    if data.startswith(OLD_OFFICE_MARK):
        raise InputError(f"{path}: is an old .xls file, or has a password. Save it as .xlsx without a password.")
    with warnings.catch_warnings():
        # They tell of styles and extensions that would be lost on saving, and nothing is saved here.
        warnings.filterwarnings("ignore", module="openpyxl")
        with _refusing_damage(path):
            _check_archive(path, data)
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False)
        try:
            yield workbook
        finally:
            workbook.close()


def sheet_rows(path: Path, sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each row of an open workbook's sheet that holds anything: its number from 1, and its cells from column A."""
    # Some writers state a wrong size, and openpyxl would silently stop there.
    sheet.reset_dimensions()
    cells_seen = 0
    with _refusing_damage(path):
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            cells_seen += len(cells)
            if number > 1 << 20 or cells_seen > CELL_LIMIT:
                raise InputError(f"{path}: the sheet {sheet.title!r} is over the limit of {grouped(CELL_LIMIT)} cells.")
            if all(cell.value is None for cell in cells):
                continue
            if number > ROW_LIMIT or any(cell.value is not None for cell in cells[COLUMN_LIMIT:]):
                raise InputError(
                    f"{path}: the sheet {sheet.title!r} is over the limit of "
                    f"{grouped(ROW_LIMIT)} rows and {grouped(COLUMN_LIMIT)} columns."
                )
            yield number, tuple(cells[:COLUMN_LIMIT])


def _refusing_damage(path: Path) -> AbstractContextManager[None]:
    return refusing_damage(f"{path}: is not an .xlsx workbook, or is damaged. Save it again as .xlsx.")


def _check_archive(path: Path, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if unpacks_beyond(archive, UNPACKED_LIMIT, MEMBER_LIMIT):
            raise InputError(
                f"{path}: unpacks to more than the limit of {UNPACKED_LIMIT / 1e6:.0f} MB "
                f"in {grouped(MEMBER_LIMIT)} parts."
            )
        for member in archive.infolist():
            for _ in chunks_of(archive, member):
                pass
