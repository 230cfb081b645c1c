"""Request traces: what the preview shows, and what the plan takes."""

from pathlib import Path

from planner.importers.apply_to_plan import AppliedImport, with_figures, with_profile
from planner.importers.preview import ImportKind, Preview
from planner.importers.questions import Answers
from planner.importers.services import service_for
from planner.importers.traces.json_lines import MARK
from planner.importers.traces.reading import read_trace
from planner.importers.traces.table import FIELDS
from planner.progress import Progress
from planner.report.imports import trace as report
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.traffic import Traffic

_SERVICE_NAME = "Traced service"


def preview_trace(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    reading = read_trace(path, answers, progress)
    traffic, replay = reading.traffic, reading.traffic.reuse
    facts = {
        "requests": traffic.requests,
        "best_hit_rate": replay and replay.best_hit_rate,
        "curve": [{"capacity_tokens": size, "hit_rate": rate} for size, rate in (replay.curve() if replay else ())],
        "span_seconds": traffic.span,
        "mean_input_tokens": traffic.mean_input,
        "mean_output_tokens": traffic.mean_output,
    }

    def adopt() -> AppliedImport:
        if reading.doubt:
            raise reading.doubt
        return adopt_traffic(sized, traffic, answers.workload)

    notes = ["These cache sizes hold for this traffic only: twice the load needs about twice the cache."]
    if replay is None:
        notes = ["The share of input that is reused stays as it is in the plan."]
    if traffic.busiest_rate is None:
        notes.append("All the requests have one time, so their rate is unknown. The workload keeps its own.")
    charts, tables = report.traffic_charts(traffic), [report.replay_table(replay)] if replay else []
    return Preview(report.traffic_answer(traffic), facts, adopt, reading.ledger, notes, charts, tables, reading.columns)


def adopt_traffic(sized: EvaluatedDesign, traffic: Traffic, workload_id: str = "") -> AppliedImport:
    sized, service = service_for(sized, workload_id, "trace", _SERVICE_NAME)
    rate, conversations, replay = traffic.busiest_rate, traffic.conversations, traffic.reuse
    if rate and conversations is None:
        # Only their ratio is known, so the time between turns stays as near as whole conversations allow.
        conversations = max(round(rate * sized[f"{service.id}.turn_time"]), 1)
    figures: dict[str, float | None] = {
        "input_tokens": max(round(traffic.mean_input), 1),
        "output_tokens": max(round(traffic.mean_output), 1),
        "reuse": replay.best_hit_rate if replay else None,
        "sequences": conversations,
        "turn_time": conversations / rate if conversations and rate else None,
    }
    if replay:
        sized = with_profile(sized, service, replay.curve())
    return with_figures(sized, {f"{service.id}.{name}": value for name, value in figures.items()})


KIND = ImportKind(
    "Request trace",
    "read a request trace (Mooncake, Bailian, Azure, BurstGPT or any table) into load and cache hit rate",
    preview_trace,
    ("workload", "time_unit", "columns", "dates", "decimal"),
    lambda start: f"{MARK}:" in start.replace('" :', '":'),
    FIELDS,
)
