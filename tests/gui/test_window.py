"""The real window, driven as a planner would."""

import json
import subprocess
import sys

import openpyxl
import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLineEdit, QTableView

from planner.gui import manual, theme
from planner.gui.files.open_and_save import templates
from planner.gui.widgets.line_finder import LineFinder
from planner.report.pages.tab_order import PAGES
from planner.sheet import Topic

CTRL = Qt.KeyboardModifier.ControlModifier
LLAMA_8B = {
    "model_type": "llama", "hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32,
    "num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 128256, "tie_word_embeddings": False,
}  # fmt: skip


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    where, button, keys = QPointF(9, 9), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(where, Qt.DropAction.CopyAction, data, button, keys))


def test_edit_undo_save_reopen_export(qtbot, window, open_window, type_in, answers, tmp_path):
    assert "AI Center Planner" in window.windowTitle()
    field = type_in(window, "design.nodes", "16")
    qtbot.waitUntil(lambda: window.status.figures[0].text() == "128 GPUs")
    assert window.isWindowModified()

    qtbot.keyClick(field.editor, Qt.Key.Key_Z, CTRL)
    qtbot.waitUntil(lambda: window.status.figures[0].text() == "64 GPUs")
    assert field.editor.text() == "8 nodes"
    assert not window.isWindowModified()
    window.commands.redo.trigger()

    answers.append(path := tmp_path / "centre.plan.json")
    qtbot.keyClick(field.editor, Qt.Key.Key_S, CTRL)
    assert not window.isWindowModified()

    again = open_window(path)
    assert again.document.sized["design.gpus"] == 128
    answers.append(workbook := tmp_path / "centre.xlsx")
    again.commands.exports.actions()[0].trigger()
    qtbot.waitUntil(workbook.exists, timeout=60_000)
    book = openpyxl.load_workbook(workbook, data_only=True)
    values = {cell for sheet in book for row in sheet.iter_rows(values_only=True) for cell in row}
    assert any(value == pytest.approx(again.document.sized["budget.capital"]) for value in values)


def test_the_export_menu_offers_the_brief_workbook(qtbot, window, answers, tmp_path):
    answers.append(workbook := tmp_path / "brief.xlsx")
    next(action for action in window.commands.exports.actions() if "Brief" in action.text()).trigger()
    qtbot.waitUntil(workbook.exists, timeout=60_000)
    titles = openpyxl.load_workbook(workbook).sheetnames
    assert "Cash flow" in titles and "KV cache" not in titles


def test_saving_takes_what_is_half_typed(window, type_in, answers, tmp_path):
    type_in(window, "design.nodes", "12", enter=False)
    answers.append(path := tmp_path / "a.plan.json")
    window.commands.save.trigger()
    assert json.loads(path.read_text())["designs"][0]["values"]["design.nodes"] == "12"


@pytest.mark.parametrize("template", [path for _, path in templates()], ids=lambda path: path.name)
def test_every_page_of_every_template_draws_its_answer_charts_and_tables(qtbot, window, template):
    window.files.new(template)
    assert window.files.path is None
    for page in PAGES:
        tab = window.show_tab(page.topic)
        for workload, view in page.subjects(window.document.sized)[:2]:
            if workload:
                tab.workloads.choose(workload.id)
            assert (
                tab.answer.sentence.text().replace("\N{NO-BREAK SPACE}", " ")
                == view.answer(window.document.sized, workload.id if workload else "").headline
            )
            view = page.with_chapters(view, window.document.sized)
            assert len(tab.charts.chips) == len(view.charts)
            for position, maker in enumerate(view.tables, 1):
                tab.details.tabs.setCurrentIndex(position)
                assert tab.details.tabs.tabText(position).replace("&&", "&") == maker.title
                (shown,) = (view for view in tab.details.findChildren(QTableView) if view.isVisible())
                qtbot.waitUntil(lambda shown=shown: shown.model().columnCount() > 0, timeout=60_000)
            assert not tab.grab().isNull()
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700


def test_every_chart_can_be_reached_and_enlarged(qtbot, window):
    tab = window.current_tab()
    deck = tab.charts
    assert sum(card.isVisible() for card in deck.cards) == 2
    deck.enlarge.click()
    assert not tab.details.isVisible()
    for chip, maker in zip(deck.chips, deck.makers, strict=True):
        chip.click()
        qtbot.waitUntil(lambda: not deck.cards[0].is_busy, timeout=30_000)
        assert deck.cards[0].chart.finding == maker.make(window.document.sized, "train").finding


def test_hidden_tabs_are_not_built_or_redrawn(open_window):
    window = open_window()
    assert [window.tabs.widget(at).built is not None for at in range(window.tabs.count())].count(True) == 1
    budget = window.show_tab(Topic.BUDGET)
    before = budget.answer.answer
    window.show_tab(Topic.FIT)
    window.document.edit({"design.nodes": "32"})
    assert budget.answer.answer is before
    window.show_tab(Topic.BUDGET)
    assert budget.answer.answer != before


def test_a_clicked_tab_fills_the_window(qtbot, window):
    bar = window.tabs.tabBar()
    for position in range(bar.count()):
        qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(position).center())
        holder = window.tabs.currentWidget()
        qtbot.waitUntil(lambda holder=holder: holder.built.isVisible() and holder.built.size() == holder.size())
    assert (window.width(), window.height()) == (1366, 768)


def test_designs_are_duplicated_renamed_stepped_and_deleted(qtbot, window, answers):
    document = window.document
    first = document.sized.design.id
    window.commands.duplicate.trigger()
    document.edit({"design.system": "dgx-b200"})
    answers.append("<b>R&D</b> 数据")
    window.designs.rename()
    assert window.designs.currentText().endswith("<b>R&D</b> 数据")
    qtbot.keyClick(window, Qt.Key.Key_F6)
    assert (document.sized.design.id, document.sized.plain("design.system")) == (first, "dgx-h200")
    window.commands.delete.trigger()
    assert document.sized.plain("design.system") == "dgx-b200"
    assert not window.commands.delete.isEnabled()
    window.commands.undo.trigger()
    assert len(document.sized.plan.designs) == 2


def test_workloads_come_and_go(window, answers):
    tab = window.show_tab(Topic.KV_CACHE)
    answers.append("Second bot")
    tab.workloads.add("inference")
    added = window.document.sized.plan.workloads[-1]
    tab.details.tabs.setCurrentIndex(0)
    lines = [row for row in tab.details.worksheet.worksheet.rows if not isinstance(row, str)]
    assert added.id in {line.owner for line in lines} and "serve" not in {line.owner for line in lines}
    answers.append("Helpdesk")
    tab.workloads.rename()
    assert tab.workloads.box.currentText() == "Helpdesk"
    tab.workloads.remove()
    tab.workloads.remove()
    assert tab.add_buttons[0].isVisible() and not tab.answer.isVisible()
    window.commands.undo.trigger()
    assert tab.answer.isVisible()


def test_a_new_pool_opens_its_inputs_under_center_sizing(window, answers):
    answers.append("Teaching")
    window.add_workload("pool")
    tab = window.current_tab()
    assert tab.page.topic is Topic.CENTER
    assert any(
        title.startswith("Teaching: ") and fold.button.isChecked() for title, fold in tab.inputs.form.folds.items()
    )


def test_own_budget_lines_are_priced_and_removed(window, type_in):
    tab, before = window.show_tab(Topic.BUDGET), window.document.sized["budget.capital"]
    (form := tab.own_lines.add(yearly=False)).name.setText("Fire suppression")
    form.accept()
    line = window.document.sized.plan.own_lines[0]
    type_in(window, f"own.{line.id}_price", "50k")
    assert window.document.sized["budget.capital"] >= before + 50_000
    tab.own_lines.remove(line)
    assert window.document.sized["budget.capital"] == before


def test_a_warning_leads_to_its_input(window):
    window.document.edit({"budget.limit": "1000"})
    window.status.warnings.click()
    assert "problem" in window.status.warnings.text() or "warning" in window.status.warnings.text()
    assert "line:budget.limit" in window.status.problems.toHtml()
    window.status.problems.anchorClicked.emit(QUrl("line:budget.limit"))
    assert window.current_tab().page.topic is Topic.BUDGET
    assert window.focusWidget() is window.current_tab().inputs.form.find_field("budget.limit").editor


def test_a_dropped_config_goes_to_the_workload_in_view(qtbot, window, tmp_path):
    (path := tmp_path / "config.json").write_text(json.dumps(LLAMA_8B))
    drop(window, path)
    qtbot.waitUntil(lambda: window.document.sized["train.parameters"] == 8_030_261_248)


def test_an_unknown_family_offers_the_shape_form(window, answers, tmp_path):
    (path := tmp_path / "config.json").write_text(json.dumps({**LLAMA_8B, "model_type": "novel"}))
    window.take_file(path)
    assert "'novel'" in answers.asked[-1] and answers.asked[-1].endswith("Enter a shape")
    assert not window.document.is_modified


def test_a_model_by_size(window, answers):
    answers.append("13B")
    window.models.enter_size()
    assert window.document.sized["train.parameters"] == 13e9


def test_finding_a_line(qtbot, window):
    finder = LineFinder(window, window.document.sized)
    qtbot.keyClicks(finder.words, "site.energy_price")
    assert finder.key == "site.energy_price"


def test_the_theme_is_remembered(window, open_window):
    window.commands._choose_theme("dark")
    theme.apply_theme(False)
    assert open_window().palette().window().color().lightness() < 60
    window.commands._choose_theme("light")


def test_controls_have_accessible_names(window):
    for title in ("Catalog", *(page.topic for page in PAGES)):
        window.show_tab(title)
        for kind in (QLineEdit, QComboBox, QAbstractItemView, QAbstractButton):
            for control in window.findChildren(kind):
                if control.isVisible() and not isinstance(control, QHeaderView):
                    is_part = isinstance(control.parent(), QComboBox | QLineEdit | QAbstractItemView)
                    assert is_part or control.accessibleName() or (kind is QAbstractButton and control.text()), control


def test_the_manual_follows_links_offline(window, tmp_path, monkeypatch):
    monkeypatch.setattr(manual, "DOCS", tmp_path)
    (tmp_path / "README.md").write_text("# Manual\n\n[Words](glossary.md#goodput)\n")
    (tmp_path / "glossary.md").write_text("# Glossary\n\n## Goodput\n\n| a | b |\n|---|---|\n| Useful | time |\n")
    viewer = manual.Manual(window)
    viewer.open_page(manual.CONTENTS)
    viewer.browser.anchorClicked.emit(QUrl("glossary.md#goodput"))
    assert "Useful" in viewer.browser.toPlainText() and "|" not in viewer.browser.toPlainText()
    viewer.open_page("absent.md")
    assert "absent.md" in viewer.browser.toPlainText()


def test_this_pyside_survives_many_signals():
    """PySide6 6.12.0 loses a reference to True on each emit(), and aborts after some hundreds."""
    script = (
        "from PySide6.QtCore import QObject, Signal\n"
        "class Sender(QObject):\n    sent = Signal()\n"
        "sender = Sender()\n"
        "for _ in range(5000): sender.sent.emit()\n"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_on_a_short_screen_the_tabs_scroll_and_the_answer_is_whole(qtbot, open_window, monkeypatch):
    monkeypatch.setattr("planner.gui.widgets.basics.SHORT_SCREEN", 10_000)
    window = open_window()
    window.resize(960, 540)
    answer = window.show_tab(Topic.BUDGET).answer
    labels = [answer.sentence, answer.detail, *(tile.caption for tile in answer.tiles)]
    qtbot.waitUntil(lambda: all(each.height() >= each.heightForWidth(each.width()) for each in labels))
    assert window.height() == 540


@pytest.mark.parametrize("tab", [Topic.CHECKPOINTS, Topic.CENTER])
def test_an_edit_does_not_lay_out_the_tabs_again(qtbot, window, tab):
    """The tab widget answers that by painting everything a second time."""

    class Watcher(QObject):
        requests = 0

        def eventFilter(self, _watched, event):
            self.requests += event.type() is QEvent.Type.LayoutRequest
            return False

    window.show_tab(tab)
    qtbot.wait(50)
    window.tabs.installEventFilter(watcher := Watcher(window))
    window.document.edit({"design.nodes": "16"})
    qtbot.waitUntil(lambda: not window.status.is_busy)
    assert watcher.requests == 0
    assert window.minimumSizeHint().width() >= window.tabs.currentWidget().minimumSizeHint().width() > 500
