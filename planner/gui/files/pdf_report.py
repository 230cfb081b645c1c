"""The PDF report: A4 pages with vector charts and real text."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from planner.files import write_atomically
from planner.gui.charts.drawing import Drawing, Patch
from planner.gui.charts.images import paint_drawing
from planner.gui.charts.layout import add_chart
from planner.gui.charts.styles import ChartStyle
from planner.gui.charts.tables import TableLayout, add_figures, add_paragraph
from planner.gui.presentation.slide_drawing import caveats_height, write_caveats
from planner.report.charts.kinds import Bars, Chart, Diagram, HeatMap
from planner.report.charts.palette import Hue
from planner.report.page import Answer, Table
from planner.report.story.column_widths import split_columns
from planner.report.story.meeting import tell
from planner.report.story.pages import VERDICT_WORDS, Cover, StoryPage, Summary, footer, title_of
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.version import PRODUCT

_PAGE = QRectF(0, 0, 794, 1123)
"""A4, at 96 pixels to the inch."""
_BODY = _PAGE.adjusted(60, 60, -60, -72)
_LOOK = ChartStyle()
_ACCENT = Hue.BLUE.colour()
_MOST_COLUMNS = 9
_SPACE = 26
_NAMES_SHARE = 0.36
"""A little less than a chart gives the names of its rows."""


def write_pdf(sized: EvaluatedDesign, path: Path, *, appendix: bool = False) -> None:
    write_atomically(path, pdf_bytes(sized, tell(sized, appendix=appendix, in_full=True)))


def pdf_bytes(sized: EvaluatedDesign, story: Sequence[StoryPage]) -> bytes:
    buffer = QBuffer()
    for _ in paint_report(sized, story, buffer):
        pass
    return bytes(buffer.data().data())


def paint_report(sized: EvaluatedDesign, story: Sequence[StoryPage], buffer: QBuffer) -> Generator[float, None, None]:
    """Yields the share done after each small step. It runs on the GUI thread, which has its turn between them."""
    report = _Report(sized.sheet.currency)
    for place, page in enumerate(story):
        report.add(page)
        yield place / len(story) / 2
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(sized.plan.name)
    writer.setCreator(PRODUCT)
    face, foot = _LOOK.face(9), _PAGE.bottom() - 42
    about = footer(sized, lambda text: face.elide(text, _BODY.width() - 70) == text)
    with QPainter(writer) as painter:
        for number, sheet in enumerate(report.sheets, 1):
            if number > 1:
                writer.newPage()
            sheet.write(about, _BODY.left(), foot, face, _LOOK.muted)
            sheet.write(f"{number} / {len(report.sheets)}", _BODY.right(), foot, face, _LOOK.muted, 1)
            paint_drawing(painter, _PAGE, sheet)
            yield (1 + number / len(report.sheets)) / 2


class _Report:
    """Flows the story down the pages."""

    def __init__(self, currency: str) -> None:
        self.sheets = [Drawing(_LOOK, currency, QRectF(_BODY))]
        self._section = ""

    @property
    def _sheet(self) -> Drawing:
        return self.sheets[-1]

    def add(self, page: StoryPage) -> None:
        content = page.content
        if page.one_slide and not isinstance(content, Cover):
            self._section = ""
            self._add_slide(page)
            return
        if page.section and page.section != self._section:
            self._section = page.section
            self._need(400)
            add_paragraph(self._sheet, page.section, 19, _ACCENT, bold=True)
            self._add_caveats(page)
        match content:
            case Cover():
                self._add_cover(content)
            case Summary():
                add_figures(self._sheet, content.figures)
                self._add_table(content.table)
            case Answer():
                add_paragraph(self._sheet, f"{VERDICT_WORDS[content.verdict]}. {content.sentence}", 13)
                self._skip(4)
                add_figures(self._sheet, content.figures)
            case Table():
                for part in split_columns(content, _MOST_COLUMNS):
                    self._add_table(part)
            case _:
                self._add_chart(content)

    def _add_slide(self, page: StoryPage) -> None:
        """A slide of the decision, kept on one page with its first note. The others may run on."""
        trial = _Report(self._sheet.currency)
        trial._write_slide(replace(page, notes=page.notes[:1]))
        self._need(_BODY.height() - (trial._sheet.free.height() + _SPACE if len(trial.sheets) == 1 else 1))
        self._write_slide(page)

    def _write_slide(self, page: StoryPage) -> None:
        content = page.content
        add_paragraph(self._sheet, page.section, 11, _ACCENT, bold=True)
        add_paragraph(self._sheet, title_of(content), 16, bold=True)
        if page.lead:
            add_paragraph(self._sheet, page.lead, 12)
        if isinstance(content, Summary):
            add_figures(self._sheet, content.figures)
            content = content.table
        if isinstance(content, Table):
            self._add_table(replace(content, title=""))
        elif isinstance(content, Chart):
            self._add_chart(content, titled=False)
        self._skip(8 - _SPACE)
        self._add_caveats(page)
        face = _LOOK.face(10)
        for place, note in enumerate(page.notes):
            for line in face.wrap("Notes. " * (not place) + note, _BODY.width()):
                self._need(face.height)
                self._sheet.write(line, _BODY.left(), self._sheet.free.top(), face, _LOOK.muted, down=0)
                self._skip(face.height)
            self._skip(3)
        self._skip(_SPACE)

    def _add_caveats(self, page: StoryPage) -> None:
        self._need(height := caveats_height(self._sheet, page.caveats, 11))
        write_caveats(self._sheet, page.caveats, 11, self._sheet.free.top())
        self._skip(height + 8 * bool(height))

    def _need(self, height: float) -> None:
        if self._sheet.free.height() < height:
            self.sheets.append(Drawing(_LOOK, self._sheet.currency, QRectF(_BODY)))

    def _skip(self, height: float) -> None:
        self._sheet.free.setTop(self._sheet.free.top() + height)

    def _add_cover(self, cover: Cover) -> None:
        self._sheet.patches.append(Patch(QRectF(_BODY.left(), _BODY.top(), 64, 5), _ACCENT))
        self._skip(_SPACE)
        add_paragraph(self._sheet, cover.title, 28, bold=True)
        add_paragraph(self._sheet, cover.subtitle, 17, _ACCENT)
        add_paragraph(self._sheet, f"{cover.byline}\n{cover.notice}", 10, _LOOK.muted)
        self._skip(_SPACE)

    def _add_chart(self, chart: Chart, *, titled: bool = True) -> None:
        height = _chart_height(chart) - 60 * (not titled)
        self._need(height * 0.88)
        sheet = self._sheet
        top, height = sheet.free.top(), min(height, sheet.free.height())
        sheet.free = QRectF(_BODY.left(), top, _BODY.width(), height)
        sheet.look = replace(_LOOK, titled=titled)
        add_chart(sheet, chart)
        sheet.free = QRectF(_BODY.left(), top, _BODY.width(), _BODY.bottom() - top)
        self._skip(height + _SPACE)

    def _add_table(self, table: Table) -> None:
        layout = TableLayout(table, _BODY.width(), ChartStyle(scale=0.9))
        note = len(_LOOK.face(9).wrap(table.note, _BODY.width())) * _LOOK.face(9).height
        whole = sum(layout.heights) + note
        self._need(44 * bool(table.title) + layout.heading_height + (whole if whole < 260 else sum(layout.heights[:4])))
        start = 0
        while True:
            if table.title:
                add_paragraph(self._sheet, f"{table.title} (continued)" if start else table.title, 13, bold=True)
            room, end = self._sheet.free.height() - layout.heading_height - note, start + 1
            while end < len(layout.heights) and sum(layout.heights[start : end + 1]) <= room:
                end += 1
            layout.add(self._sheet, range(start, end))
            if (start := end) >= len(layout.heights):
                break
            self._need(_BODY.height())
        self._skip(6)
        add_paragraph(self._sheet, table.note, 9, _LOOK.muted)
        self._skip(_SPACE - 6)


def _chart_height(chart: Chart) -> float:
    match chart:
        case Bars(horizontal=True):
            row = 17 if chart.stacked else 6 + 12 * len(chart.series)
            face = _LOOK.face()
            lines = max(len(face.wrap(name, _BODY.width() * _NAMES_SHARE, 3)) for name in chart.categories or [""])
            row = max(row, int(lines * face.height) + 6 * (lines > 1))
            return min(max(130 + row * len(chart.categories), 190), 640)
        case HeatMap():
            return min(130 + 20 * len(chart.rows), 640)
        case Diagram():
            return 310
    return 290
