"""Message boxes and prompts. Their text is always plain, since it quotes what users typed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

from planner.errors import InputError
from planner.gui import settings
from planner.version import PRODUCT

_TITLE_BUTTONS, _NARROWEST = 200, 380


def show_problem(parent: QWidget | None, headline: str, message: str, details: str = "") -> None:
    """Returns at once, and leaves the box open over the window."""
    box = _box(parent, QMessageBox.Icon.Warning, headline, message)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()


def show_note(parent: QWidget | None, headline: str, message: str) -> None:
    box = _box(parent, QMessageBox.Icon.Information, headline, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()


@contextmanager
def refusals_shown(parent: QWidget | None, headline: str) -> Iterator[None]:
    try:
        yield
    except InputError as problem:
        show_problem(parent, headline, problem.by_label)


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
    prompt = _prompt(parent, title, label)
    prompt.setTextValue(text)
    return None if (typed := _answer_to(prompt)) is None else typed.strip()


def ask_which(parent: QWidget, title: str, label: str, options: Sequence[str]) -> int | None:
    """The position of the option chosen. With only one, nobody is asked."""
    if len(options) == 1:
        return 0
    numbered = [f"{number}. {option}" for number, option in enumerate(options, 1)]
    prompt = _prompt(parent, title, label)
    prompt.setComboBoxItems(numbered)
    return None if (chosen := _answer_to(prompt)) is None else numbered.index(chosen)


def _prompt(parent: QWidget, title: str, label: str) -> QInputDialog:
    """Qt would make it only as wide as its label, which cuts the title short."""
    prompt = QInputDialog(parent)
    prompt.setWindowTitle(title)
    prompt.setLabelText(label)
    for caption in prompt.findChildren(QLabel):
        caption.setTextFormat(Qt.TextFormat.PlainText)
        caption.setWordWrap(True)
        caption.setMinimumWidth(width_for_title(prompt))
    return prompt


def width_for_title(dialog: QWidget) -> int:
    """With room for a bolder font, and for the buttons on both sides of a centred title."""
    return max(dialog.fontMetrics().horizontalAdvance(dialog.windowTitle()) * 5 // 4 + _TITLE_BUTTONS, _NARROWEST)


def _answer_to(prompt: QInputDialog) -> str | None:
    answer = prompt.textValue() if prompt.exec() else None
    prompt.deleteLater()
    return answer


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    filters = ";;".join(dict.fromkeys((kinds, "All files (*)")))
    name, _ = QFileDialog.getOpenFileName(parent, title, _usual_folder(), filters)
    return _with_folder_remembered(Path(name)) if name else None


def ask_to_save(parent: QWidget, title: str, kind: str, suffix: str, suggested: Path) -> Path | None:
    """A path that ends in `suffix`. A relative suggestion starts from the folder last used."""
    start = Path(_usual_folder(), suggested)
    name, _ = QFileDialog.getSaveFileName(parent, title, str(start), f"{kind} (*{suffix})")
    if not name:
        return None
    if not name.lower().endswith(suffix):
        name = name.removesuffix(Path(f"x{suffix}").suffix) + suffix
        # The dialog asked only about the name as typed.
        if Path(name).exists() and not ask(parent, f"{Path(name).name} already exists.", "", "Replace it"):
            return None
    return _with_folder_remembered(Path(name))


def _usual_folder() -> str:
    """Started from an icon, the working folder is the program's own, which is no place for a plan."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return settings.text("folder") or (documents if Path(documents).is_dir() else str(Path.home()))


def _with_folder_remembered(path: Path) -> Path:
    settings.stored().setValue("folder", str(path.parent))
    return path


def _box(parent: QWidget | None, icon: QMessageBox.Icon, headline: str, message: str) -> QMessageBox:
    box = QMessageBox(icon, PRODUCT, f"{headline}\n\n{message}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box
