"""The second step: what the cluster will run, from plain choices or a job log."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from planner.gui.guide.draft import Draft
from planner.gui.guide.notes import work_notes
from planner.gui.guide.step import Questions, Step
from planner.gui.widgets import messages
from planner.gui.widgets.basics import row
from planner.plan.document import Workload
from planner.report.wording import listed
from planner.studies.first_plan import (
    CHOICES,
    WorkChoice,
    added_since,
    replaced_by_log,
    with_choice,
    without,
    workloads_of,
)

REMOVE = "Remove it"


class WorkStep(Step):
    name, question = "What it will run", "What will it run?"
    advice = "Tick all that apply, as of the plan's first year. A log of your scheduler's jobs gives the hours."

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, work_notes)
        self._origin, self._year = draft.origin, Questions(draft)
        self.ticks = {choice.kind: QCheckBox(choice.caption) for choice in CHOICES}
        self._forms, self._growth = {choice.kind: Questions(draft) for choice in CHOICES}, Questions(draft)
        self.log = self.import_button("Import a job log…")
        grid = QGridLayout()
        grid.setVerticalSpacing(10)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(0, 190)
        grid.addWidget(self._year, 0, 1)
        for place, choice in enumerate(CHOICES, 1):
            tick = self.ticks[choice.kind]
            tick.setMinimumHeight(24)
            tick.clicked.connect(partial(self._choose, choice))
            grid.addWidget(tick, place, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(self._forms[choice.kind], place, 1)
        grid.addLayout(row(self.log, None), len(CHOICES) + 1, 0)
        grid.addWidget(self._growth, len(CHOICES) + 1, 1)
        self.hold(grid)

    def refresh(self) -> None:
        sized = self.draft.sized
        self._year.ask([sized.parts.calendar.first_year.key])
        for choice in CHOICES:
            workloads = workloads_of(sized, choice)
            self.ticks[choice.kind].setChecked(bool(workloads))
            captions = {}
            for each in workloads:
                for name in choice.asked:
                    key, owner = f"{each.id}.{name}", f"{each.name}: " * (len(workloads) > 1)
                    captions[key] = owner + sized.label(key) + f", in {sized.year_title(1)}" * (name == choice.amount)
            self._forms[choice.kind].ask(list(captions), captions)
        self._growth.ask([sized.parts.demand.needs.growth.key])
        if replaced_by_log(sized, self._origin):
            # Not now, while the draft is still announcing the import.
            QTimer.singleShot(0, self, self._drop_guess)

    def controls(self) -> list[QWidget]:
        choices = (widget for kind, tick in self.ticks.items() for widget in (tick, *self._forms[kind].editors()))
        return [*self._year.editors(), *choices, *self._growth.editors(), self.log]

    def _choose(self, choice: WorkChoice) -> None:
        is_ticked = self.ticks[choice.kind].isChecked()
        self.draft.finish_pick()
        sized = self.draft.sized
        workloads = workloads_of(sized, choice)
        with messages.refusals_shown(self, "The work was not changed."):
            if is_ticked:
                self.draft.apply(with_choice(sized, choice), choice.caption)
            elif self._may_remove(workloads):
                self.draft.apply(without(sized, workloads, self._origin), choice.caption)
        self.refresh()

    def _may_remove(self, workloads: list[Workload]) -> bool:
        """Work that the plan already had may hold much that the guide does not show."""
        new = added_since(self._origin, workloads)
        names = [f"“{each.name}”" for each in workloads if each not in new]
        loss = "All that you entered for this work, on any tab, goes with it."
        return not names or messages.ask(self, f"Remove {listed(names)} from the plan?", loss, REMOVE) == REMOVE

    def _drop_guess(self) -> None:
        if guessed := replaced_by_log(self.draft.sized, self._origin):
            self.draft.apply(without(self.draft.sized, guessed, self._origin), "Take the log's hours")
