"""One row of the form: a label, an editor, a reset button, and a note on what was typed."""

import math
import re
from contextlib import suppress

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QToolButton, QWidget
from shiboken6 import isValid

from planner.catalog.compute import System
from planner.catalog.library import KINDS
from planner.catalog.models.shape import Model
from planner.errors import InputError
from planner.gui import theme
from planner.gui.catalog.model_entry import ModelEntry
from planner.gui.document import Document
from planner.gui.inputs.editors import Option, OptionBox, SearchBox, ValueEdit
from planner.gui.inputs.gpu_speed import GpuSpeedBox
from planner.gui.widgets.basics import IconButton, column, label, literal, row, set_state, tip
from planner.report.line_names import field_label, group_option
from planner.sheet import Choice, Input, Line, Scope, Setting
from planner.sheet import units as u
from planner.sheet.formatting import UNKNOWN, describe, significant
from planner.sheet.lines import LinkedInput
from planner.sheet.number_style import style_in_force
from planner.sheet.typed_numbers import as_meant, plain_text
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_lines import can_take

_FIGURES = 6
_AUTO = "auto"
_LONGEST_REPEATED_UNIT = 8
"""In letters. "2,000 conversations" does not fit its box, and the label already says it."""
_LABEL_SHARE, _EDITOR_SHARE = 10, 9
_WIDEST_EDITOR = 18
"""In widths of the letter M."""
_NESTED_LAYOUTS = 10
DESIGN_MARK = "◆"


def is_field(line: Line) -> bool:
    return line.settable if isinstance(line, Input) else isinstance(line, Choice | Setting | LinkedInput)


def belongs_to_design(sized: EvaluatedDesign, line: Line) -> bool:
    return line.scope is Scope.DESIGN or line.key in sized.design.values


def reach_of(sized: EvaluatedDesign, line: Line) -> str:
    return "Belongs to this design alone." if belongs_to_design(sized, line) else "Holds for every design of the plan."


def typed_form(value: float, line: Line, currency: str) -> str:
    """The value in the line's own unit, which is also how a bare number is read."""
    if not math.isfinite(value):
        return ""
    if line.unit.dimension and line.unit.money != u.CURRENCY and line.unit is not u.USD:
        return f"{significant(value / line.unit.scale, _FIGURES)} {line.unit.symbol}"
    return describe(value, line.unit, currency, _FIGURES)


def enter(document: Document, key: str, typed: str) -> None:
    """Applies what was typed for a line in a table."""
    sheet = document.sized.sheet
    document.edit({key: as_meant(sheet[key], typed, sheet.currency)})


def reason(problem: InputError, key: str) -> str:
    """A refusal without the key and label that open it, for showing beside the field."""
    message = problem.in_window if problem.key in ("", key) else problem.by_label
    return message[:1].upper() + message[1:]


def refusal(problem: InputError) -> str:
    """For showing under a table, where the line needs its label but not its key."""
    return f"Not changed. {problem.by_label}"


class Field(QWidget):
    selected = Signal(str)

    def __init__(self, document: Document, key: str, editor: ValueEdit | OptionBox, *, wide: bool = False) -> None:
        super().__init__()
        self.document, self.key, self.editor = document, key, editor
        self.caption, self.note = label(wrap=True), label(role="muted", wrap=True)
        self.reset = IconButton("reset", "Reset")
        self.controls: list[QWidget] = [editor, self.reset]
        self._shown: object = None
        self.marks_scope = False
        """For a form that says what the mark means."""
        self.asked_as = ""
        """For a form that has its own words for the line."""
        self._is_named_by_year, self._is_wide = False, wide
        self.caption.setBuddy(editor)
        self.caption.setContentsMargins(0, 0, 3, 0)
        self.setFocusProxy(editor)
        self.reset.setFixedSize(22, 22)
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self._editors = row(editor, self.reset, spacing=2)
        if wide:
            self._editors.setStretch(0, 1)
            self._rows = column(self.caption, self._editors, self.note, spacing=2)
        else:
            self._editors.insertWidget(0, self.caption, _LABEL_SHARE)
            self._editors.setStretch(1, _EDITOR_SHARE)
            self._rows = column(self._editors, self.note, spacing=2)
        self.setLayout(self._rows)
        self.note.hide()
        self.reset.hide()
        editor.committed.connect(self._take_typed)
        editor.focused.connect(self._select)
        self.reset.clicked.connect(self._reset)

    def name_by_year(self) -> None:
        """For one of a row of fields that has the rest of the name above it."""
        self._is_named_by_year = True
        self.caption.setWordWrap(False)
        self.caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("00000"))
        self._editors.setStretch(0, 0)

    def refresh(self) -> None:
        """Touches the widgets only if something about this field has changed, or a note is showing."""
        sized = self.document.sized
        about, line = sized.sheet.menus.get(self.key) or sized.line(self.key), self._line(sized)
        name = self.asked_as or (field_label(sized, about) if isinstance(about, Line) else about.label)
        is_marked = self.marks_scope and len(sized.plan.designs) > 1 and belongs_to_design(sized, line)
        if (state := (self._state(sized), name, is_marked)) == self._shown and self.note.isHidden():
            return
        self._shown = state
        self._say("")
        caption = sized.year_title(line.year or 0) if self._is_named_by_year else name
        self.caption.setText(literal(caption) + f"\N{NO-BREAK SPACE}{DESIGN_MARK}" * is_marked)
        self.editor.setAccessibleName(name)
        self.editor.setAccessibleDescription(f"{about.help} {reach_of(sized, line)}")
        self.reset.setAccessibleName(f"Reset {name}")
        source = f"Source: {sized.source(about)}" if isinstance(about, Line) else ""
        self.setToolTip(tip(about.help, reach_of(sized, line), source))
        self.reset.setVisible(self._is_set(sized))
        self._show(sized)
        self._make_room()

    def commit(self, text: str, *, this_design_only: bool = False) -> bool:
        """`text` is as a plan file has it, whatever the locale. Says whether it was taken."""
        self.document.finish_pick()
        if self.key not in self.document.sized.sheet and self.key not in self.document.sized.sheet.menus:
            return False
        try:
            self.document.edit({self.key: text}, this_design_only=this_design_only)
        except InputError as problem:
            self._show_refusal(problem)
            return False
        self._show_afresh()
        return True

    def _take_typed(self, typed: str) -> None:
        self.commit(typed)

    def _show_refusal(self, problem: InputError) -> None:
        self._say(f"{reason(problem, self.key)} {self._still(self.document.sized)}".strip(), refused=True)

    def _make_room(self) -> None:
        """A value too long for its box takes room from the label, which can wrap."""
        if not self._is_wide and not self._is_named_by_year:
            widest = _WIDEST_EDITOR * self.fontMetrics().horizontalAdvance("M")
            self.editor.setMinimumWidth(min(self.editor.width_of_value(), widest))

    def _show_afresh(self) -> None:
        self._shown = None
        self.refresh()

    def _line(self, sized: EvaluatedDesign) -> Line:
        return sized.line(self.key)

    def _state(self, sized: EvaluatedDesign) -> object:
        line = sized.line(self.key)
        return (line, sized.plain(line), self._is_set(sized), sized.sheet.currency)

    def _show(self, sized: EvaluatedDesign) -> None:
        raise NotImplementedError

    def _is_set(self, sized: EvaluatedDesign) -> bool:
        return self.key in sized.entered

    def _still(self, sized: EvaluatedDesign) -> str:
        return f"Still using {sized.text(self.key, _FIGURES)}." if self.key in sized.sheet else ""

    def _say(self, text: str, *, refused: bool = False) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_state(self.note, "role", "error" if refused else "muted")
        set_state(self.editor, "invalid", refused)

    def _select(self) -> None:
        if self.key in self.document.sized.sheet:
            self.selected.emit(self.key)

    def _reset(self) -> None:
        self.editor.setFocus()
        self.commit("")


class NumberField(Field):
    def __init__(self, document: Document, key: str) -> None:
        self._box = ValueEdit()
        super().__init__(document, key, self._box)
        self._box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._box.reverted.connect(self.refresh)

    def offer_gpus(self) -> None:
        """For a speed relative to H100."""
        self.gpus = GpuSpeedBox(self.document)
        self.gpus.speed_found.connect(self._take_speed)
        self.gpus.refused.connect(lambda text: self._say(text, refused=True))
        self._rows.insertLayout(1, under := row(self.gpus))
        under.setContentsMargins(0, 0, self.reset.width() + self._editors.spacing(), 0)
        self.controls.append(self.gpus)

    def _take_speed(self, speed: float, gpu: str) -> None:
        if self.commit(f"{speed:.3g}"):
            self._say(f"The estimate for {gpu}.")

    def _show(self, sized: EvaluatedDesign) -> None:
        line = sized.line(self.key)
        text = typed_form(sized[line], line, sized.sheet.currency)
        words = re.split("[-/ ]", line.unit.symbol.lower())
        if len(line.unit.symbol) > _LONGEST_REPEATED_UNIT and all(word in line.label.lower() for word in words):
            text = text.removesuffix(f" {line.unit.symbol}")
        if self._is_set(sized) or (isinstance(line, Input) and not line.auto):
            unit = line.unit.label(sized.sheet.currency)
            empty = f"not set ({unit})" if unit and not self._is_named_by_year else "not set"
            self._box.show_value(text, sized.text(line) if sized.is_lacking(line) else empty)
        else:
            shown = text if line.unit.dimension else sized.number(line)
            self._box.show_value("", f"{_AUTO} ({shown or UNKNOWN})")

    def _take_typed(self, typed: str) -> None:
        self.document.finish_pick()
        sheet = self.document.sized.sheet
        if self.key not in sheet:
            return
        try:
            text = as_meant(sheet[self.key], typed, sheet.currency)
        except InputError as problem:
            self._show_refusal(problem)
            return
        if self.commit(text):
            self._say(self._doubt(typed) or self._reading(typed))

    def _doubt(self, typed: str) -> str:
        """Those who are used to writing shares as 0.85 are told at once."""
        sized = self.document.sized
        line = sized.line(self.key)
        if line.unit is not u.FRACTION or "%" in typed or not self._is_set(sized) or not 0 < sized[line] < 0.01:
            return ""
        hundredfold = significant(sized[line] * 10_000)
        return f"Read as {sized.text(line, _FIGURES)}. For {hundredfold}%, type {hundredfold}."

    def _reading(self, typed: str) -> str:
        """Said only when more happened than adding the unit, as when 128k became 131,072."""

        def bare(text: str) -> str:
            return "".join(text.replace(style_in_force().group, "").split()).lstrip("$€£¥₹").casefold()

        shown = self._box.text()
        rest = bare(shown).removeprefix(bare(typed))
        is_plain = bare(shown).startswith(bare(typed)) and not rest[:1].isdigit()
        return "" if is_plain or not shown or not self._is_set(self.document.sized) else f"Read as {shown}."


class LinkedField(NumberField):
    """Its default follows other lines, and stays in sight when it is replaced."""

    def _state(self, sized: EvaluatedDesign) -> object:
        return super()._state(sized), self._default(sized)

    def _default(self, sized: EvaluatedDesign) -> str:
        line = sized.line(self.key)
        assert isinstance(line, LinkedInput)
        return typed_form(sized.computed(line), line, sized.sheet.currency) or UNKNOWN

    def _show(self, sized: EvaluatedDesign) -> None:
        line, default = sized.line(self.key), self._default(sized)
        typed = typed_form(sized[line], line, sized.sheet.currency) if self._is_set(sized) else ""
        self._box.show_value(typed, f"{_AUTO} ({default})")
        is_over_plans = self.key in sized.design.values and self.key in sized.plan.values
        self.reset.setToolTip(tip(f"Reset to {sized.plan.values[self.key] if is_over_plans else default}"))


class RetirementField(LinkedField):
    """The last year of owned nodes. It is the plan's, unless a design retires them in a year of its own."""

    def __init__(self, document: Document, key: str) -> None:
        super().__init__(document, key)
        self.alone = QCheckBox("Another year in this design")
        self.alone.setToolTip(tip("Lets this design retire these nodes earlier or later than the others do."))
        self._rows.insertWidget(1, self.alone)
        self.controls.append(self.alone)
        self.alone.clicked.connect(self._set_alone)

    def _state(self, sized: EvaluatedDesign) -> object:
        return super()._state(sized), self.key in sized.design.values, len(sized.plan.designs)

    def _show(self, sized: EvaluatedDesign) -> None:
        super()._show(sized)
        self.alone.setChecked(self.key in sized.design.values)
        self.alone.setVisible(self.alone.isChecked() or len(sized.plan.designs) > 1)

    def _set_alone(self, is_alone: bool) -> None:
        self.commit(self.document.sized.text(self.key) if is_alone else "", this_design_only=True)
        self.alone.setChecked(self.key in self.document.sized.design.values)


class ChoiceField(Field):
    def __init__(self, document: Document, key: str) -> None:
        self._box = OptionBox()
        super().__init__(document, key, self._box)

    def _is_set(self, sized: EvaluatedDesign) -> bool:
        return self.key in sized.plan.values or self.key in sized.design.values

    def _show(self, sized: EvaluatedDesign) -> None:
        line = sized.line(self.key)
        assert isinstance(line, Choice | Setting)
        options, current = [(word, word) for word in line.options], sized.text(line)
        if isinstance(line, Choice) and line.auto:
            is_set = self._is_set(sized)
            options.insert(0, (_AUTO, _AUTO if is_set else f"{_AUTO} ({current})"))
            current = current if is_set else _AUTO
        self._box.meanings = line.meanings
        self._box.show_options(options, current)


class RunsOnField(Field):
    """Its options are the ids of groups, which are shown by name."""

    def __init__(self, document: Document, key: str) -> None:
        self._box = OptionBox()
        super().__init__(document, key, self._box, wide=True)

    def _is_set(self, sized: EvaluatedDesign) -> bool:
        return self.key in sized.design.values

    def _state(self, sized: EvaluatedDesign) -> object:
        return super()._state(sized), self._options(sized)

    def _options(self, sized: EvaluatedDesign) -> list[Option]:
        line, groups = sized.line(self.key), sized.parts.groups
        assert isinstance(line, Setting)
        return [
            (each, group_option(sized, groups[each]) if each in groups else sized.owner_title(each))
            for each in line.options
        ]

    def _show(self, sized: EvaluatedDesign) -> None:
        self._box.show_options(self._options(sized), str(sized.plain(self.key)))


class PresetField(Field):
    def __init__(self, document: Document, key: str) -> None:
        self._box = OptionBox()
        self._box.setPlaceholderText("Your own values")
        super().__init__(document, key, self._box, wide=True)

    def _line(self, sized: EvaluatedDesign) -> Line:
        """One of those that its presets write."""
        presets = sized.sheet.menus[self.key].presets.values()
        return sized.line(next(key for preset in presets for key in preset.values))

    def _state(self, sized: EvaluatedDesign) -> object:
        return (sized.sheet, sized.preset_in_force(self.key))

    def _show(self, sized: EvaluatedDesign) -> None:
        presets = sized.sheet.menus[self.key].presets
        options = [(name, preset.title) for name, preset in presets.items()]
        self._box.show_options(options, sized.preset_in_force(self.key))


class CatalogField(Field):
    def __init__(self, document: Document, key: str) -> None:
        self._box, self.is_working = SearchBox(self._options), False
        super().__init__(document, key, self._box, wide=True)
        self._box.text_box.reverted.connect(self.refresh)
        if self._setting().catalog_kind == Model.kind:
            self._offer_other_models()

    def commit(self, text: str, *, this_design_only: bool = False) -> bool:
        """Returns before the pick is worked out, and so before any refusal."""
        if self.key not in self.document.sized.sheet:
            return False
        self.document.pick({self.key: text}, self._end_pick)
        self._show_working(True)
        return True

    def _take_typed(self, typed: str) -> None:
        """A model may be given by its size, such as 1,5B."""
        if re.fullmatch(r"[0-9.,]+ ?[A-Za-z]*", typed.strip()) and self._setting().catalog_kind == Model.kind:
            with suppress(InputError):
                typed = plain_text(typed, u.PARAMETERS)
        self.commit(typed)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The sign is painted beside the caption, since a label would have the whole tab laid out and drawn twice."""
        if self.is_working:
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.colours().accent))
                painter.drawText(self.caption.geometry(), Qt.AlignmentFlag.AlignRight, "Working it out…")

    def _show_working(self, is_working: bool) -> None:
        self.is_working = is_working
        self.update(self.caption.geometry())

    def _end_pick(self, refusal: InputError | None) -> None:
        if not isValid(self):
            return
        self._show_working(False)
        if self.key in self.document.sized.sheet:
            typed = self._box.text_box.text()
            self._show_afresh()
            if refusal:
                self._box.text_box.setText(typed)
                self._show_refusal(refusal)
        # Each pass takes a change of size one layout outward. Left to the event loop, they paint the tab twice.
        for _ in range(_NESTED_LAYOUTS):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _setting(self) -> Setting:
        line = self.document.sized.line(self.key)
        assert isinstance(line, Setting)
        return line

    def _options(self) -> list[Option]:
        """A setting's options either narrow the catalog, or add words such as "none" to it."""
        setting, catalog = self._setting(), self.document.sized.catalog
        entries = catalog.all(KINDS[setting.catalog_kind])
        names = {entry.id: entry.name for entry in entries if can_take(setting, entry)}
        retired = [entry.id for entry in entries if isinstance(entry, System) and catalog.no_longer_sold(entry)]
        # The list says so. The box keeps the plain name of the entry in force.
        names |= {
            each: f"{names[each]} (no longer sold)" for each in retired if each in names and each != setting.value
        }
        words = [(option, option) for option in setting.options if option not in names]
        allowed = [option for option in setting.options if option in names]
        ids = dict.fromkeys([*(allowed or names), *([setting.value] if setting.value in names else [])])
        return words + [(entry_id, names[entry_id]) for entry_id in ids]

    def _show(self, sized: EvaluatedDesign) -> None:
        self._box.show_current(self._setting().value, self._setting().shown)

    def _offer_other_models(self) -> None:
        button, menu = IconButton("more", "Use a model that is not listed"), QMenu(self)
        ModelEntry(self, self.document, lambda: self._setting().owner).add_commands(menu)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setFixedSize(self.reset.size())
        self._editors.replaceWidget(self.reset, button)
        self.controls[-1] = button


def make_field(document: Document, key: str) -> Field:
    if key in document.sized.sheet.menus:
        return PresetField(document, key)
    line = document.sized.line(key)
    if isinstance(line, Setting) and line.catalog_kind:
        return CatalogField(document, key)
    if line is document.sized.parts.runs_on.get(line.owner):
        return RunsOnField(document, key)
    if any(group.owned and line is group.span.last_year for group in document.sized.parts.groups.values()):
        return RetirementField(document, key)
    if isinstance(line, Choice | Setting):
        return ChoiceField(document, key)
    field = LinkedField(document, key) if isinstance(line, LinkedInput) else NumberField(document, key)
    if any(line is pool.present_speed for pool in document.sized.parts.pools.values()):
        field.offer_gpus()
    return field
