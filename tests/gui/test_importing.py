import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from planner.catalog.compute import System
from planner.catalog.library import KINDS
from planner.catalog.models.shape import Model
from planner.catalog.network import Switch
from planner.catalog.user import catalog_file, load_library
from planner.gui.catalog.commands import CatalogActions
from planner.gui.catalog.entry_form import EntryForm
from planner.gui.catalog.updates_review import UpdatesReview
from planner.gui.files.import_dialog import ImportDialog
from planner.gui.files.import_flow import import_file
from planner.studies.reliability import OutageClass
from tests.import_samples import FLEET, INCIDENTS, JOBS, NODES, QUOTE, TRACE, write


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


@pytest.fixture
def opened(qtbot, parent, document, tmp_path):
    def open_dialog(*lines):
        import_file(parent, document, write(tmp_path, *lines))
        qtbot.waitUntil(lambda: parent.findChild(ImportDialog) is not None)
        return settled(qtbot, parent.findChild(ImportDialog))

    return open_dialog


def settled(qtbot, dialog):
    qtbot.waitUntil(lambda: dialog.tally.text() != "Not read yet.")
    return dialog


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


@pytest.mark.parametrize(
    ("lines", "kind"), [(JOBS, "jobs"), (TRACE, "trace"), (("Id,Price", "dgx-h200,5000"), "catalog")]
)
def test_an_import_is_detected_and_is_one_undo_step(opened, document, starter, qtmodeltester, lines, kind):
    dialog = opened(*lines)
    assert (dialog.form.kind, document.sized.plan) == (kind, starter.plan)
    qtmodeltester.check(dialog.rows.model())
    dialog.apply.click()
    assert (document.sized.plan != starter.plan, document.history.count()) == (True, 1)
    document.history.undo()
    assert (document.sized.plan, load_library()[0].own) == (starter.plan, {})
    document.history.redo()
    assert len(load_library()[0].own) == (kind == "catalog")


def test_outages_ask_for_each_thing_that_is_missing(opened, qtbot, document):
    dialog = opened(INCIDENTS[0].replace("Opened", "Reported"), *INCIDENTS[1:])
    assert "no column for “Start”" in dialog.banner.answer.sentence
    choose(dialog.form.column_boxes["start"], "Reported")
    assert "Enter the nodes" in settled(qtbot, dialog).banner.answer.sentence
    for name, text in FLEET.items():
        dialog.form.boxes[name].setText(text)
    qtbot.keyClick(dialog.form.boxes["end"], Qt.Key.Key_Return)
    assert "6/3/2026 is ambiguous" in settled(qtbot, dialog).banner.answer.sentence
    assert not dialog.apply.isEnabled()
    choose(dialog.form.questions["dates"], "mdy")
    assert settled(qtbot, dialog).tally.text() == "Rows: 4 used, 2 skipped"
    dialog.outages.table.selectRow(1)
    dialog.outages.buttons[OutageClass.IGNORE].click()
    settled(qtbot, dialog).apply.click()
    assert document.sized["train.gpu_mtbf"] == 464 * 8 * 3600


@pytest.mark.parametrize("kind", KINDS.values())
def test_an_entry_of_any_kind_can_be_duplicated(parent, document, kind):
    original = document.sized.library.all(kind)[0]
    CatalogActions(parent, document).duplicate(original)
    parent.findChild(EntryForm).save_button.click()
    (copy,) = load_library()[0].own.values()
    names = {"id", "name", "brief_name"}
    assert copy.model_dump(exclude=names) == original.model_dump(exclude=names)
    assert copy.short_name == f"{original.name} (copy)"
    assert not document.is_modified


def test_add_then_delete(parent, document, answers):
    actions = CatalogActions(parent, document)
    actions.add(Switch)
    form = parent.findChild(EntryForm)
    for name, text in {"name": "Our <b>switch", "ports": "2.5", "port_gbit_s": "400"}.items():
        form.fields[name].setText(text)
    assert (form.problem.text()[:6], form.save_button.isEnabled()) == ("Ports:", False)
    form.fields["ports"].setText("64")
    form.save_button.click()
    answers.append("Delete")
    actions.delete(document.sized.library.get(Switch, "our-b-switch"))
    assert load_library()[0].own == {}
    document.history.undo()
    assert document.sized.library.get(Switch, "our-b-switch").ports == 64


def test_every_models_layers_pass_through_the_form_unchanged(parent, document):
    library = document.sized.library
    for model in library.all(Model):
        assert EntryForm(parent, Model, model, library, print, is_new=False).entry is model


def test_a_models_layers_are_edited_field_by_field(parent, document):
    original = document.sized.library.get(Model, "llama-3.1-8b")
    CatalogActions(parent, document).duplicate(original)
    form = parent.findChild(EntryForm)
    editor = form.fields["layers"]
    editor.groups[0].boxes["kv_heads"].setText("4")
    # Keys and values lose four heads of 128 each, in 32 layers of width 4,096.
    assert original.parameters - form.entry.parameters == 2 * 4 * 128 * 32 * 4096
    editor.add_group({"kind": "experts"})
    assert (form.problem.text(), form.entry) == ("Experts, Layers of this kind: must be given.", None)
    editor.remove.click()
    form.save_button.click()
    (saved,) = load_library()[0].own.values()
    assert saved.layers[0].kv_heads == 4


def test_a_refused_save_keeps_the_form_and_the_plan(parent, document, starter):
    CatalogActions(parent, document).edit(starter.parts.first.hardware.system)
    catalog_file(System).parent.mkdir(parents=True)
    catalog_file(System).write_text("format = 9")
    form = parent.findChild(EntryForm)
    form.fields["max_kw"].setText("9")
    form.save_button.click()
    assert "newer format" in form.problem.text()
    assert (form.isVisible(), document.sized.plan, document.history.count()) == (True, starter.plan, 0)


def test_newer_values_are_shown_and_only_the_ticked_are_taken(parent, document, starter):
    system = starter.parts.first.hardware.system
    switch = starter.catalog.get(Switch, system.switch)
    newer = [entry.changed(price_usd=1, price_low_usd=None) for entry in (system, switch)]
    document.set_library(starter.library.with_entries(newer))
    assert document.sized["budget.capital"] == starter["budget.capital"]
    CatalogActions(parent, document).review_updates()
    review = parent.findChild(UpdatesReview)
    review.choices.findItems(switch.name, Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Unchecked)
    promised = review.figures.table_model.rows[0].cells[2].text
    review.take.click()
    assert document.sized.text("budget.capital", 4) == promised != starter.text("budget.capital", 4)
    assert document.sized.catalog.get(Switch, switch.id) == switch


def test_the_form_takes_the_gpus_out_of_a_server_once_both_fields_agree(parent, document):
    library = document.sized.library
    form = EntryForm(parent, System, library.get(System, "l40s-4"), library, print, is_new=False)
    form.fields["accelerator"].setCurrentText("none")
    assert form.entry is None and form.problem.text().startswith("GPUs in a node: must be 0")
    form.fields["gpus_per_node"].setText("0")
    assert (form.entry.accelerator, form.entry.has_gpus) == ("", False)
    cpu = library.get(System, "cpu-64-256")
    assert EntryForm(parent, System, cpu, library, print, is_new=False).entry is cpu


def type_into(qtbot, dialog, place, text):
    qtbot.keyClicks(box := dialog.decisions.editors[place], text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    settled(qtbot, dialog)


def test_a_listing_is_completed_in_its_table_and_is_one_undo_step(opened, qtbot, document, starter):
    dialog = opened(*NODES)
    assert not dialog.apply.isEnabled()
    assert dialog.banner.answer.sentence.endswith("Give the first year of service of groups 1, 2 and 3.")
    choose(dialog.decisions.editors["systems", 2], "none")
    for number in (1, 3):
        type_into(qtbot, dialog, ("years", number), "2025")
    qtbot.keyClicks(dialog.decisions.editors["prices", 1], "200k")
    dialog.apply.click()
    assert document.history.count() == 0
    settled(qtbot, dialog).apply.click()
    assert (len(document.sized.plan.owned), document.sized["owned_a.bill.servers_price"]) == (2, 200_000)
    document.history.undo()
    assert document.sized.plan == starter.plan


def test_a_quotes_lines_are_mapped_in_its_table(opened, qtbot, document):
    dialog = opened(*QUOTE)
    assert dialog.form.boxes["vendor"].placeholderText() == "Birch Ltd"
    choose(dialog.decisions.editors["lines", 7], "servers")
    settled(qtbot, dialog).apply.click()
    assert (document.sized["bill.servers_price"], document.history.count()) == (305_000, 1)


def test_a_file_of_no_known_kind_says_so(opened, qtbot):
    dialog = opened("Name,Colour", "Minutes of the meeting,blue")
    assert "does not recognise" in dialog.banner.answer.sentence and not dialog.apply.isEnabled()
    choose(dialog.form.kind_box, "quote")
    assert "no column" in settled(qtbot, dialog).banner.answer.sentence
