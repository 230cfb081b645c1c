"""Job logs: what the preview shows, and what the plan takes."""

import math
from pathlib import Path

from planner.errors import InputError
from planner.importers.apply_to_plan import AppliedImport, with_figures, with_new, with_profile
from planner.importers.jobs import sacct
from planner.importers.jobs.formats import TELLING_FIELDS, is_job_log
from planner.importers.jobs.gpu_runs import JobsReading, read_jobs
from planner.importers.preview import ImportKind, Preview
from planner.importers.previews.waits import with_waits
from planner.importers.questions import Answers, BadAnswer, Flag
from planner.importers.tables.times import read_period
from planner.progress import Progress
from planner.report.imports import jobs as report
from planner.report.imports.outages import FEW_FAILURES
from planner.report.page import Answer, Verdict
from planner.sheet.units import DAY
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.usage import Usage

_SHORT_LOG = 28 * DAY.scale


def preview_jobs(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    reading = read_jobs(path, read_period(answers.start, answers.end), answers, progress)
    usage, capacity = reading.usage, sized["site.gpus_1"]
    pool_name = f"{reading.scheduler or 'Logged'} jobs"
    facts = {
        "gpu_hours": usage and usage.gpu_time / 3600,
        "peak_gpus": usage and usage.peak_gpus,
        "node_failures": usage and usage.node_failures,
        "skipped": reading.ledger.skipped,
    }

    def adopt() -> AppliedImport:
        if usage is None:
            raise InputError("The log records no GPUs, so there is nothing to take into the plan.")
        return with_waits(adopt_usage(sized, usage, pool_name), pool_name, reading.runs, usage, progress)

    if usage is None:
        answer = Answer(Verdict.CAUTION, "GPU use is unknown: this log records no GPUs.")
        return Preview(answer, facts, adopt, reading.ledger, columns=reading.columns)
    notes = _notes(reading, usage, answers)
    notes[:0] = _counted_twice(sized, pool_name)
    charts, tables = report.usage_charts(usage, capacity), report.usage_tables(usage)
    answer = report.usage_answer(usage, capacity)
    return Preview(answer, facts, adopt, reading.ledger, notes, charts, tables, reading.columns)


def _counted_twice(sized: EvaluatedDesign, pool_name: str) -> list[str]:
    """A pool that was typed in is often an estimate of the very work that the log records."""
    others = [w for w in sized.plan.workloads if w.kind == "pool" and w.name != pool_name]
    if not others:
        return []
    other = max(others, key=lambda w: (bool(w.profile), sized[f"{w.id}.gpu_time"]))
    origin = (
        "came from another log" if other.profile else f"has {sized.number(f'{other.id}.gpu_time')} GPU-hours a year"
    )
    return [f"This adds to “{other.name}”, which {origin}. If it is the same work, delete that on the Fleet tab."]


def _notes(reading: JobsReading, usage: Usage, answers: Answers) -> list[str]:
    notes = []
    if usage.runs is None:
        notes.append(
            "A report of totals shows no peak, job sizes or waits. Enter the most GPUs at once and the largest job on "
            "the Fleet tab, or import the jobs from sacct. Until then, the peak is only raised to the average."
        )
    elif usage.span and not (answers.start and answers.end):
        notes.append(
            "The period is taken as the first job’s start to the last job’s end. For a true average, give the dates "
            "from and to which the log was exported."
        )
    if usage.span and usage.span < _SHORT_LOG:
        notes.append("The log covers less than four weeks, so a year’s demand drawn from it is rough.")
    if usage.node_failures and usage.node_failures < FEW_FAILURES:
        notes.append("Too few nodes failed here to tell how often they do. Import an outage log for that.")
    if usage.runs and reading.scheduler == sacct.SCHEDULER:
        notes.append("Check that this has everyone’s jobs: with PrivateData=jobs, Slurm shows them only to operators.")
    return notes


def adopt_usage(sized: EvaluatedDesign, usage: Usage, pool_name: str) -> AppliedImport:
    """As a pool workload. Importing again replaces it, unless it has been renamed."""
    if not (usage.runs or usage.gpu_time):
        raise InputError("No run on whole GPUs falls in this period.")
    if usage.mean_gpus is None:
        raise BadAnswer(
            "The log has no start times, so the period that it covers must be given", Flag("--from and --to"), "."
        )
    earlier = [w for w in sized.plan.workloads if (w.kind, w.name) == ("pool", pool_name)]
    sized, pool = (sized, earlier[0]) if earlier else with_new(sized, "pool", pool_name)
    peak = usage.peak_gpus
    if usage.runs is None and sized[f"{pool.id}.peak_gpus"] < usage.mean_gpus:
        peak = math.ceil(usage.mean_gpus)
    figures = {"gpu_time": usage.mean_gpus, "peak_gpus": peak, "largest_job": usage.largest_job}
    return with_figures(with_profile(sized, pool, usage.profile), {f"{pool.id}.{k}": v for k, v in figures.items()})


KIND = ImportKind(
    "Job log",
    "read the accounting of Slurm, PBS, LSF or Grid Engine, or a table of jobs",
    preview_jobs,
    ("start", "end", "columns", "dates", "decimal", "time_unit", "gpus_per"),
    is_job_log,
    TELLING_FIELDS,
)
