"""What a job log shows."""

from collections.abc import Mapping

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Notice, Plot, Rule
from planner.report.charts.palette import Hue
from planner.report.imports.figures import counted, described
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.sheet import units as u
from planner.sheet.formatting import grouped, significant
from planner.studies.usage import Usage


def usage_answer(usage: Usage, capacity: float) -> Answer:
    headline = f"Jobs used {_gpu_hours(usage.gpu_time)} GPU-hours"
    headline += f" in {described(usage.span, u.DAY)}" if usage.span else ""
    verdict = Verdict.CAUTION if (usage.mean_gpus or 0) > capacity else Verdict.GOOD
    if usage.peak_gpus is not None:
        verdict = Verdict.GOOD if usage.peak_gpus <= capacity else Verdict.CAUTION
        headline += f", and at most {counted(usage.peak_gpus, 'GPU')} at once"
    detail = f"This design has {counted(round(capacity), 'GPU')} in its first year."
    if usage.runs is not None:
        detail += f" The figures come from {counted(usage.runs, 'job run')}."
    busy_share = usage.mean_gpus / capacity if capacity and usage.mean_gpus is not None else None
    figures = [
        Figure(described(usage.percentile(0.95)), "GPUs suffice 95% of the time"),
        Figure(described(busy_share, u.FRACTION), "of this design’s GPU-hours"),
        Figure(described(usage.mean_wait, u.MINUTE), "average wait to start"),
        Figure(described(usage.node_failures), f"run{'s' * (usage.node_failures != 1)} ended by a node failure"),
        Figure(described(usage.percentile(0.5)), "GPUs suffice half of the time"),
        Figure(described(usage.largest_job), "GPUs in the largest job"),
        Figure(described(usage.long_wait, u.MINUTE), "wait, at most, for 95% of jobs"),
    ]
    if usage.runs is None:
        figures = [Figure(described(usage.mean_gpus), "GPUs in use, on average"), figures[1]]
    if usage.slice_time:
        figures.append(Figure(_gpu_hours(usage.slice_time), "hours on slices of a GPU (MIG), not in the GPU-hours"))
    return Answer(verdict, f"{headline}.", figures, detail)


def usage_charts(usage: Usage, capacity: float) -> list[Chart]:
    if usage.runs is None:
        return []
    subject = "GPUs in use against the design’s capacity"
    demand: Chart = Notice(subject, "The log has no start times, or no run in this period.")
    if usage.profile:
        shares, levels = zip(*usage.profile, strict=True)
        over = max((share for share, level in usage.profile if level > capacity), default=None)
        finding = (
            "This design has enough GPUs" if over is None else f"This design has too few GPUs {over:.0%} of the time"
        )
        demand = Plot(
            subject,
            finding if over != 0 else "This design has too few GPUs only at the peak",
            Axis("Share of the time", u.FRACTION),
            Axis("GPUs in use, at least", u.GPUS),
            [Curve("Imported jobs", shares, levels, Hue.BLUE)],
            [Rule("This design", capacity)],
        )
    if not usage.sizes:
        return [demand]
    heaviest = max(usage.sizes, key=lambda size: size.gpu_time)
    sizes = Bars(
        "GPU-hours by job size",
        f"Jobs of {_size_name(heaviest.most_gpus)} GPU{'s' * (heaviest.most_gpus > 1)} use the most GPU-hours",
        [_size_name(size.most_gpus) for size in usage.sizes],
        Axis("GPU time", u.GPU_HOURS),
        [BarSeries("GPU time", [size.gpu_time for size in usage.sizes], Hue.BLUE)],
        category_label="GPUs in the job",
    )
    return [demand, sizes]


def usage_tables(usage: Usage) -> list[Table]:
    def hours(seconds: float) -> Cell:
        return Cell(_gpu_hours(seconds), seconds)

    def shares(title: str, heading: str, times: Mapping[str, float]) -> Table:
        ranked = sorted(times.items(), key=lambda item: -item[1])
        return Table(title, (heading, "GPU-hours"), [Row([Cell(name), hours(time)]) for name, time in ranked])

    sizes = [
        Row([Cell(_size_name(s.most_gpus)), Cell(grouped(s.runs), s.runs), hours(s.gpu_time)]) for s in usage.sizes
    ]
    tables = [
        Table("Job sizes", ("GPUs in the job", "Runs", "GPU-hours"), sizes),
        shares("Accounts", "Account", usage.by_account),
        shares("GPU types", "Type", usage.by_type),
    ]
    return [table for table in tables if table.rows]


def _gpu_hours(seconds: float) -> str:
    return significant(seconds / u.HOUR.scale, 5)


def _size_name(most: int) -> str:
    return grouped(most) if most <= 2 else f"{grouped(most // 2 + 1)}–{grouped(most)}"
