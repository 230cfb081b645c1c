"""Small pieces that keep spacing and text handling the same everywhere."""

from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QTextEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from planner.gui import theme

GAP = 8
SHORT_SCREEN = 640
"""A screen with less height, such as 1080 pixels at 200%, cannot hold a tab."""
_FRAME = QSize(20, 50)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Plain text, whatever it holds. The style sheet knows the roles heading, muted and error."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def table_note() -> QLabel:
    """Under a table, with a line that sets it apart from a row that is half in view."""
    made = label(role="muted", wrap=True)
    made.setObjectName("note")
    return made


def tip(*paragraphs: str) -> str:
    """A tool tip that wraps, and shows its text as typed."""
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def literal(text: str) -> str:
    """For menus, buttons and tabs, where & would mark a shortcut."""
    return text.replace("&", "&&")


def set_html(view: QTextEdit, html: str) -> None:
    """Lays the text out once. Left alone, Qt does so again each time that the scroll bar comes or goes."""
    view.document().setLayoutEnabled(False)
    view.setHtml(html)
    view.document().setLayoutEnabled(True)


def set_state(widget: QWidget, name: str, value: str | bool) -> None:
    """Set a property that the style sheet reads. Restyling is slow, so it happens only on a change."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = GAP) -> QBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def card(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(layout)
    return frame


def is_on_short_screen(widget: QWidget) -> bool:
    """There the tabs scroll, and tables go below everything else, where they have the whole width."""
    return widget.screen().availableSize().height() < SHORT_SCREEN


def open_at(dialog: QWidget, width: int, height: int) -> None:
    """That size, or as much of it as the screen has beside the dialog's frame."""
    dialog.resize(QSize(width, height).boundedTo(dialog.screen().availableSize() - _FRAME))


class IconButton(QToolButton):
    """A flat button whose icon follows the theme."""

    def __init__(self, icon: str, name: str, *, with_text: bool = False) -> None:
        super().__init__()
        self._icon = icon
        self.setText(name)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if with_text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        else:
            self.setToolTip(name)
        self.set_icon(icon)
        theme.events.changed.connect(self._tint)

    def set_icon(self, icon: str) -> None:
        self._icon = icon
        self._tint()

    def _tint(self) -> None:
        self.setIcon(theme.icon(self._icon))


class IconAction(QAction):
    """An action whose icon follows the theme."""

    def __init__(self, text: str, parent: QWidget, icon: str = "") -> None:
        super().__init__(text, parent)
        self._icon = icon
        if icon:
            self.setIconVisibleInMenu(False)
            self._tint()
            theme.events.changed.connect(self._tint)

    def _tint(self) -> None:
        self.setIcon(theme.icon(self._icon))


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
