"""Lays out one page of the story as a slide, for the stage and for thumbnails."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF

from planner.gui.charts.drawing import Drawing, Patch
from planner.gui.charts.graph import Viewing
from planner.gui.charts.layout import add_chart
from planner.gui.charts.styles import ChartStyle
from planner.gui.charts.tables import TableLayout, add_figures, add_paragraph
from planner.report.charts.kinds import Chart
from planner.report.charts.palette import Hue
from planner.report.page import Table
from planner.report.story.column_widths import paginate, split_columns
from planner.report.story.figure_caveats import ALARM, Caveat
from planner.report.story.pages import Cover, StoryPage, Summary, title_of

_MOST_COLUMNS = 7
_CAVEATS_SHARE = 0.36
"""Of the room under the title. Their type shrinks before they take more."""


def draw_slide(
    page: StoryPage, currency: str, area: QRectF, look: ChartStyle, part: int = 0, viewing: Viewing | None = None
) -> tuple[Drawing, int]:
    """Returns the number of parts too, which is more than one for a long table. Part -1 is the last."""
    content = page.content
    drawing = Drawing(look, currency, area.adjusted(6 * look.gap, 0, -6 * look.gap, -2 * look.gap), viewing)
    if isinstance(content, Cover):
        _add_cover(drawing, content)
        return drawing, 1
    free, face = drawing.free, look.face(19, bold=True)
    if len(face.wrap(title_of(content), free.width())) > 2:
        face = look.face(15, bold=True)
    lines = face.wrap(title_of(content), free.width(), 3)
    drawing.write_lines(lines, free.left(), free.top(), face, look.ink, down=0)
    free.setTop(free.top() + len(lines) * face.height + 2 * look.gap)
    _add_caveats(drawing, page.caveats)
    if page.lead:
        add_paragraph(drawing, page.lead, 11.5)
    if isinstance(content, Summary):
        add_figures(drawing, content.figures)
        return drawing, _add_table(drawing, content.table, part)
    if isinstance(content, Table):
        return drawing, _add_table(drawing, content, part)
    if isinstance(content, Chart):
        drawing.look = replace(look, scale=look.scale * (1.2 if free.height() > 240 * look.scale else 1))
        add_chart(drawing, content)
    return drawing, 1


def write_caveats(drawing: Drawing, caveats: Sequence[Caveat], pixels: float, top: float) -> None:
    """A grave one is marked by more than its colour."""
    look, left = drawing.look, drawing.free.left()
    for caveat in caveats:
        face, colour = look.face(pixels, caveat.grave), ALARM[look.dark] if caveat.grave else look.ink
        drawing.write("!" if caveat.grave else "•", left, top, face, colour, down=0)
        lines = face.wrap(caveat.text, drawing.free.width() - 3 * look.gap)
        drawing.write_lines(lines, left + 3 * look.gap, top, face, colour, down=0)
        top += len(lines) * face.height


def caveats_height(drawing: Drawing, caveats: Sequence[Caveat], pixels: float) -> float:
    width = drawing.free.width() - 3 * drawing.look.gap
    faces = ((drawing.look.face(pixels, caveat.grave), caveat.text) for caveat in caveats)
    return sum(len(face.wrap(text, width)) * face.height for face, text in faces)


def _add_caveats(drawing: Drawing, caveats: Sequence[Caveat]) -> None:
    free = drawing.free
    for pixels in (10.5, 9.5, 8.5, 7.5):
        if (height := caveats_height(drawing, caveats, pixels)) <= free.height() * _CAVEATS_SHARE:
            break
    write_caveats(drawing, caveats, pixels, free.bottom() - height)
    free.setBottom(free.bottom() - height - 2 * drawing.look.gap * bool(caveats))


def _add_table(drawing: Drawing, table: Table, part: int) -> int:
    look, free = drawing.look, drawing.free
    face = look.face(10)
    note = face.wrap(table.note, free.width(), 3)
    room = free.height() - len(note) * face.height - look.gap
    choices = []
    for zoom in (1.3, 1.2, 1.1, 1.0, 0.9, 0.8):
        type_look = replace(look, scale=look.scale * zoom)
        layouts = [TableLayout(each, free.width(), type_look) for each in split_columns(table, _MOST_COLUMNS)]
        choices.append([(one, rows) for one in layouts for rows in paginate(one.heights, room - one.heading_height)])
        if len(choices[-1]) == 1:
            break
    parts = min(choices, key=len)
    layout, rows = parts[min(part, len(parts) - 1)]
    if rows:
        left = room - layout.heading_height - sum(layout.heights[rows.start : rows.stop])
        layout.add(drawing, rows, min(max(left, 0) / (len(rows) + 1), 5 * look.gap))
    drawing.write_lines(note, free.left(), free.top() + look.gap, face, look.muted, down=0)
    return len(parts)


def _add_cover(drawing: Drawing, cover: Cover) -> None:
    look, free = drawing.look, drawing.free
    accent, long = Hue.BLUE.colour(look.dark), len(cover.title + cover.subtitle) > 110
    free.setTop(free.height() * (0.05 if long else 0.24))
    drawing.patches.append(Patch(QRectF(free.left(), free.top(), 16 * look.gap, look.gap), accent))
    free.setTop(free.top() + 4 * look.gap)
    add_paragraph(drawing, cover.title, 22 if long else 38, bold=True)
    add_paragraph(drawing, cover.subtitle, 16 if long else 24, accent)
    add_paragraph(drawing, f"\n{cover.byline}\n{cover.notice}", 12, look.muted)
