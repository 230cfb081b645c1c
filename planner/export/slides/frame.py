"""The empty presentation that a deck is built in, and where things go on its slides."""

import re
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from planner.export.slides.shapes import INK, MUTED, SLIDE, lengths, tighten
from planner.records import record
from planner.report.charts.label_space import Area
from planner.report.charts.palette import SERIES


@record
class TitlePlace:
    area: Area
    size: float
    """Of the type that the layout gives it."""
    widening: float = 1.04
    """Of its letters, over the estimate for plain Arial."""
    moved_to: Area | None = None
    """Its box in real points, where the layout's own would run under artwork."""


@record
class Frame:
    """Lengths are those of a slide about 540 points high. A template's deck is brought to its real size at the end."""

    presentation: Any
    cover: Any
    plain: Any
    """The layout of every slide but the cover."""
    cover_title: TitlePlace
    subtitle: TitlePlace | None
    title: TitlePlace
    body: Area
    scale: float = 1
    is_ours: bool = True


_BODY = Area(44, 108, 872, 404)
_TITLE = TitlePlace(Area(_BODY.left, 40, _BODY.width, 66), 24)
_COVER_TITLE = TitlePlace(Area(80, 130, 800, 140), 44)
_SUBTITLE = TitlePlace(Area(80, 280, 800, 120), 26)
_COVER_LAYOUT, _TEXT_LAYOUT, _TITLE_ONLY_LAYOUT = 0, 1, 5
FOOT = {
    PP_PLACEHOLDER.FOOTER: (Area(_BODY.left, 518, 720, 20), "l"),
    PP_PLACEHOLDER.DATE: (Area(770, 518, 80, 20), "r"),
    PP_PLACEHOLDER.SLIDE_NUMBER: (Area(_BODY.right - 60, 518, 60, 20), "r"),
}


def own_frame() -> Frame:
    """16:9, with the product's theme."""
    presentation: Any = Presentation()
    presentation.slide_width, presentation.slide_height = lengths(SLIDE)[2:]
    presentation.element.sldSz.attrib.pop("type", None)
    layouts = list(presentation.slide_layouts)
    for place, layout in enumerate(layouts):
        if place not in (_COVER_LAYOUT, _TEXT_LAYOUT, _TITLE_ONLY_LAYOUT):
            presentation.slide_layouts.remove(layout)
    _set_theme(presentation.slide_master)
    _widen(presentation.slide_master, cover := layouts[_COVER_LAYOUT])
    return Frame(presentation, cover, layouts[_TITLE_ONLY_LAYOUT], _COVER_TITLE, _SUBTITLE, _TITLE, _BODY)


def _set_theme(master: Any) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = part.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    colours = {"dk1": INK, "dk2": MUTED} | {f"accent{n}": hue.colour() for n, hue in enumerate(SERIES[:6], 1)}
    for name, colour in colours.items():
        scheme = f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>'
        theme = re.sub(f"<a:{name}>.*?</a:{name}>", scheme, theme, flags=re.DOTALL)
    part.blob = theme.encode()


def _widen(master: Any, cover: Any) -> None:
    """python-pptx's template is 4:3. Slides that the user adds later follow these placeholders too."""
    for placeholder in master.placeholders:
        kind = placeholder.placeholder_format.type
        if kind == PP_PLACEHOLDER.TITLE:
            _restyle(placeholder, _TITLE.area, MSO_ANCHOR.TOP, _TITLE.size, "tx1", bold=True)
        elif kind in FOOT:
            _restyle(placeholder, FOOT[kind][0], MSO_ANCHOR.MIDDLE, 10, "tx2", FOOT[kind][1])
        else:
            placeholder.left, placeholder.top, placeholder.width, placeholder.height = lengths(_BODY)
    level = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0]
    level.set("algn", "l")
    level.find(qn("a:defRPr")).attrib.update({"sz": f"{_TITLE.size}00", "b": "1"})
    _restyle(cover.placeholders[0], _COVER_TITLE.area, MSO_ANCHOR.BOTTOM, _COVER_TITLE.size, "tx1", bold=True)
    _restyle(cover.placeholders[1], _SUBTITLE.area, MSO_ANCHOR.TOP, _SUBTITLE.size, "accent1")


def _restyle(
    placeholder: Any, area: Area, anchor: MSO_ANCHOR, size: float, colour: str, align: str = "l", *, bold: bool = False
) -> None:
    placeholder.left, placeholder.top, placeholder.width, placeholder.height = lengths(area)
    tighten(placeholder.text_frame)
    placeholder.text_frame.vertical_anchor = anchor
    style = (
        f'<a:lstStyle {nsdecls("a")}><a:lvl1pPr marL="0" indent="0" algn="{align}"><a:buNone/>'
        f'<a:defRPr sz="{size}00" b="{bold:d}"><a:solidFill><a:schemeClr val="{colour}"/></a:solidFill></a:defRPr>'
        "</a:lvl1pPr></a:lstStyle>"
    )
    body = placeholder.element.txBody
    body.replace(body.find(qn("a:lstStyle")), parse_xml(style))
