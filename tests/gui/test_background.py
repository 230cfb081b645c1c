import gc
import threading

from PySide6.QtCore import QObject
from shiboken6 import delete

from planner.gui.tasks.background import LatestRunner
from planner.gui.tasks.thread_safety import workers


def test_garbage_is_never_collected_on_a_worker(qtbot):
    threads, results, runner = set(), [], LatestRunner()
    gc.callbacks.append(note := lambda *_: threads.add(threading.current_thread()))
    try:
        runner.run(lambda _: len([[] for _ in range(50_000)]), results.append)
        qtbot.waitUntil(lambda: results == [50_000])
    finally:
        gc.callbacks.remove(note)
    assert threads <= {threading.main_thread()}
    qtbot.waitUntil(gc.isenabled)


def test_work_that_outlives_its_owner_ends_quietly(qtbot):
    owner, results, release = QObject(), [], threading.Event()
    LatestRunner(owner).run(lambda _: release.wait(10), results.append)
    delete(owner)
    release.set()
    qtbot.waitUntil(lambda: not workers().running)
    assert results == []
