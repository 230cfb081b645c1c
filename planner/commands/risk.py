"""`planner risk`: percentiles over many variations of the plan."""

import argparse
import json
import math
from dataclasses import replace
from datetime import date
from typing import Any

from planner.commands.plan_options import add_plan_options, sized_from
from planner.commands.tables import table_text
from planner.errors import InputError
from planner.report.story.evidence import evidence, on_ranking
from planner.report.story.figure_caveats import Caveat
from planner.report.story.study_caveats import in_a_terminal, on_rivals
from planner.report.studies.risk import RANKS, chances_text, percentile_table, ranges_table, risk_answer
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option, compare
from planner.studies.ranking import ranking_line, servers_priced
from planner.studies.risk import DEFAULT_SAMPLES, DEFAULT_SEED, Risk, chances_of_winning, costs_at_risk, simulate

_RANGES_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--samples", type=int, default=DEFAULT_SAMPLES, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, help="one seed always gives one result")
    parser.add_argument("--compare", action="store_true", help="say how often each design, or renting, is cheapest")
    parser.add_argument("--json", action="store_true", help="print JSON, in base units")


def run(arguments: argparse.Namespace) -> int:
    risk = simulate(sized_from(arguments), arguments.samples, arguments.seed)
    comparison = compare(risk.sized) if arguments.compare else Comparison(risk.sized, [risk.sized])
    chances = chances_of_winning(comparison, risk.samples, risk.seed)
    print(json.dumps(_as_json(risk, chances)) if arguments.json else _as_text(risk, chances_text(comparison, chances)))
    return 0


def _as_text(risk: Risk, chances: str) -> str:
    answer = risk_answer(risk, chances).sentence
    parts = [
        answer,
        in_a_terminal(risk.sized, _against_rivals(risk.sized)),
        table_text(percentile_table(risk, date.today())),
    ]
    ranges = ranges_table(risk.sized, ranking_line(risk.sized))
    if ranges.rows and servers_priced(risk.sized):
        parts.append(table_text(replace(ranges, title="What moves the cost most", rows=ranges.rows[:_RANGES_SHOWN])))
    return "\n\n".join(parts)


def _against_rivals(sized: EvaluatedDesign) -> list[Caveat]:
    try:
        return [*on_rivals(evidence(sized).options), *on_ranking(sized)]
    except InputError as problem:
        return [Caveat(f"The other designs could not be compared: {problem}")]


def _as_json(risk: Risk, chances: dict[Option, float]) -> dict[str, Any]:
    unknown = [] if servers_priced(risk.sized) else costs_at_risk(risk.sized)
    return {
        "samples": risk.samples,
        "seed": risk.seed,
        "percentiles": {
            key: {f"p{rank}": None if spread.line in unknown else _number(spread.percentile(rank)) for rank in RANKS}
            for key, spread in risk.spreads.items()
        },
        "chance_over": {
            breach.limit.given.key: _number(breach.chance) if breach.uncertain else None
            for breach in (risk.budget, risk.power, risk.funds)
        },
        "cheapest": [
            {"design": option.design.id if option else None, "chance": chance} for option, chance in chances.items()
        ],
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
