"""What could go wrong, as far as one design's own sheet tells."""

import math
from collections.abc import Iterable, Iterator
from enum import StrEnum

from planner.records import record
from planner.report.merged_problems import merged
from planner.report.page import Verdict
from planner.report.wording import verdict_of
from planner.sheet import Severity
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import completeness_checks

_GRAVEST_FIRST = (Verdict.BAD, Verdict.CAUTION, None)
_TOLD_BY_A_CAVEAT = "demand.fills_design"


class Study(StrEnum):
    COMPARISON = "Compare"
    RISK = "Risk"


@record
class Concern:
    verdict: Verdict | None
    """None for what is only assumed or uncertain."""
    text: str
    leads_to: str
    """A line's key, or a `Study`."""


def gravest_first(of_outlook: Iterable[Concern], own: Iterable[Concern]) -> list[Concern]:
    return sorted([*of_outlook, *own], key=lambda concern: _GRAVEST_FIRST.index(concern.verdict))


def own_concerns(sized: EvaluatedDesign) -> list[Concern]:
    return [*_failed_checks(sized), *_guessed_loads(sized)]


def findings_shown(sized: EvaluatedDesign) -> list[Finding]:
    """A note counts only if it leaves something out of the cost or of a limit."""
    left_out = completeness_checks(sized)
    shown = (each for each in sized.problems if each.severity is not Severity.NOTE or each.check in left_out)
    return [finding for finding in shown if finding.check.key != _TOLD_BY_A_CAVEAT]


def _failed_checks(sized: EvaluatedDesign) -> Iterator[Concern]:
    for problem in merged(sized, findings_shown(sized)):
        finding, check = problem.finding, problem.finding.check
        text = ": ".join(filter(None, (problem.groups or sized.owner(check), finding.message)))
        line = next(each for each in (sized.first_unknown(check), check.fix, check) if each is not None)
        yield Concern(verdict_of([finding]), text, line.key)


def _guessed_loads(sized: EvaluatedDesign) -> Iterator[Concern]:
    for workload_id, serving in sized.parts.serving.items():
        audience = serving.service.traffic.audience
        if math.isfinite(sized[audience.people]) and audience.busy_share.key not in sized.entered:
            yield Concern(None, people_text(sized, workload_id), audience.busy_share.key)


def people_text(sized: EvaluatedDesign, workload_id: str) -> str:
    audience = sized.parts.serving[workload_id].service.traffic.audience
    return (
        f"{sized.owner_title(workload_id)}: {sized.text(audience.busy_share)} of {sized.text(audience.people)} are "
        f"assumed to use it in the busiest hour, for {sized.text(audience.conversation_time)} each."
    )
