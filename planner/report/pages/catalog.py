"""The Catalog tab's tables and charts: what there is to buy, and how it compares."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

from planner.catalog.compute import Accelerator, System
from planner.catalog.entry import Entry
from planner.catalog.entry_editing import NO_ENTRY, REFERENCES
from planner.catalog.library import Catalog
from planner.catalog.models.formats import BYTES_PER_VALUE
from planner.catalog.models.shape import Model
from planner.formulas.group.hardware import Hardware
from planner.report.charts.kinds import Axis, Chart, Curve, Notice, Plot
from planner.report.charts.palette import Hue
from planner.report.page import Answer, Cell, ChartMaker, Row, Table, Verdict
from planner.report.pages.catalog_words import column_words
from planner.sheet import Confidence, Setting, Source
from planner.sheet import units as u
from planner.sheet.formatting import UNKNOWN, describe, format_number, significant
from planner.sheet.units import Unit
from planner.sizing.evaluated_design import EvaluatedDesign

ESTIMATE_MARK = "≈"
_BILLIONS = Unit("billions", 1e9)
_FLOP_PER_BYTE = Unit("FLOP/B")
_LOG_SPAN = 50
"""Values that differ by more than this factor get a log axis."""

# The passes marked on the roofline, and the tokens that each takes through the weights at once.
_PASSES = (("Writing 1 answer", 1), ("Writing 64 answers", 64), ("Reading 2,048 tokens", 2048))
_ROOFLINE_WIDTH = 8192
"""The side of the weight matrix, as in Llama 3.1 70B."""


@dataclass(frozen=True)
class Attribute:
    """One column of a catalog: a stored field, or a figure computed from the entry."""

    id: str
    label: str
    unit: Unit | None
    value: Callable[[Entry], object]
    """In base units, where there is a unit."""
    source: Callable[[Entry], Source]
    is_year: bool = False
    tip: str = ""

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.unit.symbol})" if self.unit and self.unit.symbol else self.label

    @property
    def is_figure(self) -> bool:
        return self.unit is not None or self.is_year

    def applies_to(self, entry: Entry) -> bool:
        return _applies(self.id, entry)

    def number(self, entry: Entry) -> float:
        value = self.value(entry)
        return float(value) if isinstance(value, int | float) else math.nan

    def cell(self, entry: Entry, *, marked: bool = False) -> Cell:
        value = self.value(entry)
        if not self.is_figure:
            text = ("no", "yes")[value] if isinstance(value, bool) else UNKNOWN if value is None else str(value)
            return Cell(text, marked=marked)
        if value is None:
            return Cell(UNKNOWN if self.applies_to(entry) and not entry.is_lacking(self.id) else NO_ENTRY, math.nan)
        text = format_number(self.number(entry), self.unit) if self.unit else str(value)
        is_estimate = self.source(entry).confidence is Confidence.ESTIMATE
        return Cell(f"{ESTIMATE_MARK} {text}" if is_estimate else text, self.number(entry), marked=marked)


def _applies(field: str, entry: Entry) -> bool:
    return not (isinstance(entry, System) and not entry.has_gpus and field in ("gpus_per_node", "scale_up_domain"))


def _stored(field: str, entry: Entry) -> object:
    if not _applies(field, entry):
        return None
    return entry.base_value(field) if entry.columns()[field].unit else getattr(entry, field)


def _named(field: str, kind: type[Entry], catalog: Catalog, entry: Entry) -> object:
    entry_id = getattr(entry, field)
    return found.name if (found := catalog.find(kind, entry_id)) else entry_id or NO_ENTRY


def _source(field: str, entry: Entry) -> Source:
    return entry.source_of(field)


def _from_shape(id: str, label: str, unit: Unit, compute: Callable[[Model], float]) -> Attribute:
    def source(entry: Entry) -> Source:
        shape = entry.source_of()
        return Source(f"Computed from the shape in {shape.name}", shape.confidence, shape.date)

    return Attribute(id, label, unit, lambda entry: compute(entry) if isinstance(entry, Model) else None, source)


def _cache_per_token(model: Model) -> float:
    return sum(cache.elements / cache.tokens_per_entry for cache in model.caches()) * BYTES_PER_VALUE["bf16"]


_MODEL_FIGURES = (
    _from_shape("shape.parameters", "Parameters", _BILLIONS, lambda model: model.parameters),
    _from_shape("shape.active_parameters", "Active parameters", _BILLIONS, lambda model: model.active_parameters),
    _from_shape("shape.cache", "Cache for each token", u.KB, _cache_per_token),
    _from_shape("shape.state", "State for each conversation", u.MB, lambda model: model.state_bytes),
)
_COLUMN_PLACES = {
    "price_usd": -5,
    "price_date": -4,
    "accelerator": -3,
    "gpus_per_node": -2,
    "legacy": -1,
    "brief_name": 1,
}
"""Columns that move to the front or the back."""
_ACCELERATOR_PLACES = {"vendor": -1, "brief_name": 1}
"""Few are sold on their own, so their prices stay at the back."""
_FIRST_PLOTS = {
    "accelerators": ("memory_gb", "bf16_tflops"),
    "systems": ("max_kw", "price_usd"),
    "models": ("shape.parameters", "shape.cache"),
    "drives": ("capacity_tb", "price_usd"),
    "storage": ("usable_tb", "read_gb_s"),
    "switches": ("port_gbit_s", "price_usd"),
    "guidelines": ("low", "high"),
    "optics": ("rate_gbit_s", "price_usd"),
}
_SURENESS_TIP = "Published by its maker, reported second-hand, an estimate, or entered by you."


def attributes(kind: type[Entry], catalog: Catalog | None = None) -> list[Attribute]:
    """The name first. With a catalog, a field that holds another entry's id gives its name."""

    def reader(field: str) -> Callable[[Entry], object]:
        if catalog and (kind, field) == (System, "legacy"):
            return lambda entry: isinstance(entry, System) and catalog.no_longer_sold(entry)
        target = REFERENCES.get((kind, field))
        return partial(_named, field, target, catalog) if target and catalog else partial(_stored, field)

    name, *stored = (
        Attribute(field, column.label, column.unit, reader(field), partial(_source, field), field == "year")
        for field, column in kind.columns().items()
    )
    places = _ACCELERATOR_PLACES if kind is Accelerator else _COLUMN_PLACES
    stored.sort(key=lambda attribute: places.get(attribute.id, 0))
    return [_worded(kind, each) for each in (name, *(_MODEL_FIGURES if kind is Model else ()), *stored)]


def _worded(kind: type[Entry], attribute: Attribute) -> Attribute:
    label, tip = column_words(kind, attribute.id, attribute.label)
    return replace(attribute, label=label, tip=tip)


def first_plot(kind: type[Entry]) -> tuple[Attribute, Attribute]:
    """The x and y to start from: a pair that says something about the kind, or else its first two figures."""
    figures = {attribute.id: attribute for attribute in attributes(kind) if attribute.unit}
    x, y = _FIRST_PLOTS.get(kind.kind) or list(figures)[:2]
    return figures[x], figures[y]


def entries_in_use(sized: EvaluatedDesign) -> set[tuple[str, str]]:
    """The kind and id of each entry that the design has chosen, and of its groups' systems and GPUs."""
    settings = (line for line in sized.sheet if isinstance(line, Setting) and line.catalog_kind != System.kind)
    systems = [group.hardware.system for group in sized.parts.groups.values() if sized[group.hardware.nodes]]
    return {
        *((line.catalog_kind, line.value) for line in settings),
        *((System.kind, system.id) for system in systems),
        *((Accelerator.kind, system.accelerator) for system in systems),
    }


def catalog_table(kind: type[Entry], entries: Sequence[Entry], sized: EvaluatedDesign) -> Table:
    """One row for each entry, in order. The names of those that the design uses are marked."""
    (name, *rest), in_use = attributes(kind, sized.catalog), entries_in_use(sized)
    rows = []
    for entry in entries:
        source = entry.source_of()
        provenance = (Cell(source.confidence.value), Cell(source.date), Cell(source.name), Cell(entry.id))
        is_used = (entry.kind, entry.id) in in_use
        rows.append(Row([name.cell(entry, marked=is_used), *(each.cell(entry) for each in rest), *provenance]))
    headings = (name.heading, *(each.heading for each in rest), "How sure", "Date", "Source", "Id")
    note, hardware = f"{ESTIMATE_MARK} is an estimate. Bold is in this design.", sized.shown_group.hardware
    if kind is Accelerator and isinstance(hardware, Hardware) and (why := hardware.gpu.entry.why_memory_differs()):
        note += f" {hardware.gpu.entry.short_name}: {why}"
    tips = dict(enumerate((*(each.tip for each in rest), _SURENESS_TIP), 1))
    return Table(kind.title, headings, rows, note, tips)


def side_by_side(entries: Sequence[Entry], catalog: Catalog | None = None) -> Table:
    """One column for each entry. Where figures differ, the largest is marked."""
    rows = []
    for attribute in attributes(type(entries[0]), catalog)[1:]:
        numbers = [attribute.number(entry) if attribute.unit else math.nan for entry in entries]
        known = {number for number in numbers if not math.isnan(number)}
        largest = max(known) if len(known) > 1 else None
        cells = (
            attribute.cell(entry, marked=number == largest) for entry, number in zip(entries, numbers, strict=True)
        )
        rows.append(Row([Cell(attribute.heading), *cells], id=attribute.id))
    note = f"{ESTIMATE_MARK} marks an estimate. Bold is the largest of its row."
    return Table("Side by side", ("", *(entry.name for entry in entries)), rows, note)


def scatter(entries: Sequence[Entry], x: Attribute, y: Attribute, sized: EvaluatedDesign) -> Chart:
    subject = f"{y.label} against {x.label}"
    entries = [entry for entry in entries if x.applies_to(entry) and y.applies_to(entry)]
    known = [entry for entry in entries if not math.isnan(x.number(entry) + y.number(entry))]
    if not known:
        return Notice(subject, "No entry has both figures.")
    in_use, top = entries_in_use(sized), max(known, key=y.number)
    curves = []
    for name, hue, is_used in (("Catalog", Hue.BLUE, False), ("In this design", Hue.ORANGE, True)):
        if group := [entry for entry in known if ((entry.kind, entry.id) in in_use) is is_used]:
            points = ([attribute.number(entry) for entry in group] for attribute in (x, y))
            curves.append(Curve(name, next(points), next(points), hue, "points", [entry.short_name for entry in group]))
    among = f" of the {len(known)} with both figures" * (len(known) < len(entries))
    finding = f"{y.heading}: {top.short_name} is highest{among}, at {y.cell(top).text}"
    return Plot(subject, finding, _axis(x, known), _axis(y, known), curves)


def _axis(attribute: Attribute, entries: Sequence[Entry]) -> Axis:
    numbers = [attribute.number(entry) for entry in entries]
    return Axis(
        attribute.label,
        u.CALENDAR_YEAR if attribute.is_year else attribute.unit or u.RATIO,
        log=0 < min(numbers) * _LOG_SPAN < max(numbers),
    )


def memory_wall(sized: EvaluatedDesign, _workload_id: str = "") -> Chart:
    """The best compute and the best bandwidth to be had by each year, as multiples of the first year's."""
    subject = "Growth of compute and of memory bandwidth"
    dated = [
        (chip.year, chip)
        for chip in sized.catalog.all(Accelerator)
        if chip.year and chip.bf16_tflops and chip.memory_bandwidth_gb_s and chip.status != "announced"
    ]
    years = sorted({year for year, _ in dated})
    if len(years) < 2:
        return Notice(subject, "The catalog needs accelerators of at least two years.")
    curves = []
    for name, field, hue in (
        ("16-bit computing speed", "bf16_tflops", Hue.BLUE),
        ("Memory speed", "memory_bandwidth_gb_s", Hue.ORANGE),
    ):
        best = [max((chip for since, chip in dated if since <= year), key=attrgetter(field)) for year in years]
        growth = [getattr(chip, field) / getattr(best[0], field) for chip in best]
        curves.append(Curve(name, years, growth, hue, labels=[chip.short_name for chip in best]))
    compute, bandwidth = (significant(curve.y[-1], 2) for curve in curves)
    finding = f"Since {years[0]}, computing speed has grown {compute}×, and memory speed {bandwidth}×"
    return Plot(
        subject, finding, Axis("Year", u.CALENDAR_YEAR), Axis(f"Times the best of {years[0]}", log=True), curves
    )


def arithmetic_intensity(tokens: int, width: int = _ROOFLINE_WIDTH) -> float:
    """FLOP for each byte moved when tokens pass through a square BF16 matrix: its weights, their inputs and outputs."""
    return 2 * tokens * width**2 / (BYTES_PER_VALUE["bf16"] * (width**2 + 2 * tokens * width))


def roofline(sized: EvaluatedDesign, _workload_id: str = "") -> Chart:
    """Williams, Waterman and Patterson, 2009: speed is the lesser of the peak and bandwidth times intensity."""
    hardware = sized.shown_group.hardware
    gpu = (hardware if isinstance(hardware, Hardware) else sized.parts.lead).gpu
    name, peak, bandwidth = gpu.entry.short_name, sized[gpu.bf16], sized[gpu.bandwidth]
    subject = f"Speed limit (roofline) of the {name}"
    if not peak * bandwidth > 0:
        return Notice(subject, f"The {name}’s BF16 compute or memory bandwidth is unknown.")
    ridge, marks = peak / bandwidth, [arithmetic_intensity(tokens) for _, tokens in _PASSES]
    corners = [min(marks[0], ridge) / 2, ridge, max(marks[-1], ridge) * 4]

    def reached(intensities: Sequence[float]) -> list[float]:
        return [min(peak, bandwidth * intensity) for intensity in intensities]

    speeds = reached(marks)
    curves = (
        Curve(f"{name}, in 16 bits", corners, reached(corners), Hue.BLUE),
        Curve("Through a 70B model’s weights", marks, speeds, Hue.ORANGE, "points", [label for label, _ in _PASSES]),
    )
    decode, prefill = (describe(speed / peak, u.FRACTION, figures=2) for speed in (speeds[0], speeds[-1]))
    finding = f"Writing one answer can use {decode} of the compute; reading a prompt, {prefill}"
    intensity = Axis("Arithmetic for each byte read", _FLOP_PER_BYTE, log=True)
    return Plot(subject, finding, intensity, Axis("Speed limit", u.TFLOPS, log=True), curves)


def catalog_answer(sized: EvaluatedDesign) -> Answer:
    group, hardware = sized.shown_group, sized.shown_group.hardware
    has = f"{sized.group_title(group)}:" if sized.is_fleet else "This design has"
    if not sized[hardware.nodes]:
        return Answer(
            Verdict.CAUTION, f"{has} no nodes.", detail="Pick a system here, and enter its nodes under Fleet."
        )
    if not isinstance(hardware, Hardware):
        return Answer(Verdict.GOOD, f"{has} {sized.size_text(group)}, with no GPUs.")
    gpu = hardware.gpu
    memory, bandwidth, compute = map(sized.text, (gpu.memory, gpu.bandwidth, gpu.bf16))
    headline = f"{has} {sized.number(hardware.gpus)} × {gpu.entry.short_name}, each with {memory} of usable memory."
    detail = f"Each reads its memory at {bandwidth}, and computes at up to {compute} on 16-bit numbers (BF16)."
    is_known = all(math.isfinite(sized[line]) for line in (gpu.memory, gpu.bandwidth, gpu.bf16))
    return Answer(Verdict.GOOD if is_known else Verdict.CAUTION, headline, detail=detail)


def what_if_summary(base: Accelerator, made: Accelerator) -> str:
    def memory(gpu: Accelerator) -> str:
        bandwidth = describe(gpu.base_value("memory_bandwidth_gb_s") or math.nan, u.GB_PER_S)
        return f"{describe(gpu.memory_gb * u.GB.scale, u.GB)} at {bandwidth}"

    return f"Computed: {memory(made)}. The {base.short_name} has {memory(base)}."


CATALOG_CHARTS: tuple[ChartMaker, ...] = (ChartMaker("memory-wall", memory_wall), ChartMaker("roofline", roofline))
