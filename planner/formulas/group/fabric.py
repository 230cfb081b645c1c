"""The compute fabric: a rail-aligned tree, counted as NVIDIA's reference architectures count it."""


from planner.formulas.group.hardware import NodeHardware
from planner.formulas.group.service import Group
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.switches import LINKS, SWITCHES, Network, SwitchLines, pick_switch, wired
from planner.sheet import (
    Expr,
    Line,
    Scope,
    Section,
    Severity,
    Topic,
    any_of,
    ceil,
    floor,
    holds,
    is_known,
    known_or,
    largest,
    published,
    smallest,
    when,
)
from planner.sheet import units as u

_RATIOS = "Compute fabric of racks on the QM9700"
_RULE = published("Reproduces the switch counts of NVIDIA's DGX SuperPOD reference architectures", "2025")


_GB200_SWITCH = "qm9700"
"""NVIDIA's ratios of spines and cores to racks belong to this switch."""


@line_group
class Spine:
    """What an exchange between leaves meets."""

    oversubscription: Line
    crossed_above: Line
    """GPUs."""


@line_group
class Fabric:
    group: Group
    network: Network
    leaves: Line
    spines: Line
    cores: Line
    spine: Spine


def compute_fabric(group: Group, picker: Picker) -> Fabric:
    hardware = group.hardware
    system, rails, title = hardware.system, hardware.links.compute_ports, "Compute fabric"
    s = group.s.beside("fabric").under(title, Topic.CENTER)
    switch = pick_switch(s, picker, "", title, system.switch, split=not system.rack_scale)
    ratio = s.input(
        "oversubscription", "Compute fabric: oversubscription", u.RATIO, 1,
        "A leaf switch's links to nodes for each link upward. 1 is non-blocking; more is cheaper and slower.",
        minimum=1, maximum=16, scope=Scope.DESIGN,
    )
    planes = s.line(
        "planes", "Compute fabric: planes", u.COUNT,
        largest(ceil(known_or(hardware.links.compute_port_rate / switch.link_rate, 1)), 1),
        "A port faster than the switch's links is split over several fabrics.",
    )
    down = s.line(
        "leaf_down", "Links from a leaf switch to nodes", LINKS,
        largest(floor(switch.radix * ratio / (1 + ratio)), 1),
        "The switch's other links lead up to the spine switches.",
    )
    ports = s.line(
        "node_ports", "Node ports in a plane", LINKS,
        when(hardware.nodes > 1, hardware.nodes, 0) * known_or(rails, 0),
        "One for each rail of each node. A lone node has nothing to be joined to.",
    )
    s.check(
        "ports_known", "The nodes' compute ports are known", is_known(rails),
        "This system's compute ports are unknown, so its fabric is left out.",
        severity=Severity.WARNING, fix=rails, advice="Enter them.",
    )
    by_ratios = system.rack_scale and switch.entry.id == _GB200_SWITCH
    ratios = _rack_ratios(s.under(_RATIOS), hardware, down, in_use=by_ratios) if system.rack_scale else None
    leaf, spine, core, uplinks, core_links = (
        _by_ratios(s, hardware, switch, down, ports, ratios)
        if ratios is not None and by_ratios
        else _by_ports(s, hardware, switch, down, ports)
    )
    leaves = s.line(
        "leaf_switches", "Leaf switches", SWITCHES, planes * leaf,
        "The first level of the compute fabric, which the nodes plug into.", source=_RULE,
    )
    spines = s.line(
        "spine_switches", "Spine switches", SWITCHES, planes * spine,
        "The second level of the compute fabric, which joins the leaf switches.", source=_RULE,
    )
    cores = s.line(
        "core_switches", "Core switches", SWITCHES, planes * core,
        "A third level, for clusters that two cannot join.",
        source=_RULE,
    )
    node_links = s.line(
        "node_links", "Links from nodes to leaf switches", LINKS, planes * ports,
        "The cables of this level, over all planes of the fabric.",
    )
    spine_links = s.line(
        "spine_links", "Links from leaf to spine switches", LINKS, planes * uplinks,
        "The cables of this level, over all planes of the fabric.",
    )
    top_links = s.line(
        "core_links", "Links from spine to core switches", LINKS, planes * core_links,
        "The cables of this level, over all planes of the fabric.",
    )
    enough = {
        "leaves": node_links + spine_links <= leaves * switch.radix,
        "spines": spine_links + top_links <= spines * switch.radix,
        "cores": top_links <= cores * switch.radix,
    }
    s.check_each(
        "ports_suffice", "The switches have the ports", enough,
        "The {failing} have too few ports for their links.",
        Severity.ERROR, advice="Use a larger switch, or more of them.",
    )
    s.check(
        "non_blocking", "The compute fabric does not block", any_of(ratio <= 1, spines <= 0),
        "At {0} to 1, a training job that runs on these nodes is slowed where it spans leaf switches. "
        "The relative speed, and so the work of pools, still assumes a fabric that does not block.",
        ratio, severity=Severity.WARNING, fix=ratio,
    )
    one_switch = s.line(
        "gpus_on_a_switch", "GPUs that one switch joins", u.GPUS,
        known_or(switch.radix / rails, 1) * hardware.gpus_per_node,
        "A wider exchange is taken to cross the spines, since a scheduler seldom keeps a job within a scalable unit.",
    )
    reach = s.line(
        "three_level_ports", "Node ports that three levels can join", LINKS,
        switch.radix * switch.radix / 2 * down,
        "The most that one plane of the fabric can join with these switches.",
    )
    s.check(
        "three_levels_suffice", "Three levels can join the nodes", ports <= reach,
        "{0} are more than the {1} that three levels of this switch join, so the count is low.",
        ports, reach, severity=Severity.WARNING, fix=ratio, advice="Use a larger switch.",
    )
    network = wired(s, "compute", title, switch, leaves + spines + cores, node_links + spine_links + top_links)
    return Fabric(group, network, leaves, spines, cores, Spine(ratio, one_switch))


def _by_ports(s: Section, hardware: NodeHardware, switch: SwitchLines, down: Line, ports: Line) -> tuple[Expr, ...]:
    radix, up = switch.radix, switch.radix - down
    by_rail = known_or(hardware.links.compute_ports, 0) * ceil(hardware.nodes / down)
    leaf = s.line(
        "plane_leaves", "Leaf switches in a plane", SWITCHES,
        when(ports <= radix, smallest(ports, 1), when(hardware.nodes < down, ceil(ports / down), by_rail)),
        "One switch if that is enough; otherwise one for each rail of each scalable unit.",
    )
    uplinks = s.line(
        "plane_uplinks", "Uplinks in a plane", LINKS, when(leaf > 1, leaf * up, 0),
        "The links upward from all of a plane's leaf switches.",
    )
    least = s.line(
        "least_spines", "Spine switches that the uplinks fill", u.RATIO, uplinks / radix,
        "The uplinks over the links of one switch, before rounding up.",
    )
    # Every leaf reaches every spine over equally many links, so the spines must divide half a switch.
    half = int(switch.radix.default) // 2
    even: Expr = ceil(least)
    for divisor in (d for d in range(half, 0, -1) if half % d == 0):
        even = when(least <= divisor, divisor, even)
    spine = s.line(
        "plane_spines", "Spine switches in a plane", SWITCHES,
        when(leaf <= 1, 0, when(leaf <= radix, even, ceil(2 * least))),
        "With a core above them, spines keep half their links for it.",
    )
    core_links = when(leaf > radix, uplinks, 0)
    return leaf, spine, ceil(core_links / radix), uplinks, core_links


@line_group
class _RackRatios:
    spines_per_leaf: Line
    cores_per_rack: Line
    pod: Line
    racks_per_leaf: Line


def _rack_ratios(s: Section, hardware: NodeHardware, down: Line, *, in_use: bool) -> _RackRatios:
    system, unused = hardware.system, "" if in_use else " It has no effect with this switch, which is counted by ports."
    spines_per_leaf = s.fact(
        "spines_per_leaf", "Spine switches for each leaf switch", u.RATIO, system.fact("spines_per_leaf"),
        f"Six over eight leaves in a GB200 scalable unit.{unused}",
    )
    cores_per_rack = s.fact(
        "cores_per_rack", "Core switches for each rack", u.RATIO, system.fact("cores_per_rack"),
        f"Once there is more than one scalable unit.{unused}",
    )
    pod = s.fact(
        "racks_per_pod", "Racks in a scalable unit", u.RACKS, system.fact("racks_per_pod"),
        f"Up to this many need no core.{unused}",
    )
    shared = s.input(
        "racks_per_leaf", "Racks that share a leaf switch", u.RACKS, 1, f"One in NVIDIA's GB200 design.{unused}",
        minimum=1, maximum=64, scope=Scope.DESIGN,
    )
    s.check(
        "leaves_filled", "The leaf switches are well filled",
        any_of(holds(not in_use), hardware.units <= shared, 2 * shared * hardware.nodes_per_unit > down),
        "Each leaf has room for more racks than share it, so a vendor's design may need fewer switches.",
        severity=Severity.NOTE, fix=shared, advice="Try more racks on a leaf.",
    )
    return _RackRatios(spines_per_leaf, cores_per_rack, pod, shared)


def _by_ratios(
    s: Section, hardware: NodeHardware, switch: SwitchLines, down: Line, ports: Line, ratios: _RackRatios
) -> tuple[Expr, ...]:
    racks, rails, shared = hardware.units, known_or(hardware.links.compute_ports, 0), ratios.racks_per_leaf
    uplinks = s.line(
        "plane_uplinks", "Uplinks in a plane", LINKS,
        ceil(ports * smallest((switch.radix - down) / down, 1)),
        "One for each node port, unless oversubscribed.",
    )
    core_links = when(racks > known_or(ratios.pod, racks), uplinks, 0)
    groups = ceil(racks / shared)
    leaf = rails * groups * ceil(shared * hardware.nodes_per_unit / down)
    # The ratios are never allowed to leave too few ports.
    spines, cores = (ceil(known_or(each, 0) * groups) for each in (ratios.spines_per_leaf, ratios.cores_per_rack))
    spine = largest(rails * spines, ceil((uplinks + core_links) / switch.radix))
    core = when(core_links > 0, largest(cores, ceil(core_links / switch.radix)), 0)
    return leaf, spine, core, uplinks, core_links
