"""Slides whose titles are real placeholders, each with its lead, its caveats and its speaker notes."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from planner.export.slides.frame import FOOT, Frame, TitlePlace
from planner.export.slides.shapes import (
    INK,
    LINE_SPACING,
    MUTED,
    SLIDE,
    add_rectangle,
    add_text,
    lengths,
    line_count,
    set_font,
    set_text,
    tighten,
)
from planner.export.text import clean
from planner.report.charts.label_space import Area
from planner.report.charts.palette import Hue
from planner.report.story.figure_caveats import ALARM
from planner.report.story.pages import Cover, StoryPage
from planner.version import PRODUCT

_LARGEST_TITLE, _SMALLEST_TITLE = 28, 10
_SECTION_HEIGHT, _BULLET = 20, 14
_CAVEAT_SHARES = {13: 0.3, 12: 0.3, 11: 0.33, 10: 0.42, 9: 1}
"""The most that caveats take, in each size of type, of what the lead leaves of the body."""
_FEET = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)


class Deck:
    def __init__(self, frame: Frame, title: str, footer: str) -> None:
        self.frame, self.presentation, self._footer = frame, frame.presentation, footer
        self.page = StoryPage("", Cover(title, "", ""))
        about = self.presentation.core_properties
        about.title, about.author, about.last_modified_by, about.comments = clean(title), PRODUCT, PRODUCT, ""
        about.created = about.modified = datetime.now(UTC).replace(tzinfo=None)

    def add_cover(self, cover: Cover) -> None:
        frame, small_print = self.frame, f"{cover.byline}\n{cover.notice}"
        slide = self.presentation.slides.add_slide(frame.cover)
        _fill(slide.shapes.title, cover.title, frame.cover_title, frame.cover_title.size)
        subtitle = subtitle_of(slide) if frame.subtitle else None
        if frame.is_ours and frame.subtitle:
            _fill(subtitle, cover.subtitle, frame.subtitle, frame.subtitle.size)
            add_rectangle(slide, Area(0, 0, 24, SLIDE.height), Hue.BLUE.colour())
            add_text(slide, Area(80, 440, 800, 50), small_print, 14, MUTED)
        elif frame.subtitle:
            # Only its own placeholders are sure to be legible on an institution's cover.
            _fill(subtitle, f"{cover.subtitle}\n{small_print}", frame.subtitle, 20, later_lines=0.65)
        else:
            add_text(slide, frame.body, f"{cover.subtitle}\n\n{small_print}", 18)
        self._finish(slide, subtitle)

    def body(self, title: str) -> Area:
        """What the title, the lead and the caveats leave."""
        area = self._below_title(title)
        return area.inset(top=self._lead()[1], bottom=self._caveats()[1])

    def add_slide(self, title: str, part: str = "") -> Any:
        frame, page, area = self.frame, self.page, self._below_title(title)
        slide = self.presentation.slides.add_slide(frame.plain)
        _fill(slide.shapes.title, title + part, frame.title, self._one_line_size(title) or _LARGEST_TITLE)
        if self._shows_section():
            top = 20 if frame.is_ours else frame.body.top
            add_text(slide, Area(area.left, top, area.width, 18), page.section, 13, Hue.BLUE.colour())
        if page.lead:
            size, height = self._lead()
            add_text(slide, area._replace(height=height - 6), page.lead, size)
        if page.caveats:
            self._add_caveats(slide)
        self._finish(slide)
        self._add_feet(slide)
        return slide

    def _shows_section(self) -> bool:
        """In a template it takes room from the body, so it is kept for the appendix, whose titles need it."""
        return bool(self.page.section) and (self.frame.is_ours or not self.page.one_slide)

    def _below_title(self, title: str) -> Area:
        frame = self.frame
        if not frame.is_ours:
            return frame.body.inset(top=_SECTION_HEIGHT * self._shows_section())
        return frame.body.inset(top=-24 * bool(self._one_line_size(title)))

    def _one_line_size(self, title: str) -> float | None:
        """Slightly smaller type is better than a second line of one word."""
        place = self.frame.title
        # Room is left for "(2 of 3)".
        width = place.area.width - 110 * (not self.page.one_slide)
        sizes = (place.size, place.size - 2) if self.frame.is_ours else ()
        return next((size for size in sizes if line_count(title, size * place.widening, width) == 1), None)

    def _lead(self) -> tuple[int, float]:
        """The size of its type, and its height."""
        text, width = self.page.lead, self.frame.body.width
        size = next((size for size in (16, 14, 13) if line_count(text, size, width) <= 2), 12)
        return size, (line_count(text, size, width) * size * LINE_SPACING + 8) * bool(text)

    def _caveats(self) -> tuple[int, float]:
        body = self.frame.body
        room = body.height - self._lead()[1]
        for size, share in _CAVEAT_SHARES.items():
            lines = (
                line_count(c.text, size * (1.06 if c.grave else 1), body.width - _BULLET) for c in self.page.caveats
            )
            if (height := sum(count * size * LINE_SPACING + 2 for count in lines)) <= room * share:
                break
        return size, height + 8 * bool(height)

    def _add_caveats(self, slide: Any) -> None:
        (size, height), body = self._caveats(), self.frame.body
        box = slide.shapes.add_textbox(*lengths(Area(body.left, body.bottom - height + 8, body.width, height - 8)))
        box.name = "Caveats"
        tighten(text := box.text_frame)
        for place, caveat in enumerate(self.page.caveats):
            paragraph = text.add_paragraph() if place else text.paragraphs[0]
            look = (
                f'<a:pPr {nsdecls("a")} marL="{Pt(_BULLET)}" indent="{-Pt(_BULLET)}" algn="l"><a:spcAft><a:spcPts '
                f'val="200"/></a:spcAft><a:buFont typeface="+mn-lt"/>'
                f'<a:buChar char="{"!" if caveat.grave else "•"}"/></a:pPr>'
            )
            paragraph._p.insert(0, parse_xml(look))
            run = paragraph.add_run()
            run.text = " ".join(clean(caveat.text).split())
            set_font(run.font, size, ALARM[0] if caveat.grave else INK, bold=caveat.grave)

    def _finish(self, slide: Any, subtitle: Any = None) -> None:
        """An empty placeholder would show "Click to add text" to whoever edits the deck."""
        kept = [shape.element for shape in (slide.shapes.title, subtitle) if shape is not None]
        for placeholder in list(slide.placeholders):
            if placeholder.element not in kept:
                slide.shapes.element.remove(placeholder.element)
        add_notes(slide, self.page.speaker_notes)

    def _add_feet(self, slide: Any) -> None:
        for placeholder in self.frame.plain.placeholders:
            kind = placeholder.placeholder_format.type
            # A template's footer is the institution's own, and a copy could not keep its links.
            if kind not in _FEET or placeholder.element.xpath(".//@r:id | .//@r:embed"):
                continue
            copy = deepcopy(placeholder.element)
            copy.xpath(".//p:cNvPr")[0].set("id", str(max(shape.shape_id for shape in slide.shapes) + 1))
            slide.shapes.element.insert_element_before(copy, "p:extLst")
            if kind == PP_PLACEHOLDER.FOOTER and self.frame.is_ours:
                # LibreOffice ignores the master's look of a footer that has no place of its own.
                footer = slide.shapes[-1]
                footer.left, footer.top, footer.width, footer.height = lengths(FOOT[kind][0])
                set_text(footer.text_frame, self._footer, 10, MUTED)
            elif kind == PP_PLACEHOLDER.FOOTER and not "".join(copy.itertext(qn("a:t"))).strip():
                slide.shapes.element.remove(copy)


def subtitle_of(slide_or_layout: Any) -> Any:
    kinds = (PP_PLACEHOLDER.SUBTITLE, PP_PLACEHOLDER.BODY)
    found = (each for kind in kinds for each in slide_or_layout.placeholders if each.placeholder_format.type == kind)
    return next(found, None)


def add_notes(slide: Any, paragraphs: Sequence[str]) -> None:
    if not paragraphs:
        return
    notes = slide.notes_slide
    if notes.notes_text_frame is None:
        # A template's notes master need not have a place for them.
        notes.shapes.element.add_placeholder(len(notes.shapes) + 100, "Notes", PP_PLACEHOLDER.BODY, "horz", "full", 1)
    frame = notes.notes_text_frame
    frame.text = clean("\n\n".join(filter(None, [frame.text, *paragraphs])))


def _fill(placeholder: Any, text: str, place: TitlePlace, largest: float, later_lines: float = 1) -> None:
    """In the layout's own type, unless that is too large for the text."""
    placeholder.text = text = clean(text)
    if place.moved_to:
        placeholder.left, placeholder.top, placeholder.width, placeholder.height = lengths(place.moved_to)
    lines = text.split("\n")
    shares = [1, *[later_lines] * (len(lines) - 1)]

    def height(size: float) -> float:
        sizes = (size * share for share in shares)
        counts = (
            (line_count(line, s * place.widening, place.area.width), s) for line, s in zip(lines, sizes, strict=True)
        )
        return sum(count * s * LINE_SPACING for count, s in counts) + 0.3 * size * (len(lines) - 1)

    sizes = range(int(min(place.size, largest)), _SMALLEST_TITLE, -1)
    size = next((size for size in sizes if height(size) <= place.area.height), _SMALLEST_TITLE)
    for paragraph, share in zip(placeholder.text_frame.paragraphs, shares, strict=True):
        for run in paragraph.runs if size * share != place.size else ():
            run.font.size = Pt(max(round(size * share), 8))
