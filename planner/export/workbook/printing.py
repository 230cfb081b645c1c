"""Setting a sheet up to print: one page wide, with a header, a footer and no heading stranded at a page's foot."""

from collections.abc import Container, Mapping

from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from planner.export.workbook import styles
from planner.version import PRODUCT

_A4 = 9
_SIDE_MARGIN, _END_MARGIN = 0.5, 0.7
"""In inches."""
_PAGE_WIDTH, _PAGE_HEIGHT = 842 - 2 * 72 * _SIDE_MARGIN, 595 - 2 * 72 * _END_MARGIN
_UPRIGHT_WIDTH, _UPRIGHT_HEIGHT = 595 - 2 * 72 * _SIDE_MARGIN, 842 - 2 * 72 * _END_MARGIN
_SMALLEST_PRINT, _SMALLEST_LARGE_PRINT = 0.55, 0.88
"""As shares of full size. The second keeps 9-point notes at 8 points."""
_POINTS_PER_CHARACTER = 5.25
"""The least that programs take a unit of column width for, so that the pages reckoned here are never too long."""
_DEFAULT_HEIGHT = 13
_LEAST_FILL, _MOST_FILL = 0.3, 0.7
"""The shares of a page between which a short last page is filled."""
_MOST_BREAKS = 1000
"""Excel allows 1,026 on a sheet."""


def set_up_page(sheet: Worksheet, plan_name: str, *, is_upright: bool) -> None:
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    setup, margins = sheet.page_setup, sheet.page_margins
    setup.orientation, setup.paperSize = "portrait" if is_upright else "landscape", _A4
    setup.fitToWidth, setup.fitToHeight = 1, setup.fitToHeight or 0
    margins.left = margins.right = _SIDE_MARGIN
    margins.top = margins.bottom = _END_MARGIN
    margins.header = margins.footer = _END_MARGIN / 2
    sheet.print_options.horizontalCentered = True
    header, footer = sheet.oddHeader, sheet.oddFooter
    assert header is not None and footer is not None
    # In a header, & starts a code.
    header.left.text, header.right.text = " ".join(plan_name[:80].replace("&", "&&").split()), "&A"
    footer.left.text, footer.right.text = f"{PRODUCT}: a planning estimate, not a quote", "Page &P of &N"
    for part in (header.left, header.right, footer.left, footer.right):
        part.size, part.color = 9, styles.GREY


def fit_one_page(sheet: Worksheet, width: float, heights: Mapping[int, float], *, is_large: bool) -> None:
    """Upright or lying, whichever gives the larger print, unless that is too small to read."""
    across = width * _POINTS_PER_CHARACTER
    down = sum(heights.get(row, _DEFAULT_HEIGHT) for row in range(1, max(heights) + 1))
    lying = min(_PAGE_WIDTH / across, _PAGE_HEIGHT / down)
    upright = min(_UPRIGHT_WIDTH / across, _UPRIGHT_HEIGHT / down)
    if max(lying, upright) >= min(_SMALLEST_LARGE_PRINT if is_large else _SMALLEST_PRINT, _PAGE_WIDTH / across):
        sheet.page_setup.fitToHeight = 1
        sheet.page_setup.orientation = "portrait" if upright > lying else "landscape"


def break_pages(
    sheet: Worksheet, width: float, heights: Mapping[int, float], kept_with_next: Container[int], repeated: float
) -> None:
    """`repeated` is the height of the headings that every page starts with."""
    is_upright = sheet.page_setup.orientation == "portrait"
    across, down = (_UPRIGHT_WIDTH, _UPRIGHT_HEIGHT) if is_upright else (_PAGE_WIDTH, _PAGE_HEIGHT)
    room = down * max(width * _POINTS_PER_CHARACTER / across, 1) - 4
    last = max(heights)

    def filled(first: int, through: int) -> float:
        return repeated + sum(heights.get(row, _DEFAULT_HEIGHT) for row in range(first, through + 1))

    starts, used = [1], 0.0
    for row in range(1, last + 1):
        used += heights.get(row, _DEFAULT_HEIGHT)
        if used > room and row > starts[-1]:
            starts.append(next((start for start in range(row, starts[-1], -1) if start - 1 not in kept_with_next), row))
            used = filled(starts[-1], row)
    if len(starts) > 1:
        # A few rows alone on the last page are joined by some from the page before.
        allowed = (start for start in range(starts[-1], starts[-2], -1) if start - 1 not in kept_with_next)
        starts[-1] = next((at for at in allowed if _LEAST_FILL <= filled(at, last) / room <= _MOST_FILL), starts[-1])
    for start in starts[1 : _MOST_BREAKS + 1]:
        sheet.row_breaks.append(Break(id=start - 1))
