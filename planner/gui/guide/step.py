"""What the steps of the guide share: a question, its inputs, and what is assumed."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QLayout, QPushButton, QScrollArea, QWidget

from planner.gui.document import Document
from planner.gui.inputs.panel import Form, Group
from planner.gui.widgets.basics import column
from planner.sizing.evaluated_design import EvaluatedDesign


class Step(QScrollArea):
    name = question = advice = ""

    def __init__(self, draft: Document, assumed: Callable[[EvaluatedDesign], Sequence[str]]) -> None:
        super().__init__()
        self.draft, self.assumed = draft, assumed
        self.setAccessibleName(self.question)
        self.setWidgetResizable(True)

    def refresh(self) -> None:
        raise NotImplementedError

    def controls(self) -> list[QWidget]:
        """In the order of the Tab key."""
        raise NotImplementedError

    def hold(self, *items: QWidget | QLayout) -> None:
        content = QWidget()
        content.setLayout(column(*items, None, margin=2))
        for widget in (self, content, self.viewport()):
            widget.setProperty("role", "plain")
        self.setWidget(content)

    def import_button(self, text: str) -> QPushButton:
        button = plain_button(text)
        button.clicked.connect(self._import_file)
        return button

    def _import_file(self) -> None:
        from planner.gui.files.import_flow import import_file

        import_file(self.window(), self.draft)


class Questions(Form):
    """Inputs of the draft, by key."""

    def ask(self, keys: Sequence[str], captions: Mapping[str, str] | None = None) -> None:
        self.show_group(Group("", tuple(keys)))
        for key, caption in (captions or {}).items():
            self.fields[key].asked_as = caption
            self.fields[key].refresh()

    def editors(self) -> list[QWidget]:
        return [field.editor for field in self.fields.values()]


def plain_button(text: str) -> QPushButton:
    """In a dialog, a button would otherwise take over the Enter key."""
    button = QPushButton(text)
    button.setAutoDefault(False)
    return button
