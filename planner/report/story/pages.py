"""What a story is made of. Present, the slide deck and the PDF report all draw these pages."""

from collections.abc import Callable, Sequence
from datetime import date

from planner.records import record
from planner.report.charts.kinds import Chart
from planner.report.charts.scales import is_empty
from planner.report.page import Answer, Figure, Table, Verdict
from planner.report.story.caveat import Caveat, Weight, heaviest_first
from planner.report.story.figure_caveats import failed_checks
from planner.report.wording import cut_short
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.version import PRODUCT, __version__

NOT_A_QUOTE = "This is a planning estimate, not a quote. Confirm prices, power and cooling with vendors and engineers."
VERDICT_WORDS = {Verdict.GOOD: "OK", Verdict.CAUTION: "Caution", Verdict.BAD: "Problem"}
WHOLE_PLAN_INPUTS = ("design.nodes", "demand.growth", "site.energy_price", "budget.limit")
STUDYING = Caveat("Working out the chance of overspending, and how close the other options come…")

_MOST_FAILURES = 3
_LONGEST_FOOTER = 130


@record
class Cover:
    title: str
    subtitle: str
    byline: str
    notice: str = NOT_A_QUOTE


@record
class Summary:
    """Headline figures over a table."""

    figures: Sequence[Figure]
    table: Table


Content = Cover | Summary | Answer | Table | Chart
Caveats = Callable[[EvaluatedDesign], Sequence[Caveat]]


@record
class StoryPage:
    section: str
    content: Content
    caveats: Sequence[Caveat] = ()
    lead: str = ""
    """A sentence or two under the title."""
    notes: Sequence[str] = ()
    """For the speaker: the reasoning and the sources, by paragraph."""
    one_slide: bool = False
    """Its table never runs on to a second slide."""

    @property
    def caveat(self) -> str:
        return " ".join(caveat.text for caveat in self.caveats)

    @property
    def speaker_notes(self) -> list[str]:
        """With the slide's own caveats, for notes that are read apart from it."""
        shown = _listing("On the slide:", self.caveats) * self.one_slide
        return [*self.notes, *[shown] * bool(shown)]


@record
class Section:
    id: str
    """It stays the same when a workload is renamed."""
    title: str
    inputs: Sequence[str] = ()
    """The keys most worth adjusting while its pages show."""
    caveats: Caveats | None = None
    """What a reader of any one of its pages must know. Failed checks come before these, unless this is None."""
    studied: Caveats | None = None
    """More of them, which take a study of other designs or of many cases."""


@record
class PlannedPage:
    """A page before it is made, so that Present makes only the one on screen."""

    name: str
    """Plans keep it, in their choice of slides."""
    section: Section
    make: Callable[[EvaluatedDesign], Content]
    slow: bool = False
    lead: Callable[[EvaluatedDesign], str] | None = None
    notes: Callable[[EvaluatedDesign], Sequence[str]] | None = None
    """Only the slides of the decision have them."""
    applies: Callable[[EvaluatedDesign], bool] | None = None
    """For a slow page."""

    def may_apply(self, sized: EvaluatedDesign) -> bool:
        """False if it is known, without waiting, that a slide of the decision has nothing to say."""
        if self.applies:
            return self.applies(sized)
        return self.slow or self.notes is None or has_something(self.make(sized))

    def told(self, sized: EvaluatedDesign, *, in_haste: bool = False) -> StoryPage:
        """In haste, as under a moving slider, the page says that its studies are still to come."""
        section, content = self.section, self.make(sized)
        if not has_something(content):
            return StoryPage(section.title, content)
        shown = shown_failures(sized) if section.caveats else []
        more = failed_checks(sized)[_MOST_FAILURES:] if shown else []
        for caveat in self.caveats(sized, in_haste=in_haste):
            (more if self._leaves_to_notes(sized, caveat) else shown).append(caveat)
        notes = [*(self.notes(sized) if self.notes and not in_haste else ()), _listing("Also keep in mind:", more)]
        lead = self.lead(sized) if self.lead else ""
        return StoryPage(section.title, content, shown, lead, [note for note in notes if note], self.notes is not None)

    def caveats(self, sized: EvaluatedDesign, *, in_haste: bool = False) -> list[Caveat]:
        """All that bear on its figures, but for the failed checks."""
        section = self.section
        studied = ([STUDYING] if in_haste else section.studied(sized)) if section.studied else []
        own = section.caveats(sized) if section.caveats else []
        return heaviest_first(map(Caveat.for_a_meeting, (*studied, *own)))

    def _leaves_to_notes(self, sized: EvaluatedDesign, caveat: Caveat) -> bool:
        """Not if the slide that would show it has been taken out."""
        if self.notes is None or caveat.home in ("", self.name):
            return False
        return not sized.plan.slides or caveat.home in sized.plan.slides


def _listing(heading: str, caveats: Sequence[Caveat]) -> str:
    return "\n".join([heading, *(caveat.text for caveat in caveats)]) if caveats else ""


def shown_failures(sized: EvaluatedDesign) -> list[Caveat]:
    failed = [caveat.for_a_meeting() for caveat in failed_checks(sized)]
    shown = failed[:_MOST_FAILURES]
    if more := len(failed) - len(shown):
        shown[-1] = Caveat(f"{shown[-1].text} {more} more failed: see the notes.", Weight.FAILED)
    return shown


def has_something(content: Content) -> bool:
    if isinstance(content, Table):
        return bool(content.rows)
    return not (isinstance(content, Chart) and is_empty(content))


def title_of(content: Content) -> str:
    if isinstance(content, Summary):
        return content.table.title
    if isinstance(content, Cover | Table):
        return content.title
    if isinstance(content, Chart):
        return content.subject if is_empty(content) else content.finding
    return content.sentence


def cover(sized: EvaluatedDesign) -> Cover:
    today = date.today()
    return Cover(sized.plan.name, sized.title, f"{today.day} {today:%B %Y} · {PRODUCT} {__version__}")


def footer(sized: EvaluatedDesign, fits: Callable[[str], bool] = lambda text: len(text) <= _LONGEST_FOOTER) -> str:
    """The design is named in full or not at all, since a part of its name is the name of another design."""
    plan, notice = cut_short(sized.plan.name, 50), "A planning estimate, not a quote"
    return next(filter(fits, (f"{plan} · {sized.title} · {notice}", f"{plan} · {notice}")), notice)
