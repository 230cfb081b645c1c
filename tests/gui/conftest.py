import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from planner.gui.document import Document


@pytest.fixture(autouse=True)
def discarded_widgets_deleted(qapp):
    """A plot left for a worker thread's garbage collection to find can crash Qt."""
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def document(qapp, starter):
    return Document(starter)
