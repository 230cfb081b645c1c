"""The hidden sheet by which an exported workbook is read back. Workbooks in circulation fix its layout."""

from enum import StrEnum

SHEET = "As exported"
MARK = "AI Center Planner workbook"
FORMAT = 1
"""The first row holds the mark, the format and the plan's name."""
COLUMNS = ("Design", "Key", "Role", "As exported", "Cell", "Label", "Unit", "Row")
"""The second row. `Cell` is the formula ROW(cell), which the spreadsheet keeps right as rows and columns move.

`Row` is the text that starts the cell's row. Sorting moves rows without moving `Cell`, and this shows it.
"""


class Role(StrEnum):
    INPUT = "input"
    LOW = "low"
    HIGH = "high"
    OVERRIDE = "override"
    FORMULA = "formula"
    REPEAT = "repeat"
    """Shows a line that has its own cell elsewhere."""
    FIXED = "fixed"
    """A setting, or the finding of a search."""
