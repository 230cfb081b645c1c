"""What checkpoints get from the storage: a published result if one is picked, or else a share of its rating."""

from planner.catalog.storage import CheckpointResult, Io500Result
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import Fact, Line, Scope, Section, Severity, estimate, known_or
from planner.sheet import units as u


@line_group
class Delivered:
    write: Line
    read: Line
    client_rate: Line
    measured_size: Line
    io500: Io500Result | None


def delivered(s: Section, picker: Picker, read: Line, write: Line) -> Delivered:
    mlperf = picker.optional_entry(
        s, "mlperf_result", "MLPerf Storage result", CheckpointResult,
        "Use this result's measured durations for checkpoints, in place of the rated speed.",
    )
    io500 = picker.optional_entry(
        s, "io500_result", "IO500 result", Io500Result, "Use this result's easy rates, if no MLPerf result is picked."
    )
    share = s.input(
        "durable_share", "Share of its rating that storage delivers", u.FRACTION, 0.75,
        "A checkpoint waits until it is safely written, which is slower than the vendor's rating.",
        positive=True, maximum=1, between=(0.5, 0.9),
        source=estimate("IBM's MLPerf Storage v2.0 result is 76% of its rating"), scope=Scope.DESIGN,
    )
    client = s.input(
        "client_rate", "Most that one node's file system client moves", u.GB_PER_S, 14,
        "File system clients seldom fill a node's links.",
        positive=True, between=(6, 40), source=estimate("MLPerf Storage checkpoint results: 4 to 42 GB/s a host"),
        scope=Scope.DESIGN,
    )

    def measured(
        name: str, label: str, unit: u.Unit, result: CheckpointResult | Io500Result | None, field: str
    ) -> Line:
        return s.fact(
            f"measured_{name}", label, unit, result.fact(field) if result else Fact(None, estimate()),
            "From the result picked, or from your own test.",
        )

    size = measured("size", "Size of the measured checkpoint", u.GB, mlperf, "size_gb")
    write_time, read_time = (
        measured(f"{way}_time", f"Measured time to {way} it", u.SECOND, mlperf, f"{way}_s") for way in ("write", "read")
    )
    write_rate, read_rate = (
        measured(f"{way}_rate", f"Measured {way} rate", u.GB_PER_S, io500, f"easy_{way}_gib_s")
        for way in ("write", "read")
    )
    durable = s.line(
        "durable_write", "Durable write rate", u.GB_PER_S,
        known_or(size / write_time, known_or(write_rate, write * share)),
        "The rate at which storage writes data safely. It is the measured rate where there is one.",
    )
    sustained = s.line(
        "sustained_read", "Sustained read rate", u.GB_PER_S,
        known_or(size / read_time, known_or(read_rate, read * share)),
        "The rate at which storage can keep reading. It is the measured rate where there is one.",
    )
    s.check(
        "measured_is_bought", "The storage bought can write as fast as assumed", known_or(durable - write, 0) <= 0,
        "Checkpoints are assumed to write at {0}, and the storage in the budget is rated for {1}.",
        durable, write, severity=Severity.WARNING, advice="Add blocks, or enter that system's quote.",
    )
    return Delivered(durable, sustained, client, size, io500)
