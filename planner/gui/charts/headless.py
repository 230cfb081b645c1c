"""Starts Qt for drawing into files."""

import sys

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from planner.errors import InputError


def start_without_display() -> None:
    if QApplication.instance() is None:
        # Windows and macOS always have a window system, and the offscreen platform does not find their fonts.
        QApplication(["planner"] if sys.platform in ("win32", "darwin") else ["planner", "-platform", "offscreen"])
    if not QFontDatabase.families():
        raise InputError("No fonts are installed, so text cannot be drawn. Install one, such as fonts-dejavu-core.")
