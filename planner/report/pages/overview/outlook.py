"""The slow part of the Overview: the other options, and the caveats that the slides also carry."""

from collections.abc import Iterable, Iterator, Sequence

from planner.progress import Progress, ignore_progress
from planner.records import record
from planner.report.charts.kinds import Chart
from planner.report.page import Verdict
from planner.report.pages.overview.concerns import Concern, Study, findings_shown
from planner.report.story import figure_caveats as caveats
from planner.report.story.evidence import evidence
from planner.report.story.study_caveats import on_close_call, on_overspending, on_power, on_rivals
from planner.report.story.vendors import on_new_vendor
from planner.report.studies.comparison.charts import parts_chart
from planner.report.wording import said
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranking_line, ranks_on_demand, servers_priced
from planner.studies.risk import Risk


@record
class Outlook:
    options: Chart
    concerns: Sequence[Concern]


def outlook(sized: EvaluatedDesign, progress: Progress = ignore_progress) -> Outlook:
    found, parts = evidence(sized), sized.parts
    rivals = [*on_rivals(found.options), *on_close_call(found.comparison, found.close_call)]
    progress(0.5)
    # Some caveats quote a check, and every check has its own place in the list.
    quoted = [finding.message for finding in findings_shown(sized)]

    def unsaid(some: Iterable[caveats.Caveat]) -> list[caveats.Caveat]:
        return [caveat for caveat in some if not any(message in caveat.text for message in quoted)]

    by_target: dict[str, Iterable[caveats.Caveat]] = {
        Study.RISK: _risks(found.risk) if servers_priced(sized) else [],
        Study.COMPARISON: [*rivals, *on_new_vendor(sized)],
        parts.demand.capacity.share_met.key: unsaid(caveats.on_demand(sized)),
        parts.budget.capital.all_years.key: unsaid(caveats.on_capital(sized)),
    }
    led = sorted(((c, target) for target, some in by_target.items() for c in some), key=lambda pair: pair[0].weight)
    concerns = [Concern(Verdict.CAUTION if caveat.grave else None, caveat.text, target) for caveat, target in led]
    return Outlook(parts_chart(found.options), concerns)


def _risks(risk: Risk) -> Iterator[caveats.Caveat]:
    yield from (*on_overspending(risk), *on_power(risk))
    sized, line = risk.sized, ranking_line(risk.sized)
    low, high = (risk.spreads[line.key].percentile(rank) for rank in (10, 90))
    if ranks_on_demand(sized) and low < high:
        span = f"{said(sized, low, line)} to {said(sized, high, line)}"
        yield caveats.Caveat(f"In 8 cases of 10, meeting the demand costs {span}.")
