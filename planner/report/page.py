"""A page is one tab's content: its question, answer, charts and tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from enum import Enum, StrEnum, auto

from planner.plan.document import Workload, WorkloadKind
from planner.records import record
from planner.report.charts.kinds import Chart
from planner.sheet import Line, Topic
from planner.sizing.evaluated_design import EvaluatedDesign


class Verdict(StrEnum):
    GOOD = "ok"
    CAUTION = "caution"
    BAD = "problem"


@record
class Figure:
    """A headline number. Selecting it explains `key`."""

    value: str
    caption: str
    key: str = ""


@record
class Answer:
    verdict: Verdict
    headline: str
    """One line, in plain words."""
    figures: Sequence[Figure] = ()
    detail: str = ""
    """What else must be said, warnings and caveats included."""

    @property
    def sentence(self) -> str:
        """Both together, for wherever there is no second line, so that no caveat is dropped."""
        return f"{self.headline} {self.detail}" if self.detail else self.headline


@record
class Cell:
    text: str
    number: float | None = None
    """In base units. It orders the column, and marks the cell as one to right-align."""
    line: Line | None = None
    """The line shown, if any: it can be explained and edited in the window, and is a live reference in Excel."""
    marked: bool = False
    """Stands out: the best of a row, or the choice in force."""


@record
class Row:
    cells: Sequence[Cell]
    changes: Mapping[str, str] = field(default_factory=dict)
    """The edit that adopts this row, such as a runner-up layout."""
    id: str = ""
    """What the row is about, for code that has to find out."""


@record
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    tips: Mapping[int, str] = field(default_factory=dict)
    """What a heading means, by its position, for the window."""


@record
class ChartMaker:
    name: str
    """What `planner export --chart` calls it."""
    make: Callable[[EvaluatedDesign, str], Chart]
    """Takes the workload's id, which is empty on a page about the whole design."""
    slow: bool = False
    """It evaluates other plans, so the window makes it off the GUI thread."""


class TableId(Enum):
    """The tables that the window or an export treats apart."""

    ORDER_LIST = auto()
    GROUPS = auto()
    FLEET_YEARS = auto()
    TENDER = auto()
    CAPITAL = auto()
    BILL = auto()
    CASH_FLOW = auto()


@record
class TableMaker:
    title: str
    make: Callable[[EvaluatedDesign, str], Table]
    id: TableId | None = None
    slow: bool = False
    """It evaluates other plans, so the window makes it off the GUI thread."""


@record
class View:
    """A page's content for one kind of workload, or for the whole design."""

    inputs: Sequence[str]
    """The keys of the inputs, settings and preset menus shown first. `{w}` stands for the workload's id."""
    answer: Callable[[EvaluatedDesign, str], Answer]
    charts: Sequence[ChartMaker] = ()
    tables: Sequence[TableMaker] = ()


@record
class Chapter:
    """A part of a page that only some plans have."""

    title: str
    applies: Callable[[EvaluatedDesign], bool]
    """Whether the window has something to show."""
    is_used: Callable[[EvaluatedDesign], bool]
    """Whether the plan asks for it, so that exports tell it too."""
    sentence: Callable[[EvaluatedDesign], str]
    chart: ChartMaker
    table: TableMaker | None = None
    inputs: Sequence[str] = ()
    chart_caveat: Callable[[EvaluatedDesign], str] | None = None
    """Told with the chart, in place of the page's. The table has its own note."""


@record
class Page:
    topic: Topic
    question: str
    views: Mapping[WorkloadKind | None, View]
    """The key None means that the page is about the whole design."""
    chapters: Sequence[Chapter] = ()

    def chapters_used(self, sized: EvaluatedDesign) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.is_used(sized)]

    def with_chapters(self, view: View, sized: EvaluatedDesign) -> View:
        """With the charts and tables of the chapters that apply."""
        shown = [chapter for chapter in self.chapters if chapter.applies(sized)]
        charts, tables = (each.chart for each in shown), (each.table for each in shown if each.table)
        return replace(view, charts=(*view.charts, *charts), tables=(*view.tables, *tables))

    def subjects(self, sized: EvaluatedDesign) -> list[tuple[Workload | None, View]]:
        """What the page can show for this plan: the whole design, or each workload of its kinds."""
        if None in self.views:
            return [(None, self.views[None])]
        return [(w, self.views[w.kind]) for w in sized.plan.workloads if w.kind in self.views]


def line_cell(sized: EvaluatedDesign, line: Line | str, *, marked: bool = False) -> Cell:
    return Cell(sized.text(line), sized[line], sized.line(line), marked)
