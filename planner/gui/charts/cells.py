"""Lays out the charts that are made of labelled rectangles: heat maps and diagrams."""

from PySide6.QtCore import QRectF

from planner.gui.charts import frame
from planner.gui.charts.drawing import Drawing, Patch
from planner.gui.charts.styles import Typeface
from planner.report.charts.kinds import Box, Diagram, HeatMap
from planner.report.charts.scales import diagram_extent
from planner.report.charts.shading import heat_range, heat_shader, ink_on, ramp
from planner.sheet.formatting import describe

_KEY_STEPS = 12
_SIZES, _MARGIN = (11, 9.5, 8), 3


def draw_heat_map(drawing: Drawing, chart: HeatMap) -> None:
    look, area = drawing.look, drawing.free
    _add_key(drawing, chart)
    longest = min(max(map(look.face().width, chart.rows)), area.width() * 0.3)
    names = frame.ColumnNames(drawing, chart.columns, area.width() - longest - (7 if chart.row_label else 2) * look.gap)
    frame.add_axis_titles(drawing, chart.column_label, chart.row_label, names.height)
    frame.add_row_names(drawing, chart.rows, 0.3)
    names.add(drawing)
    shade, width, height = (
        heat_shader(chart, look.dark),
        area.width() / len(chart.columns),
        area.height() / len(chart.rows),
    )
    for row, row_name in enumerate(chart.rows):
        for column, column_name in enumerate(chart.columns):
            cell = QRectF(area.left() + column * width, area.top() + row * height, width, height)
            fill, text = shade(chart.values[row][column]), chart.texts[row][column]
            drawing.patches.append(Patch(cell, fill, look.paper))
            place = f"{chart.row_label} {row_name}".strip(), f"{chart.column_label} {column_name}".strip()
            drawing.area_tips.append((cell, "\n".join([*place, f"{chart.scale.label}: {text}"])))
            # A figure cut short would mislead, so it is left to the read-out.
            if size := _fitting_size(drawing, cell, text):
                _write_within(drawing, cell, text, size, ink_on(fill))


def _add_key(drawing: Drawing, chart: HeatMap) -> None:
    if (ends := heat_range(chart)) is None:
        return
    look, area = drawing.look, drawing.free
    face, step = look.face(), 6 * look.scale
    low, high = (describe(end, chart.scale.unit, drawing.currency) for end in ends)
    lead, y = face.elide(f"{chart.scale.label}:", area.width() / 2) + f"  {low}", area.top() + face.height / 2
    drawing.write(lead, area.left(), y, face, look.muted)
    if low != high:
        x = area.left() + face.width(lead) + look.gap
        for place in range(_KEY_STEPS):
            swatch = QRectF(x + place * step, y - look.gap, step + 1, 2 * look.gap)
            drawing.patches.append(Patch(swatch, ramp(place / (_KEY_STEPS - 1), look.dark)))
        drawing.write(high, x + _KEY_STEPS * step + 1.5 * look.gap, y, face, look.muted)
    area.setTop(area.top() + face.height + look.gap)


def draw_diagram(drawing: Drawing, chart: Diagram) -> None:
    look, area = drawing.look, drawing.free
    frame.add_legend(drawing, [(name, hue, "box") for name, hue in chart.legend], can_hide=False)
    left, foot, width, height = diagram_extent(chart)
    across, up = area.width() / width, area.height() / height

    def at(x: float, y: float) -> tuple[float, float]:
        return area.left() + (x - left) * across, area.bottom() - (y - foot) * up

    drawing.segments([(*at(x1, y1), *at(x2, y2)) for x1, y1, x2, y2 in chart.links], look.edge, 0.8 * look.scale)
    cells = [QRectF(*at(box.x, box.y + box.height), box.width * across, box.height * up) for box in chart.boxes]
    # Boxes of one size share the smallest type that any of them needs.
    texts = [_fitting_text(drawing, cell, box) for box, cell in zip(chart.boxes, cells, strict=True)]
    sizes: dict[tuple[float, float], float] = {}
    for box, (text, size) in zip(chart.boxes, texts, strict=True):
        if text:
            sizes[box.width, box.height] = min(size, sizes.get((box.width, box.height), size))
    for box, cell, (text, _) in zip(chart.boxes, cells, texts, strict=True):
        fill = box.hue.colour(look.dark) if box.hue else None
        if fill:
            drawing.patches.append(Patch(cell, fill, look.paper if min(cell.width(), cell.height()) > 3 else None))
        elif box.outlined:
            drawing.patches.append(Patch(cell, None, look.edge))
        if box.tip or box.text:
            drawing.area_tips.append((cell, box.tip or box.text))
        if text:
            _write_within(drawing, cell, text, sizes[box.width, box.height], ink_on(fill) if fill else look.ink)


def _fitting_text(drawing: Drawing, cell: QRectF, box: Box) -> tuple[str, float]:
    """With the size of its type. Where even the brief text would be cut short, the read-out alone names the box."""
    for text in filter(None, (box.text, box.brief)):
        if size := _fitting_size(drawing, cell, text):
            return text, size
    return "", 0


def _most_lines(cell: QRectF, face: Typeface) -> int:
    return 1 + int((cell.height() - face.pixels) // face.height)


def _fitting_size(drawing: Drawing, cell: QRectF, text: str) -> float | None:
    """The largest type in which the text fits whole."""
    for size in _SIZES:
        face, room = drawing.look.face(size), cell.width() - _MARGIN * (1 if size == _SIZES[-1] else 2)
        words_fit = max(map(face.width, text.replace("\n", " ").split(" ")), default=0) <= room
        if words_fit and len(face.wrap(text, room)) <= _most_lines(cell, face):
            return size
    return None


def _write_within(drawing: Drawing, cell: QRectF, text: str, size: float, colour: str) -> None:
    face = drawing.look.face(size)
    lines = face.wrap(text, cell.width() - _MARGIN, _most_lines(cell, face))
    drawing.write_lines(lines, cell.center().x(), cell.center().y(), face, colour, 0.5)
