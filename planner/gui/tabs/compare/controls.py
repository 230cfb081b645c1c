"""Choosing a line from hundreds, and moving an input through a span."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSlider, QWidget

from planner.errors import InputError
from planner.gui.inputs.editors import Option, SearchBox, ValueEdit
from planner.gui.inputs.fields import reason, typed_form
from planner.gui.tabs.compare.study import holding
from planner.gui.widgets.basics import column, label, row, tip
from planner.report.line_names import full_label
from planner.report.studies.what_if import slider_values, value_text
from planner.sheet import Line
from planner.sheet.lines import Worded
from planner.sheet.typed_numbers import as_meant
from planner.sheet.value_text import read_value
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.what_if import Span, default_span


class LinePicker(SearchBox):
    picked = Signal(str)

    def __init__(self, name: str, nothing: str = "") -> None:
        """`nothing` is the text of an option that picks no line, if there is to be one."""
        self._offered: dict[str, str] = {}
        super().__init__(self._listed)
        self.key, self._nothing = "", nothing
        self.in_full = label(role="muted", wrap=True)
        """To go under the list. It shows a name that is too long for the list's own box."""
        self.in_full.hide()
        self.setAccessibleName(name)
        self.committed.connect(self._pick)

    def offer(self, sized: EvaluatedDesign, lines: Sequence[Line], preferred: Sequence[str] = ()) -> None:
        """The line in force stays if it is still on offer."""
        labels = [full_label(sized, line) for line in lines]
        counts = Counter(labels)
        labels = [
            f"{text} ({line.heading})" if counts[text] > 1 else text for line, text in zip(lines, labels, strict=True)
        ]
        counts = Counter(labels)
        self._offered = {"": self._nothing} if self._nothing else {}
        for line, text in zip(lines, labels, strict=True):
            self._offered[line.key] = f"{text} ({line.key})" if counts[text] > 1 else text
        wanted = (self.key,) if self.count() else ()
        self.key = next((key for key in (*wanted, *preferred, *self._offered) if key in self._offered), "")
        self._show_key()

    def select(self, key: str) -> bool:
        self.key = key if key in self._offered else self.key
        self._show_key()
        return key in self._offered

    def _listed(self) -> list[Option]:
        return list(self._offered.items())

    def _show_key(self) -> None:
        self.show_current(self.key, self._offered.get(self.key, ""))
        self.setToolTip(tip(self._offered.get(self.key, ""), "Type to search."))
        self._spell_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spell_out()

    def _spell_out(self) -> None:
        self.in_full.setText(name := self._offered.get(self.key, ""))
        if self.in_full.parent() is not None:
            self.in_full.setVisible(self.fontMetrics().horizontalAdvance(name) > self.text_box.width() - 4)

    def _pick(self, key: str) -> None:
        if key != self.key and self.select(key):
            self.picked.emit(key)


class SpanSlider(QWidget):
    """An input, the span to take it through, and a slider. It never changes the plan."""

    respanned = Signal()
    moved = Signal()

    def __init__(self, name: str, nothing: str = "") -> None:
        super().__init__()
        self.span: Span | None = None
        self._sized: EvaluatedDesign | None = None
        self._values: list[float] = []
        self._planned = ""
        self.picker, self.low, self.high = LinePicker(name, nothing), ValueEdit(), ValueEdit()
        self.slider, self.shown = QSlider(Qt.Orientation.Horizontal), label(role="heading")
        self.problem = label(role="error", wrap=True)
        for widget, part in ((self.low, "first value"), (self.high, "last value"), (self.slider, "value to try")):
            widget.setAccessibleName(f"{name}: {part}")
        self._ends = holding(row(label("From"), self.low, label("to"), self.high, spacing=5))
        heading = row(label(name), None, self.shown)
        self.setLayout(
            column(heading, self.picker, self.picker.in_full, self._ends, self.slider, self.problem, spacing=4)
        )
        self.picker.picked.connect(self.respanned)
        self.low.committed.connect(self._set_end)
        self.high.committed.connect(self._set_end)
        self.slider.valueChanged.connect(self._slide)

    @property
    def value(self) -> float:
        return self._values[self.slider.value()]

    def offer(self, sized: EvaluatedDesign, lines: Sequence[Line], preferred: Sequence[str]) -> None:
        """The span and the slider stay as they are until the input or its planned value changes."""
        self.picker.offer(sized, lines, preferred)
        self._sized, key, earlier = sized, self.picker.key, self.span
        self.problem.hide()
        self.slider.setVisible(bool(key))
        self._ends.setVisible(bool(key) and not isinstance(sized.line(key), Worded))
        if not key:
            self.span = None
            self.shown.clear()
        elif earlier is None or earlier.line.key != key or self._planned != sized.text(key, 15):
            self._planned = sized.text(key, 15)
            self._show_span(default_span(sized, sized.line(key)), sized[key])
        else:
            self._show_span(Span(sized.line(key), earlier.low, earlier.high), self.value)

    def move_to(self, value: float) -> None:
        """The span grows to take it in."""
        if (span := self.span) is not None:
            self._show_span(Span(span.line, min(span.low, value), max(span.high, value)), value)

    def _show_span(self, span: Span, value: float) -> None:
        assert self._sized is not None
        sized, self.span = self._sized, span
        self._values = slider_values(sized, span, value)
        for box, end in ((self.low, span.low), (self.high, span.high)):
            box.show_value(typed_form(end, span.line, sized.sheet.currency))
        self.slider.blockSignals(True)
        self.slider.setRange(0, len(self._values) - 1)
        self.slider.setValue(self._values.index(value) if value in self._values else len(self._values) // 2)
        self.slider.blockSignals(False)
        self.shown.setText(value_text(sized, span.line, self.value))

    def _slide(self) -> None:
        if self._sized is not None and self.span is not None:
            self.shown.setText(value_text(self._sized, self.span.line, self.value))
            self.moved.emit()

    def _set_end(self, typed: str) -> None:
        if self._sized is None or (span := self.span) is None:
            return
        try:
            currency = self._sized.sheet.currency
            end = read_value(span.line, as_meant(span.line, typed, currency), currency)
            span = Span(span.line, end, span.high) if self.sender() is self.low else Span(span.line, span.low, end)
        except InputError as problem:
            self.problem.setText(reason(problem, span.line.key))
            self.problem.show()
        else:
            self._show_span(span, min(max(self.value, span.low), span.high))
            self.respanned.emit()
