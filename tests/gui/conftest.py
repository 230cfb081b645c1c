import time

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QLocale, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from planner.catalog.compute import System
from planner.gui.document import Document
from planner.gui.tasks.thread_safety import workers
from planner.gui.widgets import messages
from planner.sheet import Topic
from planner.sheet.number_style import PLAIN, use_style
from planner.studies.recommendation import recommend


@pytest.fixture(autouse=True)
def nothing_left_running(qapp):
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    while workers().running:
        QCoreApplication.sendPostedEvents(workers())
        time.sleep(0.002)
    workers().collect()


@pytest.fixture(autouse=True)
def plain_numbers():
    """Whatever the locale of the machine, or of the test before."""
    QLocale.setDefault(QLocale.c())
    yield
    use_style(PLAIN)


@pytest.fixture
def document(qapp, starter):
    return Document(starter)


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer to each prompt, in order. `answers.asked` collects the questions."""

    class Answers(list):
        def __init__(self):
            self.asked = []

    queue = Answers()

    def answer(_parent, *question, **_options):
        queue.asked.append(" ".join(map(str, question)))
        return queue.pop(0) if queue else None

    for prompt in ("ask", "ask_text", "ask_which", "ask_to_open", "ask_to_save"):
        monkeypatch.setattr(messages, prompt, answer)
    return queue


@pytest.fixture
def open_window(qtbot, answers):
    """Opens real main windows, and closes them without a prompt."""
    from planner.gui import application

    opened = []

    def open_one(path=None):
        opened.append(window := application.open_window(path))
        window.resize(1366, 768)
        window.activateWindow()
        qtbot.waitUntil(lambda: window.isActiveWindow() or QApplication.activeModalWidget() is not None)
        return window

    yield open_one
    for window in opened:
        window.files.drop_copy()
        window.hide()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    """On the first tab that has inputs."""
    opened = open_window()
    opened.show_tab(Topic.FIT).setFocus()
    return opened


@pytest.fixture
def type_in(qtbot):
    """Goes to an input as a link would, types over its value and presses Enter. Returns the field."""

    def type_into(window, key, text, *, enter=True):
        window.reveal(key)
        field = window.current_tab().inputs.form.find_field(key)
        qtbot.keyClick(field.editor, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        qtbot.keyClick(field.editor, Qt.Key.Key_Delete)
        qtbot.keyClicks(field.editor, text)
        if enter:
            qtbot.keyClick(field.editor, Qt.Key.Key_Return)
        return field

    return type_into


@pytest.fixture
def shown_messages():
    """The text of the message boxes that are open over a window."""
    return lambda window: "\n".join(box.text() for box in window.findChildren(QMessageBox) if box.isVisible())


@pytest.fixture
def search_among(monkeypatch):
    """Narrows the finder to a few systems, since the whole catalog takes seconds."""

    def narrow(*ids):
        def among(maker, _systems, progress):
            return recommend(maker, [maker.current.catalog.get(System, each) for each in ids], progress)

        monkeypatch.setattr("planner.gui.tabs.compare.find_designs.recommend", among)

    return narrow
