"""A general pool of GPU work, given as hours and a read rate."""


from collections.abc import Sequence

from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.sheet import (
    Check,
    Expr,
    Line,
    Preset,
    Section,
    Severity,
    published,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

GPU_HOURS_A_YEAR = u.Unit("GPU-h/year", u.HOUR.scale / u.YEAR.scale)
"""Its base unit is the number of GPUs that are busy on average."""

_MLPERF = "MLPerf Storage: batch × sample size ÷ compute time"
_READ_RATES = {
    "unet3d-h100": ("3D U-Net on H100", 3.177),
    "unet3d-b200": ("3D U-Net on B200", 6.335),
    "unet3d-a100": ("3D U-Net on A100", 1.614),
    "cosmoflow-h100": ("CosmoFlow on H100", 0.808),
    "resnet50-h100": ("ResNet-50 on H100", 0.205),
    "retinanet-b200": ("RetinaNet on B200", 0.163),
}


@line_group
class Pool:
    s: Section
    work: Expr
    """The H100s that it would keep busy."""
    busy_gpus: Line
    peak_gpus: Line
    largest_job: Line
    present_speed: Line
    read: Line
    within_group: Check

    def needed(self, utilisation: Line) -> Expr:
        """In H100s. Jobs need more GPUs than they keep busy."""
        return self.work / utilisation


def _present_speed(s: Section, owned: Sequence[Hardware]) -> Line:
    name, label = "present_speed", "Speed of today's GPUs, relative to H100"
    help = "Of those on which the hours were counted. Faster GPUs do the same work in fewer hours."
    if not owned:
        return s.input(name, label, u.RATIO, 1, help, positive=True)
    gpus = total(each.gpus for each in owned)
    mean = total(when(each.gpus > 0, each.gpus * each.relative_speed, 0) for each in owned) / gpus
    return s.linked_input(
        name, label, u.RATIO, when(gpus > 0, mean, 1), f"{help} By default, the mean of the GPUs that you own.",
        minimum=0.001,
    )


def gpu_pool(
    s: Section, design_gpus: Line, largest_group: Line, relative_speed: Line, owned: Sequence[Hardware]
) -> Pool:
    """A pool spreads over all groups, though each of its jobs stays within one."""
    hours = s.input(
        "gpu_time", "GPU-hours a year", GPU_HOURS_A_YEAR, 100_000,
        "The hours that this work takes on the GPUs that run it today.",
    )
    peak = s.input(
        "peak_gpus", "Most GPUs at once", u.GPUS, 16, "The GPUs that this work uses at its busiest time.", maximum=1e7
    )
    largest_job = s.input(
        "largest_job", "GPUs of the largest job", u.GPUS, 8, "The most GPUs that one job takes.", maximum=1e7
    )
    mean = s.line(
        "mean_gpus", "GPUs busy on average", u.Unit("GPUs"), hours, "The GPU-hours over the hours of a year.",
        settable=False,
    )
    s.check(
        "peak_covers_mean", "The most GPUs at once are no fewer than the mean", peak >= mean,
        "{0} keeps {1} busy on average, so the most at once cannot be {2}.",
        hours, mean, peak, severity=Severity.WARNING, fix=peak, advice="Raise it, or check the hours.",
    )
    rate = s.input(
        "read_rate", "Storage read rate of each GPU", u.GB_PER_S, 0.205,
        "The rate of data from storage that keeps one GPU busy.",
        source=published(f"{_MLPERF}, for ResNet-50 on H100", "2024"),
    )
    presets = {
        name: Preset(title, {rate.key: f"{gb_s} GB/s"}, published(f"{_MLPERF}, for {title}"))
        for name, (title, gb_s) in _READ_RATES.items()
    }
    s.presets(
        "reads_like", "Take the read rate from a benchmark", presets,
        "Fills in the read rate of an MLPerf Storage workload.",
    )
    speed = _present_speed(s, owned)
    busy = s.line(
        "design_gpu_time", "GPU-hours on this design", GPU_HOURS_A_YEAR,
        hours * speed / relative_speed,
        "The same work, at this design's speed.",
    )
    reading = s.line(
        "reading_gpus", "GPUs reading at once", u.GPUS, smallest(peak, design_gpus),
        "The most GPUs at once, but no more than the design has.",
    )
    within_group = s.checked_while(largest_group > 0).check(
        "within_design", "A group of nodes has the largest job's GPUs", largest_job <= largest_group,
        "The pool's largest job needs {0} and the largest group of nodes has {1}.",
        largest_job, largest_group, fix=largest_job, advice="Add nodes.",
    )
    read = s.line(
        "read", "Read rate of the pool", u.GB_PER_S, reading * rate,
        "What this work reads from storage at its busiest time.",
    )
    return Pool(s, hours * speed, busy, reading, largest_job, speed, read, within_group)
