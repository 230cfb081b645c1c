"""Slide masters such as institutions have, made from python-pptx's own 4:3 one."""

import re
import zipfile
from io import BytesIO

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

SECRET = "Last year's salaries"
_SECTIONS = (
    f'<p:extLst {nsdecls("p")}><p:ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}"><p14:sectionLst '
    'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"><p14:section name="Old" '
    'id="{11111111-1111-1111-1111-111111111111}"><p14:sldIdLst><p14:sldId id="256"/></p14:sldIdLst></p14:section>'
    "</p14:sectionLst></p:ext></p:extLst>"
)


def university(size=(720, 540), *, dark=False, keep=lambda layout: True):
    """Crimson and Georgia, with a band along the foot, and a slide of its own that a layout links to."""
    deck = Presentation()
    master, (across, down) = deck.slide_master, (size[0] / 720, size[1] / 540)
    deck.slide_width, deck.slide_height = map(Pt, size)
    for owner in (master, *deck.slide_layouts):
        for place in owner.element.xpath(".//p:sp//a:xfrm/*"):
            for name, value in place.attrib.items():
                place.set(name, str(int(int(value) * (across if "x" in name else down))))
        for text in owner.element.xpath(".//*[@sz and local-name() != 'ph']"):
            text.set("sz", str(int(int(text.get("sz")) * down)))
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    crimson = b'<a:accent1><a:srgbClr val="A51C30"/></a:accent1>'
    theme.blob = re.sub(rb"(?s)<a:accent1>.*?</a:accent1>", crimson, theme.blob).replace(b'"Calibri"', b'"Georgia"')
    if dark:
        master.element.xpath("p:clrMap")[0].attrib.update({"bg1": "dk1", "tx1": "lt1"})
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = deck.core_properties.subject = SECRET
    band = slide.shapes.add_shape(1, 0, Pt(size[1] * 0.985), Pt(size[0]), Pt(size[1] * 0.015))
    band.name, band.element.xpath(".//p:cNvPr")[0].attrib["id"] = "Band", "99"
    band.click_action.target_slide = slide
    link = band.element.xpath(".//a:hlinkClick")[0]
    link.rId = master.part.relate_to(slide.part, RELATIONSHIP_TYPE.SLIDE)
    master.shapes.element.insert_element_before(band.element, "p:extLst")
    for old in deck.element.xpath("p:extLst"):
        deck.element.remove(old)
    deck.element.append(parse_xml(_SECTIONS))
    for layout in [layout for layout in deck.slide_layouts if not keep(layout)]:
        if layout.used_by_slides:
            for placeholder in list(layout.placeholders):
                layout.shapes.element.remove(placeholder.element)
        else:
            deck.slide_layouts.remove(layout)
    deck.save(file := BytesIO())
    return file.getvalue()


def rewritten(data, change):
    """`change` takes each part's name and content, and returns the new content, or None to leave the part out."""
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return file.getvalue()


def with_type(data, kind=CONTENT_TYPE.PML_TEMPLATE_MAIN):
    return rewritten(data, lambda _, part: part.replace(CONTENT_TYPE.PML_PRESENTATION_MAIN.encode(), kind.encode()))


def branded(size=(720, 540)):
    """A logo that reaches into the title and the text, a band that reaches into the text's foot, and a panel behind."""
    deck = Presentation(BytesIO(university(size)))
    shapes, (width, height) = deck.slides[0].shapes, size
    pieces = {
        "Panel": ((0.02, 0.02, 0.96, 0.96), "F7F3EA"),
        "Logo": ((0.87, 0.04, 0.1, 0.24), "A51C30"),
        "Foot": ((0, 0.84, 1, 0.07), "A51C30"),
    }
    made = []
    for name, ((left, top, across, down), colour) in pieces.items():
        made.append(shapes.add_shape(1, Pt(left * width), Pt(top * height), Pt(across * width), Pt(down * height)))
        made[-1].name = name
        made[-1].fill.solid()
        made[-1].fill.fore_color.rgb = RGBColor.from_string(colour)
    for shape in (shapes.add_group_shape(made[1:]), made[0]):
        for name in shape.element.xpath(".//p:cNvPr"):
            name.set("id", str(100 + int(name.get("id"))))
        deck.slide_master.shapes.element.insert(2, shape.element)
    deck.save(file := BytesIO())
    return file.getvalue()
