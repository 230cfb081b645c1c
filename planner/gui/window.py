"""The main window. Whatever the first tab does not need is imported when someone asks for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from planner.errors import InputError
from planner.files import read_json_object
from planner.gui import settings
from planner.gui.catalog.model_entry import ModelEntry
from planner.gui.document import Document
from planner.gui.files.open_and_save import PlanFiles, blank
from planner.gui.menus import BRIEF_WORKBOOK, Menus, MenuTargets
from planner.gui.tabs.base import LazyTab
from planner.gui.tabs.overview import OverviewTab
from planner.gui.tabs.workloads import add_named_workload
from planner.gui.widgets import messages
from planner.gui.widgets.basics import is_on_short_screen
from planner.gui.widgets.design_list import DesignSwitcher
from planner.gui.widgets.status_bar import StatusBar
from planner.plan.document import WorkloadKind
from planner.plan.file import PLAN_SIZE_LIMIT, PLAN_SUFFIX
from planner.report.pages.overview.concerns import Study
from planner.sheet import Topic
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.plan_files import catalog_updates
from planner.version import PRODUCT

if TYPE_CHECKING:
    from planner.gui.tabs.compare import CompareTab
    from planner.gui.tabs.page import PageTab

OVERVIEW, CATALOG, COMPARE = "Overview", "Catalog", "Compare"
_PAGE_TOPICS = [topic for topic in Topic if topic is not Topic.DESIGN]
_FIRST_SIZE = QSize(1440, 900)
_FRAME = QSize(8, 40)
"""Room for the title bar and borders, whose size is not known until the window is shown."""


class MainWindow(QMainWindow):
    def __init__(self, document: Document, path: Path | None = None, *, welcomes: bool = False) -> None:
        super().__init__()
        self.document, self._welcomes = document, welcomes
        self.files, self.designs = PlanFiles(self, document, path), DesignSwitcher(self, document)
        self.models = ModelEntry(self, document, self.workload_for_model)
        self.status, self.tabs = StatusBar(document), QTabWidget()
        builders: dict[str, Callable[[], QWidget]] = {
            OVERVIEW: self._overview_tab,
            CATALOG: self._catalog_tab,
            **{topic.value: partial(self._page_tab, topic) for topic in _PAGE_TOPICS},
            COMPARE: self._compare_tab,
        }
        is_short = is_on_short_screen(self)
        self._holders = {title: LazyTab(build, scrolls=is_short) for title, build in builders.items()}
        self.tabs.tabBar().setObjectName("main")
        self.tabs.tabBar().setAccessibleName("Tabs")
        for title, holder in self._holders.items():
            self.tabs.addTab(holder, title)
        self.setCentralWidget(self.tabs)
        self.setStatusBar(self.status)
        self.commands = Menus(self, self._menu_targets())
        self.setAcceptDrops(True)
        geometry = settings.stored().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        self.files.moved.connect(self._show_title)
        self.files.noted.connect(self.status.say)
        self.status.line_wanted.connect(self.reveal)
        self.status.updates.clicked.connect(self.review_updates)
        document.changed.connect(self._show_title)
        document.history.cleanChanged.connect(self._show_title)
        # Comparing with the catalog reads its files, which can wait until the tab is drawn.
        self._update_check = QTimer(self, singleShot=True, interval=400)
        self._update_check.timeout.connect(self.offer_updates)
        document.changed.connect(self._update_check.start)
        self._update_check.start()
        self._show_title()
        self.show_tab(OVERVIEW)

    def show_tab(self, title: str) -> QWidget:
        content = self._holders[title].content()
        self.tabs.setCurrentWidget(self._holders[title])
        return content

    def current_tab(self) -> QWidget:
        return list(self._holders.values())[self.tabs.currentIndex()].content()

    def reveal(self, key: str) -> None:
        """Go to a line, on whichever tab has it. Every page has the hardware's inputs."""
        line, tab = self.document.sized.line(key), self._page_in_view()
        if line.topic is not Topic.DESIGN:
            tab = self._show_page(line.topic)
        elif tab is None or not tab.has_hardware_of(line):
            tab = self._show_page(Topic.CENTER)
        tab.reveal(key)

    def commit_typing(self) -> None:
        """A shortcut or a toolbar button does not take the focus, so what is half typed would be left out."""
        if (editor := self.focusWidget()) is not None:
            editor.clearFocus()
            editor.setFocus()
        self.document.finish_pick()

    def workload_for_model(self) -> str:
        """The workload in view, or else the one that the user picks."""
        tab = self._page_in_view()
        if tab is not None and (shown := tab.workloads.current()) and shown.kind != "pool":
            return shown.id
        workloads = [workload for workload in self.document.sized.plan.workloads if workload.kind != "pool"]
        if not workloads:
            raise InputError("The plan has no training job or inference service. Add one from the Plan menu.")
        position = messages.ask_which(self, "Use the model", "For which workload?", [w.name for w in workloads])
        return "" if position is None else workloads[position].id

    def add_workload(self, kind: WorkloadKind) -> None:
        from planner.gui.tabs.page import workload_kinds
        from planner.report.pages.tab_order import PAGES

        if workload_id := add_named_workload(self, self.document, kind):
            tab = self._show_page(next(page.topic for page in PAGES if kind in workload_kinds(page)))
            tab.workloads.choose(workload_id)

    def start_guide(self) -> None:
        self._open_guide(blank(self.document.sized.library), self.files.new_from_answers, again=False)

    def change_answers(self) -> None:
        def take(sized: EvaluatedDesign) -> bool:
            self.document.apply(sized, "Change the guide's answers")
            return True

        self.commit_typing()
        self._open_guide(self.document.sized, take, again=True)

    def _open_guide(self, start: EvaluatedDesign, take: Callable[[EvaluatedDesign], bool], *, again: bool) -> None:
        from planner.gui.guide import Guide

        guide = Guide(self, start, take, again=again)
        guide.accepted.connect(partial(self.show_tab, OVERVIEW))
        guide.open()

    def new_blank_plan(self) -> None:
        if self.files.new_blank():
            self.show_tab(Topic.FLEET)

    def find_what_to_buy(self) -> None:
        self.commit_typing()
        self._studies().find_designs()
        self.show_tab(COMPARE)

    def show_study(self, study: Study) -> None:
        from planner.gui.tabs.compare import RISK, SIDE_BY_SIDE

        self._studies().show_page(RISK if study is Study.RISK else SIDE_BY_SIDE)
        self.show_tab(COMPARE)

    def rename_plan(self) -> None:
        plan = self.document.sized.plan
        if name := messages.ask_text(self, "Rename the plan", "The name on its workbook and slides", plan.name):
            with messages.refusals_shown(self, "The plan was not renamed."):
                self.document.apply(plan.changed(name=name), "Rename the plan")

    def export(self, kind: str, suffix: str) -> None:
        from planner.gui.files.export_commands import export_in_window

        if path := messages.ask_to_save(self, "Export", kind, suffix, self.files.suggested_path(suffix)):
            export_in_window(self, self.document.sized, path, brief=kind == BRIEF_WORKBOOK)

    def present(self) -> None:
        from planner.gui.presentation import present

        present(self.document, self)

    def import_file(self, path: Path | None = None) -> None:
        from planner.gui.files.import_flow import import_file

        import_file(self, self.document, path)

    def offer_updates(self) -> None:
        self.status.updates.setVisible(any(update.is_newer for update in catalog_updates(self.document.sized)))

    def review_updates(self) -> None:
        from planner.gui.catalog.commands import CatalogActions

        CatalogActions(self, self.document).review_updates()

    def take_file(self, path: Path) -> None:
        """Opens a plan, reads a model's config.json or its folder, and imports anything else."""
        if path.is_dir():
            self.models.open_config(path / "config.json")
        elif path.name.lower().endswith(PLAN_SUFFIX) or (path.suffix.lower() == ".json" and _holds_a_plan(path)):
            self.files.open(path)
        elif path.suffix.lower() == ".json":
            self.models.open_config(path)
        else:
            self.import_file(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if len(urls) == 1 and urls[0].isLocalFile():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        event.acceptProposedAction()
        # Later, since the program that the file came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self.take_file(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.commit_typing()
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.files.drop_copy()
            settings.stored().setValue("geometry", self.saveGeometry())

    def _menu_targets(self) -> MenuTargets:
        return MenuTargets(
            document=self.document,
            files=self.files,
            designs=self.designs,
            models=self.models,
            status=self.status,
            tabs=self.tabs,
            commit_typing=self.commit_typing,
            start_guide=self.start_guide,
            change_answers=self.change_answers,
            new_blank_plan=self.new_blank_plan,
            find_what_to_buy=self.find_what_to_buy,
            import_file=self.import_file,
            export=self.export,
            rename_plan=self.rename_plan,
            add_workload=self.add_workload,
            review_updates=self.review_updates,
            present=self.present,
            reveal=self.reveal,
        )

    def _show_title(self) -> None:
        place = f" ({self.files.path.name})" if self.files.path else ""
        name = f"{self.document.sized.plan.name}{place}".replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – {PRODUCT}")
        self.setWindowModified(self.document.is_modified)

    def _show_page(self, topic: Topic) -> "PageTab":
        return cast("PageTab", self.show_tab(topic))

    def _page_in_view(self) -> "PageTab | None":
        is_page = self.tabs.tabText(self.tabs.currentIndex()) in _PAGE_TOPICS
        return cast("PageTab", self.current_tab()) if is_page else None

    def _studies(self) -> "CompareTab":
        return cast("CompareTab", self._holders[COMPARE].content())

    def _overview_tab(self) -> QWidget:
        tab = OverviewTab(self.document, welcomes=self._welcomes)
        tab.line_wanted.connect(self.reveal)
        tab.study_wanted.connect(self.show_study)
        tab.search_wanted.connect(self.find_what_to_buy)
        tab.guide_wanted.connect(self.start_guide)
        tab.answers_wanted.connect(self.change_answers)
        return tab

    def _page_tab(self, topic: Topic) -> QWidget:
        from planner.gui.tabs.page import PageTab
        from planner.report.pages.tab_order import PAGES

        page = next(page for page in PAGES if page.topic is topic)
        if topic is Topic.FLEET:
            from planner.gui.tabs.fleet import FleetTab

            fleet = FleetTab(self.document, page)
            fleet.search_wanted.connect(self.find_what_to_buy)
        tab = fleet if topic is Topic.FLEET else PageTab(self.document, page)
        tab.line_wanted.connect(self.reveal)
        return tab

    def _catalog_tab(self) -> QWidget:
        from planner.gui.tabs.catalog import CatalogTab

        tab = CatalogTab(self.document)
        tab.line_wanted.connect(self.reveal)
        tab.noted.connect(self.status.say)
        return tab

    def _compare_tab(self) -> QWidget:
        from planner.gui.tabs.compare import CompareTab

        tab = CompareTab(self.document)
        tab.line_wanted.connect(self.reveal)
        return tab


def _holds_a_plan(path: Path) -> bool:
    try:
        return "designs" in read_json_object(path, PLAN_SIZE_LIMIT)
    except InputError:
        return False
