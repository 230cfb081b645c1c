"""A diagram as native rectangles and connectors."""

from typing import Any

from pptx.enum.shapes import MSO_CONNECTOR
from pptx.enum.text import PP_ALIGN
from pptx.util import Pt

from planner.export.slides.shapes import (
    EDGE,
    INK,
    LINE_SPACING,
    PAPER,
    add_rectangle,
    add_text,
    describe_shape,
    line_count,
    rgb,
    set_text,
    text_width,
    tighten,
    unstyle,
)
from planner.report.charts.kinds import Diagram
from planner.report.charts.label_space import Area
from planner.report.charts.scales import diagram_extent
from planner.report.charts.shading import ink_on


def add_diagram(slide: Any, body: Area, diagram: Diagram) -> None:
    field = body.inset(top=_add_legend(slide, body, diagram))
    left, foot, width, height = diagram_extent(diagram)
    across, up = field.width / width, field.height / height

    def at(x: float, y: float) -> tuple[float, float]:
        return field.left + (x - left) * across, field.bottom - (y - foot) * up

    slide.shapes.turbo_add_enabled = True
    for x1, y1, x2, y2 in diagram.links:
        link = slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *map(Pt, (*at(x1, y1), *at(x2, y2))))
        unstyle(link)
        link.line.color.rgb, link.line.width = rgb(EDGE), Pt(0.75)
    for box in diagram.boxes:
        area = Area(*at(box.x, box.y + box.height), box.width * across, box.height * up)
        colour = box.hue.colour() if box.hue else None
        shape = add_rectangle(slide, area, colour, PAPER if colour else EDGE if box.outlined else None)
        if box.tip:
            describe_shape(shape, box.text or shape.name, box.tip)
        text = box.text if _fitting_size(box.text, area) else box.brief or box.text
        if text and (size := _fitting_size(text, area) or (0 if colour else 7)):
            tighten(shape.text_frame)
            set_text(shape.text_frame, text, size, ink_on(colour) if colour else INK, PP_ALIGN.CENTER)


def _fitting_size(text: str, area: Area) -> int:
    for size in (14, 12, 10, 9, 8, 7):
        widest = max((text_width(word, size) for word in text.split()), default=0)
        if widest <= area.width and (line_count(text, size, area.width) * LINE_SPACING - 0.2) * size <= area.height:
            return size
    return 0


def _add_legend(slide: Any, body: Area, diagram: Diagram) -> float:
    """Returns the height taken."""
    x, y = body.left, body.top
    for name, hue in diagram.legend:
        width = text_width(name, 14) + 12
        if x > body.left and x + width > body.right:
            x, y = body.left, y + 20
        add_rectangle(slide, Area(x, y + 4, 10, 10), hue.colour())
        add_text(slide, Area(x + 15, y, width, 18), name, 14)
        x += width + 22
    return y - body.top + 28 if diagram.legend else 0
