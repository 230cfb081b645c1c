"""Where pages break. A narrow sheet on lying A4 has room for 32 rows of 15 points."""

import pytest

from planner.export.workbook import styles
from planner.export.workbook.canvas import Book


def last_rows_of_pages(*groups, is_upright=False):
    canvas = Book("Plan").add("Sheet", [100])
    canvas.is_upright = is_upright
    for rows in groups:
        canvas.across("Heading", styles.GROUP)
        for _ in range(rows - 1):
            canvas.across("Row", styles.TEXT)
    canvas.finish()
    return [each.id for each in canvas.sheet.row_breaks.brk]


@pytest.mark.parametrize(
    ("groups", "expected"),
    [((32,), []), ((50,), [32]), ((34,), [24]), ((66,), [32, 56]), ((28, 8, 20), [28]), ((31, 20), [31])],
)
def test_no_page_holds_a_stray_heading_a_few_last_rows_or_part_of_a_short_group(groups, expected):
    assert last_rows_of_pages(*groups) == expected


def test_an_upright_page_holds_more():
    assert last_rows_of_pages(48, is_upright=True) == []
