"""Shows one page of the story, large enough for the back of a room."""

from PySide6.QtCore import QRectF, Qt, Signal

from planner.gui.charts.drawing import Drawing
from planner.gui.charts.graph import Viewing
from planner.gui.charts.styles import ChartStyle
from planner.gui.charts.view import ChartView
from planner.gui.presentation.slide_drawing import draw_slide
from planner.report.charts.kinds import Chart
from planner.report.story.pages import Content, StoryPage, title_of


class Stage(ChartView):
    """A table too long for the screen becomes several parts."""

    laid_out = Signal()

    def __init__(self) -> None:
        self.page: StoryPage | None = None
        self.part, self.parts = 0, 1
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def content(self) -> Content | None:
        return self.page.content if self.page else None

    def show_page(self, page: StoryPage, currency: str, part: int) -> None:
        """Part -1 is the last. The zoom and the hidden series outlast an edit, but not a turn of the page."""
        if self.page is None or _subject(page) != _subject(self.page):
            self.viewing = Viewing()
        self.page, self.part, self.currency = page, part, currency
        self.chart = page.content if isinstance(page.content, Chart) else None
        self.setAccessibleName(title_of(page.content))
        self.setAccessibleDescription(f"{page.lead} {page.caveat}".strip())
        self.redraw()

    def redraw(self) -> None:
        super().redraw()
        self.laid_out.emit()

    def lay_out(self, width: int, height: int, look: ChartStyle) -> Drawing | None:
        if self.page is None:
            return None
        scale = max(min(width / 860, self.window().height() / 490, height / 330), 0.8)
        area = QRectF(0, 0, max(width, 480), max(height, 270))
        look = ChartStyle(look.dark, scale, titled=False)
        drawing, self.parts = draw_slide(self.page, self.currency, area, look, self.part, self.viewing)
        self.part = self.parts - 1 if self.part < 0 else min(self.part, self.parts - 1)
        return drawing


def _subject(page: StoryPage) -> object:
    return page.section, isinstance(page.content, Chart) and page.content.subject
