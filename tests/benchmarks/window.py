"""The window's speed and memory, each as a ratio to a baseline measured in the same run.

    python tests/benchmarks/window.py

Every measurement is a fresh process, timed in CPU seconds. With no display it draws off screen.
"""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
LAUNCHES = 7
EDITS = 21
MANY_EDITS = 1000
LAYOUT_PASSES = 10

# An input that changes what each page shows. The Overview has none of its own, and meets an edit through Undo.
EDITED = {
    "Overview": ("design.nodes", ("12", "8")),
    "Will it fit": ("train.sequence", ("4096", "8192")),
    "KV cache": ("serve.sequences", ("100", "200")),
    "Checkpoints": ("train.gpu_mtbf", ("40000 h", "60000 h")),
    "Center sizing": ("design.nodes", ("12", "8")),
    "Budget": ("site.energy_price", ("0.1", "0.2")),
}
FLEET_EDITED = {
    "the nodes of a purchase": ("purchase_a.design.nodes", ("4", "3")),
    "the year of a purchase": ("purchase_a.design.first_year", ("2030", "2029")),
    "the growth of demand": ("demand.growth", ("20%", "25%")),
}
"""On the Fleet tab of the growing campus."""

PICKED = {
    "system": ("design.system", ("dgx-b200", "dgx-h100", "dgx-b300", "mi355x-8-dlc", "dgx-h200")),
    "model": ("train.model", ("llama-3.1-8b", "qwen3-32b", "gpt-oss-120b", "llama-3.1-405b", "llama-3.1-70b")),
}
"""In the form of Will it fit."""

REPORT_AT_FIRST_PAINT = """
import os, resource, time
from PySide6.QtCore import QEvent, QObject, QTimer
def report():
    print([time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss], flush=True)
    os._exit(0)
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            QTimer.singleShot(0, report)
        return False
def watch(application):
    from PySide6.QtWidgets import QGraphicsView
    plot = next(w for w in application.allWidgets() if isinstance(w, QGraphicsView) and w.isVisible())
    plot.viewport().installEventFilter(Watcher(plot))
"""
BARE = """
import pydantic, pyqtgraph
from PySide6.QtWidgets import QApplication, QMainWindow
class Model(pydantic.BaseModel):
    size: int
application, window = QApplication([]), QMainWindow()
window.setCentralWidget(plot := pyqtgraph.PlotWidget())
plot.plot([1, 2, 3])
window.resize(1366, 768)
window.show()
watch(application)
application.exec()
"""
PLANNER = """
from planner.cli import main
from PySide6.QtWidgets import QApplication
run = QApplication.exec
QApplication.exec = lambda application: (watch(application), run())
main([])
"""


def _run(*arguments: str) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "PLANNER_HOME": home, "PYTHONPATH": str(ROOT)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        ran = subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False, timeout=600
        )
    if ran.returncode:
        raise RuntimeError(ran.stderr)
    return json.loads(ran.stdout)


def _window(plan: Path | None = None):
    from PySide6.QtWidgets import QApplication

    from planner.gui.application import open_window

    application = QApplication([])
    window = open_window(plan)
    window.resize(1366, 768)
    return application, window


def _settle(application, window) -> None:
    from planner.gui.tabs.overview import OverviewTab
    from planner.gui.widgets.chart_deck import ChartCard
    from planner.gui.widgets.details import Details
    from planner.gui.widgets.status_bar import StatusBar

    application.processEvents()
    kinds = (ChartCard, Details, OverviewTab, StatusBar)
    while any(part.is_busy for kind in kinds for part in window.findChildren(kind)):
        time.sleep(0.01)
        application.processEvents()
    # Each pass takes a change of size one layout outward, and the last of them repaints the tab.
    for _ in range(LAYOUT_PASSES):
        application.processEvents()


def _page_edits() -> list[float]:
    return _edits(None, EDITED.items())


def _fleet_edits() -> list[float]:
    from planner.plan.file import EXAMPLES

    edits = [("Fleet", edit) for edit in FLEET_EDITED.values()]
    return _edits(EXAMPLES / "growing-campus.plan.json", [*edits, ("Overview", edits[0][1])])


def _picks() -> list[float]:
    return _edits(None, [("Will it fit", pick) for pick in PICKED.values()], _pick)


def _edit(window, key: str, text: str) -> None:
    window.document.edit({key: text})


def _pick(window, key: str, text: str) -> None:
    """The window goes on handling events while it waits, and that time counts."""
    from PySide6.QtCore import QCoreApplication, QEventLoop

    before = window.document.sized.plan
    window.current_tab().inputs.form.find_field(key).editor.committed.emit(text)
    while window.document.is_picking:
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    assert window.document.sized.plan != before


def _edits(plan: Path | None, edits_by_tab, change=_edit) -> list[float]:
    """For each, the edit and the repaint that follows, over a repaint alone."""
    from PySide6.QtWidgets import QWidget

    application, window = _window(plan)

    def time_to_paint(parts, *edit: str) -> float:
        _settle(application, window)
        start = time.thread_time()

        def mark_for_repaint() -> None:
            # Each part is named, since repainting a widget leaves out its opaque children, such as the charts.
            for part in parts:
                QWidget.update(part)

        if edit:
            # As the change arrives. A pick paints while it is waited for, and marking later would count two paints.
            window.document.changed.connect(mark_for_repaint)
            change(window, *edit)
            window.document.changed.disconnect(mark_for_repaint)
        else:
            mark_for_repaint()
        for _ in range(LAYOUT_PASSES if change is _pick else 1):
            application.processEvents()
        return time.thread_time() - start

    ratios = []
    for title, (key, values) in edits_by_tab:
        tab, edits, repaints = window.show_tab(title), [], []
        for count in range(EDITS):
            parts = [tab, *(part for part in tab.findChildren(QWidget) if part.isVisible() and not part.isWindow())]
            repaints.append(time_to_paint(parts))
            edits.append(time_to_paint(parts, key, values[count % len(values)]))
        ratios.append(median(edits) / median(repaints))
    return ratios


def _growth() -> list[float]:
    """Python's live memory blocks after many edits over those before, with the undo history emptied for both."""
    from PySide6.QtCore import QEvent

    application, window = _window()
    window.show_tab("Budget")

    def blocks_after(edits: int) -> int:
        for count in range(edits):
            window.document.edit({"site.energy_price": str(0.1 + count / 10_000)})
            application.processEvents()
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        window.document.history.clear()
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(50)
    return [blocks_after(MANY_EDITS) / before]


def measure() -> list[tuple[str, float, str]]:
    """Each figure's name, its ratio and its target."""
    # The first pair only fills the bytecode and font caches.
    pairs = [[_run("-c", REPORT_AT_FIRST_PAINT + script) for script in (PLANNER, BARE)] for _ in range(LAUNCHES + 1)][
        1:
    ]
    launch, memory = (median(ours[at] / bare[at] for ours, bare in pairs) for at in (0, 1))
    titles = [*EDITED, *(f"Fleet, {what}" for what in FLEET_EDITED), "Overview of the growing campus"]
    edits = zip(titles, _run(__file__, "edits") + _run(__file__, "fleet"), strict=True)
    picks = zip(PICKED, _run(__file__, "picks"), strict=True)
    return [
        ("Launch to the painted Overview, over a bare window with one plot", launch, "at most 1.6"),
        ("Memory at launch, over the same", memory, "at most 2"),
        *((f"An edit to the repainted tab, over a repaint: {title}", ratio, "at most 3") for title, ratio in edits),
        *((f"A change of {what}, on the window's thread, over a repaint", ratio, "at most 3") for what, ratio in picks),
        (f"Live memory after {MANY_EDITS:,} edits, over that before", _run(__file__, "growth")[0], "at most 1.02"),
    ]


if __name__ == "__main__":
    if sys.argv[1:]:
        print({"edits": _page_edits, "fleet": _fleet_edits, "picks": _picks, "growth": _growth}[sys.argv[1]]())
    else:
        for name, ratio, target in measure():
            print(f"{name:80}{ratio:6.2f}   {target}")
