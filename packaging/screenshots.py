"""Regenerates the manual's screenshots from the growing-campus example.

python packaging/screenshots.py            (with no display: xvfb-run -a -s "-screen 0 1920x1200x24" python ...)
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from PySide6.QtCore import QEventLoop, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget  # noqa: E402

from planner.gui import theme  # noqa: E402
from planner.gui.document import Document  # noqa: E402
from planner.gui.files.open_and_save import blank  # noqa: E402
from planner.gui.guide import Guide  # noqa: E402
from planner.gui.presentation.window import Presentation  # noqa: E402
from planner.gui.tasks.background import LatestRunner  # noqa: E402
from planner.gui.window import MainWindow  # noqa: E402
from planner.plan.file import EXAMPLES  # noqa: E402
from planner.sizing.plan_files import open_plan  # noqa: E402

_PATIENCE_S = 60


def settle(window: QWidget) -> None:
    """Waits until the charts that are made in the background have arrived."""
    deadline = time.monotonic() + _PATIENCE_S
    quiet_rounds = 0
    while quiet_rounds < 2:
        if time.monotonic() > deadline:
            sys.exit("A chart was still being made after a minute.")
        loop = QEventLoop()
        QTimer.singleShot(250, loop.quit)
        loop.exec()
        quiet_rounds = 0 if any(runner.is_busy for runner in window.findChildren(LatestRunner)) else quiet_rounds + 1


def save(window: QWidget, folder: Path, title: str) -> None:
    settle(window)
    path = folder / f"{title.lower().replace(' ', '-')}.png"
    if not window.grab().save(str(path)):
        sys.exit(f"{path} could not be written.")
    print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Regenerate the manual's screenshots.")
    parser.add_argument("--plan", type=Path, default=EXAMPLES / "growing-campus.plan.json")
    parser.add_argument("--into", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--size", default="1366x768")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    arguments.into.mkdir(parents=True, exist_ok=True)
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLANNER_HOME"] = home
        theme.apply_theme(arguments.dark)
        window = MainWindow(Document(open_plan(arguments.plan), application))
        window.resize(*map(int, arguments.size.split("x")))
        window.show()
        for position in range(window.tabs.count()):
            window.tabs.setCurrentIndex(position)
            save(window, arguments.into, window.tabs.tabText(position))
        guide = Guide(window, blank(window.document.sized.library), lambda _: False)
        guide.show()
        guide.go_to(1)
        for box in guide.step.findChildren(QCheckBox):
            box.click()
        save(guide, arguments.into, "guide")
        meeting = Presentation(window.document, window)
        meeting.resize(window.size())
        meeting.show()
        meeting.go_to(1)
        save(meeting, arguments.into, "present")
        meeting.close()
        window.close()


if __name__ == "__main__":
    main()
