"""Accelerators, the systems that hold them, and memory technologies. Every link rate is one way."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from planner.catalog.entry import Amount, Column, Entry, Positive, Priced, Whole
from planner.sheet import Fact, estimate
from planner.sheet import units as u
from planner.sheet.formatting import describe
from planner.sheet.units import Unit

_MIB = Unit("MiB", 2**20, u.DATA)
_DRIVER_RESERVE = 0.65 * u.GIB.scale
"""What nvidia-smi lists and a framework does not get: 0.46 to 1.05 GiB on the seven GPUs with both figures."""
_SAME_MEMORY = 0.005


class Product(Priced):
    brief_name: Annotated[str, Column("Short name")] = Field(default="", max_length=200)
    """Where the name is too long for a chart. Empty if it is not."""

    @property
    def short_name(self) -> str:
        return self.brief_name or self.name


class Accelerator(Product):
    kind = "accelerators"
    title = "Accelerators"

    vendor: Annotated[str, Column("Vendor")] = ""
    year: Annotated[Whole | None, Column("Year")] = None
    memory_gb: Annotated[Positive, Column("Memory", u.GB)]
    memory_bandwidth_gb_s: Annotated[Amount, Column("Memory bandwidth", u.GB_PER_S)] = None
    bf16_tflops: Annotated[Amount, Column("BF16, dense", u.TFLOPS, may_lack=True)] = None
    fp8_tflops: Annotated[Amount, Column("FP8, dense", u.TFLOPS, may_lack=True)] = None
    fp4_tflops: Annotated[Amount, Column("FP4, dense", u.TFLOPS, may_lack=True)] = None
    power_w: Annotated[Amount, Column("Power", u.WATT)] = None
    status: Annotated[str, Column("Status")] = ""
    memory_type: Annotated[str, Column("Memory type")] = ""
    visible_memory_gib: Annotated[Amount, Column("Memory that frameworks see", u.GIB)] = None
    driver_memory_mib: Annotated[Amount, Column("Memory that the driver lists", _MIB)] = None
    fp64_vector_tflops: Annotated[Amount, Column("FP64 vector", u.TFLOPS)] = None
    fp64_matrix_tflops: Annotated[Amount, Column("FP64 matrix", u.TFLOPS, may_lack=True)] = None
    fp16_tflops: Annotated[Amount, Column("FP16, dense, where it lacks BF16", u.TFLOPS)] = None
    measured_bf16_tflops: Annotated[Amount, Column("BF16 matrix multiply, measured", u.TFLOPS)] = None
    matrix_share: Annotated[Amount, Column("Share of peak, where none is measured", u.FRACTION)] = None
    training_gain: Annotated[Positive, Column("Training gain beyond its rates", u.RATIO)] = 1
    scale_up_link: Annotated[str, Column("Scale-up link")] = ""
    scale_up_gb_s: Annotated[Amount, Column("Scale-up rate", u.GB_PER_S)] = None
    host_link: Annotated[str, Column("Host link")] = ""
    host_link_gb_s: Annotated[Amount, Column("Host link rate", u.GB_PER_S)] = None
    coherent_host: Annotated[bool, Column("Coherent with host memory")] = False
    routing_us: Annotated[Amount, Column("Routing a layer of experts", u.MICROSECOND)] = None
    """Given only for GPUs whose serving speed has been compared with measured runs."""
    collective_share: Annotated[Positive | None, Column("Collectives' rate, NVIDIA's as 1", u.RATIO)] = None
    lacks: tuple[str, ...] = ()
    """The fields of the number formats that it cannot compute in. Any other field with no figure is unknown."""

    @field_validator("lacks")
    @classmethod
    def _names_formats(cls, lacks: tuple[str, ...]) -> tuple[str, ...]:
        formats = [name for name, column in cls.columns().items() if column.may_lack]
        if not set(lacks) <= set(formats):
            raise ValueError(f"may name only {', '.join(formats)}")
        return lacks

    def is_lacking(self, field: str) -> bool:
        return field in self.lacks and getattr(self, field) is None

    def why_memory_differs(self) -> str:
        """Why software sees more or less than the label says. Empty where the two read the same."""
        label, usable = self.memory_gb * u.GB.scale, self.usable_memory().value or 0
        if abs(usable / label - 1) < _SAME_MEMORY:
            return ""
        both = f"The label says {describe(label, u.GB)}, and software sees {describe(usable, u.GB)}"
        if usable > label:
            return f"{both}: it is the same memory, since the label's “GB” are the 7% larger GiB."
        return f"{both}: the rest is held back, as for the driver, error correction or a CPU that shares it."

    def routing_time(self) -> Fact:
        if self.routing_us is not None:
            return self.fact("routing_us")
        with_fp4, without = (13, 50) if self.vendor == "NVIDIA" else (44, 120)
        time = (with_fp4 if self.fp4_tflops else without) * u.MICROSECOND.scale
        return Fact(time, estimate("That of the nearest GPU that was measured"), entry=self.id)

    def collectives(self) -> Fact:
        if self.collective_share is not None:
            return self.fact("collective_share")
        if self.vendor == "NVIDIA":
            return Fact(1, estimate("NVIDIA's are the yardstick"), entry=self.id)
        return Fact(0.5, estimate("That of the AMD GPUs that were measured"), entry=self.id)

    def usable_memory(self) -> Fact:
        """Labels are GiB on some GPUs and GB on others, so a measured figure is used wherever there is one."""
        if self.visible_memory_gib:
            return self.fact("visible_memory_gib")
        if listed := self.base_value("driver_memory_mib"):
            return Fact(
                listed - _DRIVER_RESERVE,
                estimate("The driver's total, less its usual reserve", self.date),
                entry=self.id,
            )
        basis = "The label read as decimal GB, which errs safe by up to 7%"
        return Fact(self.base_value("memory_gb"), estimate(basis, self.date), entry=self.id)


class System(Product):
    """A server or a rack. Power, height, weight and price are for the unit sold; a rack's node is one tray."""

    kind = "systems"
    title = "Systems"

    accelerator: Annotated[str, Column("Accelerator")] = ""
    """Empty for a CPU-only node."""
    gpus_per_node: Annotated[int, Field(ge=0, le=10**9), Column("GPUs a node", u.COUNT)]
    nodes_per_unit: Annotated[Whole, Column("Nodes a unit", u.COUNT)] = 1
    max_kw: Annotated[Amount, Column("Design power", u.KW)] = None
    typical_kw: Annotated[Amount, Column("Typical power", u.KW)] = None
    idle_kw: Annotated[Amount, Column("Idle power", u.KW)] = None
    cooling: Annotated[Literal["air", "liquid"], Column("Cooling")] = "air"
    height_u: Annotated[Amount, Column("Height", u.RACK_UNITS)] = None
    weight_kg: Annotated[Amount, Column("Weight", u.KG)] = None
    scale_up_domain: Annotated[Whole, Column("Scale-up domain", u.GPUS)] = 1
    cpu_cores: Annotated[Whole | None, Column("CPU cores a node", u.COUNT)] = None
    host_memory_gb: Annotated[Amount, Column("Host memory a node", u.GB)] = None
    host_bandwidth_gb_s: Annotated[Amount, Column("Host memory bandwidth", u.GB_PER_S)] = None
    host_memory_type: Annotated[str, Column("Host memory type")] = ""
    """The id of an entry of `Memory`. Empty if it is unknown."""
    memory_channels: Annotated[Whole | None, Column("Memory channels a node", u.COUNT)] = None
    local_nvme_tb: Annotated[Amount, Column("Local NVMe a node", u.TB)] = None
    drive_bays: Annotated[int | None, Field(ge=0, le=10**9), Column("Drive bays a node", u.COUNT)] = None
    """For data drives, filled or not. Boot drives are apart."""
    compute_ports: Annotated[Whole | None, Column("Compute ports a node", u.COUNT)] = None
    compute_port_gbit_s: Annotated[Amount, Column("Compute port rate", u.GBIT_PER_S)] = None
    storage_ports: Annotated[Whole | None, Column("Storage ports a node", u.COUNT)] = None
    storage_port_gbit_s: Annotated[Amount, Column("Storage port rate", u.GBIT_PER_S)] = None
    peak_kw: Annotated[Amount, Column("Electrical peak", u.KW)] = None
    liquid_share: Annotated[float | None, Field(ge=0, le=1), Column("Heat to liquid", u.FRACTION)] = None
    switch: Annotated[str, Column("Usual compute switch")] = "qm9700"
    spines_per_leaf: Annotated[Amount, Column("Spines a leaf, rack-scale", u.RATIO)] = None
    cores_per_rack: Annotated[Amount, Column("Core switches a rack, rack-scale", u.RATIO)] = None
    racks_per_pod: Annotated[Whole | None, Column("Racks in a scalable unit", u.COUNT)] = None
    legacy: Annotated[bool, Column("No longer sold")] = False
    """`Catalog.no_longer_sold` also looks at the accelerator."""

    @field_validator("gpus_per_node")
    @classmethod
    def _agrees_with_accelerator(cls, gpus: int, info: ValidationInfo) -> int:
        accelerator = info.data.get("accelerator")
        if accelerator and not gpus:
            raise ValueError("must be at least 1 with an accelerator. A CPU-only node names none")
        if accelerator == "" and gpus:
            raise ValueError("must be 0 with no accelerator. Name the accelerator, or enter 0 for a CPU-only node")
        return gpus

    @property
    def has_gpus(self) -> bool:
        return self.gpus_per_node > 0

    @property
    def rack_scale(self) -> bool:
        return self.nodes_per_unit > 1


class Memory(Entry):
    kind = "memory"
    title = "Memory and links"

    family: Annotated[str, Column("Family")] = ""
    per: Annotated[str, Column("Figures are for one")] = ""
    bandwidth_gb_s: Annotated[Amount, Column("Bandwidth", u.GB_PER_S)] = None
    direction: Annotated[str, Column("Bandwidth counts")] = ""
    capacity_gb: Annotated[Amount, Column("Largest capacity", u.GB)] = None
    dimm: Annotated[bool, Column("Sold as DIMMs")] = False
    """If so, it can be picked for a node, and its bandwidth and capacity are those of one channel."""
    price_ratio: Annotated[Amount, Column("Price over a DDR5 RDIMM's", u.RATIO)] = None
    power_w_per_tb: Annotated[Amount, Column("Power", u.WATT.per(u.TB))] = None
    rate_gt_s: Annotated[Amount, Column("Pin rate", Unit("GT/s"))] = None
    width_bits: Annotated[Whole | None, Column("Width", u.count_of("bits"))] = None
    year: Annotated[Whole | None, Column("Year")] = None
    status: Annotated[str, Column("Status")] = ""
