import random
import zipfile
from io import BytesIO

import pytest
from pptx import Presentation
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE

from planner.cli import main
from planner.errors import InputError
from planner.export.slides import deck_bytes, template_file
from planner.export.slides.artwork import artwork, clear_of
from planner.export.slides.template import read_template
from planner.report.charts.label_space import Area
from planner.report.story.meeting import tell
from planner.report.story.pages import title_of
from planner.sizing.editing import edit
from tests.fleets import fleet
from tests.slide_templates import SECRET, branded, rewritten, university, with_type


@pytest.fixture(scope="module")
def story(starter):
    return tell(edit(starter, {"design.nodes": "30", "bill.racks_usd": "unknown"}))


@pytest.fixture
def made(starter, story, tmp_path):
    def make(template):
        (path := tmp_path / "master.potx").write_bytes(template)
        return deck_bytes(starter, story, frame=read_template(path))

    return make


@pytest.mark.parametrize("size", [(720, 540), (960, 540), (720, 405), (1920, 1080)])
def test_the_deck_takes_the_size_and_nothing_leaves_it_or_overlaps(made, story, size):
    deck = Presentation(BytesIO(made(with_type(university(size)))))
    assert (deck.slide_width.pt, deck.slide_height.pt) == size
    assert [slide.shapes.title.text for slide in deck.slides] == [title_of(page.content) for page in story]
    for slide in deck.slides:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        for place, (left, top, right, bottom) in enumerate(boxes):
            assert 0 <= left < right <= deck.slide_width and 0 <= top < bottom <= deck.slide_height
            assert not any(left < b[2] and b[0] < right and top < b[3] and b[1] < bottom for b in boxes[:place])


@pytest.mark.parametrize("size", [(720, 540), (1920, 1080)])
def test_nothing_runs_under_a_logo_or_a_band(made, size):
    across, down = size
    logo, foot = Area(0.87 * across, 0.04 * down, 0.1 * across, 0.24 * down), Area(0, 0.84 * down, across, 0.07 * down)
    for slide in list(Presentation(BytesIO(made(branded(size)))).slides)[1:]:
        title, *others = (Area(s.left.pt, s.top.pt, s.width.pt, s.height.pt) for s in slide.shapes)
        words = title.inset(right=slide.shapes.title.text_frame.margin_right.pt)
        assert 0.8 * across < words.right < logo.left
        assert not any(area.meets(piece) for area in others for piece in (logo, foot))


def test_the_request_stays_whole_between_a_logo_and_a_band(tmp_path):
    (path := tmp_path / "ours.pptx").write_bytes(branded())
    sized = fleet("three purchases")
    slide = Presentation(BytesIO(deck_bytes(sized, tell(sized)[:2], frame=read_template(path)))).slides[1]
    [table] = [shape.table for shape in slide.shapes if shape.has_table]
    assert [row.cells[0].text for row in table.rows][1:] == ["What", "Why", "When", "Who pays"]


@pytest.mark.parametrize(
    ("piece", "left"),
    [
        (Area(0, 0, 140, 540), Area(146, 100, 754, 400)),
        (Area(0, 480, 960, 0), Area(100, 100, 800, 374)),
        (Area(880, 60, 60, 200), Area(100, 100, 774, 400)),
        (Area(700, 60, 240, 60), Area(100, 126, 800, 374)),
        (Area(0, 0, 960, 540), Area(100, 100, 800, 400)),
        (Area(400, 200, 200, 200), Area(100, 100, 800, 400)),
    ],
    ids=["side band", "rule", "tall logo", "wide logo", "backdrop", "watermark"],
)
def test_the_text_area_gives_up_the_least_that_it_can(piece, left):
    assert clear_of(Area(100, 100, 800, 400), [piece], (480, 270)) == left


def test_artwork_is_found_where_it_shows():
    deck = Presentation()
    shapes, layout = deck.slides.add_slide(deck.slide_layouts[6]).shapes, deck.slide_layouts[5]
    turned, unseen, member = (shapes.add_shape(1, 100, 200, 400, 20) for _ in range(3))
    turned.rotation = 90
    unseen.fill.background()
    unseen.line.fill.background()
    group = shapes.add_group_shape([member])
    group.left, group.width = 1000, 200
    layout.shapes.element.extend([turned.element, unseen.element])
    deck.slide_master.shapes.element.append(group.element)
    assert artwork(layout, 1) == [pytest.approx((290, 10, 20, 400)), (1000, 200, 200, 20)]
    layout.element.set("showMasterSp", "0")
    assert len(artwork(layout, 1)) == 1


def test_it_takes_the_masters_fonts_and_colours_and_none_of_the_slides(made):
    data = made(university())
    with zipfile.ZipFile(BytesIO(data)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    assert not any(
        SECRET.encode() in part or b"sectionLst" in part or b"hlinksldjump" in part for part in parts.values()
    )
    ours = b"".join(part for name, part in parts.items() if name.startswith(("ppt/slides/", "ppt/charts/")))
    assert b'schemeClr val="accent1"' in ours and b"0072B2" not in ours and b"Arial" not in ours
    deck = Presentation(BytesIO(data))
    theme = deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob
    assert b"A51C30" in theme and b"Georgia" in theme
    assert "Band" in [shape.name for shape in deck.slide_master.shapes] and len(deck.slide_layouts) == 11
    assert [slide.slide_layout.name for slide in deck.slides][:2] == ["Title Slide", "Title Only"]
    assert all(slide.notes_slide.notes_text_frame.text for slide in deck.slides)


def test_a_layout_with_a_box_for_text_will_do_and_the_box_is_taken_out(made):
    deck = Presentation(BytesIO(made(university(keep=lambda layout: layout.name == "Title and Content"))))
    assert {slide.slide_layout.name for slide in deck.slides} == {"Title and Content"}
    assert all(shape.text_frame.text for slide in deck.slides for shape in slide.placeholders)


def light_text_over_a_picture():
    def lighten(name, part):
        return part.replace(b'schemeClr val="tx1"', b'schemeClr val="bg1"') if "Master1.xml" in name else part

    return rewritten(university(), lighten)


@pytest.mark.parametrize("template", [lambda: university(dark=True), light_text_over_a_picture])
def test_a_failed_check_can_be_read_on_a_dark_master(made, template):
    slide = Presentation(BytesIO(made(template()))).slides[1]
    [caveats] = [shape for shape in slide.shapes if shape.name == "Caveats"]
    assert min(caveats.text_frame.paragraphs[0].runs[0].font.color.rgb) > 150


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"Dear colleague", "not a PowerPoint file, or is damaged"),
        (lambda: university()[:9000], "is damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old .ppt or .pot file, or has a password"),
        (lambda: rewritten(university(), lambda name, part: part[:300] if "Master1.xml" in name else part), "damaged"),
        (lambda: rewritten(university(), lambda name, part: None if "theme" in name else part), "damaged"),
        (lambda: with_type(university(), CONTENT_TYPE.SML_SHEET_MAIN), "not a PowerPoint file"),
        (lambda: with_type(university(), CONTENT_TYPE.PML_PRES_MACRO_MAIN), "holds macros"),
        (lambda: university(keep=lambda layout: layout.name == "Blank"), "has no usable layout"),
        (lambda: rewritten(university(), lambda name, part: bytes(51_000_000) if "app" in name else part), "too large"),
    ],
)
def test_a_bad_template_is_refused_by_name_and_the_earlier_deck_stays(tmp_path, capsys, make, reason):
    (template := tmp_path / "ours.potx").write_bytes(make())
    (deck := tmp_path / "deck.pptx").write_text("earlier")
    assert main(["export", "-o", str(deck), "--template", str(template)]) == 2
    assert f"{template}: " in (said := capsys.readouterr().err) and reason in said
    assert deck.read_text() == "earlier"


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(template_file, "FILE_LIMIT", 1000)
    (path := tmp_path / "ours.pptx").write_bytes(university())
    with pytest.raises(InputError, match="larger than the limit"):
        read_template(path)


def test_the_deck_never_replaces_its_template(tmp_path, capsys):
    (path := tmp_path / "ours.pptx").write_bytes(data := university())
    assert main(["export", "-o", str(path), "--template", str(path)]) == 2
    assert "is the template" in capsys.readouterr().err and path.read_bytes() == data


@pytest.mark.parametrize("seed", range(25))
def test_a_template_with_junk_in_it_gives_a_deck_or_a_refusal(starter, story, tmp_path, seed):
    chance = random.Random(seed)
    victim = chance.choice(
        ["presentation.xml", "slideMaster1.xml", "slideLayout6.xml", "slideLayout1.xml", "theme1.xml"]
    )

    def spoil(name, part):
        pieces = part.split(b'"')
        for _ in range(4 * name.endswith(victim)):
            pieces[chance.randrange(len(pieces) // 2) * 2 + 1] = chance.choice([b"", b"0", b"-5", b"x", b"9" * 12])
        return b'"'.join(pieces)

    (path := tmp_path / "junk.pptx").write_bytes(rewritten(branded(), spoil))
    try:
        frame = read_template(path)
    except InputError as refusal:
        assert str(path) in str(refusal)
    else:
        assert len(Presentation(BytesIO(deck_bytes(starter, story[:3], frame=frame))).slides) == 3
