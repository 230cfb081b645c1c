"""Starting the program, and what happens when something goes wrong that nobody foresaw."""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from planner import gc_pause
from planner.catalog.library import Catalog
from planner.catalog.user import load_library
from planner.errors import InputError
from planner.gui import settings, theme
from planner.gui.document import Document
from planner.gui.inputs.system_locale import follow_system_locale
from planner.gui.menus import apply_chosen_theme
from planner.gui.widgets import messages
from planner.gui.window import MainWindow
from planner.paths import user_folder
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.plan_files import open_plan
from planner.version import PRODUCT, __version__

_LOG_BYTES = 1_000_000


class Application(QApplication):
    window: MainWindow | None = None

    def event(self, event: QEvent) -> bool:
        # This is how macOS passes a file that was double-clicked.
        if isinstance(event, QFileOpenEvent) and self.window is not None:
            self.window.take_file(Path(event.file()))
        return super().event(event)


class FaultReporter:
    """Stands in for sys.excepthook: it logs the fault, keeps a copy of the plan, and says so."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._shown: set[str] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            messages.show_problem(self._window, "That cannot be done.", error.by_label)
            return
        details, log = "".join(traceback.format_exception(kind, error, trace)), user_folder() / "planner.log"
        _write_log(log, details)
        is_kept = self._window.files.keep_copy()
        # A fault in painting would otherwise open a box on every repaint.
        if details in self._shown:
            self._window.status.say(f"The same fault happened again ({kind.__name__}). It is logged in {log}.")
            return
        self._shown.add(details)
        advice = "Your plan is still open, and a copy is kept." if is_kept else "Your plan is still open. Save it now."
        message = f"{kind.__name__}: {error}\n\n{advice} The details are logged in {log}."
        window = self._window
        QTimer.singleShot(0, window, lambda: messages.show_problem(window, "Something went wrong.", message, details))


def _write_log(path: Path, details: str) -> None:
    import logging.handlers

    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter(f"%(asctime)s {PRODUCT} {__version__}\n%(message)s"))
        handler.emit(logging.makeLogRecord({"msg": details}))
        handler.close()


def open_window(path: Path | None = None) -> MainWindow:
    """Shows the window, by default on the last plan. A plan that is named and cannot be opened raises InputError."""
    follow_system_locale()
    library, problems = load_library()
    sized, path, not_reopened = (open_plan(path, library=library), path, "") if path else _last_or_starter(library)
    document = Document(sized)
    apply_chosen_theme()
    window = MainWindow(document, path, welcomes=path is None)
    document.setParent(window)
    window.show()
    if path:
        settings.remember_file(path.absolute())
    QTimer.singleShot(0, window, lambda: _greet(window, problems, not_reopened))
    return window


def _last_or_starter(library: Catalog) -> tuple[EvaluatedDesign, Path | None, str]:
    """The plan, its file, and why the last one could not be opened."""
    cause = ""
    if last := settings.last_plan():
        try:
            return open_plan(last, library=library), last, ""
        except InputError as problem:
            cause = problem.by_label
            settings.forget_last_plan()
    return open_plan(library=library), None, cause


def _greet(window: MainWindow, problems: Sequence[str], not_reopened: str) -> None:
    window.files.offer_recovery()
    if not_reopened:
        advice = "It is still listed under File > Open recent."
        messages.show_problem(window, "Your last plan was not reopened.", f"{not_reopened}\n\n{advice}")
    if problems:
        messages.show_problem(
            window, "Part of your own catalog was left out.", "\n\n".join(problems[:5]), "\n".join(problems)
        )


def _start_qt(why_no_window: Callable[[], str]) -> Application:
    """Qt aborts when it cannot reach the display. This leaves with its reason and status 2 instead."""

    def report(kind: QtMsgType, _context: object, message: str) -> None:
        is_fatal = kind is QtMsgType.QtFatalMsg
        if sys.stderr is not None:
            print(f"planner: {why_no_window()}" if is_fatal else message, file=sys.stderr, flush=True)
        if is_fatal:
            os._exit(2)

    qInstallMessageHandler(report)
    application = Application([sys.argv[0]])
    qInstallMessageHandler(None)
    return application


def run(path: Path | None, *, has_terminal: bool, why_no_window: Callable[[], str]) -> int:
    application = _start_qt(why_no_window)
    application.setApplicationName(PRODUCT)
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("ai-center-planner")
    application.setWindowIcon(QIcon(str(theme.ICONS / "planner.svg")))
    try:
        window = open_window(path)
    except InputError as problem:
        if has_terminal or path is None:
            raise
        window = open_window()
        messages.show_problem(window, "The plan was not opened.", problem.by_label)
    application.window = window
    application.styleHints().colorSchemeChanged.connect(apply_chosen_theme)
    sys.excepthook = FaultReporter(window)
    # Python cannot act on Ctrl+C while Qt waits for events. The autosave outlives it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc_pause.exempt_existing()
    gc_pause.resume(gc_pause.WINDOW_STARTING)
    return application.exec()
