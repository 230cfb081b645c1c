import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QToolTip

from planner.gui.charts.large_chart import LargeChart
from planner.gui.files.open_and_save import templates
from planner.gui.tabs.compare.risk import RiskPage
from planner.gui.widgets.line_grid import HOW_TO_OVERRIDE
from planner.gui.widgets.worksheet import WorksheetView
from planner.gui.window import OVERVIEW
from planner.plan.file import EXAMPLES
from planner.report.pages.tab_order import PAGES
from planner.sheet import Topic


@pytest.fixture
def window(open_window):
    """As it opens."""
    return open_window()


def settled(qtbot, window):
    tab = window.show_tab(OVERVIEW)
    qtbot.waitUntil(lambda: not tab.is_busy, timeout=60_000)
    return tab


def title_in_view(window):
    return window.tabs.tabText(window.tabs.currentIndex())


def test_the_window_opens_on_the_overview(window):
    titles = [window.tabs.tabText(position) for position in range(window.tabs.count())]
    assert titles == [OVERVIEW, "Catalog", *(page.topic for page in PAGES), "Compare"]
    assert title_in_view(window) == OVERVIEW


def test_launch_loads_no_other_tab_and_no_study():
    script = (
        "import sys, planner.gui.application\n"
        "late = ('planner.gui.tabs.page', 'planner.report.pages.tab_order', 'planner.studies.risk')\n"
        "late += ('planner.importers.previews',)\n"
        "sys.exit(', '.join(name for name in late if name in sys.modules) or 0)\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("template", [path for _, path in templates()], ids=lambda path: path.name)
def test_every_template_fills_one_screen_with_three_charts(qtbot, window, template):
    window.files.new(template)
    tab = settled(qtbot, window)
    assert all(card.chart.series for card in (*tab.cards, tab.options))
    assert "In 8 cases of 10" in tab.concerns.toPlainText() and not tab.welcome.isVisible()
    assert (window.width(), window.height()) == (1366, 768)


def test_each_figure_purchase_and_concern_leads_to_its_tab(qtbot, window):
    tab = settled(qtbot, window)
    reached = []
    for tile in tab.answer.tiles:
        window.show_tab(OVERVIEW)
        qtbot.mouseClick(tile, Qt.MouseButton.LeftButton)
        reached.append(title_in_view(window))
        assert window.current_tab().details.why.key == tile.key
    assert set(reached) == {Topic.BUDGET, Topic.FLEET}
    assert "line:design.first_year" in tab.purchases.toHtml() and "line:Risk" in tab.concerns.toHtml()
    tab.purchases.anchorClicked.emit(QUrl("line:design.first_year"))
    assert title_in_view(window) == Topic.FLEET
    tab.concerns.anchorClicked.emit(QUrl("line:Risk"))
    assert window.current_tab().findChild(RiskPage).isVisible()


def test_an_edit_never_leaves_the_earlier_chances_in_view(qtbot, window):
    tab = settled(qtbot, window)
    assert "$5.5M capital budget" in tab.concerns.toPlainText()
    window.document.edit({"budget.limit": "4M"})
    assert "$5.5M" not in tab.concerns.toPlainText() and "the budget is $4M" in tab.concerns.toPlainText()
    assert "chance of breaking the $4M capital budget" in settled(qtbot, window).concerns.toPlainText()


def test_names_stay_text(qtbot, window):
    plan = window.document.sized.plan
    named = [each.changed(name="<b>R&D</b>") for each in plan.workloads]
    window.document.apply(plan.changed(workloads=named, values=plan.values | {"serve.people": "900"}), "")
    assert "<b>R&D</b>: 20%" in window.current_tab().concerns.toPlainText()


def test_the_last_plan_reopens_without_the_welcome(window, open_window, answers, tmp_path):
    assert window.current_tab().welcome.isVisible()
    window.document.edit({"design.nodes": "3"})
    answers.append(path := tmp_path / "mine.plan.json")
    window.files.save()
    again = open_window()
    assert (again.files.path, again.document.sized["design.nodes"]) == (path, 3)
    assert not again.current_tab().welcome.isVisible()


@pytest.mark.parametrize("content", [None, '{"format": 2, "desi'], ids=["missing", "damaged"])
def test_a_lost_last_plan_is_named_once_over_the_starter(
    qtbot, window, open_window, answers, shown_messages, tmp_path, content
):
    answers.append(path := tmp_path / "mine.plan.json")
    window.files.save()
    path.write_text(content) if content else path.unlink()
    again = open_window()
    qtbot.waitUntil(lambda: "mine.plan.json" in shown_messages(again))
    assert again.files.path is None and again.document.sized.plan.name.startswith("Starter")
    assert not content or path.read_text() == content
    third = open_window()
    qtbot.wait(20)
    assert not shown_messages(third)


def test_a_tall_window_gives_its_room_to_the_charts_and_an_edit_moves_nothing(qtbot, window):
    tab = settled(qtbot, window)
    window.resize(1920, 1080)
    qtbot.waitUntil(lambda: tab.options.height() > 3 * tab.concerns.height())
    assert not any(each.verticalScrollBar().maximum() for each in (tab.purchases, tab.concerns))
    places = [card.geometry() for card in (*tab.cards, tab.options)]
    window.document.edit({"site.energy_price": "0.2"})
    qtbot.wait(1)
    assert [card.geometry() for card in (*tab.cards, tab.options)] == places
    assert tab.options.view.childAt(tab.options.view.rect().center()).text() == "Working it out…"


def test_a_list_that_is_cut_says_so_and_can_take_the_room_of_the_charts(qtbot, window):
    window.files.new(EXAMPLES / "growing-campus.plan.json")
    window.resize(1366, 680)
    tab = settled(qtbot, window)
    qtbot.waitUntil(tab.all_concerns.isVisible)
    assert tab.concerns.verticalScrollBar().maximum()
    tab.all_concerns.click()
    qtbot.waitUntil(lambda: not tab.concerns.verticalScrollBar().maximum())
    assert tab.all_concerns.isVisible() and not tab.options.isVisible()
    tab.all_concerns.click()
    assert tab.options.isVisible()


def test_the_status_bar_counts_checks_and_dates_a_fleet_that_changes(window):
    assert window.status.warnings.text().startswith("Checks: ") and window.status.figures[0].text().endswith("GPUs")
    window.files.new(EXAMPLES / "growing-campus.plan.json")
    sized = window.document.sized
    gpus = {sized.calendar_year(year): sized[line] for year, line in sized.parts.site.in_service.gpus.lines.items()}
    year = max(gpus, key=gpus.get)
    assert window.status.figures[0].text() == f"{gpus[year]:.0f} GPUs in {year}"


@pytest.mark.parametrize("opener", [Qt.Key.Key_F2, Qt.Key.Key_Return])
def test_only_a_deliberate_key_overrides_a_figure_and_its_tile_is_then_marked(qtbot, window, opener):
    window.reveal(key := "budget.demand_cost")
    sheet = window.current_tab().findChild(WorksheetView)
    sheet.setFocus()
    qtbot.keyClicks(sheet, "1.5M ")
    qtbot.keyClick(sheet, Qt.Key.Key_Backspace)
    assert sheet.indexWidget(sheet.currentIndex()) is None and QToolTip.text() == HOW_TO_OVERRIDE
    QToolTip.hideText()
    qtbot.keyClick(sheet, opener)
    qtbot.keyClicks(editor := sheet.indexWidget(sheet.currentIndex()), "1.5M")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: window.document.sized[key] == 1.5e6)
    for tab in (window.current_tab(), settled(qtbot, window)):
        assert [tile.key for tile in tab.answer.tiles if "overridden" in tile.caption.text()] == [key]
    window.document.history.undo()
    assert not any(tile.is_overridden for tile in settled(qtbot, window).answer.tiles)


def test_a_chart_that_does_not_zoom_says_how_to_see_it_larger(qtbot, window):
    view = settled(qtbot, window).cards[0].view
    middle, keys = QPointF(view.rect().center()), Qt.KeyboardModifier.NoModifier
    turn = (QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
    view.wheelEvent(QWheelEvent(middle, middle, *turn))
    assert "Double-click to see it larger" in view.read_out
    qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=middle.toPoint())
    large = window.findChild(LargeChart)
    assert large.view.chart is view.chart and large.view.width() > 2 * view.width()
    large.accept()
