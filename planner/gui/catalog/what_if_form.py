"""The form that makes a what-if accelerator from HBM stacks, and a system that holds it."""

from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from planner.catalog.compute import Accelerator, System
from planner.catalog.entry_editing import text_of
from planner.catalog.library import Catalog
from planner.catalog.what_if import MOST_STACKS, Stacks, generations, what_if_accelerator, what_if_system
from planner.errors import InputError
from planner.gui.inputs.editors import SteadyBox
from planner.gui.widgets.basics import column, label
from planner.report.pages.catalog import what_if_summary
from planner.sheet import units as u
from planner.sheet.number_style import styled
from planner.sheet.typed_numbers import typed_quantity

_ADVICE = (
    "Capacity and bandwidth are those of one stack times the stacks. The two figures start at the most that the "
    "generation offers; makers often fit smaller stacks, and run them slower. Everything else stays as it is. "
    "The system has no price until you enter one."
)
_FIRST_GENERATION, _FIRST_STACKS = "hbm4-micron-hynix", 8


class Saver(Protocol):
    def __call__(self, accelerator: Accelerator, system: System, *, use: bool) -> None: ...


class WhatIfForm(QDialog):
    """`save` may raise InputError, and the form then stays open."""

    def __init__(self, parent: QWidget, base: Accelerator, library: Catalog, save: Saver) -> None:
        super().__init__(parent)
        self._base, self._library, self._save = base, library, save
        self._generations = generations(library)
        holders = [system for system in library.all(System) if system.has_gpus]
        self._systems = [system for system in holders if system.accelerator == base.id] or holders
        self._made: tuple[Accelerator, System] | None = None
        self.generation, self.stacks, self.system = SteadyBox(), QSpinBox(), SteadyBox()
        self.capacity, self.bandwidth = QLineEdit(), QLineEdit()
        self.summary, self.problem = label(wrap=True), label(role="error", wrap=True)
        for entry in self._generations:
            self.generation.addItem(entry.name, entry.id)
        self.generation.setCurrentIndex(max(self.generation.findData(_FIRST_GENERATION), 0))
        self.system.addItems([system.name for system in self._systems])
        self.stacks.setRange(1, MOST_STACKS)
        self.stacks.setValue(_FIRST_STACKS)
        form = QFormLayout()
        form.addRow("HBM generation", self.generation)
        form.addRow("Stacks", self.stacks)
        form.addRow("Capacity of a stack (GB)", self.capacity)
        form.addRow("Bandwidth of a stack (GB/s)", self.bandwidth)
        form.addRow("In a system like", self.system)
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.save_button = buttons.addButton("Save in my catalog", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use_button = buttons.addButton("Save and use in design", QDialogButtonBox.ButtonRole.AcceptRole)
        advice = label(_ADVICE, "muted", wrap=True)
        self.setLayout(column(advice, form, self.summary, self.problem, None, buttons, margin=14, spacing=10))
        self.setWindowTitle(f"What if the {base.short_name} had other memory?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, 320)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(lambda: self._finish(use=False))
        self.use_button.clicked.connect(lambda: self._finish(use=True))
        self.generation.currentIndexChanged.connect(self._take_generation)
        for changed in (self.stacks.valueChanged, self.system.currentIndexChanged):
            changed.connect(self._read)
        for box in (self.capacity, self.bandwidth):
            box.textChanged.connect(self._read)
        self._take_generation()

    def _take_generation(self) -> None:
        generation = self._generations[self.generation.currentIndex()]
        self.capacity.setText(styled(text_of(generation, "capacity_gb")))
        self.bandwidth.setText(styled(text_of(generation, "bandwidth_gb_s")))
        self._read()

    def _read(self) -> None:
        self._made = None
        try:
            stacks = Stacks(
                self._generations[self.generation.currentIndex()],
                self.stacks.value(),
                _figure(self.capacity, "Capacity", u.GB),
                _figure(self.bandwidth, "Bandwidth", u.GB_PER_S),
            )
            accelerator = what_if_accelerator(self._base, stacks, self._library)
            holder = self._systems[self.system.currentIndex()]
            self._made = accelerator, what_if_system(holder, accelerator, stacks, self._library)
            self._show_problem("")
        except InputError as problem:
            self._show_problem(problem.by_label)
        self.summary.setText(what_if_summary(self._base, self._made[0]) if self._made else "")
        for button in (self.save_button, self.use_button):
            button.setEnabled(self._made is not None)

    def _finish(self, *, use: bool) -> None:
        assert self._made is not None
        try:
            self._save(*self._made, use=use)
        except InputError as problem:
            self._show_problem(problem.by_label)
        else:
            self.accept()

    def _show_problem(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.setVisible(bool(message))


def _figure(box: QLineEdit, name: str, unit: u.Unit) -> float:
    try:
        return typed_quantity(box.text(), unit) / unit.scale
    except InputError as problem:
        raise InputError(f"{name} of a stack: {problem}") from None
