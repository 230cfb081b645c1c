"""The last slide: all that the others show in red, the open warnings, the small caveats, and what is left out."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from planner.report.page import Table
from planner.report.story.caveat import Caveat, Weight, heaviest_first
from planner.report.story.decision.words import sources, text_row
from planner.report.story.exclusions import IN_BRIEF, exclusions, plant_text
from planner.report.story.figure_caveats import MOSTLY_IDLE, is_failure, overrides, quoted_names, worded
from planner.report.story.pages import NOT_A_QUOTE, PlannedPage, Section
from planner.report.wording import cut_short
from planner.sheet import Severity
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign

_MOST_WARNINGS, _LONGEST = 4, 260
_FAILED, _GRAVE, _WARNING = "Failed check", "Major point", "Warning"
_ON_DEMAND = ("need", "workloads")

_Gathered = Callable[[EvaluatedDesign], Sequence[Caveat]]


def _warnings(sized: EvaluatedDesign) -> list[Finding]:
    return [f for f in sized.problems if f.severity is not Severity.NOTE and not is_failure(f)]


def _open(sized: EvaluatedDesign, caveats: Sequence[Caveat]) -> list[tuple[str, str]]:
    """A warning that the slides show in red is counted once, as that."""
    grave = [caveat.text for caveat in caveats if caveat.grave]
    warned = worded(sized, (finding for finding in _warnings(sized) if finding.check.key != MOSTLY_IDLE))
    kinds = {
        _FAILED: worded(sized, filter(is_failure, sized.problems)),
        _GRAVE: grave,
        _WARNING: [text for text in warned if not _is_quoted(text, grave)],
    }
    return [(kind, text) for kind, texts in kinds.items() for text in texts]


def _is_quoted(text: str, among: Sequence[str]) -> bool:
    return any(each.startswith(text[:_LONGEST]) for each in among)


def _gathered(slides: Sequence[PlannedPage], sized: EvaluatedDesign) -> list[Caveat]:
    return heaviest_first(caveat for slide in slides if slide.may_apply(sized) for caveat in slide.caveats(sized))


def _table(gathered: _Gathered, sized: EvaluatedDesign) -> Table:
    caveats = gathered(sized)
    found = _open(sized, caveats)
    shown = found if len(found) <= _MOST_WARNINGS + 1 else found[:_MOST_WARNINGS]
    rows = [text_row(kind, cut_short(text, _LONGEST)) for kind, text in shown]
    if more := len(found) - len(rows):
        rows.append(text_row("More", f"The notes list {more} more."))
    small = [caveat for caveat in caveats if caveat.home and not any(text == caveat.text for _, text in found)]
    typed = overrides(sized)
    others = {
        "Overridden": f"Entered in place of the computed figure: {quoted_names(sized, typed)}." * bool(typed),
        "Assumed": " ".join(caveat.text for caveat in caveats if caveat.weight is Weight.ASSUMED),
        "Plant": plant_text(sized),
        "Left out": IN_BRIEF,
        "Money": " ".join(caveat.text for caveat in small if caveat.home not in _ON_DEMAND),
        "Demand": " ".join(caveat.text for caveat in small if caveat.home in _ON_DEMAND),
    }
    rows += [text_row(label, text) for label, text in others.items() if text]
    note = f"{NOT_A_QUOTE} Benchmark the real work before buying."
    return Table(_title([kind for kind, _ in found]), ("Subject", "What to know"), rows, note)


def _title(kinds: list[str]) -> str:
    failed, grave, warned = map(kinds.count, (_FAILED, _GRAVE, _WARNING))
    fails = f"{failed} checks fail" if failed > 1 else "One check fails" if failed else "No check fails"
    joint = " and" if failed else ", but"
    warns = f"{warned} warnings are open" if warned > 1 else "one warning is open"
    if grave:
        points = f"{grave} major points" if grave > 1 else "one major point"
        return f"{fails}{joint} {points} could change the decision"
    state = f"{fails}{joint} {warns}" if warned else fails
    return f"{state}; site works, insurance and engineering are not in the cost"


def _notes(gathered: _Gathered, sized: EvaluatedDesign) -> list[str]:
    failed, warned = (
        worded(sized, findings, advice=True) for findings in (filter(is_failure, sized.problems), _warnings(sized))
    )
    causes = worded(sized, _warnings(sized))
    grave = [each.text for each in gathered(sized) if each.grave and each.text not in causes]
    kinds = {_FAILED: failed, _GRAVE: grave, _WARNING: warned}
    minor = worded(sized, (finding for finding in sized.problems if finding.severity is Severity.NOTE), advice=True)
    return [
        "The planner tests the design against the budget, the room and each workload. A failed check rules it out "
        "as it stands; a warning does not. The other slides show failed checks and major points in red.",
        "\n".join(f"{kind}: {text}" for kind, texts in kinds.items() for text in texts),
        "\n".join(["Left out:", *(f"{subject}: {detail}" for subject, detail in exclusions(sized))]),
        "\n".join(["Lesser notes:", *minor]) if minor else "",
        sources(sized, overrides(sized)),
    ]


def after(slides: Sequence[PlannedPage]) -> PlannedPage:
    """It reads these slides' own caveats, so that it cannot disagree with them."""
    section, gathered = Section("open", "Warnings and limits"), lru_cache(maxsize=1)(partial(_gathered, slides))
    return PlannedPage("limits", section, partial(_table, gathered), slow=True, notes=partial(_notes, gathered))
