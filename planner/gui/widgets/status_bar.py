"""The status bar: the design in six figures, and its warnings."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QSizePolicy, QStatusBar, QToolButton

from planner.gui import theme
from planner.gui.document import Document
from planner.gui.widgets.basics import column, label, literal, tip
from planner.gui.widgets.problems import ProblemList
from planner.report.headline import cost_phrase, money_figures, size_figures
from planner.report.merged_problems import merged
from planner.report.page import Figure
from planner.sheet import Severity
from planner.sizing.evaluated_design import EvaluatedDesign

_FIGURES, _NARROWEST_FIGURE = 6, 60
_NOTE_MS = 10_000
_SETTLE_MS = 30
"""Its costs rest on the whole sheet, so they follow the repaint of the tab in view, which seldom needs it all."""
_LIST_WIDTH, _LIST_HEIGHT = 620, 440


def _button() -> QToolButton:
    button = QToolButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setStyleSheet("padding: 0 6px")
    return button


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}" if count else ""


def _with_years(sized: EvaluatedDesign, sizes: list[Figure]) -> list[str]:
    """Each is the peak of a fleet that changes. A year is not repeated, since the bar is short of room."""
    if not sized.changes_by_year:
        return [each.value for each in sizes]
    site = sized.parts.site
    most_gpus = sized.year_title(sized.line(sizes[0].key).year or 1)
    years = [most_gpus, sized.text(site.racks.peak_year), sized.text(site.load.peak_year)]
    return [
        each.value + f" in {year}" * (year != before)
        for each, year, before in zip(sizes, years, ["", *years], strict=False)
    ]


class StatusBar(QStatusBar):
    line_wanted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.figures = [_button() for _ in range(_FIGURES)]
        self._keys: list[str] = []
        self.warnings, self.updates, self.note = _button(), _button(), label(role="muted")
        self.open_file, self._file = _button(), QUrl()
        self.open_file.setProperty("role", "primary")
        self.problems: ProblemList | None = None
        self._look: tuple[str, theme.Colours] | None = None
        self._note_timer = QTimer(self, singleShot=True, interval=_NOTE_MS)
        self.setSizeGripEnabled(False)
        for place, button in enumerate(self.figures):
            # On a narrow screen it is cut short, rather than widen the window.
            button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(_NARROWEST_FIGURE)
            button.clicked.connect(lambda _=False, place=place: self.line_wanted.emit(self._keys[place]))
        for button in (self.warnings, self.updates):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for widget in (*self.figures, self.warnings):
            self.addPermanentWidget(widget)
        self.addPermanentWidget(self.note, 1)
        self.addPermanentWidget(self.open_file)
        self.open_file.hide()
        self.open_file.clicked.connect(lambda: QDesktopServices.openUrl(self._file))
        self.addPermanentWidget(self.updates)
        self.updates.setText("The catalog has newer values: review them")
        self.updates.hide()
        self.warnings.clicked.connect(self.show_problems)
        self._note_timer.timeout.connect(self.note.clear)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self.refresh)
        document.changed.connect(self._settle.start)
        document.replaced.connect(self.refresh)
        document.changed.connect(self.open_file.hide)
        theme.events.changed.connect(self.refresh)
        self.refresh()

    @property
    def is_busy(self) -> bool:
        return self._settle.isActive()

    def refresh(self) -> None:
        sized, colours = self._document.sized, theme.colours()
        sizes, (capital, cost, rent) = size_figures(sized), money_figures(sized)
        texts = _with_years(sized, sizes)
        texts += [f"Capital {capital.value}", cost_phrase(sized), f"{rent.value} if rented"]
        self._keys = [each.key for each in (*sizes, capital, cost, rent)]
        for button, text, key in zip(self.figures, texts, self._keys, strict=True):
            button.setText(literal(text))
            button.setToolTip(tip(f"{sized.label(key)}. Click to see why."))
        errors, warnings, notes = map([each.finding.severity for each in merged(sized, sized.problems)].count, Severity)
        counts = (_counted(errors, "problem"), _counted(warnings, "warning"), _counted(notes, "note"))
        look = "bad" if errors else "caution" if warnings else "good"
        self.warnings.setText(f"Checks: {', '.join(filter(None, counts)) or 'all pass'}")
        # Setting an icon lays out the whole window again, even when it is the same one.
        if (look, colours) != self._look:
            self._look = (look, colours)
            self.warnings.setIcon(theme.icon(look, getattr(colours, look)))
            self.updates.setIcon(theme.icon("note", colours.accent))

    def say(self, text: str, written: Path | None = None) -> None:
        """A file that was `written` is offered for opening, until the next note or edit."""
        if written is not None:
            self._file = QUrl.fromLocalFile(written.absolute())
            self.open_file.setText(literal(f"Open the {written.suffix} file"))
        self.open_file.setVisible(written is not None)
        self.note.setText(text)
        self.note.setToolTip(tip(text))
        self._note_timer.start()

    def show_problems(self) -> None:
        self.refresh()
        popup = QFrame(self, Qt.WindowType.Popup)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setProperty("role", "popup")
        self.problems = ProblemList(_LIST_HEIGHT)
        self.problems.show_problems(self._document.sized, self._document.sized.problems, with_places=True)
        self.problems.document().setTextWidth(_LIST_WIDTH - 40)
        self.problems.line_wanted.connect(popup.close)
        self.problems.line_wanted.connect(self.line_wanted)
        popup.setLayout(column(self.problems, margin=10))
        popup.resize(_LIST_WIDTH, self.problems.sizeHint().height() + 24)
        left = max(min(self.warnings.x(), self.width() - _LIST_WIDTH), 0)
        popup.move(self.mapToGlobal(QPoint(left, -popup.height())))
        popup.show()
        self.problems.setFocus()
