"""The guide, by mouse and keyboard."""

from datetime import date
from threading import Event

import pptx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from planner.catalog.compute import System
from planner.errors import InputError
from planner.gui.files.import_dialog import ImportDialog
from planner.gui.files.open_and_save import blank
from planner.gui.guide import DISCARD, OPEN_ANYWAY, Guide
from planner.gui.guide.work import REMOVE
from planner.gui.presentation.picker import SlidePicker
from planner.gui.window import OVERVIEW
from planner.plan.file import EXAMPLES
from planner.plan.structure import add_workload
from planner.sizing.editing import edit
from planner.studies.comparison import compare
from planner.studies.first_plan import completed, reopened
from planner.studies.ranking import Standing, standing
from planner.studies.recommendation import recommend

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
PATIENCE_MS = 120_000
THIS_YEAR = date.today().year


class Newcomer:
    """Counts the values that it types."""

    def __init__(self, qtbot, window, *, again=False):
        self.qtbot, self.typed = qtbot, 0
        self.click(window.current_tab().answers if again else window.current_tab().guide)
        self.guide = window.findChild(Guide)
        self.activate()

    def activate(self):
        self.guide.activateWindow()
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self.guide)

    def click(self, button):
        assert button.isVisible()
        self.qtbot.mouseClick(button, LEFT)
        QApplication.processEvents()

    def press(self, *keys):
        for key in keys:
            self.qtbot.keyClick(QApplication.focusWidget(), key)
            QApplication.processEvents()

    def fill(self, *texts):
        """One field after another. None leaves a field as it is."""
        for text in texts:
            if text is not None:
                self.typed += 1
                self.qtbot.keyClicks(QApplication.focusWidget(), text)
            if (popup := QApplication.activePopupWidget()) is not None:
                # Off screen, a list of completions takes the activation and does not give it back.
                popup.hide()
                QApplication.processEvents()
                self.activate()
            self.press(Key.Key_Tab)

    def skip_to_money(self):
        while self.guide.step is not self.guide.steps[-1]:
            assert self.guide.assumed.text()
            self.click(self.guide.skip)

    def take_import(self, button, **settings):
        self.click(button)
        self.qtbot.waitUntil(lambda: self.guide.findChild(ImportDialog) is not None, timeout=PATIENCE_MS)
        dialog = self.guide.findChild(ImportDialog)
        if settings:
            dialog.form.answer(**settings)
        self.qtbot.waitUntil(dialog.apply.isEnabled, timeout=PATIENCE_MS)
        self.click(dialog.apply)


@pytest.fixture
def window(open_window):
    """As it opens."""
    return open_window()


@pytest.fixture
def user(qtbot, window):
    return Newcomer(qtbot, window)


@pytest.fixture
def few_systems(monkeypatch):
    def among(maker, _systems, progress):
        return recommend(maker, [maker.current.catalog.get(System, "dgx-b200")], progress)

    monkeypatch.setattr("planner.gui.guide.recommend", among)


def test_the_growing_campus_from_first_launch_to_a_deck_in_at_most_25_typed_values(
    qtbot, window, user, answers, tmp_path
):
    guide = user.guide
    user.fill("DGX A100", "6", "2022")
    assert "they do not count" in guide.assumed.text()
    user.fill(str(THIS_YEAR + 2), "four-GPU L40S", "10", "2024", str(THIS_YEAR + 3))
    guide.step.storage.editors()[0].setFocus()
    user.fill("750")
    user.click(guide.next)
    user.fill(None)
    user.press(Key.Key_Space)
    user.fill(None, "450,000")
    user.press(Key.Key_Space)
    user.fill(None, "5,000", None)
    user.press(Key.Key_Space)
    user.fill(None, None, None, "25%")
    user.click(guide.next)
    user.fill("8", "25", "180")
    user.click(guide.next)
    user.fill(None, "2.5M", None, "1.5M", None, None, "Campus GPUs")
    assert guide.draft.sized["budget.available_2"] == 1.5e6
    with qtbot.waitSignal(guide.accepted, timeout=PATIENCE_MS):
        user.click(guide.next)

    sized = window.document.sized
    assert window.tabs.tabText(window.tabs.currentIndex()) == OVERVIEW and window.isWindowModified()
    owned = [(sized.plain(f"{g.id}.design.system"), sized[f"{g.id}.design.nodes"]) for g in sized.plan.owned]
    assert owned == [("dgx-a100", 6), ("l40s-4", 10)]
    assert sized["pool.gpu_time"] * 8760 == pytest.approx(450_000) and sized["pool.peak_gpus"] == 69
    assert (sized["serve.people"], sized["demand.growth"], round(sized["train.parameters"], -10)) == (5000, 0.25, 70e9)
    assert (sized["budget.available_0"], sized["budget.available_2"]) == (2.5e6, 1.5e6)
    assert sized["storage.fast_owned"] == 750e12
    assert sized["cash.capital_0"] <= 2.5e6 and 0 < sized["budget.capital_all_years"] <= 4e6
    assert all(sized[f"site.it_power_{y}"] <= 180e3 and sized[f"site.racks_{y}"] <= 8 for y in range(1, 6))
    order = compare(sized).order
    assert order[0] is sized and [standing(each) for each in order] == [Standing.PASSES] * 3
    assert len({each.plain("design.system") for each in order}) == 3

    answers.append(path := tmp_path / "campus.pptx")
    next(action for action in window.commands.exports.actions() if "PowerPoint" in action.text()).trigger()
    buttons = window.findChild(SlidePicker).findChildren(QPushButton)
    user.click(next(button for button in buttons if button.text() == "Export"))
    qtbot.waitUntil(path.exists, timeout=PATIENCE_MS)
    slides = pptx.Presentation(path).slides
    words = " ".join(shape.text_frame.text for slide in slides for shape in slide.shapes if shape.has_text_frame)
    assert "Campus GPUs" in words and sized.text("budget.demand_cost") in words
    # Each prompt, such as the file's name, takes one value more.
    assert user.typed + len(answers.asked) <= 25


def test_every_step_can_be_skipped(qtbot, window, user, few_systems):
    user.skip_to_money()
    with qtbot.waitSignal(user.guide.accepted, timeout=PATIENCE_MS):
        user.click(user.guide.next)
    sized = window.document.sized
    assert [each.kind for each in sized.plan.workloads] == ["pool"] and standing(sized) is Standing.PASSES
    assert window.files.keep_copy() and window.files.autosave.path.exists()


def test_a_refused_value_holds_its_step(user):
    guide, step = user.guide, user.guide.step
    user.fill("H100")
    user.click(guide.next)
    assert guide.step is step and "Say which" in step.note.text()
    user.press(Key.Key_Escape)
    user.click(guide.next)
    user.click(guide.next)
    user.fill("lots")
    user.click(guide.next)
    assert guide.step is guide.steps[2] and guide.isVisible()


def test_pasted_rows_are_owned_even_without_a_year_and_can_be_removed(user):
    step, draft = user.guide.step, user.guide.draft
    QGuiApplication.clipboard().setText("Model\tQty\nDGX A100\t6\n4x L40S\t10\n")
    user.click(step.paste)
    assert [draft.sized[f"{group.id}.design.gpus"] for group in draft.sized.plan.owned] == [48, 40]
    user.click(step.rows[0].remove)
    assert [each.system.currentText() for each in step.rows if each.system.isVisible()] == ["L40S 4-GPU server", ""]


def test_a_listing_gives_the_servers_and_a_log_replaces_the_guessed_hours(qtbot, window, user, answers, tmp_path):
    guide, before = user.guide, window.document.sized
    (listing := tmp_path / "nodes.txt").write_text(
        "".join(f"NodeName=g{number} CPUTot=128\n   Gres=gpu:h200:8\n   State=IDLE\n\n" for number in range(3))
    )
    (log := tmp_path / "jobs.txt").write_text(
        "JobID|Start|End|Elapsed|State|AllocTRES\n1|2026-01-01T00:00:00|2026-03-01T00:00:00|59-00:00:00|COMPLETED|gres/gpu=12,node=2\n"
    )
    answers.extend([listing, log])
    user.take_import(guide.step.listing, years={1: str(THIS_YEAR)})
    assert guide.draft.sized["owned_a.design.gpus"] == 24 and "H200" in guide.step.rows[0].system.currentText()
    qtbot.waitUntil(lambda: guide.findChild(ImportDialog) is None)
    user.click(guide.next)
    guide.step.ticks["pool"].click()
    user.take_import(guide.step.log)
    qtbot.waitUntil(lambda: len(guide.draft.sized.plan.workloads) == 1)
    assert "105,120 GPU-hours a year" in guide.assumed.text()
    assert window.document.sized is before


def test_where_nothing_can_be_bought_it_says_why_before_opening_the_plan(qtbot, window, user, few_systems):
    guide = user.guide
    user.skip_to_money()
    user.fill(None, "1000")
    user.click(guide.next)
    qtbot.waitUntil(guide.obstacle.isVisible, timeout=PATIENCE_MS)
    assert "of capital now" in guide.obstacle.answer.sentence and guide.next.text() == OPEN_ANYWAY
    user.click(guide.next)
    assert window.document.sized.title == "Buy nothing"


def test_cancelling_the_search_or_the_guide_loses_nothing(qtbot, window, user, answers, monkeypatch):
    guide, before, ended = user.guide, window.document.sized, Event()

    def endless(_maker, _systems, progress):
        try:
            while not ended.wait(0.01):
                progress(0.5)
        finally:
            ended.set()

    monkeypatch.setattr("planner.gui.guide.recommend", endless)
    user.skip_to_money()
    user.fill(None, "2M")
    user.click(guide.next)
    qtbot.waitUntil(lambda: guide.findChild(QProgressDialog).value() > 0, timeout=PATIENCE_MS)
    guide.findChild(QProgressDialog).canceled.emit()
    qtbot.waitUntil(ended.is_set)
    answers.extend([None, DISCARD])
    user.click(guide.cancel)
    assert guide.isVisible() and guide.draft.sized["budget.available_0"] == 2e6
    with qtbot.waitSignal(guide.rejected):
        user.click(guide.cancel)
    assert window.document.sized is before


def test_file_new_offers_the_guide_first(window):
    window.commands.new.actions()[0].trigger()
    assert window.findChild(Guide).isVisible()


def test_the_first_step_asks_for_fast_storage_and_states_no_amount_that_the_work_would_change(user):
    guide = user.guide
    assert "You have no fast storage" in guide.assumed.text()
    user.fill("DGX A100", "6", str(THIS_YEAR))
    assert "taken to have all that your servers need" in guide.assumed.text() and "TB" not in guide.assumed.text()
    (storage,) = guide.step.storage.editors()
    assert storage.isVisible() and storage in guide.step.controls()
    storage.setFocus()
    user.fill("0")
    assert guide.draft.sized["storage.fast_owned"] == 0 and "You have no fast storage" in guide.assumed.text()


def test_the_work_is_asked_for_a_named_year_which_can_be_set_beside_it(user):
    guide = user.guide
    user.click(guide.next)
    user.fill(None)
    user.press(Key.Key_Space)
    user.fill(None, "450,000", None, None, "25%")
    year, _, hours, *_ = guide.step.controls()
    assert hours.accessibleName() == f"GPU-hours a year, in {THIS_YEAR + 1}"
    assert "450,000 GPU-hours become 562,500." in guide.assumed.text()
    year.setFocus(Qt.FocusReason.TabFocusReason)
    user.fill(str(THIS_YEAR))
    assert hours.accessibleName() == f"GPU-hours a year, in {THIS_YEAR}" and "become" not in guide.assumed.text()
    assert f"paid for in {THIS_YEAR - 1}, which has passed" in guide.assumed.text()


@pytest.fixture
def campus(window):
    window.files.new(EXAMPLES / "growing-campus.plan.json")
    return window


def test_answers_are_changed_in_one_undo_step_that_keeps_all_else(qtbot, campus, few_systems):
    document = campus.document
    document.apply(add_workload(document.sized.plan, "pool", "Research"), "")
    document.edit({"site.energy_price": "0.2", document.sized.parts.first.capital.servers.price.key: "300k"})
    before, steps = document.sized.plan, document.history.count()
    user = Newcomer(qtbot, campus, again=True)
    user.click(user.guide.next)
    user.click(user.guide.next)
    user.fill("12")
    user.click(user.guide.next)
    with qtbot.waitSignal(user.guide.accepted, timeout=PATIENCE_MS):
        user.click(user.guide.next)
    after = document.sized.plan
    assert after.values.items() >= (before.values | {"site.rack_positions": "12"}).items()
    assert after.designs[: len(before.designs)] == before.designs
    kept = ("name", "workloads", "owned", "funders", "own_lines", "quotes", "retired_ids")
    assert [getattr(after, name) for name in kept] == [getattr(before, name) for name in kept]
    assert compare(document.sized).order[0] is document.sized and document.history.count() == steps + 1
    document.history.undo()
    assert document.sized.plan == before


def test_a_new_first_year_in_the_guide_moves_only_the_designs_that_it_would_spoil(qtbot, campus):
    before = campus.document.sized
    user = Newcomer(qtbot, campus, again=True)
    user.click(user.guide.next)
    user.fill("2026")
    sized = user.guide.draft.sized
    assert (sized.calendar_year(1), before["purchase_b.design.first_year"]) == (2026, 2031)
    assert (sized["purchase_a.design.first_year"], sized["purchase_b.design.first_year"]) == (2028, 2030)
    assert sized.plan.design("design_b") == before.plan.design("design_b")


def test_work_that_the_plan_had_is_removed_only_after_a_question(qtbot, campus, answers):
    user = Newcomer(qtbot, campus, again=True)
    user.click(user.guide.next)
    tick, draft = user.guide.step.ticks["inference"], user.guide.draft
    tick.click()
    assert tick.isChecked() and not draft.is_modified and "goes with it" in answers.asked[-1]
    answers.append(REMOVE)
    tick.click()
    assert not draft.sized.parts.serving and "serve" in draft.sized.plan.retired_ids


def test_a_peak_that_the_guide_worked_out_follows_new_hours_and_an_entered_one_stays(window):
    first = completed(blank(window.document.sized.library))
    for start, peak in ((first, 69), (edit(first, {"pool.peak_gpus": "200"}), 200)):
        assert completed(edit(reopened(start), {"pool.gpu_time": "450000"}))["pool.peak_gpus"] == peak


def test_a_design_out_of_view_that_refuses_a_value_is_named_without_keys(campus, type_in):
    campus.document.select_design("design_b")
    note = type_in(campus, "budget.first_year", "2026").note.text()
    assert note.startswith("Design 1 of 4, “MI355X in three steps”, stands in the way. First year of service: ")
    assert "Design list" in note and "_" not in note
    with pytest.raises(InputError, match=r"purchase_b\.design\.first_year"):
        campus.document.edit({"budget.first_year": "2026"})
