"""Outage logs: what the preview shows, and what the plan takes."""

from pathlib import Path

from planner.errors import InputError
from planner.importers.apply_to_plan import AppliedImport, with_figures
from planner.importers.outages import FIELDS, read_outages
from planner.importers.preview import ImportKind, Preview
from planner.importers.questions import Answers
from planner.progress import Progress
from planner.report.imports import outages as report
from planner.sheet.value_text import read_value
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.reliability import Reliability


def preview_outages(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    reading = read_outages(path, answers)
    found, gpus = reading.reliability, fleet_gpus_per_node(sized, answers.gpus_per_node)
    planned = next((sized[f"{w.id}.gpu_mtbf"] / gpus for w in sized.plan.workloads if w.kind == "training"), None)
    return Preview(
        report.reliability_answer(found),
        {"failures": found.failures, "node_mtbf": found.node_mtbf, "skipped": reading.ledger.skipped},
        lambda: adopt_reliability(sized, found, gpus),
        reading.ledger,
        [
            "A node that was taken out of service need not have stopped a job, so jobs may fail less often than this. "
            f"One GPU is taken to run {gpus:g} times as long between failures as one node."
        ],
        report.reliability_charts(found, planned),
        columns=reading.columns,
        outages=reading.outages,
    )


def adopt_reliability(sized: EvaluatedDesign, found: Reliability, gpus_per_node: float) -> AppliedImport:
    """The hardware is shared, so every training workload takes the rate."""
    if not found.node_mtbf:
        raise InputError("With no failure, or no time up, there is no failure rate to take into the plan.")
    low, high = found.interval
    figures = {
        f"{workload.id}.gpu_mtbf{end}": value * gpus_per_node
        for workload in sized.plan.workloads
        if workload.kind == "training"
        for end, value in (("", found.node_mtbf), (".low", low), (".high", high))
        if value
    }
    if not figures and found.repair_time is None:
        raise InputError("The plan has no training workload to take the failure rate.")
    return with_figures(sized, {**figures, "demand.repair_time": found.repair_time})


def fleet_gpus_per_node(sized: EvaluatedDesign, typed: str) -> float:
    line = sized.line("design.gpus_per_node")
    return read_value(line, typed, sized.sheet.currency) if typed.strip() else sized[line]


KIND = ImportKind(
    "Outages",
    "read node events from sacctmgr, or an incident table",
    preview_outages,
    ("nodes", "start", "end", "gpus_per_node", "classes", "columns", "dates", "decimal"),
    fields=FIELDS,
)
