"""The menus and the toolbar."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QPushButton, QSizePolicy, QTabWidget, QToolButton, QWidget

from planner.catalog.library import CATALOG_DATE
from planner.gui import settings, theme
from planner.gui.catalog.model_entry import ModelEntry
from planner.gui.document import Document
from planner.gui.files.open_and_save import PlanFiles, templates
from planner.gui.tabs.workloads import KIND_NAMES
from planner.gui.widgets import messages
from planner.gui.widgets.basics import IconAction, IconButton, label, literal, row, tip
from planner.gui.widgets.design_list import DesignSwitcher
from planner.gui.widgets.status_bar import StatusBar
from planner.paths import user_folder
from planner.plan.document import WorkloadKind
from planner.version import PRODUCT, __version__

if TYPE_CHECKING:
    from planner.gui.manual import Manual

Keys = QKeySequence.StandardKey
BRIEF_WORKBOOK = "Brief workbook for finance"
EXPORTS = (
    ("Excel workbook", ".xlsx", "Ctrl+E"),
    (BRIEF_WORKBOOK, ".xlsx", ""),
    ("PowerPoint slides", ".pptx", ""),
    ("PDF report", ".pdf", ""),
)
_WIDEST_DESIGN_LIST = 600
_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def apply_chosen_theme() -> None:
    chosen = settings.text("theme")
    theme.apply_theme(chosen == "dark" or (chosen != "light" and theme.system_is_dark()))


@dataclass(frozen=True, kw_only=True)
class MenuTargets:
    """The parts of the window that the menus act on, and what they ask the window itself to do."""

    document: Document
    files: PlanFiles
    designs: DesignSwitcher
    models: ModelEntry
    status: StatusBar
    tabs: QTabWidget
    commit_typing: Callable[[], None]
    start_guide: Callable[[], None]
    change_answers: Callable[[], None]
    new_blank_plan: Callable[[], None]
    find_what_to_buy: Callable[[], None]
    import_file: Callable[[], None]
    export: Callable[[str, str], None]
    rename_plan: Callable[[], None]
    add_workload: Callable[[WorkloadKind], None]
    review_updates: Callable[[], None]
    present: Callable[[], None]
    reveal: Callable[[str], None]


class Menus(QObject):
    def __init__(self, window: QMainWindow, targets: MenuTargets) -> None:
        super().__init__(window)
        self._window, self._targets = window, targets
        self.manual: Manual | None = None
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._plan_menu(bar.addMenu("&Plan"))
        self._design_menu(bar.addMenu("&Design"))
        targets.models.add_commands(bar.addMenu("&Model"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        self._toolbar()
        targets.document.changed.connect(self._follow_document)
        targets.document.history.indexChanged.connect(self._follow_history)
        self._follow_document()
        self._follow_history()

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], keys: Keys | str = "", icon: str = "") -> QAction:
        def triggered() -> None:
            self._targets.commit_typing()
            run()

        action = IconAction(text, menu, icon)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)])
        action.triggered.connect(triggered)
        menu.addAction(action)
        return action

    def _file_menu(self, menu: QMenu) -> None:
        targets, files = self._targets, self._targets.files
        self.new = menu.addMenu("&New")
        self.guide = self._add(self.new, "With the &guide…", targets.start_guide, "Ctrl+G")
        self._add(self.new, "&Blank plan", targets.new_blank_plan, "Ctrl+Shift+N")
        self.new.addSeparator()
        self._starter = self._add(self.new, "Starter", files.new, Keys.New)
        self.new.aboutToShow.connect(self._list_templates)
        self.open = self._add(menu, "&Open…", files.choose_and_open, Keys.Open, "open")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self.save = self._add(menu, "&Save", files.save, Keys.Save, "save")
        self._add(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self.import_file = self._add(menu, "&Import…", targets.import_file, "Ctrl+I", "import")
        self.import_file.setToolTip("Read a node listing, a log, a quote, a price list or an edited workbook")
        self.exports = menu.addMenu("&Export")
        for kind, suffix, keys in EXPORTS:
            self._add(self.exports, f"{kind}…", partial(targets.export, kind, suffix), keys)
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit_menu(self, menu: QMenu) -> None:
        history = self._targets.document.history
        self.undo = self._add(menu, "&Undo", history.undo, Keys.Undo, "undo")
        self.redo = self._add(menu, "&Redo", history.redo, Keys.Redo, "redo")
        menu.addSeparator()
        self._add(menu, "&Find a line…", self._find_line, Keys.Find)

    def _plan_menu(self, menu: QMenu) -> None:
        self._add(menu, "&Rename the plan…", self._targets.rename_plan)
        menu.addSeparator()
        for kind, name in KIND_NAMES.items():
            self._add(menu, f"Add {name}…", partial(self._targets.add_workload, kind))
        menu.addSeparator()
        self.answers = self._add(menu, "Change answers in the &guide…", self._targets.change_answers, "Ctrl+Shift+G")
        self._add(menu, "&Find what to buy", self._targets.find_what_to_buy)
        self._add(menu, "List the &warnings", self._targets.status.show_problems, "F8")
        self._add(menu, "Review newer &catalog values…", self._targets.review_updates)

    def _design_menu(self, menu: QMenu) -> None:
        designs = self._targets.designs
        self.designs = menu
        self._add(menu, "&Add", designs.add)
        self.duplicate = self._add(menu, "D&uplicate", designs.duplicate, "Ctrl+D", "add")
        self.duplicate.setToolTip("Duplicate this design, to try a change beside it (Ctrl+D)")
        self._add(menu, "&Rename…", designs.rename)
        self.delete = self._add(menu, "&Delete", designs.delete)
        menu.addSeparator()
        self.previous = self._add(menu, "&Previous design", partial(designs.step, -1), "Ctrl+[", "previous")
        self.next = self._add(menu, "&Next design", partial(designs.step, 1), "Ctrl+]", "next")
        for action, other in ((self.previous, "Shift+F6"), (self.next, "F6")):
            action.setShortcuts([QKeySequence(other), *action.shortcuts()])
            action.setToolTip(f"{action.iconText()} ({other})")

    def _view_menu(self, menu: QMenu) -> None:
        tabs = self._targets.tabs
        for position in range(tabs.count()):
            self._add(menu, tabs.tabText(position), partial(tabs.setCurrentIndex, position), f"Ctrl+{position + 1}")
        menu.addSeparator()
        self.present = self._add(menu, "&Present", self._targets.present, "F5")
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name, text in _THEMES.items():
            action = group.addAction(self._add(themes, text, partial(self._choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == settings.text("theme", "system"))

    def _help_menu(self, menu: QMenu) -> None:
        self._add(menu, "&Manual", partial(self._open_manual, "README.md"), "F1")
        self._add(menu, "&Glossary", partial(self._open_manual, "glossary.md"))
        menu.addSeparator()
        self._add(menu, "&About", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _toolbar(self) -> None:
        bar = self._window.addToolBar("Toolbar")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.open, self.save, self.undo, self.redo])
        bar.addSeparator()
        chooser, more = QWidget(), IconButton("more", "Add, rename or delete a design")
        chooser.setLayout(row(label("Design"), self._targets.designs))
        # A design is named after its purchases, so the list takes what room there is.
        self._targets.designs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        chooser.setMaximumWidth(_WIDEST_DESIGN_LIST)
        bar.addWidget(chooser)
        bar.addActions([self.previous, self.next, self.duplicate])
        export, present = IconButton("export", "Export", with_text=True), QPushButton("Present")
        for button, menu in ((more, self.designs), (export, self.exports)):
            button.setMenu(menu)
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        bar.addWidget(more)
        imports = QToolButton()
        imports.setDefaultAction(self.import_file)
        imports.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        present.setProperty("role", "primary")
        present.setToolTip("Show the plan full screen (F5)")
        present.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        present.clicked.connect(self.present.trigger)
        right = QWidget()
        right.setLayout(row(None, imports, export, present))
        bar.addWidget(right)

    def _follow_history(self) -> None:
        history = self._targets.document.history
        for action, verb, is_possible, step in (
            (self.undo, "Undo", history.canUndo(), history.undoText()),
            (self.redo, "Redo", history.canRedo(), history.redoText()),
        ):
            action.setEnabled(is_possible)
            action.setText(f"&{verb}: {literal(step)}" if step else f"&{verb}")
            action.setToolTip(tip(f"{verb}: {step}" if step else verb))

    def _follow_document(self) -> None:
        for action in (self.delete, self.previous, self.next):
            action.setEnabled(len(self._targets.document.sized.plan.designs) > 1)

    def _list_templates(self) -> None:
        """Their names are in their files, which are not read until someone looks."""
        if self.new.actions()[-1] is self._starter:
            (name, _), *others = templates()
            self._starter.setText(literal(name))
            for name, path in others:
                self._add(self.new, literal(name), partial(self._targets.files.new, path))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in settings.recent_files():
            self._add(self.recent, literal(str(path)), partial(self._targets.files.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)

    def _find_line(self) -> None:
        from planner.gui.widgets.line_finder import LineFinder

        finder = LineFinder(self._window, self._targets.document.sized)
        if finder.exec() and finder.key:
            self._targets.reveal(finder.key)
        finder.deleteLater()

    def _choose_theme(self, name: str) -> None:
        settings.stored().setValue("theme", name)
        apply_chosen_theme()

    def _open_manual(self, page: str) -> None:
        from planner.gui.manual import Manual

        self.manual = self.manual or Manual(self._window)
        self.manual.open_page(page)

    def _about(self) -> None:
        message = (
            f"Sizes and budgets GPU clusters. The catalog is of {CATALOG_DATE}.\n\n"
            f"Your catalog, settings, autosaves and log are in {user_folder()}.\n\n"
            "MIT licence. It uses Qt and PySide6 under the LGPL, version 3."
        )
        messages.show_note(self._window, f"{PRODUCT} {__version__}", message)
