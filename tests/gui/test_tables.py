"""The worksheet, report tables and the Catalog tab."""

import math

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication

from planner.catalog.library import KINDS
from planner.gui.inputs.grouping import TabScope
from planner.gui.widgets import worksheet
from planner.gui.widgets.columns import fitted_widths, stacked_title
from planner.gui.widgets.grid import spreadsheet_text
from planner.gui.widgets.table_model import ReportTableModel
from planner.gui.widgets.table_view import ReportTableView
from planner.gui.widgets.why import explanation_html
from planner.report.page import Cell, Row, Table, line_cell
from planner.sheet import Topic


def column_of(model, column):
    return [model.index(row, column).data() for row in range(model.rowCount())]


def type_over(qtbot, view, index, text):
    view.setCurrentIndex(index)
    view.edit(index)
    editor = view.indexWidget(index)
    editor.selectAll()
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)


def test_the_worksheet_model_keeps_qts_rules(qtmodeltester, starter):
    model = worksheet.WorksheetModel(starter)
    model.show_lines(starter, TabScope(Topic.CHECKPOINTS, "train").lines(starter))
    qtmodeltester.check(model)
    assert model.row_of("train.checkpoint_size") is not None
    model.set_filter("goodput")
    assert model.row_of("train.checkpoint_size") is None and model.row_of("train.goodput") is not None


def test_the_report_model_keeps_qts_rules_and_sorts_unknowns_last(qtmodeltester, starter):
    cells = [Cell("10", 10), Cell("unknown", math.nan), Cell("9", 9), line_cell(starter, "design.nodes")]
    model = ReportTableModel()
    model.set_table(Table("T", ("Name", "Size"), [Row([Cell("x"), cell]) for cell in cells]), starter)
    qtmodeltester.check(model)
    model.sort(1)
    assert column_of(model, 1) == ["8 nodes", "9", "10", "unknown"]
    model.sort(1, Qt.SortOrder.DescendingOrder)
    assert column_of(model, 1) == ["10", "9", "8 nodes", "unknown"]
    model.set_filter("X NODES")
    assert column_of(model, 1) == ["8 nodes"]


def test_copied_text_stays_text():
    assert spreadsheet_text([["=1+1", "-5", "a\tb", "-x"]]) == "'=1+1\t-5\t\"a\tb\"\t'-x\n"


def test_an_override_shows_the_computed_value_and_resets_in_one_click(qtbot, window):
    window.reveal("train.job_mtbf")
    view, computed = window.current_tab().details.worksheet, window.document.sized.text("train.job_mtbf", 4)
    index = view.currentIndex()
    type_over(qtbot, view, index, "3 h")
    qtbot.waitUntil(lambda: window.document.sized["train.job_mtbf"] == 10_800)
    assert index.siblingAtColumn(worksheet.SOURCE).data() == f"{computed} by the formula"
    assert index.data(Qt.ItemDataRole.BackgroundRole) is not None
    view.copy()
    assert "overridden" in QApplication.clipboard().text().splitlines()[1].split("\t")
    reset = view.visualRect(index.siblingAtColumn(worksheet.RESET)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=reset)
    assert not window.document.sized.is_overridden("train.job_mtbf")


def test_a_bad_override_says_why_and_changes_nothing(qtbot, window):
    window.reveal("train.job_mtbf")
    details = window.current_tab().details
    label = window.document.sized.label("train.job_mtbf")
    type_over(qtbot, details.worksheet, details.worksheet.currentIndex(), "3 GB")
    qtbot.waitUntil(lambda: f"{label}: 'GB' is not a unit that fits" in details.note.text())
    assert not window.document.is_modified


def test_a_quote_is_typed_into_the_bill_of_materials(qtbot, window):
    details, item = window.show_tab(Topic.BUDGET).details, window.document.sized.parts.first.capital.bill.items[0]
    titles = [details.tabs.tabText(at) for at in range(details.tabs.count())]
    details.tabs.setCurrentIndex(titles.index("Bill of materials"))
    model = details.table.table_model
    indexes = (model.index(row, at) for row in range(model.rowCount()) for at in range(model.columnCount()))
    type_over(qtbot, details.table, next(index for index in indexes if model.cell(index).line is item.price), "250k")
    qtbot.waitUntil(lambda: window.document.sized[item.price.key] == 250_000)


def test_a_row_with_changes_is_adopted_as_one_step(window):
    details = window.current_tab().details
    details.tabs.setCurrentIndex(1)
    rows = details.table.table_model.rows
    position = max(at for at, row in enumerate(rows) if row.changes)
    changes = rows[position].changes
    details.table.selectRow(position)
    details.adopt.click()
    assert set(changes) <= set(window.document.sized.entered) and window.document.history.count() == 1


def test_why_links_lead_to_feeds_and_back(window):
    window.reveal("design.gpus")
    why = window.current_tab().details.why
    assert "line:design.nodes" in why.text.toHtml()
    why.text.anchorClicked.emit(QUrl("line:design.nodes"))
    assert why.key == "design.nodes"
    why.back.click()
    assert why.key == "design.gpus"


def test_every_line_can_be_explained(qapp, starter):
    assert all(f"Key: {line.key}" in explanation_html(starter, line.key) for line in starter.sheet)


@pytest.fixture
def catalog(window):
    return window.show_tab("Catalog")


def test_every_kind_is_listed_and_plotted(catalog, starter):
    for name, kind in KINDS.items():
        catalog.show_kind(name)
        assert [entry.id for entry in catalog.entries.listed()] == starter.library.ids(kind)
        assert catalog.charts.cards[0].chart is not None
    catalog.kinds.setCurrentRow(len(KINDS))
    assert catalog.hardware.worksheet.worksheet.row_of("design.gpu_memory") is not None


def test_filter_compare_and_use_a_system(qtbot, window, catalog, answers):
    answers.append(0)
    catalog.show_kind("systems")
    entries = catalog.entries
    qtbot.keyClicks(entries.filter, "dgx-b")
    entries.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    names = [entry.name for entry in entries.listed()]
    assert len(names) > 1 and names == sorted(names, reverse=True)
    entries.table.selectAll()
    entries.compare.click()
    assert list(entries.comparison.table_model.table.columns[1:]) == names
    entries.compare.click()
    entries.table.selectRow([entry.id for entry in entries.listed()].index("dgx-b200"))
    chosen = entries.selected()[0]
    assert chosen.source in catalog.provenance.toPlainText()
    entries.use.click()
    assert window.document.sized.plain("design.system") == "dgx-b200"


def test_the_widest_columns_give_way_first_and_figures_never():
    widths, least = [300, 80, 380], [120, 80, 120]
    assert fitted_widths(widths, least, 700) == [300, 80, 320]
    assert fitted_widths(widths, least, 400) == [160, 80, 160]
    assert fitted_widths(widths, least, 200) == least
    assert fitted_widths(widths, least, 1520) == [600, 160, 760]


def test_long_text_wraps_in_a_narrow_table_however_it_is_sorted_or_filtered(qtbot):
    qtbot.addWidget(view := ReportTableView())
    view.resize(400, 400)
    view.show()
    rows = [Row([Cell(name), Cell("$1", 1), Cell(remark)]) for name, remark in (("b", "word " * 30), ("a", "ok"))]
    view.show_table(Table("T", ("Name", "Price", "Remark"), rows))
    usual = view.verticalHeader().defaultSectionSize()
    assert view.horizontalHeader().length() <= view.viewport().width()
    assert view.rowHeight(0) >= view.sizeHintForRow(0) > usual == view.rowHeight(1)
    view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert view.rowHeight(1) > usual == view.rowHeight(0)
    view.set_filter("word")
    assert view.rowHeight(0) > usual
    view.resize(2000, 400)
    assert view.rowHeight(0) == usual


@pytest.mark.parametrize("topic", [Topic.KV_CACHE, Topic.CHECKPOINTS, Topic.CENTER, Topic.BUDGET])
def test_a_tab_opens_on_its_table_and_keeps_it_when_a_figure_is_explained(window, topic):
    tab = window.show_tab(topic)
    assert (opened := tab.details.tabs.currentIndex()) > 0
    tab.answer.tiles[1].click()
    assert (tab.details.why.key, tab.details.tabs.currentIndex()) == (tab.answer.tiles[1].key, opened)


def test_a_long_name_on_the_worksheet_takes_more_lines(qtbot, starter):
    qtbot.addWidget(view := worksheet.WorksheetView(starter))
    view.resize(660, 300)
    view.show()
    lines = sorted(starter.sheet, key=lambda line: len(starter.label(line)))
    view.worksheet.show_lines(starter, {"Lines": [lines[-1], lines[0]]})
    assert view.rowHeight(1) > view.rowHeight(2) == view.rowHeight(0)
    view.worksheet.show_lines(starter, {"Lines": [lines[0], lines[-1]]})
    assert view.rowHeight(2) > view.rowHeight(1) == view.rowHeight(0)


def test_a_catalog_heading_explains_its_term_of_art(catalog):
    model = catalog.entries.table.table_model
    at = next(at for at, heading in enumerate(model.table.columns) if "FP8" in heading)
    assert "number format" in model.headerData(at, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_each_purchase_in_a_designs_title_starts_a_line():
    assert stacked_title("2 × DGX B200 + 3 more in 2029 + 1 more in 2031").splitlines() == [
        "2 × DGX B200",
        "+ 3 more in 2029",
        "+ 1 more in 2031",
    ]
