"""`planner search`: what to buy, and when."""

import argparse
import json
from typing import Any

from planner.commands.plan_options import add_plan_options, sized_from
from planner.commands.tables import table_text
from planner.gc_pause import collector_paused
from planner.report.story.study_caveats import in_a_terminal, on_overspending
from planner.report.studies.search import recommended_table, relaxation_text, search_answer, search_remarks
from planner.sheet import Severity
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import DesignMaker, purchases_of
from planner.studies.limit_changes import Relaxation
from planner.studies.ranking import doubts, errors, standing
from planner.studies.recommendation import Recommendation, recommend
from planner.studies.risk import simulate
from planner.studies.ruled_out import NO_LONGER_SOLD, easiest_relaxation
from planner.studies.search import Candidate, Search, search

_FIELDS = {
    "system": "design.system",
    "nodes": "design.nodes",
    "limit": "site.binding_limit",
    "capital": "budget.capital",
    "total": "budget.total",
    "work_cost": "budget.work_cost",
}
_CONCERNS = {
    "budget.all_priced": "items unpriced",
    "budget.prices_fresh": "old price",
    "demand.all_counted": "demand not all known",
    "site.power_within_limit": "power not tested",
    "site.floor_carries": "floor load",
    "site.rack_can_be_cooled": "rack heat",
}
"""The warnings that may change a ranking, in a few words."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, in base units")


def run(arguments: argparse.Namespace) -> int:
    with collector_paused():
        maker = DesignMaker(sized_from(arguments))
        found = recommend(maker)
        print(
            json.dumps(_single_purchases_json(search(maker)) | _as_json(found)) if arguments.json else _as_text(found)
        )
    return 0


def _as_text(found: Recommendation) -> str:
    rows = [search_answer(found).sentence, *search_remarks(found)]
    if found.passing:
        best = found.designs[0]
        rows += ["", in_a_terminal(best, on_overspending(simulate(best)))]
    rows += ["", table_text(recommended_table(found))]
    if found.ruled_out:
        rows += ["", "Ruled out"]
    for system in found.ruled_out:
        if system.cause != NO_LONGER_SOLD:
            rows.append(f"  {system.system.name} ({system.cause}): {system.detail}")
            rows += [f"    {relaxation_text(system.relaxation)}"] if system.relaxation else []
    if unsold := [system for system in found.ruled_out if system.cause == NO_LONGER_SOLD]:
        rows.append(f"  No longer sold: {', '.join(each.system.id for each in unsold)}. {unsold[0].detail}")
    return "\n".join(rows)


def _as_json(found: Recommendation) -> dict[str, Any]:
    return {
        "advice": " ".join([search_answer(found).sentence, *search_remarks(found)]),
        "recommended": [_recommended_json(found, design) for design in found.designs],
    }


def _recommended_json(found: Recommendation, design: EvaluatedDesign) -> dict[str, Any]:
    budget = design.parts.budget
    return {
        "demand_cost": design.plain(budget.demand_cost.total),
        "purchases": [
            {"system": each.system.id, "nodes": each.nodes, "first_year": each.first_year}
            for each in purchases_of(design)
        ],
        "capital_all_years": design.plain(budget.capital.all_years),
        "share_met": design.plain(design.parts.demand.capacity.share_met),
        "work_cost": design.plain(budget.if_busy.work_cost),
        "standing": standing(design).name.lower(),
        "problems": [finding.message for finding in (*errors(design), *doubts(design))],
        "design": design.design.id if design in found.planned else None,
    }


def _single_purchases_json(found: Search) -> dict[str, Any]:
    return {
        "designs": [_design_json(candidate) for candidate in found.candidates],
        "ruled_out": [{"system": out.system.id, "cause": out.cause, "message": out.detail} for out in found.ruled_out],
        "relax": None if found.candidates else _relaxation_json(easiest_relaxation(found.ruled_out)),
    }


def _design_json(candidate: Candidate) -> dict[str, Any]:
    sized = candidate.sized
    short = [] if candidate.meets_demand else [f"demand is {sized.text(sized.parts.demand.gpus.needed)}"]
    keys = {finding.check.key for finding in sized.problems if finding.severity is Severity.WARNING}
    warnings = [*short, *(words for key, words in _CONCERNS.items() if key in keys)]
    return {name: sized.plain(key) for name, key in _FIELDS.items()} | {"warnings": warnings}


def _relaxation_json(relaxation: Relaxation | None) -> dict[str, Any] | None:
    if relaxation is None:
        return None
    design = relaxation.design
    return {
        "system": design.plain("design.system"),
        "nodes": design.plain("design.nodes"),
        "values": {line.key: design.plain(line) for line in relaxation.limits},
        "message": relaxation_text(relaxation),
    }
