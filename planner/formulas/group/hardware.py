"""A group's hardware, as figures that every other worksheet draws on."""


import math

from planner.catalog.compute import Accelerator, System
from planner.formulas.group.dimms import Dimms, node_dimms
from planner.formulas.group.fabric_memory import FabricMemory, fabric_memory
from planner.formulas.group.flash import Flash, node_flash
from planner.formulas.group.host import Host, host_tier
from planner.formulas.group.relative_speed import Rates, relative_speed
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import (
    Input,
    Line,
    Scope,
    Section,
    Severity,
    Topic,
    ceil,
    constant,
    equal,
    estimate,
    known_or,
    smallest,
)
from planner.sheet import units as u

MOST_NODES = 200_000
LINK_EFFICIENCY = 0.7
REFERENCE_GPU = "h100-sxm"
"""Work is counted in hours of this GPU, so that designs can be compared on it."""


@line_group
class Chip:
    entry: Accelerator
    memory: Input
    bandwidth: Line
    bf16: Line
    fp8: Line
    fp4: Line
    matrix_rate: Line


@line_group
class Gpu(Chip):
    relative_speed: Line
    speed_factor: Input


@line_group
class Ports:
    compute_ports: Line
    compute_port_rate: Line
    storage_ports: Line
    storage: Line


@line_group
class Links(Ports):
    domain: Line
    scale_up: Line
    network: Line
    efficiency: Line


@line_group
class NodeHardware:
    """What any node has, with GPUs or without."""

    system: System
    nodes: Input
    nodes_per_unit: Line
    units: Line
    gpus_per_node: Line
    gpus: Line
    relative_speed: Line
    dimms: Dimms
    flash: Flash
    links: Ports


@line_group
class Hardware(NodeHardware):
    """Nodes with GPUs, which workloads can run on."""

    links: Links
    gpu: Gpu
    host: Host
    fabric_memory: FabricMemory | None


def group_hardware(s: Section, picker: Picker, system: System | None = None) -> NodeHardware:
    """The system is the group's own pick. One that is given only stands in for a group, and so has no nodes."""
    s, count = s.under("Cluster", Topic.DESIGN), 0 if system else 8
    system = system or picker.entry(s, "system", "System", System, "dgx-h200", "The kind of server or rack.")
    nodes = s.input(
        "nodes", "Nodes", u.NODES, count,
        "Servers, or the trays of a rack-scale system. Enter 0 for none.",
        maximum=MOST_NODES, scope=Scope.DESIGN,
    )
    per_node = s.fact(
        "gpus_per_node", "GPUs in a node", u.GPUS, system.fact("gpus_per_node"),
        "GPUs in one server or tray.",
        required=system.has_gpus,
    )
    per_unit = s.fact(
        "nodes_per_unit", "Nodes in a unit sold", u.NODES, system.fact("nodes_per_unit"),
        "One for a server; the trays of a rack-scale system.",
        required=True,
    )
    gpus = s.line("gpus", "GPUs", u.GPUS, nodes * per_node, "All the GPUs of this group of nodes.")
    units = s.line(
        "units", "Servers or racks to buy", u.COUNT, ceil(nodes / per_unit), "Rack-scale systems come in whole racks."
    )
    s.check(
        "whole_units", "The nodes fill whole units", equal(units * per_unit, nodes),
        "This system is sold in racks of {0}. With {1} you pay for trays that go unused.",
        per_unit, nodes, severity=Severity.WARNING, fix=nodes,
    )
    s.check(
        "gpus_tie", "The GPUs are those of the nodes", equal(gpus, nodes * per_node),
        "The GPUs are overridden to {0}, while power and cost follow the nodes.",
        gpus, severity=Severity.WARNING, fix=nodes, advice="Change the nodes instead.",
    )
    size = (system, nodes, per_unit, units, per_node, gpus)
    if not system.has_gpus:
        speed = s.line(
            "relative_speed", "Speed relative to H100", u.RATIO, 0, "CPU nodes do no GPU work.", settable=False
        )
        dimms = node_dimms(s.under("Host memory"), picker, system, nodes > 0)
        ports = _ports(s.under("Links"), system)
        flash = node_flash(s.under("Local flash"), system, picker, nodes > 0, per_node)
        return NodeHardware(*size, speed, dimms, flash, ports)
    accelerator = picker.get(Accelerator, system.accelerator)
    chip = _chip(s.under("One GPU"), accelerator)
    dimms = node_dimms(s.under("Host memory"), picker, system, nodes > 0)
    host = host_tier(s.under("Host memory"), picker, dimms, accelerator, per_node)
    links = _links(s.under("Links"), system, accelerator, per_node, host)
    gpu = _with_speed(s.under("Speed relative to H100"), chip, links, picker.get(Accelerator, REFERENCE_GPU))
    flash = node_flash(s.under("Local flash"), system, picker, nodes > 0, per_node)
    attached = fabric_memory(s.under("Fabric-attached memory"), picker, nodes, per_node, links.scale_up)
    return Hardware(*size, gpu.relative_speed, dimms, flash, links, gpu, host, attached)


def _chip(s: Section, entry: Accelerator) -> Chip:
    memory = s.fact(
        "gpu_memory", "Memory of one GPU", u.GB, entry.usable_memory(),
        entry.why_memory_differs() or "What software sees, which may differ from the label.",
        required=True,
    )
    bandwidth = s.fact(
        "gpu_bandwidth", "Memory bandwidth of one GPU", u.GB_PER_S, entry.fact("memory_bandwidth_gb_s"),
        "The peak rate of one GPU's memory.",
    )
    bf16, fp8, fp4 = (
        s.fact(
            f"{name}_peak", f"{name.upper()} peak compute", u.TFLOPS, entry.fact(f"{name}_tflops"),
            "The most arithmetic that one GPU can do in this number format. It is the dense rate; vendors often "
            "quote the higher sparse one.",
        )
        for name in ("bf16", "fp8", "fp4")
    )
    measured = s.fact(
        "matrix_rate", "BF16 matrix multiply, measured", u.TFLOPS, entry.fact("measured_bf16_tflops"),
        "The best rate that a large matrix product reaches.",
    )
    share = s.input(
        "matrix_share", "Share of peak where none is measured", u.FRACTION, entry.matrix_share or 0.7,
        "Stands in for a measured matrix rate. It is that of the nearest sibling, where the GPU has one.",
        positive=True, maximum=1, scope=Scope.DESIGN,
        source=entry.source_of("matrix_share") if entry.matrix_share else estimate("Measured GPUs reach 51% to 87%"),
    )
    peak = bf16 if entry.fp16_tflops is None else s.fact(
        "fp16_peak", "FP16 peak compute", u.TFLOPS, entry.fact("fp16_tflops"),
        "It stands in for BF16, which this GPU lacks.",
    )
    matrix_rate = s.line(
        "own_matrix_rate", "BF16 matrix rate", u.TFLOPS, known_or(measured, share * peak),
        "Every speed starts from this, since GPUs reach very different shares of their peaks.",
        settable=False,
    )
    return Chip(entry, memory, bandwidth, bf16, fp8, fp4, matrix_rate)


def _with_speed(s: Section, chip: Chip, links: Links, reference: Accelerator) -> Gpu:
    reference_rate = s.fact(
        "reference_matrix_rate", "H100's measured matrix rate", u.TFLOPS, reference.fact("measured_bf16_tflops"),
        "Other GPUs' arithmetic is measured against this.",
    )
    reference_bandwidth = s.fact(
        "reference_bandwidth", "H100's memory bandwidth", u.GB_PER_S, reference.fact("memory_bandwidth_gb_s"),
        "Other GPUs' memory bandwidth is measured against this.",
    )
    entry, reference_link = chip.entry, constant(reference.scale_up_gb_s or math.nan, u.GB_PER_S)
    link = links.scale_up * links.efficiency * (entry.collectives().value or 1)
    eight_bit_gain = smallest(known_or(chip.fp8 / chip.bf16, 1), 2)
    own = Rates(chip.matrix_rate, eight_bit_gain, chip.bandwidth, link, entry.training_gain)
    yardstick = Rates(reference_rate, 2, reference_bandwidth, reference_link * LINK_EFFICIENCY, 1)
    speed = relative_speed(s, entry, own, yardstick, is_reference=entry.id == reference.id)
    return Gpu(**vars(chip), relative_speed=speed.ratio, speed_factor=speed.error)


def _ports(s: Section, system: System) -> Ports:
    ports = s.fact(
        "compute_ports", "Compute ports of a node", u.COUNT, system.fact("compute_ports"),
        "One for each rail of the compute fabric.",
    )
    port_rate = s.fact(
        "compute_port_rate", "Compute port rate", u.GBIT_PER_S, system.fact("compute_port_gbit_s"),
        "The rate of one port on the compute fabric, in one direction and in bits.",
    )
    storage_ports = s.fact(
        "storage_ports", "Storage ports of a node", u.COUNT, system.fact("storage_ports"),
        "Ports that reach shared storage.",
    )
    storage_port_rate = s.fact(
        "storage_port_rate", "Storage port rate", u.GBIT_PER_S, system.fact("storage_port_gbit_s"),
        "The rate of one port to storage, in one direction and in bits.",
    )
    storage = s.line(
        "storage_link", "Storage link of a node", u.GB_PER_S,
        storage_ports * storage_port_rate,
        "The line rate, which file systems do not reach.",
    )
    return Ports(ports, port_rate, storage_ports, storage)


def _links(s: Section, system: System, gpu: Accelerator, per_node: Line, host: Host) -> Links:
    domain = s.fact(
        "scale_up_domain", "GPUs joined by fast links (scale-up domain)", u.GPUS, system.fact("scale_up_domain"),
        "The GPUs that NVLink or its like joins directly, without the network.",
        required=True,
    )
    own_link = s.fact(
        "scale_up_link", "Scale-up link rate", u.GB_PER_S, gpu.fact("scale_up_gb_s"),
        "The rate of NVLink or its like, in one direction. Vendors usually quote both directions summed.",
    )
    scale_up = s.line(
        "scale_up_rate", "Scale-up rate for each GPU", u.GB_PER_S, known_or(own_link, host.link),
        "GPUs with no scale-up link talk over PCIe.",
    )
    ports = _ports(s, system)
    network = s.line(
        "network_rate", "Compute fabric rate for each GPU", u.GB_PER_S,
        ports.compute_ports * ports.compute_port_rate / per_node,
        "One way, in bytes, like the scale-up rate.",
    )
    efficiency = s.input(
        "link_efficiency", "Link efficiency", u.FRACTION, LINK_EFFICIENCY,
        "The share of a link's rate that GPU-to-GPU exchanges reach.",
        positive=True, maximum=1, source=estimate(), scope=Scope.DESIGN,
    )
    return Links(
        ports.compute_ports, ports.compute_port_rate, ports.storage_ports, ports.storage, domain, scale_up, network,
        efficiency,
    )
