"""Brings slides that were laid out in the product's size and colours to those of a template."""

import math
from collections.abc import Iterable
from typing import Any

from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from planner.export.slides.frame import Frame
from planner.export.slides.shapes import EDGE, GRID, INK, MUTED, PAPER, TINT
from planner.report.charts.palette import SERIES, Hue
from planner.report.charts.shading import blend, ink_on
from planner.report.story.figure_caveats import ALARM

_NARROW_FONTS = ("arial", "calibri", "helvetica", "aptos", "times", "cambria", "liberation", "carlito", "garamond")
_WIDE_FONT = 1.14
"""Verdana over Arial. A font that is not known to be as narrow as Arial is taken to be as wide."""
_LEAST_CONTRAST_OF_TEXT, _LEAST_CONTRAST_OF_A_BAR = 3, 1.3
_LEAST_DIFFERENCE = 70
"""Between two colours, as points whose red, green and blue run to 255."""
_LENGTHS = {
    "off": ("x", "y"), "ext": ("cx", "cy"), "gridCol": ("w",), "tr": ("h",), "pPr": ("marL", "indent"),
    "tcPr": ("marL", "marR", "marT", "marB"), "bodyPr": ("lIns", "rIns"), "ln": ("w",), "spcPts": ("val",),
}  # fmt: skip
_COLOUR = "*[self::a:schemeClr or self::a:srgbClr]"
_BODY_TEXT = (
    f"(.//p:sp[.//p:ph/@type='body']//a:lstStyle | p:txStyles/p:bodyStyle)/a:lvl1pPr/a:defRPr/a:solidFill/{_COLOUR}"
)
_SIZED_TEXT = (qn("a:rPr"), qn("a:defRPr"))


class Theme:
    """A layout's colours and fonts."""

    def __init__(self, layout: Any) -> None:
        master = layout.slide_master
        self._root = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        maps = layout.element.xpath(".//a:overrideClrMapping") + master.element.xpath("p:clrMap")
        scheme = self._root.iterfind(f"{qn('a:themeElements')}/{qn('a:clrScheme')}/*/*")
        own = {etree.QName(each.getparent()).localname: _written(each) for each in scheme if each.tag != qn("a:ext")}
        self._colours = own | {name: own.get(meant, PAPER) for name, meant in maps[0].attrib.items()}
        backgrounds = (fill for each in (layout, master) for fill in each.element.xpath(f"p:cSld/p:bg//{_COLOUR}"))
        self.background = self._first(backgrounds, "bg1")
        text = self._first(master.element.xpath(_BODY_TEXT), "tx1")
        if _contrast(text, self.background) < _LEAST_CONTRAST_OF_A_BAR:
            # A picture or a shape must lie behind the text, and only the text's colour tells how dark that is.
            self.background = ink_on(text)
        self.ink = max(("tx1", "bg1"), key=lambda name: _contrast(self.colour(name), self.background) + (name == "tx1"))

    def _first(self, colours: Iterable[Any], default: str) -> str:
        if (colour := next(iter(colours), None)) is None:
            return self.colour(default)
        return self.colour(colour.get("val")) if colour.tag == qn("a:schemeClr") else _written(colour)

    def colour(self, name: str) -> str:
        return self._colours.get(name, PAPER)

    def widening(self, role: str) -> float:
        font = self._root.find(f".//{qn(f'a:{role}Font')}/{qn('a:latin')}")
        name = "" if font is None else font.get("typeface", "").lower()
        return 1 if name.startswith(_NARROW_FONTS) and "black" not in name else _WIDE_FONT

    def shows(self, name: str, least: float) -> bool:
        return _contrast(self.colour(name), self.background) >= least


def _written(colour: Any) -> str:
    """A colour of the system that has no last value is taken for black, unless it is that of a window."""
    system = colour.get("lastClr", "FFFFFF" if colour.get("val") in ("window", "white") else "000000")
    red, green, blue = bytes.fromhex(colour.get("val") if colour.tag == qn("a:srgbClr") else system)
    return f"#{red:02X}{green:02X}{blue:02X}"


def _contrast(first: str, second: str) -> float:
    def light(colour: str) -> float:
        red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:7]))
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)

    return max(light(first), light(second)) / min(light(first), light(second))


def restyle(frame: Frame) -> None:
    theme = Theme(frame.plain)
    type_scale = frame.scale / theme.widening("minor")
    words, series = _word_colours(theme), _series_colours(theme)
    for slide in frame.presentation.slides:
        for shape in slide.shapes:
            if shape.is_placeholder:
                # The title was fitted to its own font, and a footer is the template's already.
                _resize_type(
                    shape.element, frame.scale if shape.element.ph_type.name not in ("FOOTER", "SLIDE_NUMBER") else 1
                )
                continue
            _restyle_part(shape.element, frame.scale, type_scale, words)
            if getattr(shape, "has_chart", False):
                _restyle_chart(shape.chart, theme, frame.scale, type_scale, words | series)


def _scheme(name: str, opacity: int = 100) -> str:
    return (
        f'<a:schemeClr {nsdecls("a")} val="{name}">'
        + f'<a:alpha val="{opacity}000"/>' * (opacity < 100)
        + "</a:schemeClr>"
    )


def _plain(colour: str) -> str:
    return f'<a:srgbClr {nsdecls("a")} val="{colour[1:]}"/>'


def _word_colours(theme: Theme) -> dict[str, str]:
    ink, paper = theme.colour(theme.ink), theme.background
    accent = "accent1" if theme.shows("accent1", _LEAST_CONTRAST_OF_TEXT) else theme.ink
    return {
        INK: _scheme(theme.ink),
        MUTED: _scheme(theme.ink),
        GRID: _plain(blend(paper, ink, 0.15)),
        EDGE: _plain(blend(paper, ink, 0.4)),
        TINT: _scheme("accent1", 12),
        Hue.BLUE.colour(): _scheme(accent),
        ALARM[0]: _plain(max(ALARM, key=lambda colour: _contrast(colour, paper))),
    }


def _accents(theme: Theme) -> dict[str, str]:
    """By the product's colour. An accent that would not show, or that looks like an earlier one, is passed over."""
    shown: dict[str, bytes] = {}
    for name in (f"accent{number}" for number in range(1, 7)):
        colour = bytes.fromhex(theme.colour(name)[1:])
        is_distinct = all(math.dist(colour, other) > _LEAST_DIFFERENCE for other in shown.values())
        if is_distinct and theme.shows(name, _LEAST_CONTRAST_OF_A_BAR):
            shown[name] = colour
    return {hue.colour(): name for hue, name in zip(SERIES, shown, strict=False)}


def _series_colours(theme: Theme) -> dict[str, str]:
    return {Hue.BLUE.colour(): _plain(Hue.BLUE.colour())} | {
        ours: _scheme(name) for ours, name in _accents(theme).items()
    }


def _restyle_chart(chart: Any, theme: Theme, scale: float, type_scale: float, colours: dict[str, str]) -> None:
    root, accents = chart._chartSpace, _accents(theme)
    for series in root.xpath(".//c:ser[c:spPr/a:solidFill][c:dLbls//c:dLblPos[@val='ctr' or @val='inBase']]"):
        # A figure inside a bar must show on the bar's new colour.
        for fill in series.xpath("c:spPr/a:solidFill/a:srgbClr/@val"):
            if name := accents.get(f"#{fill}"):
                for ink in series.xpath("c:dLbls//a:srgbClr"):
                    ink.set("val", ink_on(theme.colour(name))[1:])
    _restyle_part(root, scale, type_scale, colours)
    for link in chart.part.rels.values():
        if link.reltype == RELATIONSHIP_TYPE.CHART_USER_SHAPES:
            _restyle_part(rules := parse_xml(link.target_part.blob), scale, type_scale, colours)
            link.target_part.blob = etree.tostring(rules)


def _restyle_part(root: Any, scale: float, type_scale: float, colours: dict[str, str]) -> None:
    for tag, names in _LENGTHS.items():
        for element in root.iter(qn(f"a:{tag}")):
            for name in (name for name in names if name in element.attrib):
                element.set(name, str(round(int(element.get(name)) * scale)))
    _resize_type(root, type_scale)
    for text in root.iter(*_SIZED_TEXT):
        # Not every template gives text boxes its theme's font.
        if text.find(qn("a:latin")) is None:
            etree.SubElement(text, qn("a:latin"), typeface="+mn-lt")
    for colour in list(root.iter(qn("a:srgbClr"))):
        ours = f"#{colour.get('val')}"
        # A diagram's boxes keep their colours, since the type on them was chosen to suit.
        is_box = ours == Hue.BLUE.colour() and colour.getparent().getparent().tag == qn("p:spPr")
        if ours in colours and not is_box:
            colour.getparent().replace(colour, parse_xml(colours[ours]))


def _resize_type(root: Any, scale: float) -> None:
    for text in root.iter(*_SIZED_TEXT):
        if size := text.get("sz"):
            text.set("sz", str(min(max(int(int(size) * scale / 10) * 10, 100), 400_000)))
