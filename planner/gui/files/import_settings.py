"""The side of the import dialog where the user says what the file cannot: its kind, its period, its columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from planner.catalog.library import KINDS
from planner.gui.inputs.editors import SteadyBox
from planner.gui.widgets.basics import column, label, literal, tip
from planner.importers.previews import IMPORTS
from planner.importers.questions import Answers, Question
from planner.importers.tables.columns import ColumnMap

_TEXT_SETTINGS = {
    "nodes": (
        "Nodes covered",
        "64, or g[01-64]",
        "All the GPU nodes that the log covers, those that never failed included.",
    ),
    "start": ("Log starts", "YYYY-MM-DD", "The start of the period that the log covers. A date alone means 00:00."),
    "end": ("Log ends", "YYYY-MM-DD", "The end of that period. A date alone means 00:00, so that day is left out."),
    "gpus_per_node": ("GPUs in a node", "as in this design", "How many GPUs each node in the log has."),
    "vendor": ("Vendor", "not in the file", "Who made the quote. It is shown as the source of each price."),
    "number": ("Quote number", "not in the file", "A quote with the same vendor and number is replaced."),
    "date": ("Date", "YYYY-MM-DD", "The day on which the quote was made."),
    "expires": ("Valid until", "YYYY-MM-DD", "After this day, the plan warns that the quote has expired."),
    "currency": ("Currency", "such as EUR", "The currency of the quote’s prices. A $ alone is taken for US dollars."),
    "rate": ("Exchange rate", "none", "What one unit of the quote’s currency is worth in the plan’s."),
}
_QUESTION_LABELS = {
    "dates": "Order of dates",
    "decimal": "Decimal mark",
    "workload": "Workload",
    "time_unit": "Times are in",
    "gpus_per": "GPUs are for each",
    "price_per": "Price is for",
    "run": "Run to import",
    "sheet": "Sheet to import",
    "other_plan": "Another plan’s edits",
}


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.answers = Answers()
        self.kind_box = _combo({name: entry.title for name, entry in IMPORTS.items()}, kind)
        self.kind_box.setPlaceholderText("Choose…")
        self.kind_box.setCurrentIndex(self.kind_box.findData(kind))
        self.catalog_box = _combo({"": "Tell from the columns", **{name: k.title for name, k in KINDS.items()}})
        self.boxes = {name: QLineEdit() for name in _TEXT_SETTINGS}
        self.questions: dict[str, QComboBox] = {}
        self.column_boxes: dict[str, QComboBox] = {}
        self._mapped: tuple[object, ...] = ()
        self._form, self._columns = QFormLayout(), QFormLayout()
        self._columns_heading = label("Which column holds what (* needed)", "heading")
        self._form.addRow("Read as", self.kind_box)
        self._form.addRow("Catalog", self.catalog_box)
        for name, (caption, example, help_text) in _TEXT_SETTINGS.items():
            self.boxes[name].setPlaceholderText(example)
            self.boxes[name].setToolTip(tip(help_text))
            self.boxes[name].editingFinished.connect(self.take_typed)
            self._form.addRow(caption, self.boxes[name])
        self.setLayout(column(self._form, self._columns_heading, self._columns, None, spacing=10))
        self.kind_box.activated.connect(self._change_kind)
        self.catalog_box.activated.connect(lambda: self.answer(kind=self.catalog_box.currentData(), columns={}))
        self._show_kind()

    @property
    def kind(self) -> str:
        """Empty until one is chosen for a file that was not recognised."""
        return str(self.kind_box.currentData() or "")

    def answer(self, **settings: Any) -> bool:
        """Whether that changed anything."""
        earlier, self.answers = self.answers, replace(self.answers, **settings)
        if self.answers != earlier:
            self.changed.emit()
        return self.answers != earlier

    def take_typed(self) -> bool:
        return self.answer(**{name: box.text().strip() for name, box in self.boxes.items()})

    def show_found(self, found: Mapping[str, str]) -> None:
        for name, box in self.boxes.items():
            box.setPlaceholderText(found.get(name) or _TEXT_SETTINGS[name][1])

    def ask(self, question: Question) -> None:
        """The answer stays in the form, so that it can be changed."""
        setting = question.setting
        if setting == "kind":
            self.catalog_box.setFocus()
            return
        if setting in self.boxes:
            self.boxes[setting].setFocus()
            return
        if setting not in self.questions:
            box = self.questions[setting] = _combo(dict(question.options))
            box.setPlaceholderText("Choose…")
            box.setCurrentIndex(-1)
            box.activated.connect(lambda: self.answer(**{setting: box.currentData()}))
            self._form.addRow(_QUESTION_LABELS.get(setting, setting.replace("_", " ").capitalize()), box)
        self.questions[setting].setFocus()

    def show_columns(self, columns: ColumnMap | None) -> None:
        shape = (tuple(columns.header), tuple(columns.wanted)) if columns else ()
        if shape != self._mapped:
            self._mapped, self.column_boxes = shape, {}
            while self._columns.rowCount():
                self._columns.removeRow(0)
            if columns:
                self._add_columns(columns)
        for name, box in self.column_boxes.items():
            box.setCurrentIndex(max(box.findData(columns.cell(columns.header, name) if columns else ""), 0))
        self._columns_heading.setVisible(columns is not None)

    def _add_columns(self, columns: ColumnMap) -> None:
        headers = {"": "(none)", **{text: text[:60] for text in columns.header if text}}
        for field in columns.wanted:
            box = self.column_boxes[field.name] = _combo(headers)
            box.activated.connect(lambda _, name=field.name: self._map(name))
            self._columns.addRow(literal(field.label) + " *" * field.required, box)

    def _map(self, name: str) -> None:
        header = self.column_boxes[name].currentData()
        others = {field: text for field, text in self.answers.columns.items() if not text or text != header}
        self.answer(columns=others | {name: header})

    def _change_kind(self) -> None:
        self.answers = replace(self.answers, columns={}, classes={})
        self._show_kind()
        self.changed.emit()

    def _show_kind(self) -> None:
        for name, box in {**self.boxes, **self.questions, "kind": self.catalog_box}.items():
            self._form.setRowVisible(box, bool(self.kind) and name in IMPORTS[self.kind].settings)
        self.show_columns(None)


def _combo(options: dict[str, str], chosen: str = "") -> QComboBox:
    box = SteadyBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    return box
