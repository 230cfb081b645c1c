"""What surrounds the data: title, legend and axes. Each takes its room from the drawing's free area."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF

from planner.gui.charts.drawing import Drawing, LegendEntry
from planner.gui.charts.graph import Graph, Grip, Guide
from planner.gui.charts.styles import Typeface
from planner.report.charts.handles import Handle
from planner.report.charts.palette import Hue
from planner.report.charts.scales import Scale


def add_title(drawing: Drawing, text: str) -> None:
    look, free = drawing.look, drawing.free
    face = look.face(13, bold=True)
    if len(face.wrap(text, free.width())) > 2:
        face = look.face(11.5, bold=True)
    lines = face.wrap(text, free.width(), 3)
    if len(lines) == 2 and face.width(lines[1]) < free.width() / 6:
        # A word or a figure would stand alone on the second line.
        lines = min(face.wrap(text, free.width() * 0.75), lines, key=len)
    drawing.write_lines(lines, free.left(), free.top(), face, look.ink, down=0)
    drawing.area_tips.append((QRectF(free.left(), free.top(), free.width(), len(lines) * face.height), text))
    free.setTop(free.top() + len(lines) * face.height + look.gap)


def add_legend(drawing: Drawing, entries: Sequence[tuple[str, Hue, str]], *, can_hide: bool = True) -> None:
    """Names, hues and marks, in rows above the data. What would take over a third of the height is counted instead."""
    if not entries:
        return
    look, free = drawing.look, drawing.free
    face, can_hide = look.face(), can_hide and drawing.viewing is not None
    last_row = free.top() + max(free.height() / 3 - face.height, face.height)
    x, y, rows = free.left(), free.top(), [list[LegendEntry]()]
    for place, (name, hue, mark) in enumerate(entries):
        size = (9 if mark in ("box", "points") else 18) * look.scale
        text = face.elide(" ".join(name.split()), free.width() - size - look.gap)
        width = size + look.gap + face.width(text)
        if x > free.left() and x + width > free.right():
            if y + face.height > last_row:
                drawing.write(f"+{len(entries) - place}", min(x, free.right() - look.gap), y, face, look.muted, 0.3, 0)
                drawing.area_tips.append((drawing.texts[-1].area, ", ".join(name for name, _, _ in entries[place:])))
                break
            x, y = free.left(), y + face.height
            rows.append([])
        area = QRectF(x, y, width, face.height)
        rows[-1].append(LegendEntry((name, hue), text, mark, area, size, look, (name, hue) in drawing.hidden, can_hide))
        if can_hide:
            drawing.area_tips.append((area, f"{name}\nClick to {'show' if rows[-1][-1].is_hidden else 'hide'} it"))
        x += width + 3 * look.gap
    drawing.legend_rows += rows
    free.setTop(y + face.height + look.gap)


def add_axis_titles(drawing: Drawing, below: str, beside: str, ticks_height: float) -> None:
    """Also keeps `ticks_height` clear under the data."""
    look, free = drawing.look, drawing.free
    face, foot = look.face(), free.bottom()
    free.setBottom(foot - ticks_height - (face.height if below else 0))
    if beside:
        lines = face.wrap(beside, foot - free.top(), 2)
        for line in lines:
            middle = max(free.center().y(), free.top() + face.width(line) / 2)
            drawing.write_turned(line, free.left() + face.height / 2, middle, face, look.muted)
            free.setLeft(free.left() + face.height)
        free.setLeft(free.left() + look.gap)
    if below:
        below = face.elide(below, free.width())
        middle = min(free.center().x() + 4 * look.gap, free.right() - face.width(below) / 2)
        drawing.write(below, middle, foot, face, look.muted, 0.5, 1)


def ticks_across(drawing: Drawing) -> int:
    return min(int(drawing.free.width() / (68 * drawing.look.scale)), 9)


def ticks_down(drawing: Drawing) -> int:
    return min(int(drawing.free.height() / (28 * drawing.look.scale)), 7)


def make_room_for_ticks(drawing: Drawing, x: Scale | None, y: Scale | None) -> None:
    look, free = drawing.look, drawing.free
    face = look.face()
    if y:
        free.setLeft(free.left() + max((face.width(text) for _, text in y.ticks), default=0) + 1.5 * look.gap)
        free.setTop(free.top() + face.height / 3)
    if x and x.ticks:
        value, text = x.ticks[-1]
        overhang = face.width(text) / 2 - (1 - x.share(value)) * free.width()
        free.setRight(free.right() - max(overhang, look.gap))


def add_graph(drawing: Drawing, graph: Graph, x: Scale | None, y: Scale | None) -> None:
    """With the ticks of these scales. A tick whose figure would touch the last one's keeps only its grid line."""
    face, reached = drawing.look.face(), -math.inf
    for value, text in x.ticks if x else ():
        at, half = graph.left_of(share := graph.x.share(value)), face.width(text) / 2
        graph.ticks[0].append((share, text if at - half > reached else ""))
        reached = at + half + drawing.look.gap if at - half > reached else reached
    reached = math.inf
    for value, text in y.ticks if y else ():
        at = graph.top_of(share := graph.y.share(value))
        graph.ticks[1].append((share, text if at <= reached else ""))
        reached = at - face.height if at <= reached else reached
    drawing.graphs.append(graph)


def add_baseline(drawing: Drawing, graph: Graph, at: float, *, upright: bool) -> None:
    graph.guides.append(Guide(at, upright, drawing.look.edge, 1))


def add_grips(drawing: Drawing, graph: Graph, handles: Sequence[Handle], bars: Sequence[QRectF] = ()) -> None:
    """`bars` are those of a timeline, by row."""
    reach, area = 2.25 * drawing.look.gap, graph.area
    for handle in handles if drawing.viewing and drawing.viewing.with_grips else ():
        if graph.shows(share := graph.x.share(handle.value), across=True):
            line = QRectF(graph.left_of(share) - reach, area.top(), 2 * reach, area.height())
            zone = line if handle.row is None else bars[handle.row]
            graph.grips.append(Grip(handle, zone, _clear_level(drawing, line) if zone is line else zone.center().y()))


def _clear_level(drawing: Drawing, line: QRectF) -> float:
    """The lowest place on a line at which a grip's arrows hide no words and no dots."""
    reach = 2.5 * drawing.look.gap
    taken = [text.area for text in drawing.texts]
    for graph in drawing.graphs:
        dots = ((trace.x[place], trace.y[place]) for trace in graph.traces for place in trace.dotted)
        taken += [QRectF(graph.left_of(x) - 1, graph.top_of(y) - 1, 2, 2) for x, y in dots]
    levels = [line.bottom() - reach * (0.7 + step) for step in range(max(int(line.height() / reach) - 1, 1))]
    places = (QRectF(line.left(), level - reach * 0.65, line.width(), reach * 1.3) for level in levels)
    return next((place.center().y() for place in places if not any(map(place.intersects, taken))), levels[0])


def _is_cut(wrapped: Sequence[Sequence[str]]) -> bool:
    return any(lines[-1].endswith("…") for lines in wrapped if lines)


def _fit_names(drawing: Drawing, names: Sequence[str], share: float, height: float) -> tuple[Typeface, list[list[str]]]:
    """Each wrapped into a row of that height. Before a name is cut, they take more of the width, then smaller type."""
    look = drawing.look
    faces = [face for face in map(look.face, (11, 10, 9)) if face.height * 0.9 <= height] or [look.face(8)]
    for face, widening in ((faces[0], 1), *((face, 1.3) for face in faces)):
        most_lines = max(min(int(height / face.height), 4), 1)
        wrapped = [face.wrap(name, drawing.free.width() * share * widening, most_lines) for name in names]
        if not _is_cut(wrapped):
            break
    return face, wrapped


def add_row_names(drawing: Drawing, names: Sequence[str], most_share: float = 0.38) -> None:
    """Down the left side. Where rows are thinner than a line of text, only some are named."""
    look, free = drawing.look, drawing.free
    pitch = free.height() / len(names)
    face, wrapped = _fit_names(drawing, names, most_share, pitch)
    right = free.left() + max((face.width(line) for lines in wrapped for line in lines), default=0)
    for place in range(0, len(names), math.ceil(0.9 * face.pixels / max(pitch, 0.01))):
        drawing.write_lines(wrapped[place], right, free.top() + (place + 0.5) * pitch, face, look.ink, 1)
    free.setLeft(right + 1.5 * look.gap)


class ColumnNames:
    """Names under columns: wrapped if their words fit, thinned out if they are short, and otherwise turned."""

    def __init__(self, drawing: Drawing, names: Sequence[str], width: float) -> None:
        look = drawing.look
        room = width / len(names) - look.gap
        words = [word for name in names for word in name.replace("-", "- ").split()] or [""]
        large = look.face()
        suits = max(map(large.width, words)) <= room and not _is_cut([large.wrap(name, room, 3) for name in names])
        self._face = large if suits else look.face(9)
        face, self._turned, self._every = self._face, False, 1
        if max(map(face.width, words)) <= room:
            self._lines = [face.wrap(name, room, 3) for name in names]
        elif max(map(len, names)) <= 9:
            self._lines = [[name] for name in names]
            self._every = math.ceil((max(map(face.width, names)) + look.gap) / max(room + look.gap, 0.01))
        else:
            self._turned, self._every = True, math.ceil(face.pixels / max(room + look.gap, 0.01))
            most = max(min(int(room / face.height), 2), 1)
            self._lines = [face.wrap(name, drawing.free.height() * 0.33, most) for name in names]
        longest = max((face.width(line) for lines in self._lines for line in lines), default=0)
        self.height = look.gap + (longest if self._turned else max(map(len, self._lines)) * face.height)

    def add(self, drawing: Drawing) -> None:
        area, face, ink = drawing.free, self._face, drawing.look.ink
        top = area.bottom() + drawing.look.gap * 0.75
        for place in range(0, len(self._lines), self._every):
            x, lines = area.left() + (place + 0.5) * area.width() / len(self._lines), self._lines[place]
            if not self._turned:
                drawing.write_lines(lines, x, top, face, ink, 0.5, 0)
                continue
            for row, line in enumerate(lines):
                drawing.write_turned(line, x + (row - (len(lines) - 1) / 2) * face.height, top, face, ink, 0)
