"""Giving a workload a model that is not in the catalog: from a config.json, a typed shape, or a bare size."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QMenu, QScrollArea, QWidget

from planner.catalog.models.shape import Model
from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.widgets import messages
from planner.gui.widgets.basics import column, label, open_at, set_state, tip
from planner.sheet import units as u
from planner.sheet.formatting import describe
from planner.sheet.typed_numbers import typed_quantity
from planner.sizing.editing import use_model

_ENTER_SHAPE = "Enter a shape"
# The argument of model_from_shape, its label, its name in a config.json, and a start: the shape of Llama 3.1 8B.
_SIZES = (
    ("hidden", "Width", "hidden_size", "4096"),
    ("depth", "Layers", "num_hidden_layers", "32"),
    ("heads", "Attention heads", "num_attention_heads", "32"),
    ("kv_heads", "KV heads", "num_key_value_heads", "8"),
    ("head_size", "Head size", "head_dim", "128"),
    ("ffn_width", "Feed-forward width, or one expert’s", "intermediate_size", "14336"),
    ("vocabulary", "Vocabulary", "vocab_size", "128256"),
    ("experts", "Experts", "num_local_experts", ""),
    ("active_experts", "Experts used by a token", "num_experts_per_tok", ""),
    ("window", "Attention window", "sliding_window", ""),
    ("max_context", "Longest context", "max_position_embeddings", ""),
)


class ShapeDialog(QDialog):
    """Shows the parameter count as one types, to check against the model's card."""

    def __init__(self, parent: QWidget, name: str = "My model") -> None:
        super().__init__(parent)
        self.setWindowTitle(_ENTER_SHAPE)
        self.model: Model | None = None
        self.name, self.outcome = QLineEdit(name), label(role="heading", wrap=True)
        self.sizes = {argument: QLineEdit(start) for argument, _, _, start in _SIZES}
        self.gated, self.tied = QCheckBox("Gated feed-forward (SwiGLU)"), QCheckBox("Input and output share a table")
        self.gated.setChecked(True)
        form = QFormLayout()
        form.addRow("Name", self.name)
        for argument, caption, in_config, start in _SIZES:
            self.sizes[argument].setPlaceholderText("" if start else "none")
            self.sizes[argument].setToolTip(tip(f"In a config.json this is usually {in_config}."))
            form.addRow(caption, self.sizes[argument])
        form.addRow(self.gated)
        form.addRow(self.tied)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use this model", QDialogButtonBox.ButtonRole.AcceptRole)
        advice = label(
            "For a transformer whose layers are all alike. The form starts from Llama 3.1 8B.", "muted", wrap=True
        )
        content, scrolled = QWidget(), QScrollArea()
        form.setContentsMargins(0, 0, 4, 0)
        content.setLayout(form)
        scrolled.setProperty("role", "plain")
        scrolled.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolled.setWidgetResizable(True)
        scrolled.setWidget(content)
        self.setLayout(column(advice, scrolled, self.outcome, buttons, margin=16, spacing=10))
        self.setMinimumWidth(460)
        open_at(self, 480, content.sizeHint().height() + 150)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for box in (self.name, *self.sizes.values()):
            box.textChanged.connect(self._read)
        for switch in (self.gated, self.tied):
            switch.toggled.connect(self._read)
        self._read()

    def _read(self) -> None:
        from planner.catalog.models.reading import model_from_shape

        try:
            self.model = model_from_shape(
                self.name.text().strip() or "My model",
                gated=self.gated.isChecked(),
                tied=self.tied.isChecked(),
                **self._typed_sizes(),
            )
            counts = (
                describe(count, u.COUNT, figures=4) for count in (self.model.parameters, self.model.active_parameters)
            )
            self.outcome.setText("{} parameters, of which a token uses {}.".format(*counts))
        except InputError as problem:
            self.model = None
            self.outcome.setText(problem.by_label)
        set_state(self.outcome, "role", "heading" if self.model else "error")
        self.use.setEnabled(self.model is not None)

    def _typed_sizes(self) -> dict[str, Any]:
        sizes = {}
        for argument, caption, _, is_required in _SIZES:
            if (typed := self.sizes[argument].text().strip()) or is_required:
                try:
                    size = typed_quantity(typed, u.CONTEXT_TOKENS)
                except InputError as problem:
                    raise InputError(f"{caption}: {problem}") from None
                if size < 1 or not size.is_integer():
                    raise InputError(f"{caption}: must be a whole number above zero.")
                sizes[argument] = int(size)
        return sizes


class ModelEntry(QObject):
    """`workload_id` names the workload that gets the model, or gives nothing if the user declined to choose."""

    def __init__(self, parent: QWidget, document: Document, workload_id: Callable[[], str]) -> None:
        super().__init__(parent)
        self._parent, self._document, self._workload_id = parent, document, workload_id

    def add_commands(self, menu: QMenu) -> None:
        menu.addAction("&Open config.json…", self.choose_config)
        menu.addAction("&Enter a shape…", self.enter_shape)
        menu.addAction("Give only a &size…", self.enter_size)

    def choose_config(self) -> None:
        if path := messages.ask_to_open(
            self._parent, "Open a Hugging Face config.json", "Model configuration (*.json)"
        ):
            self.open_config(path)

    def open_config(self, path: Path) -> None:
        from planner.catalog.models.reading import UnknownFamily, read_config

        try:
            model = read_config(path)
        except InputError as problem:
            if not isinstance(problem, UnknownFamily):
                messages.show_problem(self._parent, "The model was not read.", problem.by_label)
            elif messages.ask(self._parent, "The model was not read.", problem.by_label, _ENTER_SHAPE):
                self.enter_shape()
            return
        self.use(model)

    def enter_shape(self) -> None:
        dialog = ShapeDialog(self._parent)
        if dialog.exec() and dialog.model is not None:
            self.use(dialog.model)
        dialog.deleteLater()

    def enter_size(self) -> None:
        from planner.catalog.models.reading import model_of_size

        question = "Parameters, such as 70B. A typical shape is assumed, so results are approximate."
        if typed := messages.ask_text(self._parent, "Give only a size", question):
            with messages.refusals_shown(self._parent, "That size cannot be used."):
                self.use(model_of_size(typed_quantity(typed, u.PARAMETERS)))

    def use(self, model: Model) -> None:
        with messages.refusals_shown(self._parent, "The model cannot be used."):
            if workload_id := self._workload_id():
                self._document.apply(use_model(self._document.sized, workload_id, model), f"Use {model.name}")
