"""The first step: the servers that the user owns, typed, pasted or imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QWidget

from planner.catalog.compute import System
from planner.errors import InputError
from planner.gui.document import Document
from planner.gui.guide.step import Questions, Step, plain_button
from planner.gui.inputs.editors import Option, SearchBox, ValueEdit
from planner.gui.widgets.basics import IconButton, label, row, set_state
from planner.report.assumed import about_equipment
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_editing import (
    Column,
    GroupRow,
    change_groups,
    column_lines,
    paste_groups,
    suggested_row,
    typed_row,
)
from planner.sizing.group_removal import remove_groups
from planner.sizing.parts import GroupParts

_HEADINGS = {
    Column.SYSTEM: "Kind of server",
    Column.NODES: "How many",
    Column.FIRST_YEAR: "In use since",
    Column.LAST_YEAR: "Last year of use",
}
_NUMBER_WIDTH = 110
_STORAGE = "Fast shared storage that you have (0 if none)"


class ServerRow:
    """One owned group. With none yet, picking a system adds it."""

    def __init__(self, step: "EquipmentStep") -> None:
        self.group_id = ""
        self.system, self.remove = SearchBox(step.systems), IconButton("close", "Remove these servers")
        self.numbers: dict[Column, ValueEdit] = {column: ValueEdit() for column in list(_HEADINGS)[1:]}
        self.editors: dict[Column, SearchBox | ValueEdit] = {Column.SYSTEM: self.system, **self.numbers}
        for column, editor in self.editors.items():
            editor.setAccessibleName(_HEADINGS[column])
            editor.committed.connect(partial(step.change, self, column))
        for box in (self.system.text_box, *self.numbers.values()):
            box.reverted.connect(step.refresh)
        for box in self.numbers.values():
            box.setFixedWidth(_NUMBER_WIDTH)
        self.remove.clicked.connect(lambda: step.remove(self))

    def show_group(self, sized: EvaluatedDesign, group: GroupParts | None) -> None:
        self.group_id = group.id if group else ""
        system = group.hardware.system if group else None
        self.system.show_current(system.id if system else "", system.short_name if system else "")
        self.system.text_box.setPlaceholderText("Type or pick, such as DGX A100")
        self.remove.setEnabled(group is not None)
        for column, box in self.numbers.items():
            if group is None:
                box.show_value("")
                continue
            line = column_lines(group)[column]
            text = sized.number(line) if column is Column.NODES else sized.text(line)
            box.show_value(text if line.key in sized.entered else "", f"auto ({text})")
        for editor in self.editors.values():
            set_state(editor, "invalid", False)


class EquipmentStep(Step):
    name, question = "What you have", "What do you have today?"
    advice = "One row for each kind of GPU server that you own, then your storage. If you own neither, skip this step."

    def __init__(self, draft: Document) -> None:
        super().__init__(draft, about_equipment)
        self.rows: list[ServerRow] = []
        self.paste, self.note = plain_button("Paste from a spreadsheet"), label(role="muted", wrap=True)
        self.paste.setToolTip("Copy rows with a system, a number of servers and a year, then press this")
        self.listing = self.import_button("Import a list of nodes…")
        self.listing.setToolTip("The output of sinfo, scontrol, nvidia-smi or kubectl")
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        for place, heading in enumerate(_HEADINGS.values()):
            self._grid.addWidget(label(heading, "muted"), 0, place)
        self.storage = Questions(draft)
        self.storage.setContentsMargins(0, 10, 0, 0)
        self.hold(self._grid, self.note, row(self.paste, self.listing, None), self.storage)
        self.paste.clicked.connect(self._paste)

    def refresh(self) -> None:
        sized = self.draft.sized
        groups = [*(sized.parts.groups[each.id] for each in sized.plan.owned), None]
        while len(self.rows) < len(groups):
            self.rows.append(made := ServerRow(self))
            for place, widget in enumerate((*made.editors.values(), made.remove)):
                self._grid.addWidget(widget, len(self.rows), place)
        for place, each in enumerate(self.rows):
            each.show_group(sized, groups[place] if place < len(groups) else None)
            for widget in (*each.editors.values(), each.remove):
                widget.setVisible(place < len(groups))
        key = sized.parts.site.gear.fast_storage_owned.key
        self.storage.ask([key], {key: _STORAGE})
        self._say("")

    def controls(self) -> list[QWidget]:
        editors = (editor for each in self.rows for editor in each.editors.values())
        return [*editors, self.paste, self.listing, *self.storage.editors(), *(each.remove for each in self.rows)]

    def systems(self) -> list[Option]:
        systems = self.draft.sized.catalog.all(System)
        return sorted(((each.id, each.short_name) for each in systems), key=lambda option: option[1].casefold())

    def change(self, server: ServerRow, column: Column, typed: str) -> None:
        sized = self.draft.sized
        with self._refusing(server.editors[column]):
            if server.group_id:
                changed = GroupRow({column: typed}, server.group_id)
            elif not typed.strip():
                self.refresh()
                return
            elif column is Column.SYSTEM:
                numbers: dict[Column, str] = {
                    each: box.text() for each, box in server.numbers.items() if box.text().strip()
                }
                changed = GroupRow({**suggested_row(sized, owned=True).texts, column: typed, **numbers})
            else:
                raise InputError("Pick the kind of server for this row too.")
            self.draft.apply(change_groups(sized, [typed_row(sized, changed)])[0], "Change the servers")
            self.refresh()

    def remove(self, server: ServerRow) -> None:
        with self._refusing():
            self.draft.apply(remove_groups(self.draft.sized, [server.group_id]), "Remove servers")

    def _paste(self) -> None:
        from planner.importers.pasted_groups import read_pasted

        sized = self.draft.sized
        with self._refusing():
            pasted = read_pasted(QGuiApplication.clipboard().text(), sized, len(sized.plan.owned), 0)
            start = suggested_row(sized, owned=True).texts
            rows = [replace(each, texts={Column.KIND: start[Column.KIND], **each.texts}) for each in pasted.rows]
            changed, ids = paste_groups(sized, rows)
            if not all(changed.parts.groups[each].owned for each in ids):
                raise InputError("Some of these rows are purchases. Paste only the servers that you own.")
            self.draft.apply(changed, "Paste servers")
            self._say(f"Not read: {', '.join(pasted.unused)}." if pasted.unused else "")

    @contextmanager
    def _refusing(self, editor: QWidget | None = None) -> Iterator[None]:
        try:
            yield
        except InputError as problem:
            self._say(problem.in_window, refused=True)
            if editor is not None:
                set_state(editor, "invalid", True)

    def _say(self, text: str, *, refused: bool = False) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_state(self.note, "role", "error" if refused else "muted")
