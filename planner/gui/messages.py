"""Message boxes and prompts. Their text is always plain, since it quotes what users typed."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from planner.errors import InputError
from planner.version import PRODUCT


def show_problem(parent: QWidget | None, headline: str, message: str, details: str = "") -> None:
    """Returns at once, and leaves the box open over the window."""
    box = _box(parent, QMessageBox.Icon.Warning, headline, message)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()


@contextmanager
def refusals_shown(parent: QWidget | None, headline: str) -> Iterator[None]:
    try:
        yield
    except InputError as problem:
        show_problem(parent, headline, str(problem))


def ask(parent: QWidget | None, headline: str, message: str, *answers: str, decline: str = "Cancel") -> str | None:
    """The answer chosen, or None. The first is the default."""
    box = _box(parent, QMessageBox.Icon.Question, headline, message)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(decline, QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)


def ask_text(parent: QWidget, title: str, label: str, text: str = "") -> str | None:
    typed, accepted = QInputDialog.getText(parent, title, label, text=text)
    return typed.strip() if accepted else None


def _box(parent: QWidget | None, icon: QMessageBox.Icon, headline: str, message: str) -> QMessageBox:
    box = QMessageBox(icon, PRODUCT, f"{headline}\n\n{message}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box
