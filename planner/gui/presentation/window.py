"""The full-screen window: which page shows, the keys, and the controls around the stage."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QPushButton, QSizePolicy, QTabBar, QWidget

from planner.errors import InputError
from planner.gui import theme
from planner.gui.charts.styles import ChartStyle
from planner.gui.document import Document
from planner.gui.presentation.dials import (
    USUAL_DIALS,
    Dial,
    DialChooser,
    default_dials,
    remember_dials,
    remembered_dials,
    usable,
)
from planner.gui.presentation.picker import SlidePicker, wants_appendix
from planner.gui.presentation.stage import Stage
from planner.gui.tasks.background import LatestRunner
from planner.gui.widgets.basics import column, label, literal, row
from planner.report.charts.kinds import Notice
from planner.report.story.evidence import on_choice
from planner.report.story.meeting import running_order
from planner.report.story.pages import PlannedPage, StoryPage, has_something, shown_failures
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign, size_all
from planner.version import PRODUCT

_HINT = "← → pages     ↑ ↓ designs     I hides the inputs     N notes     Esc leaves"
_ZOOM_STEP = 1.5
_STYLE = """
#presentation {{ background: {paper}; }}
#presentation * {{ font-size: {size}px; }}
#presentation > QPushButton {{ background: transparent; border: none; color: {c.muted}; padding: 4px {pad}px; }}
#presentation > QPushButton:hover, #presentation > QPushButton:focus {{ background: {c.selection}; }}
#presentation > QPushButton#section {{ color: {c.accent}; font-weight: 600; padding: 4px 4px 4px 0;
    text-align: left; }}
#presentation > QPushButton::menu-indicator {{ image: none; }}
#presentation > QTabBar::tab {{ background: transparent; border: none; border-radius: 6px; color: {c.muted};
    padding: 5px {pad}px; margin: 0 2px; }}
#presentation > QTabBar::tab:selected {{ background: {c.accent}; color: {c.on_accent}; }}
#presentation > QPlainTextEdit {{ font-size: {small}px; margin: 4px {margin}px; }}
#presentation QSlider {{ min-height: 20px; }}
#presentation QSlider::groove {{ height: 6px; border-radius: 3px; background: {c.border}; }}
#presentation QSlider::handle {{ width: 18px; margin: -6px 0; border-radius: 9px; background: {c.accent}; }}
#presentation QSlider::handle:focus {{ background: {c.text}; }}
"""


def _refused(stop: PlannedPage, reason: str) -> StoryPage:
    return StoryPage(stop.section.title, Notice(stop.section.title, reason))


class Presentation(QFrame):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.document, self.stage, self.runner = document, Stage(), LatestRunner(self)
        self.stops, self.place = running_order(document.sized, appendix=wants_appendix()), 0
        self.notes = QPlainTextEdit(readOnly=True)
        self._studied: EvaluatedDesign | None = None
        """The design whose studies are done, so that its pages can be made at once."""
        self.dials: list[Dial] = []
        self.designs, self.status, self._count = QTabBar(), label(_HINT, "muted"), label(role="muted")
        self._titles: dict[str, str] = {}
        self._trial: dict[str, str] = {}
        self._dials_hidden, self._style = False, ""
        # A drag moves faster than a plan is sized, so only its latest position is drawn.
        self._redraw_soon = QTimer(self, singleShot=True, interval=15)
        self._redraw_soon.timeout.connect(self._show_page)
        self._titler = LatestRunner(self)
        self._build()
        self.stage.laid_out.connect(self._show_count)
        self.designs.tabBarClicked.connect(self.select_design)
        document.changed.connect(self._follow)
        theme.events.changed.connect(self._restyle)
        self._follow()
        sized = document.sized
        self._titler.run(
            lambda _: {one.design.id: one.title for one in size_all(sized)}, self._take_titles, self.status.setText
        )

    @property
    def stop(self) -> PlannedPage:
        return self.stops[self.place]

    def go_to(self, place: int, part: int = 0) -> None:
        self.place, self.stage.part = min(max(place, 0), len(self.stops) - 1), part
        self._show_dials()
        if self.stop.slow:
            self._show_waiting()
        self._show_page()

    def step(self, by: int) -> None:
        """Through the parts of a long table, and past pages with nothing to show."""
        if self.stage.page and 0 <= self.stage.part + by < self.stage.parts and self.stage.parts > 1:
            self.stage.show_page(self.stage.page, self.stage.currency, self.stage.part + by)
            return
        for place in range(self.place + by, len(self.stops) if by > 0 else -1, by):
            if self.stops[place].slow or has_something(self._made(self.stops[place], in_haste=True).content):
                self.go_to(place, min(by, 0))
                return

    def select_design(self, position: int) -> None:
        designs = self.document.sized.plan.designs
        try:
            if 0 <= position < len(designs):
                self.document.select_design(designs[position].id)
        except InputError as problem:
            self.status.setText(problem.by_label)

    def choose_dials(self) -> None:
        chooser = DialChooser(self, self.document.sized, [dial.key for dial in self.dials], self.stop.section.inputs)
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.accepted.connect(lambda: self.set_dials(chooser.chosen()))
        chooser.open()

    def choose_slides(self) -> None:
        picker = SlidePicker(self, self.document)
        picker.accepted.connect(self._follow)
        picker.finished.connect(lambda _: self.setFocus())
        picker.open()

    def set_dials(self, keys: list[str]) -> None:
        remember_dials(self.stop.section.id, keys)
        self._dials_hidden = False
        self._show_dials()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, current, count = Qt.Key, self.designs.currentIndex(), self.designs.count()
        actions: dict[int, Callable[[], object]] = {
            **dict.fromkeys((keys.Key_Right, keys.Key_PageDown, keys.Key_Space), partial(self.step, 1)),
            **dict.fromkeys((keys.Key_Left, keys.Key_PageUp, keys.Key_Backspace), partial(self.step, -1)),
            **{keys.Key_1 + position: partial(self.select_design, position) for position in range(9)},
            keys.Key_Home: partial(self.go_to, 0),
            keys.Key_End: partial(self.go_to, len(self.stops) - 1),
            keys.Key_Down: partial(self.select_design, (current + 1) % count),
            keys.Key_Up: partial(self.select_design, (current - 1) % count),
            **dict.fromkeys((keys.Key_Plus, keys.Key_Equal), partial(self.stage.zoom_by, _ZOOM_STEP)),
            keys.Key_Minus: partial(self.stage.zoom_by, 1 / _ZOOM_STEP),
            keys.Key_0: self.stage.reset_zoom,
            keys.Key_I: self._toggle_dials,
            keys.Key_N: self._toggle_notes,
            keys.Key_S: self.choose_slides,
            keys.Key_Escape: self.close if self.focusWidget() in (self, None) else self.setFocus,
        }
        if event.matches(QKeySequence.StandardKey.Undo):
            self.document.history.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.document.history.redo()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.stage.copy()
        elif action := actions.get(event.key()):
            action()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runner.cancel()
        self._titler.cancel()

    def _build(self) -> None:
        self.setObjectName("presentation")
        self.setWindowTitle(f"Present – {PRODUCT}")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._section = QPushButton()
        self._section.setObjectName("section")
        self._section.setMenu(menu := QMenu(self))
        self._section.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        menu.aboutToShow.connect(self._list_sections)
        self.designs.setAccessibleName("Design")
        self.designs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.designs.setElideMode(Qt.TextElideMode.ElideRight)
        self.designs.setDrawBase(False)
        self.designs.setExpanding(False)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.notes.hide()
        self.notes.setAccessibleName("Speaker notes")
        self.notes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = [
            self._button("Slides…", self.choose_slides),
            self._button("Notes", self._toggle_notes),
            self._button("Inputs…", self.choose_dials),
            self._button("Back", partial(self.step, -1)),
            self._button("Next", partial(self.step, 1)),
            self._button("Leave", self.close),
        ]
        self._dial_row = row(None)
        self._bars = [row(self._section, None, self.designs), self._dial_row, row(self.status, self._count, *buttons)]
        self._bars[-1].setStretch(0, 1)
        layout = column(self._bars[0], self.stage, self.notes, *self._bars[1:], spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocus()

    def _button(self, text: str, action: Callable[[], object]) -> QPushButton:
        button = QPushButton(text)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: action())
        return button

    def _restyle(self) -> None:
        size = max(round(min(self.width() / 86, self.height() / 49)), 11)
        sizes = {"size": size, "pad": size // 2, "small": round(size * 0.85), "margin": round(size * 2.4)}
        style = _STYLE.format(paper=ChartStyle(theme.is_dark()).paper, c=theme.colours(), **sizes)
        if style != self._style:
            self._style = style
            self.setStyleSheet(style)
            for bar in self._bars:
                bar.setContentsMargins(round(size * 2.4), size // 3, round(size * 2.4), size // 3)
            self._dial_row.setSpacing(2 * size)
            self.notes.setFixedHeight(9 * size)
            self.stage.set_dark(theme.is_dark())

    def _follow(self) -> None:
        name, self._trial = self.stop.name, {}
        sized = self.document.sized
        # A slide that an edit has just emptied stays, so that its inputs can bring it back.
        stops = running_order(sized, appendix=wants_appendix())
        self.stops = [stop for stop in stops if stop.name == name or stop.may_apply(sized)] or stops
        self.place = next((place for place, stop in enumerate(self.stops) if stop.name == name), 0)
        self._take_titles({})
        self._show_dials()
        self._show_page()

    def _take_titles(self, titles: dict[str, str]) -> None:
        sized = self.document.sized
        self._titles = titles | self._titles | {sized.design.id: sized.title}
        designs = sized.plan.designs
        while self.designs.count() > len(designs):
            self.designs.removeTab(0)
        for position, design in enumerate(designs):
            if position == self.designs.count():
                self.designs.addTab("")
            self.designs.setTabText(position, literal(design.name or self._titles.get(design.id, "…")))
        self.designs.setCurrentIndex(designs.index(sized.design))

    def _list_sections(self) -> None:
        menu = self._section.menu()
        menu.clear()
        ids = [stop.section.id for stop in self.stops]
        for place in map(ids.index, dict.fromkeys(ids)):
            menu.addAction(literal(self.stops[place].section.title or "Title"), partial(self.go_to, place))

    def _made(self, stop: PlannedPage, trial: dict[str, str] | None = None, *, in_haste: bool = False) -> StoryPage:
        try:
            return stop.told(edit(self.document.sized, trial) if trial else self.document.sized, in_haste=in_haste)
        except InputError as problem:
            return _refused(stop, problem.by_label)

    def _show_page(self) -> None:
        self._redraw_soon.stop()
        stop, sized, trial = self.stop, self.document.sized, dict(self._trial)
        self._section.setText(
            literal(
                self._section.fontMetrics().elidedText(
                    stop.section.title or "Contents", Qt.TextElideMode.ElideRight, self.screen().size().width() // 3
                )
            )
        )
        waits = stop.slow or (stop.section.studied is not None and (bool(trial) or sized is not self._studied))
        if not stop.slow:
            self._show_content(self._made(stop, trial, in_haste=waits))
        elif trial:
            self._show_failures(trial)
        if not waits:
            self.runner.cancel()
            return

        def tell(_: object) -> StoryPage:
            page = stop.told(tried := edit(sized, trial) if trial else sized)
            if stop.section.studied:
                # With every study done now, the other pages of this design need no wait.
                on_choice(tried)
            return page

        def take(page: StoryPage) -> None:
            self._studied = sized if stop.section.studied and not trial else self._studied
            self._show_content(page)

        self.status.setText("Updating…")
        self.runner.run(tell, take, lambda refusal: self._show_content(_refused(stop, refusal)))

    def _show_waiting(self) -> None:
        self.stage.show_page(StoryPage("", Notice("", "Working this out…")), "", self.stage.part)
        self.notes.clear()

    def _show_failures(self, trial: dict[str, str]) -> None:
        """A slow page lags behind the slider, but a check that the trial fails must not."""
        with suppress(InputError):
            failed = shown_failures(edit(self.document.sized, trial))
            if (page := self.stage.page) and failed and not set(failed) <= set(page.caveats):
                self.stage.show_page(replace(page, caveats=failed), self.stage.currency, self.stage.part)

    def _show_content(self, page: StoryPage) -> None:
        self.status.setText(_HINT if self.place == 0 else "")
        self.notes.setPlainText("\n\n".join(page.speaker_notes))
        self.stage.show_page(page, self.document.sized.sheet.currency, self.stage.part)

    def _show_count(self) -> None:
        part = f", part {self.stage.part + 1} of {self.stage.parts}" if self.stage.parts > 1 else ""
        self._count.setText(f"{self.place + 1} / {len(self.stops)}{part}")

    def _toggle_notes(self) -> None:
        self.notes.setVisible(not self.notes.isVisible())

    def _toggle_dials(self) -> None:
        self._dials_hidden = not self._dials_hidden
        self._show_dials()

    def _show_dials(self) -> None:
        sized, chosen = self.document.sized, remembered_dials(self.stop.section.id)
        keys = default_dials(sized, self.stop.section.inputs) if chosen is None else usable(sized, chosen)
        keys = [] if self._dials_hidden else keys
        if keys != [dial.key for dial in self.dials]:
            self.setFocus()
            for dial in self.dials:
                self._dial_row.removeWidget(dial)
                dial.hide()
                dial.deleteLater()
            self.dials = [Dial(self.document, key) for key in keys]
            for place, dial in enumerate(self.dials):
                self._dial_row.insertWidget(place, dial, 1)
                dial.tried.connect(self._try)
                dial.settled.connect(self._settle)
                dial.show()
            self._dial_row.setStretch(len(keys), max(USUAL_DIALS - len(keys), 0))
        for dial in self.dials:
            dial.refresh()

    def _try(self, key: str, text: str) -> None:
        self._trial = {key: text}
        if not self._redraw_soon.isActive():
            self._redraw_soon.start()

    def _settle(self) -> None:
        """The arrow keys turn pages again."""
        self._trial = {}
        self._redraw_soon.start()
        self.setFocus()
