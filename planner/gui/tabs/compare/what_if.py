"""Any result against one input or two, with sliders, and the input that gives a target."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QScrollArea, QWidget

from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.inputs.editors import TextBox
from planner.gui.inputs.fields import reason
from planner.gui.tabs.compare.controls import LinePicker, SpanSlider
from planner.gui.tabs.compare.study import StudyPage, charts_direction, holding, split
from planner.gui.widgets import messages
from planner.gui.widgets.basics import column, label, row, set_state, tip
from planner.gui.widgets.chart_deck import ChartCard
from planner.progress import Progress, ignore_progress
from planner.report.charts.kinds import Chart
from planner.report.page import Answer, Verdict
from planner.report.studies.what_if import (
    WhatIfQuestion,
    goal_text,
    heat_map,
    held_note,
    sweep_chart,
    typed_changes,
    what_if_answer,
)
from planner.sheet.typed_numbers import typed_quantity
from planner.studies.ranking import ranking_line
from planner.studies.what_if import Goal, Probe, results_offered, seek, usual_inputs

_Shown = tuple[Answer, Chart, Chart | None]


class WhatIfPage(StudyPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.question: WhatIfQuestion | None = None
        self._mapped: WhatIfQuestion | None = None
        self.result, self.first, self.second = (
            LinePicker("Result"),
            SpanSlider("First input"),
            SpanSlider("Second input", "None"),
        )
        self.solving, self.held = QCheckBox("Refit models to the GPUs at each point"), label(role="muted", wrap=True)
        self.target, self.solve, self.solution = TextBox(), QPushButton("Solve"), label(wrap=True)
        self.use, self.reset = QPushButton("Use these values"), QPushButton("Reset")
        self.sweep, self.map = ChartCard(), ChartCard()
        self.target.setAccessibleName("Target for the result")
        self.solving.setToolTip(tip("Slower. It lets a change of size or of memory change the layouts too."))
        self.lay_out(split(charts_direction(self), (self.sweep, 1), (self.map, 1)), "What if?", [self._controls()])
        for signal in (self.result.picked, self.solving.toggled, self.first.respanned, self.second.respanned):
            signal.connect(self.refresh)
        for dial in (self.first, self.second):
            dial.moved.connect(self._evaluate)
        self.target.returnPressed.connect(self._seek)
        self.solve.clicked.connect(self._seek)
        self.use.clicked.connect(self._use)
        self.reset.clicked.connect(self._reset)

    @property
    def tried(self) -> dict[str, float]:
        return {dial.span.line.key: dial.value for dial in (self.first, self.second) if dial.span}

    def refresh(self) -> None:
        sized = self.document.sized
        self.result.offer(sized, results_offered(sized), [ranking_line(sized).key])
        probe = Probe(sized, sized.line(self.result.key), self.solving.isChecked())
        inputs = probe.inputs()
        first, second = ([line.key for line in lines] for lines in usual_inputs(sized))
        self.first.offer(sized, inputs, first)
        self.second.offer(sized, [line for line in inputs if line.key != self.first.picker.key], second)
        self.held.setText(held_note(probe))
        self.target.setPlaceholderText(sized.text(probe.result))
        self.solution.hide()
        spans = [dial.span for dial in (self.first, self.second) if dial.span]
        self.question = WhatIfQuestion(probe, spans) if spans else None
        self.solve.setEnabled(bool(spans))
        self._evaluate()

    def _evaluate(self) -> None:
        question, tried = self.question, self.tried
        for button in (self.use, self.reset):
            button.setEnabled(bool(self._changes()))
        if question is None:
            advice = "Tick “Refit models to the GPUs at each point”, or pick another result."
            self.refuse(f"No input moves this result while automatic choices are fixed. {advice}", Verdict.CAUTION)
            return
        needs_map = len(question.spans) > 1 and question is not self._mapped

        def work(progress: Progress) -> _Shown:
            chart = sweep_chart(question, tried, progress)
            return what_if_answer(question, tried), chart, heat_map(question, progress) if needs_map else None

        if question.probe.solving:
            self.start("Solving the layouts…", work, partial(self._show, question))
        else:
            self.settle()
            self._show(question, work(ignore_progress))

    def _show(self, question: WhatIfQuestion, shown: _Shown) -> None:
        (answer, sweep, grid), currency = shown, question.probe.sized.sheet.currency
        self.answer.show_answer(answer)
        self.map.setVisible(len(question.spans) > 1)
        self.sweep.show_chart(sweep, currency)
        if grid is not None:
            self._mapped = question
            self.map.show_chart(grid, currency)

    def _seek(self) -> None:
        if (question := self.question) is None:
            return
        probe, span, tried = question.probe, question.spans[0], self.tried
        try:
            target = typed_quantity(self.target.text(), probe.result.unit, probe.sized.sheet.currency)
        except InputError as problem:
            self._say(reason(problem, probe.result.key), refused=True)
            return

        def show(goal: Goal) -> None:
            self.first.move_to(goal.value)
            self.refresh()
            self._say(goal_text(probe, span.line, goal))

        self.start("Looking for the target…", partial(seek, probe, span, target, tried), show)

    def _say(self, text: str, *, refused: bool = False) -> None:
        set_state(self.solution, "role", "error" if refused else "")
        self.solution.setText(text)
        self.solution.show()

    def _changes(self) -> dict[str, str]:
        return typed_changes(self.question.probe, self.tried) if self.question else {}

    def _use(self) -> None:
        with messages.refusals_shown(self, "The values were not used."):
            self.document.edit(self._changes())

    def _reset(self) -> None:
        self.first.span = self.second.span = None
        self.refresh()

    def _controls(self) -> QWidget:
        result = column(label("Result"), self.result, self.result.in_full, spacing=4)
        target = column(
            label("Solve the first input for a result of"), row(self.target, self.solve), self.solution, spacing=4
        )
        layouts = column(self.solving, self.held, spacing=2)
        rows = column(result, self.first, self.second, row(self.use, self.reset), target, layouts, None, spacing=12)
        rows.setContentsMargins(10, 4, 10, 6)
        area, content = QScrollArea(), holding(rows)
        area.setWidget(content)
        area.setWidgetResizable(True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for widget in (area, content, area.viewport()):
            widget.setProperty("role", "plain")
        return area
