"""Present: the story full screen, with its designs and a few inputs live."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from planner.gui.document import Document
from planner.gui.presentation.window import Presentation


def present(document: Document, parent: QWidget) -> Presentation:
    """Opens on the screen that shows `parent`, or comes to the front if it is open already."""
    shown = next((window for window in parent.findChildren(Presentation) if window.isVisible()), None)
    if shown is None:
        shown = Presentation(document, parent)
        shown.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        shown.setGeometry(parent.screen().geometry())
    shown.showFullScreen()
    shown.activateWindow()
    shown.setFocus()
    return shown
