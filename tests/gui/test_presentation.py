import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QWidget

from planner.gui.document import Document
from planner.gui.presentation import present
from planner.gui.presentation.dials import DialChooser
from planner.gui.presentation.picker import SlidePicker
from planner.plan.document import Design
from planner.report.charts.kinds import Notice
from planner.report.story.meeting import tell, with_slides
from planner.report.story.pages import title_of
from planner.sizing.evaluated_design import size
from tests.fleets import fleet
from tests.sample_charts import AWKWARD


@pytest.fixture
def shown(qtbot, starter):
    plan = starter.plan
    other = Design(id="other", name=AWKWARD, values={**starter.design.values, "design.nodes": "4"})
    qtbot.addWidget(parent := QWidget())
    presentation = present(Document(size(plan.changed(name=AWKWARD, designs=(*plan.designs, other)))), parent)
    qtbot.waitExposed(presentation)
    yield presentation
    parent.deleteLater()


def words(shown):
    return " ".join(text.text for text in shown.stage.drawing.texts)


def dial_for(shown, key):
    return next(dial for dial in shown.dials if dial.key == key)


def test_arrow_keys_reach_every_page_and_each_shows_its_title(shown, qtbot):
    assert shown.isFullScreen()
    assert AWKWARD in words(shown)
    seen = []
    while (shown.place, shown.stage.part) not in seen:
        seen.append((shown.place, shown.stage.part))
        assert title_of(shown.stage.content)[:20] in words(shown)
        qtbot.keyClick(shown, Qt.Key.Key_Right)
        qtbot.waitUntil(lambda: not shown.runner.is_busy, timeout=60_000)
    assert shown.stop.name == "limits"
    assert "not a quote" in words(shown)
    qtbot.keyClick(shown, Qt.Key.Key_Home)
    qtbot.keyClick(shown, Qt.Key.Key_Left)
    assert shown.place == 0


def test_designs_switch_by_key_and_by_mouse(shown, qtbot):
    shown.go_to(1)
    qtbot.keyClick(shown, Qt.Key.Key_Up)
    assert shown.stop.name == "decision" and title_of(shown.stage.content).endswith("to buy 32 GPUs")
    assert AWKWARD in words(shown)
    qtbot.mouseClick(shown.designs, Qt.MouseButton.LeftButton, pos=shown.designs.tabRect(0).center())
    assert title_of(shown.stage.content).endswith("to buy 64 GPUs")
    assert not shown.document.is_modified


def test_a_drag_shows_at_once_and_is_one_undo_step(shown, qtbot):
    shown.go_to(1)
    slider, document = dial_for(shown, "design.nodes").slider, shown.document
    start = slider.value()
    slider.setSliderDown(True)
    for further in (1, 2):
        slider.setSliderPosition(start + further)
    qtbot.waitUntil(lambda: "80 GPUs" in words(shown))
    assert document.sized["design.nodes"] == 8
    slider.setSliderDown(False)
    assert (document.sized["design.nodes"], document.history.count()) == (10, 1)
    qtbot.keyClick(shown, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (document.sized["design.nodes"], slider.value()) == (8, start)


def test_a_bad_entry_is_explained_and_changes_nothing(shown, qtbot):
    shown.go_to(1)
    field = dial_for(shown, "design.nodes").field
    field.editor.selectAll()
    qtbot.keyClicks(field.editor, "many")
    qtbot.keyClick(field.editor, Qt.Key.Key_Return)
    assert "Still using 8" in field.note.text()
    assert (shown.place, shown.document.is_modified) == (1, False)


def test_chosen_inputs_are_kept_for_their_section(shown):
    shown.go_to(1)
    shown.choose_dials()
    chooser = shown.findChild(DialChooser)
    chooser.search.setText("budget.years")
    for item in map(chooser.list.item, range(chooser.list.count())):
        item.setCheckState(Qt.CheckState.Unchecked if item.isHidden() else Qt.CheckState.Checked)
    chooser.done(QDialog.DialogCode.Accepted)
    shown.go_to(2)
    assert "budget.years" not in [dial.key for dial in shown.dials]
    shown.go_to(1)
    assert [dial.key for dial in shown.dials] == ["budget.years"]


def test_a_slow_page_neither_holds_the_keys_nor_lands_on_another(shown, qtbot):
    started, released = threading.Event(), threading.Event()

    def slowly(_):
        started.set()
        released.wait(30)
        return Notice("late", "late")

    shown.stops[1] = replace(shown.stops[1], make=slowly, slow=True)
    qtbot.keyClick(shown, Qt.Key.Key_Right)
    qtbot.waitUntil(started.is_set)
    qtbot.keyClick(shown, Qt.Key.Key_Left)
    released.set()
    qtbot.waitUntil(lambda: not shown.runner.is_busy)
    assert title_of(shown.stage.content) == AWKWARD


def test_escape_leaves(shown, qtbot):
    with qtbot.waitSignal(shown.destroyed):
        qtbot.keyClick(shown, Qt.Key.Key_Escape)


def settle(shown, qtbot):
    qtbot.waitUntil(lambda: not shown.runner.is_busy, timeout=60_000)


def test_it_shows_the_slides_of_the_deck_with_their_caveats_and_notes(shown, qtbot):
    story = tell(shown.document.sized)
    assert len(shown.stops) == len(story)
    qtbot.keyClick(shown, Qt.Key.Key_N)
    for place, page in enumerate(story):
        shown.go_to(place)
        settle(shown, qtbot)
        assert (title_of(shown.stage.content), shown.stage.parts) == (title_of(page.content), 1)
        assert all(caveat.text in words(shown) for caveat in page.caveats)
        assert shown.notes.isVisible() and page.notes[0] in shown.notes.toPlainText()


@pytest.mark.parametrize("name", ["decision", "need", "options", "cost", "risk", "fleet-capacity"])
def test_dragging_nodes_over_the_budget_shows_the_failed_check_at_once(shown, qtbot, name):
    shown.document.apply(with_slides(shown.document.sized.plan, [name]), "")
    settle(shown, qtbot)
    assert "Failed check" not in words(shown)
    slider = dial_for(shown, "design.nodes").slider
    slider.setSliderDown(True)
    slider.setSliderPosition(slider.maximum())
    shown._show_page()
    assert "and the budget is $5.5M" in words(shown)
    settle(shown, qtbot)
    assert "and the budget is $5.5M" in words(shown) and "Working out" not in words(shown)


def test_a_line_chart_zooms_pans_and_resets_and_the_next_page_is_whole(shown, qtbot):
    shown.document.apply(with_slides(shown.document.sized.plan, ["own-or-rent", "need"]), "")
    settle(shown, qtbot)
    stage = shown.stage

    def across():
        return stage.viewing.zoom and stage.viewing.zoom[0]

    whole = stage.drawing.graphs[0].x
    qtbot.keyClick(shown, Qt.Key.Key_Plus)
    low, high = across()
    assert high - low == pytest.approx((whole.high - whole.low) / 1.5) and "Double-click for the whole chart" in words(
        shown
    )
    middle = stage.drawing.graphs[0].area.center().toPoint()
    qtbot.mousePress(stage.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    qtbot.wait(20)
    qtbot.mouseMove(stage.viewport(), middle + QPoint(40, 0))
    qtbot.mouseRelease(stage.viewport(), Qt.MouseButton.LeftButton, pos=middle + QPoint(40, 0))
    panned = across()
    assert panned[0] < low and panned[1] - panned[0] == pytest.approx(high - low)
    shown.select_design(1)
    assert across() == panned
    qtbot.keyClick(shown, Qt.Key.Key_0)
    assert across() is None
    qtbot.keyClick(shown, Qt.Key.Key_Plus)
    qtbot.keyClick(shown, Qt.Key.Key_Right)
    qtbot.keyClick(shown, Qt.Key.Key_Left)
    assert across() is None and shown.place == 0


def test_a_click_on_the_legend_hides_its_series(shown, qtbot):
    shown.go_to([stop.name for stop in shown.stops].index("cost"))
    settle(shown, qtbot)
    before, capital = len(shown.stage.drawing.graphs[0].bar_sets), shown.stage.drawing.legend_rows[0][0]
    qtbot.mouseClick(shown.stage.viewport(), Qt.MouseButton.LeftButton, pos=capital.area.center().toPoint())
    assert len(shown.stage.drawing.graphs[0].bar_sets) == before - 1


def test_sliders_stand_in_line_and_say_which_purchase_they_move(qtbot):
    qtbot.addWidget(parent := QWidget())
    qtbot.waitExposed(shown := present(Document(fleet("three purchases")), parent))
    shown.go_to(1)
    settle(shown, qtbot)
    assert dial_for(shown, "design.nodes").field.caption.text() == "Nodes (2027 purchase)"
    assert len({dial.slider.mapTo(shown, QPoint()).y() for dial in shown.dials}) == 1
    assert all(dial.slider.height() >= 18 for dial in shown.dials)
    shown.close()


def test_a_short_table_spreads_down_the_slide_and_stays_above_the_caveats(shown, qtbot):
    shown.go_to([stop.name for stop in shown.stops].index("site"))
    settle(shown, qtbot)
    at = {text.text.split()[0]: text.area for text in shown.stage.drawing.texts}
    assert at["Floor"].top() - at["Racks"].top() > 2.3 * at["Racks"].height()
    assert at["Cooling"].bottom() < at["•"].top()


def test_the_picker_changes_what_is_presented(shown, qtbot):
    qtbot.keyClick(shown, Qt.Key.Key_S)
    picker = shown.findChild(SlidePicker)
    picker.deck.setCurrentRow(1)
    picker.buttons["Remove"].click()
    picker.appendix.setChecked(True)
    picker.ok.click()
    names = [stop.name for stop in shown.stops]
    assert names[:2] == ["cover", "need"] and "decision" not in names and names[-1] == "exclusions"
