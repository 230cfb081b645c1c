"""The answer at the top of a tab: a verdict, a headline, its detail and a few headline figures."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from planner.gui import theme
from planner.gui.unbroken import with_fixed_spaces
from planner.gui.widgets.basics import GAP, column, label, row, set_state, tip
from planner.report.page import Answer, Figure, Verdict
from planner.sizing.evaluated_design import EvaluatedDesign

_OVERRIDDEN = "This figure was typed over its formula. Click to see what the formula gives."
_ICON_SIZE = QSize(24, 24)
_LOOKS = {Verdict.GOOD: "good", Verdict.CAUTION: "caution", Verdict.BAD: "bad"}
"""The name of each verdict's icon, and of its colour. The icons differ in shape."""


class FigureTile(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.key, self._hint = "", QSize()
        self._figure: Figure | None = None
        self.is_overridden = False
        self.value, self.caption = label(role="figure"), label(role="muted", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setProperty("role", "tile")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._lines = column(self.value, self.caption, None, spacing=0)
        self._lines.setContentsMargins(10, 4, 10, 5)
        self.setLayout(self._lines)
        theme.events.changed.connect(self._tint)

    def sizeHint(self) -> QSize:
        return self._hint

    def minimumSizeHint(self) -> QSize:
        return self._lines.minimumSize()

    def show_figure(self, figure: Figure, *, overridden: bool = False) -> None:
        if overridden:
            figure = replace(figure, caption=f"{figure.caption} (overridden)")
        if figure == self._figure:
            return
        if overridden != self.is_overridden:
            self.is_overridden = overridden
            self._tint()
        self._figure, self.key = figure, figure.key
        self.value.setText(figure.value)
        self.caption.setText(with_fixed_spaces(figure.caption))
        width = max(self.value.sizeHint().width(), self.fontMetrics().horizontalAdvance(figure.caption)) + 24
        self._hint = QSize(width, self._lines.heightForWidth(width))
        self.setAccessibleName(f"{figure.value} {figure.caption}")
        self.setToolTip(tip(_OVERRIDDEN if overridden else "Click to see why.") if figure.key else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if figure.key else Qt.CursorShape.ArrowCursor)

    def _tint(self) -> None:
        colours = theme.colours()
        marked = f"FigureTile {{ background: {colours.caution_tint}; border: 1px dashed {colours.caution}; }}"
        self.setStyleSheet(marked if self.is_overridden else "")


def _is_marked(sized: EvaluatedDesign | None, key: str) -> bool:
    return sized is not None and key in sized.sheet and sized.is_typed_over(key) and not sized.quote_behind(key)


class AnswerBanner(QFrame):
    figure_selected = Signal(str)
    """With the key of the figure's line."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.answer: Answer | None = None
        self.tiles: list[FigureTile] = []
        self.sentence, self._mark = label(role="answer", wrap=True), QLabel()
        self.detail = label(wrap=True)
        self.detail.hide()
        for text in (self.sentence, self.detail):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._mark.setFixedSize(_ICON_SIZE)
        self._figures, self._more_figures = row(), row()
        self.setProperty("role", "banner")
        self.setAccessibleName("Answer")
        words = column(self.sentence, self.detail, spacing=1)
        self._second_row = QWidget()
        self._second_row.setLayout(self._more_figures)
        self._second_row.hide()
        self.setLayout(column(row(self._mark, words), self._figures, self._second_row, margin=10))
        theme.events.changed.connect(self._show_mark)

    def show_answer(self, answer: Answer, sized: EvaluatedDesign | None = None) -> None:
        """With the design that the figures are of, those that were typed over are marked."""
        earlier, self.answer = self.answer, answer
        marks = [_is_marked(sized, figure.key) for figure in answer.figures]
        if answer == earlier and marks == [tile.is_overridden for tile in self.tiles[: len(marks)]]:
            return
        self.sentence.setText(with_fixed_spaces(answer.headline))
        self.detail.setText(with_fixed_spaces(answer.detail))
        self.detail.setVisible(bool(answer.detail))
        self.setAccessibleDescription(f"{answer.verdict}: {answer.sentence}")
        if earlier is None or earlier.verdict is not answer.verdict:
            set_state(self, "verdict", _LOOKS[answer.verdict])
            self._show_mark()
        while len(self.tiles) < len(answer.figures):
            self.tiles.append(tile := FigureTile())
            tile.clicked.connect(self._select_figure)
            self._figures.addWidget(tile)
        for position, tile in enumerate(self.tiles):
            if position < len(answer.figures):
                tile.show_figure(answer.figures[position], overridden=marks[position])
            tile.setVisible(position < len(answer.figures))
        self._wrap_tiles()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._wrap_tiles()

    def _wrap_tiles(self) -> None:
        """Onto a second row, when one would cut their figures short."""
        shown = [tile for tile in self.tiles if not tile.isHidden()]
        needed = sum(tile.minimumSizeHint().width() + GAP for tile in shown) + 2 * GAP
        on_first = (len(shown) + 1) // 2 if self.isVisible() and needed > self.width() else len(self.tiles)
        if on_first != self._figures.count():
            for position, tile in enumerate(self.tiles):
                for tiles in (self._figures, self._more_figures):
                    tiles.removeWidget(tile)
                (self._figures if position < on_first else self._more_figures).addWidget(tile)
                tile.setVisible(tile in shown)
            self._second_row.setVisible(on_first < len(shown))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._wrap_tiles()

    def _select_figure(self) -> None:
        if isinstance(tile := self.sender(), FigureTile) and tile.key:
            self.figure_selected.emit(tile.key)

    def _show_mark(self) -> None:
        if self.answer is not None:
            look = _LOOKS[self.answer.verdict]
            mark = theme.icon(look, getattr(theme.colours(), look))
            self._mark.setPixmap(mark.pixmap(_ICON_SIZE, self.devicePixelRatioF()))
            self._mark.setAccessibleName(self.answer.verdict.value)
