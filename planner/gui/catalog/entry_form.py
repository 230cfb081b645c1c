"""The form for one catalog entry, of any kind."""

import json
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from planner.catalog.compute import System
from planner.catalog.entry import Entry
from planner.catalog.entry_editing import NO_ENTRY, REFERENCES, Slot, new_id, revise, slots, text_of
from planner.catalog.library import Catalog
from planner.catalog.models.shape import Model, Shipped
from planner.errors import InputError
from planner.gui.catalog.shape_editors import LayersEditor, PartEditor
from planner.gui.inputs.editors import SteadyBox
from planner.gui.widgets.basics import column, label, literal, open_at, tip
from planner.report.pages.catalog_words import column_words
from planner.sheet.formatting import describe
from planner.sheet.number_style import styled
from planner.sheet.typed_numbers import plain_text
from planner.sheet.units import COUNT

Field = QLineEdit | QComboBox | LayersEditor | PartEditor
_KEPT_BY_THE_PROGRAM = ("id", "estimated", "sources", "addresses")
_HEADINGS = {"price_usd": "Price", "source": "Where the figures come from"}
_ID_TIP = "Left empty, it is made from the name. A rental’s id is cloud-OFFER-ACCELERATOR."


class EntryForm(QDialog):
    """Checks the entry as one types. `save` may raise InputError, and the form then stays open with its text."""

    def __init__(
        self,
        parent: QWidget,
        kind: type[Entry],
        start: Entry | None,
        library: Catalog,
        save: Callable[[Entry], None],
        *,
        is_new: bool,
    ) -> None:
        super().__init__(parent)
        self._kind, self._start, self._library, self._save, self._is_new = kind, start, library, save, is_new
        self.entry: Entry | None = None
        self.fields: dict[str, Field] = {}
        self.id_box, self.problem, self.summary = QLineEdit(), label(role="error", wrap=True), label(role="muted")
        self.id_box.setToolTip(tip(_ID_TIP))
        self.id_box.setText("" if is_new or start is None else start.id)
        self.id_box.setEnabled(is_new)
        form = QFormLayout()
        for slot in slots(kind).values():
            if slot.name in _HEADINGS:
                form.addRow(label(_HEADINGS[slot.name], "heading"))
            if slot.name not in _KEPT_BY_THE_PROGRAM:
                self.fields[slot.name] = self._field(slot)
                name, meaning = column_words(kind, slot.name, slot.label)
                form.addRow(literal(replace(slot, label=name).heading) + " *" * slot.required, self.fields[slot.name])
                in_files = f"In an exported table: {slot.heading}" * (name != slot.label)
                self.fields[slot.name].setToolTip(tip(meaning, in_files))
            if slot.name == "name":
                form.addRow("Id", self.id_box)
        content, scroll = QWidget(), QScrollArea()
        content.setLayout(form)
        scroll.setWidget(content)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.save_button = buttons.addButton("Save in my catalog", QDialogButtonBox.ButtonRole.AcceptRole)
        advice = "Leave a figure empty if it is unknown. A figure that you change is credited to you, not to the maker."
        self.setLayout(
            column(label(advice, "muted", wrap=True), scroll, self.summary, self.problem, buttons, margin=14)
        )
        self.setWindowTitle(f"{kind.title}: {'new entry' if is_new or start is None else start.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        open_at(self, 680, min(content.sizeHint().height() + 150, 680))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.id_box.textChanged.connect(self._read)
        self._link_fields()
        self._read()

    def accept(self) -> None:
        if self.entry is None:
            return
        try:
            self._save(self.entry)
        except InputError as problem:
            self._show_problem(problem.by_label)
        else:
            super().accept()

    def _link_fields(self) -> None:
        """A new name makes the old short name wrong, and with no accelerator there are no GPUs."""
        name, short, accelerator, gpus = map(self.fields.get, ("name", "brief_name", "accelerator", "gpus_per_node"))
        if isinstance(name, QLineEdit) and isinstance(short, QLineEdit):
            short.setPlaceholderText("the same as the name")

            def drop_old_short_name() -> None:
                if not short.isModified():
                    short.clear()

            name.textEdited.connect(drop_old_short_name)
        if isinstance(accelerator, QComboBox) and isinstance(gpus, QLineEdit):
            accelerator.activated.connect(lambda: gpus.setText(gpus.text() if accelerator.currentData() else "0"))

    def _summary(self) -> str:
        entry = self.entry
        if isinstance(entry, Model):
            return f"This shape has {describe(entry.parameters, COUNT, figures=4)} parameters."
        if isinstance(entry, System) and not entry.has_gpus:
            return "A CPU-only node: it takes power, racks and money, and does no GPU work."
        if isinstance(entry, System) and self._library.no_longer_sold(entry) and not entry.legacy:
            return "It counts as no longer sold, because its accelerator’s status is “legacy”."
        return ""

    def _field(self, slot: Slot) -> Field:
        text = text_of(self._start, slot.name) if self._start else _default_text(self._kind, slot)
        if slot.form == "json":
            editor = (
                LayersEditor(json.loads(text or "[]"))
                if slot.name == "layers"
                else PartEditor(Shipped, json.loads(text or "{}"))
            )
            editor.changed.connect(self._read)
            return editor
        options = {option: option for option in (("yes", "no") if slot.form == "switch" else slot.options)}
        if target := REFERENCES.get((self._kind, slot.name)):
            options = {"": NO_ENTRY} if slot.may_name_nothing else {}
            options |= {text: options.get(text, text)} | {entry.id: entry.name for entry in self._library.all(target)}
        if options:
            choice = SteadyBox()
            for value, shown in options.items():
                choice.addItem(shown, value)
            choice.setCurrentIndex(choice.findData(text))
            choice.currentIndexChanged.connect(self._read)
            return choice
        box = QLineEdit(styled(text) if slot.form == "number" else text)
        box.setCursorPosition(0)
        box.setPlaceholderText("unknown" if slot.form == "number" and not slot.required else "")
        if (marked := self._kind.columns().get(slot.name)) and marked.may_lack:
            box.setPlaceholderText(f"unknown; type {NO_ENTRY} if it lacks the format")
        box.textChanged.connect(self._read)
        return box

    def _read(self) -> None:
        self.entry = None
        try:
            texts = {name: _text(field, slots(self._kind)[name]) for name, field in self.fields.items()}
            if self._is_new:
                self.id_box.setPlaceholderText(new_id(self._kind, texts["name"], self._library))
                texts["id"] = self.id_box.text().strip().lower() or self.id_box.placeholderText()
                if texts["id"] in self._library.ids(self._kind):
                    raise InputError(f"Id: {texts['id']} is taken.")
            self.entry = revise(self._kind, self._start, texts, self._library)
            self._show_problem("")
        except InputError as problem:
            self._show_problem(problem.by_label)
        self.save_button.setEnabled(self.entry is not None)
        self.summary.setText(self._summary())
        self.summary.setVisible(bool(self.summary.text()))

    def _show_problem(self, message: str) -> None:
        """It names a field as the form does."""
        for slot in slots(self._kind).values():
            if message.startswith(f"{slot.label}: "):
                message = column_words(self._kind, slot.name, slot.label)[0] + message.removeprefix(slot.label)
                break
        self.problem.setText(message[:1].upper() + message[1:])
        self.problem.setVisible(bool(message))


def _text(field: Field, slot: Slot) -> str:
    if isinstance(field, QComboBox):
        return str(field.currentData() or "")
    if slot.form != "number":
        return field.text()
    try:
        return plain_text(field.text(), slot.unit)
    except InputError as problem:
        raise InputError(f"{slot.label}: {problem}") from None


def _default_text(kind: type[Entry], slot: Slot) -> str:
    default = None if slot.required or slot.form == "json" else kind.model_fields[slot.name].default
    if isinstance(default, bool):
        return "yes" if default else "no"
    return "" if default is None else str(default)
