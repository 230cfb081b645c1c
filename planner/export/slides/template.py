"""An institution's own slide master: which of its layouts to use, and where they leave room."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER

from planner.errors import InputError
from planner.export.slides.artwork import artwork, clear_of
from planner.export.slides.deck import subtitle_of
from planner.export.slides.frame import Frame, TitlePlace
from planner.export.slides.restyling import Theme
from planner.export.slides.template_file import open_without_slides, refusing_damage
from planner.report.charts.label_space import Area

_EMU = 12_700
_LEAST_SLIDE = (720, 540)
_LEAST_BODY = (480, 270)
_LEAST_TITLE = (240, 20)
_MARGIN, _GAP = 36, 4
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_TEXTS = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_FEET = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)


def read_template(path: Path) -> Frame:
    with refusing_damage(path):
        presentation = open_without_slides(path)
        width, height = presentation.slide_width / _EMU, presentation.slide_height / _EMU
        scale = min(width / _LEAST_SLIDE[0], height / _LEAST_SLIDE[1])
        slide = Area(0, 0, width / scale, height / scale)
        layouts = [
            _Layout(each, slide, scale) for master in presentation.slide_masters for each in master.slide_layouts
        ]
        titled = [(layout, title) for layout in layouts if (title := layout.title())]
        usable = [(layout, title, body) for layout, title in titled if (body := layout.body(title.area))]
        if not usable:
            raise InputError(
                f"{path}: has no usable layout. A template needs one with a title, and room for a chart under it, "
                "such as “Title Only”."
            )
        plain, title, body = min(usable, key=lambda choice: choice[0].unsuitability())
        title, body = plain.clear_title(title), clear_of(body, plain.artwork(), _LEAST_BODY)
        covers = [pair for pair in titled if pair[0].is_cover and pair[0].subtitle()]
        cover, cover_title = covers[0] if covers else (plain, title)
        # Damage in the notes master is met now, before the work of a deck.
        _of_kind(presentation.notes_master, _TEXTS)
        subtitle = cover.subtitle() if covers else None
        return Frame(presentation, cover.layout, plain.layout, cover_title, subtitle, title, body, scale, is_ours=False)


def _of_kind(layout: Any, kinds: tuple[PP_PLACEHOLDER, ...]) -> list[Any]:
    return [each for each in layout.placeholders if each.placeholder_format.type in kinds]


class _Layout:
    def __init__(self, layout: Any, slide: Area, scale: float) -> None:
        self.layout, self._slide, self._scale = layout, slide, scale
        self._kind = layout.element.get("type")
        self.is_cover = self._kind == "title" or bool(
            _of_kind(layout, (PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.SUBTITLE))
        )

    def unsuitability(self) -> tuple[bool, bool, int, bool]:
        """Best is a title alone, and next a title over one box, which is taken out."""
        others = len(list(self.layout.placeholders)) - len(_of_kind(self.layout, (*_TITLES, *_FEET)))
        return self.is_cover, self._kind == "secHead", others, self._kind != "titleOnly"

    def title(self) -> TitlePlace | None:
        # python-pptx takes the placeholder of index 0 for a slide's title.
        titles = [each for each in _of_kind(self.layout, _TITLES) if each.placeholder_format.idx == 0]
        place = self._text_place(titles[0], "titleStyle", _TITLES) if titles else None
        return place if place and _is_at_least(place.area, _LEAST_TITLE) else None

    def artwork(self) -> list[Area]:
        return artwork(self.layout, _EMU * self._scale)

    def clear_title(self, title: TitlePlace) -> TitlePlace:
        """Our titles are whole sentences, and would reach a logo that a short one stays clear of."""
        whole = title.area
        area = clear_of(whole, self.artwork(), (max(whole.width / 2, _LEAST_TITLE[0]), whole.height))
        own = [each for each in _of_kind(self.layout, _TITLES) if each.placeholder_format.idx == 0]
        boxes = self._areas([own[0], *_of_kind(self.layout.slide_master, _TITLES)])
        box = boxes[0].inset(left=area.left - whole.left, right=whole.right - area.right)
        moved_to = Area(*(length * self._scale for length in box))
        return title if area == whole else replace(title, area=area, moved_to=moved_to)

    def subtitle(self) -> TitlePlace | None:
        found = subtitle_of(self.layout)
        return None if found is None else self._text_place(found, "bodyStyle", _TEXTS)

    def body(self, title: Area) -> Area | None:
        """Where the template puts its own text, or else all that lies between the title and the footer."""
        master, slide = self.layout.slide_master, self._slide
        feet = [area.top for area in self._areas(_of_kind(self.layout, _FEET)) if area.top > 0.75 * slide.height]
        top, bottom = title.bottom + _GAP, min([slide.bottom - _GAP, *feet]) - _GAP
        siblings = [each for each in master.slide_layouts if each.element.get("type") == "obj"]
        boxes = self._areas([box for each in (self.layout, *siblings, master) for box in _of_kind(each, _TEXTS)])
        boxes.append(slide.inset(_MARGIN, 0, _MARGIN, _MARGIN))
        cut = (box.inset(top=max(top - box.top, 0), bottom=max(box.bottom - bottom, 0)) for box in boxes)
        return next((box for box in cut if _is_at_least(box, _LEAST_BODY)), None)

    def _areas(self, shapes: list[Any]) -> list[Area]:
        """Of those that have a place, as far as it is on the slide."""
        places = ((each.left, each.top, each.width, each.height) for each in shapes)
        areas = (Area(*(length / _EMU / self._scale for length in place)) for place in places if None not in place)
        slide = self._slide
        return [
            each.inset(
                *(
                    max(over, 0)
                    for over in (-each.left, -each.top, each.right - slide.right, each.bottom - slide.bottom)
                )
            )
            for each in areas
        ]

    def _text_place(self, placeholder: Any, style: str, kinds: tuple[PP_PLACEHOLDER, ...]) -> TitlePlace | None:
        master = self.layout.slide_master
        inherited = _of_kind(master, kinds)[:1]
        if not (areas := self._areas([placeholder, *inherited])):
            return None
        shapes = [each.element for each in (placeholder, *inherited)]

        def letters(name: str, default: str) -> str:
            path = f"a:lvl1pPr/a:defRPr/@{name}"
            own = [found for shape in shapes for found in shape.xpath(f".//a:lstStyle/{path}")]
            return str(next(iter(own + master.element.xpath(f"p:txStyles/p:{style}/{path}")), default))

        def margin(name: str, default: int) -> float:
            given = (found for shape in shapes for found in shape.xpath(f".//a:bodyPr/@{name}"))
            return int(next(given, default)) / _EMU / self._scale

        area = areas[0].inset(
            margin("lIns", 91_440), margin("tIns", 45_720), margin("rIns", 91_440), margin("bIns", 45_720)
        )
        widening = (1.08 if letters("cap", "none") == "none" else 1.35) * Theme(self.layout).widening("major")
        return TitlePlace(area, int(letters("sz", "1800")) / 100 / self._scale, widening)


def _is_at_least(area: Area, size: tuple[int, int]) -> bool:
    return area.width >= size[0] and area.height >= size[1]
