"""Lays out tables and headline figures as drawings, for the PDF report and Present."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from planner.gui.charts.drawing import Drawing, Patch
from planner.gui.charts.styles import ChartStyle
from planner.report.charts.palette import Hue
from planner.report.charts.shading import blend
from planner.report.page import Cell, Figure, Table
from planner.report.story.column_widths import column_widths, is_numeric

_MOST_LINES = 8


class TableLayout:
    """Measures every row once, so that the caller can break the table across pages."""

    def __init__(self, table: Table, width: float, look: ChartStyle) -> None:
        self._table, self._look, self._pad = table, look, 1.4 * look.gap
        self._widths = column_widths(table, width, lambda text: look.face(bold=True).width(text) + 2 * self._pad + 1)
        self._numeric = [is_numeric(table, column) for column in range(len(table.columns))]
        self._heading = self._wrapped([Cell(name, marked=True) for name in table.columns])
        self._rows = [self._wrapped(row.cells) for row in table.rows]
        self.heading_height = self._height(self._heading)
        self.heights = [self._height(row) for row in self._rows]

    def add(self, drawing: Drawing, rows: range, spare: float = 0) -> None:
        """The heading and those rows, at the top of the free area. Each is made higher by `spare`."""
        look, free = self._look, drawing.free
        drawing.patches.append(
            Patch(QRectF(free.left(), free.top(), free.width(), self.heading_height + spare), _tint(look))
        )
        rules = []
        for row in [self._heading, *self._rows[rows.start : rows.stop]]:
            left, top = free.left(), free.top() + 0.8 * look.gap + spare / 2
            for (lines, marked), width, numeric in zip(row, self._widths, self._numeric, strict=True):
                x = left + width - self._pad if numeric else left + self._pad
                drawing.write_lines(lines, x, top, look.face(bold=marked), look.ink, float(numeric), 0)
                left += width
            free.setTop(free.top() + self._height(row) + spare)
            rules.append((free.left(), free.top(), free.right(), free.top()))
        drawing.segments(rules, look.grid, 1, behind=False)

    def _wrapped(self, cells: Sequence[Cell]) -> list[tuple[list[str], bool]]:
        return [
            (self._look.face(bold=cell.marked).wrap(cell.text, width - 2 * self._pad, _MOST_LINES), cell.marked)
            for cell, width in zip(cells, self._widths, strict=True)
        ]

    def _height(self, row: list[tuple[list[str], bool]]) -> float:
        return max(1, *(len(lines) for lines, _ in row)) * self._look.face().height + 1.6 * self._look.gap


def add_figures(drawing: Drawing, figures: Sequence[Figure]) -> None:
    """A row of tiles at the top of the free area."""
    if not figures:
        return
    look, free = drawing.look, drawing.free
    pad, small = 2 * look.gap, look.face(10)
    width = (free.width() + pad) / len(figures) - pad
    sizes = [look.face(pixels, bold=True) for pixels in (20, 17, 14, 12)]
    large = next((f for f in sizes if all(f.width(one.value) <= width - 2 * pad for one in figures)), sizes[-1])
    texts = [(large.wrap(f.value, width - 2 * pad, 2), small.wrap(f.caption, width - 2 * pad, 3)) for f in figures]
    height = max(len(value) * large.height + len(caption) * small.height for value, caption in texts) + 1.5 * pad
    for place, (value, caption) in enumerate(texts):
        left, top = free.left() + place * (width + pad), free.top()
        drawing.patches.append(Patch(QRectF(left, top, width, height), _tint(look)))
        top += 0.7 * pad
        drawing.write_lines(value, left + pad, top, large, Hue.BLUE.colour(look.dark), down=0)
        drawing.write_lines(caption, left + pad, top + len(value) * large.height, small, look.muted, down=0)
    free.setTop(free.top() + height + 1.5 * pad)


def add_paragraph(drawing: Drawing, text: str, pixels: float = 11, colour: str = "", *, bold: bool = False) -> None:
    look, free = drawing.look, drawing.free
    face = look.face(pixels, bold)
    lines = face.wrap(text, free.width())
    drawing.write_lines(lines, free.left(), free.top(), face, colour or look.ink, down=0)
    free.setTop(free.top() + len(lines) * face.height + 1.5 * look.gap)


def _tint(look: ChartStyle) -> str:
    return blend(look.paper, Hue.BLUE.colour(look.dark), 0.14 if look.dark else 0.08)
