import shutil
import subprocess

import pytest
from PySide6.QtWidgets import QMainWindow, QProgressDialog

from planner.gui.files import export_commands
from planner.gui.files.export_commands import export_in_window
from planner.gui.files.pdf_report import pdf_bytes
from planner.gui.widgets.status_bar import StatusBar
from planner.report.charts.kinds import Axis, Bars, BarSeries
from planner.report.charts.palette import Hue
from planner.report.page import Cell, Row, Table
from planner.report.story.pages import StoryPage, cover
from tests.sample_charts import AWKWARD, SAMPLES


@pytest.fixture
def parent(qtbot, monkeypatch, starter, document):
    """A window whose report is short and known."""
    table = Table("Long", ["Name", "Value"], [Row([Cell(f"row {n}"), Cell(f"{AWKWARD} 東京")]) for n in range(90)])
    story = [StoryPage("Samples", content) for content in (cover(starter), *SAMPLES.values(), table)]
    monkeypatch.setattr(export_commands, "tell", lambda *_, **__: story)
    qtbot.addWidget(window := QMainWindow())
    window.setStatusBar(StatusBar(document))
    window.show()
    return window


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_the_pdf_has_real_text_as_typed_and_no_bitmaps(parent, qtbot, starter, tmp_path):
    export_in_window(parent, starter, path := tmp_path / "report.pdf")
    qtbot.waitUntil(path.exists, timeout=60_000)
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert text.count(f"{AWKWARD} 東京") == 90
    assert all(words in text for words in ("Capacity 141 GB", "Long (continued)", "row 89", "not a quote"))
    assert b"/Subtype /Image" not in path.read_bytes()
    assert parent.statusBar().note.text() == "Exported report.pdf."
    assert parent.statusBar().open_file.isVisible()


def test_cancelling_the_painting_keeps_the_earlier_file(parent, qtbot, starter, tmp_path, monkeypatch):
    start = export_commands._PdfPainting.start

    def cancel_midway(dialog):
        start(dialog)
        for _ in range(10):
            dialog._step()
        dialog.canceled.emit()

    monkeypatch.setattr(export_commands._PdfPainting, "start", cancel_midway)
    (path := tmp_path / "report.pdf").write_text("earlier")
    export_in_window(parent, starter, path)
    qtbot.waitUntil(lambda: not parent.findChildren(QProgressDialog), timeout=60_000)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize(
    ("name", "reason"),
    [("gone/a.pdf", "folder does not exist"), ("gone/a.plan.json", "folder does not exist"), ("a.doc", "must end in")],
)
def test_a_refusal_is_shown(parent, qtbot, starter, tmp_path, shown_messages, name, reason):
    export_in_window(parent, starter, tmp_path / name, done=pytest.fail)
    qtbot.waitUntil(lambda: reason in shown_messages(parent), timeout=60_000)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_the_pdf_gives_long_names_the_lines_that_they_need(qtbot, starter, tmp_path):
    name = "2 × MI355X server (air) + 3 × DGX B200 in 2029 + 4 × RTX PRO 6000 server in 2030"
    bars = Bars("", "Cost", [name] * 6, Axis("Cost"), [BarSeries("Cost", [1] * 6, Hue.BLUE)])
    (path := tmp_path / "a.pdf").write_bytes(pdf_bytes(starter, [StoryPage("", bars)]))
    assert subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").count("2030") == 6
