"""The short guide to a recommended design. It works on a draft, so the open plan stays as it is until the end."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QPushButton, QStackedWidget, QWidget

from planner.gui.guide.draft import Draft
from planner.gui.guide.equipment import EquipmentStep
from planner.gui.guide.limits import MoneyStep, RoomStep
from planner.gui.guide.step import Step, plain_button
from planner.gui.guide.work import WorkStep
from planner.gui.tasks.background import run_with_progress
from planner.gui.widgets import messages
from planner.gui.widgets.answer import AnswerBanner
from planner.gui.widgets.basics import card, column, label, row, set_state
from planner.progress import Progress
from planner.report.page import Answer
from planner.report.studies.search import search_answer
from planner.sizing.evaluated_design import EvaluatedDesign, size
from planner.studies.candidates import DesignMaker
from planner.studies.first_plan import completed, with_shortlist
from planner.studies.recommendation import recommend

FIND, OPEN_ANYWAY, DISCARD = "Find what to buy", "Open the plan anyway", "Discard the answers"
_SIZE = (820, 600)
_FRAME = 60


class Guide(QDialog):
    def __init__(
        self, parent: QWidget, start: EvaluatedDesign, take: Callable[[EvaluatedDesign], bool], *, again: bool = False
    ) -> None:
        """`take` opens the finished plan, and says whether the user let it. With `again`, `start` holds answers."""
        super().__init__(parent)
        self.draft, self._take = Draft(start, self), take
        self._found: EvaluatedDesign | None = None
        self._money = MoneyStep(self.draft)
        self.steps = (EquipmentStep(self.draft), WorkStep(self.draft), RoomStep(self.draft), self._money)
        self._answered: set[Step] = set(self.steps) if again else set()
        self._pages, self._names = QStackedWidget(), [label() for _ in self.steps]
        self.question, self.advice = label(role="answer"), label(role="muted", wrap=True)
        self.assumed, self.obstacle = label(wrap=True), AnswerBanner()
        self.back, self.skip, self.next = plain_button("Back"), plain_button("Skip this step"), plain_button("")
        self.cancel = plain_button("Cancel")
        self.setWindowTitle("Change your answers" if again else "A first plan")
        self._lay_out()
        self.back.clicked.connect(lambda: self.go_to(self._pages.currentIndex() - 1))
        self.skip.clicked.connect(self.go_on)
        self.next.clicked.connect(self.go_on)
        self.cancel.clicked.connect(self.reject)
        self.draft.changed.connect(self._follow_draft)
        self.go_to(0)

    @property
    def step(self) -> Step:
        return self.steps[self._pages.currentIndex()]

    def go_to(self, position: int) -> None:
        self._pages.setCurrentIndex(position)
        self.question.setText(self.step.question)
        self.advice.setText(self.step.advice)
        self.back.setEnabled(position > 0)
        for place, name in enumerate(self._names):
            set_state(name, "role", "heading" if place == position else "muted")
        self._refresh()
        self.step.controls()[0].setFocus(Qt.FocusReason.TabFocusReason)

    def go_on(self) -> None:
        """A value that was refused holds the step, or the search would quietly run without it."""
        self._commit_typing()
        if refused := next((each for each in self.step.controls() if each.property("invalid")), None):
            refused.setFocus()
            self.step.ensureWidgetVisible(refused)
        elif self.step is not self.steps[-1]:
            self.go_to(self._pages.currentIndex() + 1)
        elif self._found is not None:
            self._finish(self._found)
        else:
            self._search()

    def reject(self) -> None:
        self._commit_typing()
        question = "Leave the guide?", "The plan that was open stays as it is."
        if not self.draft.is_modified or messages.ask(self, *question, DISCARD, decline="Go on") == DISCARD:
            super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter confirms a field and goes to the next, as in a spreadsheet."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused, QPushButton):
            focused.click()
        elif focused is not None and not focused.property("invalid"):
            self.focusNextChild()

    def _commit_typing(self) -> None:
        if (editor := self.focusWidget()) is not None:
            editor.clearFocus()
            editor.setFocus()
        self.draft.finish_pick()

    def _follow_draft(self) -> None:
        self._found = None
        self._answered.add(self.step)
        self._refresh()

    def _refresh(self) -> None:
        step = self.step
        step.refresh()
        self.assumed.setText("\n".join(f"•  {text}" for text in step.assumed(self.draft.sized)))
        is_last = step is self.steps[-1]
        self.obstacle.setVisible(self._found is not None)
        self.skip.setVisible(step not in self._answered and not is_last)
        self.next.setText(OPEN_ANYWAY if is_last and self._found else FIND if is_last else "Next")
        for earlier, later in pairwise([*step.controls(), self.next, self.skip, self.back, self.cancel]):
            QWidget.setTabOrder(earlier, later)

    def _search(self) -> None:
        draft = self.draft.sized

        def work(progress: Progress) -> tuple[EvaluatedDesign, Answer | None]:
            sized = completed(draft)
            found = recommend(DesignMaker(sized), None, progress)
            return with_shortlist(sized, found), None if found.can_buy else search_answer(found)

        def done(outcome: tuple[EvaluatedDesign, Answer | None]) -> None:
            # The dialog of the progress appears only after a moment, and a second click could come sooner.
            if self.isVisible() and self.draft.sized is draft and self._found is None:
                self._show_outcome(*outcome)

        run_with_progress(self, "Searching for what to buy…", work, done)

    def _show_outcome(self, sized: EvaluatedDesign, obstacle: Answer | None) -> None:
        if obstacle is None:
            self._finish(sized)
        else:
            self._found = sized
            self.obstacle.show_answer(replace(obstacle, figures=()))
            self._refresh()

    def _finish(self, sized: EvaluatedDesign) -> None:
        if name := self._money.plan_name.text().strip():
            sized = size(sized.plan.changed(name=name), library=sized.library, earlier=sized)
        if self._take(sized):
            self.accept()

    def _lay_out(self) -> None:
        for number, (step, name) in enumerate(zip(self.steps, self._names, strict=True), 1):
            self._pages.addWidget(step)
            step.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            name.setText(f"{number}. {step.name}")
        self.next.setProperty("role", "primary")
        self.assumed.setAccessibleName("What is assumed")
        assumed = card(column(label("What is assumed", "heading"), self.assumed, margin=10, spacing=4))
        rows = column(
            row(*self._names, None, spacing=22),
            column(self.question, self.advice, spacing=2),
            self._pages,
            self.obstacle,
            assumed,
            row(self.cancel, None, self.back, self.skip, self.next),
            margin=16,
            spacing=10,
        )
        rows.setStretchFactor(self._pages, 1)
        self.setLayout(rows)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(_SIZE[0], min(_SIZE[1], self.screen().availableSize().height() - _FRAME))
