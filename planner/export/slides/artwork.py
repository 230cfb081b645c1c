"""A template's logos, bands and rules, and the room that they leave."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from pptx.oxml.ns import qn

from planner.report.charts.label_space import Area

_GAP = 6
_BACKDROP_SHARE = 0.6
"""What covers this much of a box is meant to lie behind its text."""
_DEGREE = 60_000
_DRAWN = tuple(map(qn, ("p:sp", "p:pic", "p:cxnSp", "p:graphicFrame", "p:grpSp")))
_FILLS = "*[self::a:solidFill or self::a:gradFill or self::a:blipFill or self::a:pattFill or self::a:grpFill]"
_SHOWS = (
    f"p:spPr/{_FILLS} | p:spPr/a:ln/{_FILLS} | .//a:t[normalize-space()]"
    " | self::*[not(p:spPr/a:noFill)]/p:style/a:fillRef[@idx != '0']"
    " | self::*[not(p:spPr/a:ln/a:noFill)]/p:style/a:lnRef[@idx != '0']"
)


def artwork(layout: Any, unit: float) -> list[Area]:
    """All that shows on a slide of this layout without being its own, in lengths of `unit` EMU."""
    shows_master = layout.element.get("showMasterSp") not in ("0", "false")
    owners = [layout, *[layout.slide_master] * shows_master]
    return [Area(*(length / unit for length in area)) for owner in owners for area in _pieces(owner.shapes.element)]


def clear_of(box: Area, pieces: Sequence[Area], least: tuple[float, float]) -> Area:
    """Cuts the box back from each piece, on the side that loses least. One that would leave under `least` stays."""
    whole = box.width * box.height
    for piece in sorted(pieces, key=lambda piece: -_overlap(box, piece)):
        if not box.meets(piece) or _overlap(box, piece) >= _BACKDROP_SHARE * whole:
            continue
        cuts = (
            box.inset(left=piece.right + _GAP - box.left),
            box.inset(top=piece.bottom + _GAP - box.top),
            box.inset(right=box.right - piece.left + _GAP),
            box.inset(bottom=box.bottom - piece.top + _GAP),
        )
        roomy = (cut for cut in cuts if cut.width >= least[0] and cut.height >= least[1])
        box = max(roomy, key=lambda cut: cut.width * cut.height, default=box)
    return box


def _overlap(one: Area, other: Area) -> float:
    across = min(one.right, other.right) - max(one.left, other.left)
    return max(across, 0) * max(min(one.bottom, other.bottom) - max(one.top, other.top), 0)


def _pieces(group: Any) -> Iterator[Area]:
    """A group is taken apart, since a logo at the top and a band at the foot would make one the size of the slide."""
    for shape in group.iterchildren(*_DRAWN):
        places = shape.xpath("*/a:xfrm[a:off and a:ext] | p:xfrm[a:off and a:ext]")
        if not places or shape.xpath("*/p:nvPr/p:ph | */p:cNvPr[@hidden = '1' or @hidden = 'true']"):
            continue
        area, angle = _area(places[0], "a:off", "a:ext"), math.radians(int(places[0].get("rot", 0)) / _DEGREE)
        if shape.tag == qn("p:grpSp") and not angle:
            yield from (_placed(piece, places[0], area) for piece in _pieces(shape))
        elif shape.tag not in (qn("p:sp"), qn("p:cxnSp")) or shape.xpath(_SHOWS):
            cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
            across = (area.width - area.width * cos - area.height * sin) / 2
            down = (area.height - area.height * cos - area.width * sin) / 2
            yield area.inset(across, down, across, down)


def _area(place: Any, corner: str, size: str) -> Area:
    start, extent = place.find(qn(corner)), place.find(qn(size))
    return Area(int(start.get("x")), int(start.get("y")), int(extent.get("cx")), int(extent.get("cy")))


def _placed(piece: Area, place: Any, group: Area) -> Area:
    """A group's members have coordinates of their own."""
    if place.find(qn("a:chOff")) is None or place.find(qn("a:chExt")) is None:
        return piece
    own = _area(place, "a:chOff", "a:chExt")
    across, down = group.width / (own.width or 1), group.height / (own.height or 1)
    left = own.right - piece.right if place.get("flipH") in ("1", "true") else piece.left - own.left
    top = own.bottom - piece.bottom if place.get("flipV") in ("1", "true") else piece.top - own.top
    return Area(group.left + left * across, group.top + top * down, piece.width * across, piece.height * down)
