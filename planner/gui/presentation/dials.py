"""The few inputs that can be adjusted during a presentation, and the dialog that chooses them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListWidget, QListWidgetItem, QSlider, QWidget

from planner.gui import settings
from planner.gui.document import Document
from planner.gui.inputs.fields import is_field, make_field, typed_form
from planner.gui.widgets.basics import column, label, literal
from planner.report.studies.slider_steps import slider_steps
from planner.sheet import Input
from planner.sheet.formatting import exact_text
from planner.sheet.lines import LinkedInput
from planner.sheet.value_text import read_value
from planner.sizing.evaluated_design import EvaluatedDesign

MOST_DIALS = 4
USUAL_DIALS = 3
_USUAL_VALUE = "0" * 12
_KEY = Qt.ItemDataRole.UserRole


def usable(sized: EvaluatedDesign, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if key in sized.sheet and is_field(sized.line(key))]


def default_dials(sized: EvaluatedDesign, keys: Sequence[str]) -> list[str]:
    """Those that can slide come first."""
    return sorted(usable(sized, keys), key=lambda key: not slider_steps(sized, sized.line(key)))[:USUAL_DIALS]


def remember_dials(section: str, keys: Sequence[str]) -> None:
    settings.stored().setValue(_setting(section), " ".join(keys) or "none")


def remembered_dials(section: str) -> list[str] | None:
    """What the user chose for the section of this id, perhaps while rehearsing, or None."""
    return settings.text(_setting(section)).split() or None


def _setting(section: str) -> str:
    return f"present/{section}"


class Dial(QWidget):
    """A field over a slider. A drag is only tried out, and becomes one edit when it is let go."""

    tried = Signal(str, str)
    """With the key and the value as typed."""
    settled = Signal()

    def __init__(self, document: Document, key: str) -> None:
        super().__init__()
        self.key, self.field = key, make_field(document, key)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self._document = document
        self._texts: list[str] = []
        self.slider.setTracking(False)
        self.slider.setPageStep(1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName(document.sized.line(key).label)
        policy = self.slider.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.slider.setSizePolicy(policy)
        # The sliders stay in line, however many lines their names take.
        self.setLayout(column(None, self.field, self.slider, spacing=2))
        self.slider.sliderMoved.connect(self._try)
        self.slider.valueChanged.connect(self._commit)
        self.slider.sliderReleased.connect(self.settled)
        self.field.editor.committed.connect(self._settle)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if isinstance(editor := self.field.editor, QLineEdit):
            width = editor.fontMetrics().horizontalAdvance
            editor.setMaximumWidth(max(width(_USUAL_VALUE), width(f"{editor.text()}0000")))

    def refresh(self) -> None:
        sized = self._document.sized
        line = sized.line(self.key)
        self.field.refresh()
        if sized.is_fleet and (group := sized.parts.groups.get(line.owner)):
            which = sized.group_title(group) if group.owned else f"{sized.text(group.span.first_year)} purchase"
            self.field.caption.setText(literal(f"{sized.label(line)} ({which})"))
        # The steps stay put while the value moves among them, so that the handle does not jump back to the middle.
        current = exact_text(sized[line], line.unit) if isinstance(line, Input | LinkedInput) else ""
        if current not in self._texts:
            self._texts = [exact_text(value, line.unit) for value in slider_steps(sized, line)]
        self.slider.setVisible(len(self._texts) > 1)
        if self._texts:
            self.slider.blockSignals(True)
            self.slider.setMaximum(len(self._texts) - 1)
            self.slider.setValue(self._texts.index(current))
            self.slider.blockSignals(False)

    def _try(self, position: int) -> None:
        line, currency = self._document.sized.line(self.key), self._document.sized.sheet.currency
        if isinstance(self.field.editor, QLineEdit):
            self.field.editor.setText(typed_form(read_value(line, self._texts[position], currency), line, currency))
        self.tried.emit(self.key, self._texts[position])

    def _commit(self, position: int) -> None:
        self.field.commit(self._texts[position])

    def _settle(self) -> None:
        if not self.field.editor.property("invalid"):
            self.settled.emit()


class DialChooser(QDialog):
    def __init__(
        self, parent: QWidget, sized: EvaluatedDesign, chosen: Sequence[str], suggested: Sequence[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Inputs to adjust")
        self.search, self.list = QLineEdit(), QListWidget()
        self.search.setPlaceholderText("Search every input")
        self.search.setAccessibleName("Search every input")
        self.list.setAccessibleName("Inputs")
        self._items: list[QListWidgetItem] = []
        for key in usable(sized, list(dict.fromkeys([*chosen, *suggested, *sized.sheet.lines]))):
            line = sized.line(key)
            item = QListWidgetItem(
                f"{line.label}  ({sized.owner(line) or line.topic.value}, {line.heading})", self.list
            )
            item.setData(_KEY, key)
            item.setCheckState(Qt.CheckState.Checked if key in chosen else Qt.CheckState.Unchecked)
            self._items.append(item)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self._count = label()
        self.setLayout(column(self.search, self.list, self._count, self._buttons, margin=12))
        self.resize(parent.size() * 0.6)
        self.search.textChanged.connect(self._filter)
        self.list.itemChanged.connect(self._recount)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self._recount()

    def chosen(self) -> list[str]:
        return [item.data(_KEY) for item in self._items if item.checkState() is Qt.CheckState.Checked]

    def _filter(self, typed: str) -> None:
        for item in self._items:
            text = f"{item.text()} {item.data(_KEY)}".casefold()
            item.setHidden(not all(word in text for word in typed.casefold().split()))

    def _recount(self) -> None:
        count = len(self.chosen())
        self._count.setText(f"{count} chosen. Up to {MOST_DIALS} fit under the pages of this section.")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(count <= MOST_DIALS)
