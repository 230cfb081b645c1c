"""The networks beside the compute fabric: storage, front-end and out-of-band."""


from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.site.in_service import Attached
from planner.formulas.site.storage import SharedStorage
from planner.formulas.site.storage_needs import SUPERPOD
from planner.formulas.switches import LINKS, Network, SwitchLines, pick_switch, wired
from planner.sheet import (
    Expr,
    Line,
    Operand,
    Scope,
    Section,
    Severity,
    all_of,
    any_of,
    ceil,
    estimate,
    floor,
    known_or,
    largest,
    negate,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

_HEADING = "Storage and management networks"


@line_group
class Networks:
    storage: Network
    front_end: Network
    out_of_band: Network
    storage_oversubscription: Line
    management_servers: Line
    rates_per_gpu: dict[str, Line]

    @property
    def all(self) -> tuple[Network, ...]:
        return self.storage, self.front_end, self.out_of_band


def _tree(s: Section, name: str, title: str, switch: SwitchLines, ports: Expr, ratio: Operand) -> Network:
    edge = s.line(
        f"{name}_ports", f"{title}: ports", LINKS, ports, "The switch ports that the devices on this network take."
    )
    down = largest(floor(switch.radix * ratio / (1 + ratio)), 1)
    leaves = s.line(
        f"{name}_leaves", f"{title}: leaf switches", u.COUNT,
        when(edge <= switch.radix, smallest(edge, 1), ceil(edge / down)),
        "The switches that devices plug into. One, if that is enough.",
    )
    uplinks = when(leaves > 1, leaves * (switch.radix - down), 0)
    return wired(s, name, title, switch, leaves + ceil(uplinks / switch.radix), edge + uplinks)


def storage_oversubscription(s: Section) -> Line:
    return s.under(_HEADING).input(
        "storage_oversubscription", "Storage network: oversubscription", u.RATIO, 4 / 3,
        "A switch's bandwidth toward the nodes over its bandwidth upward. 1 is non-blocking.",
        minimum=1, maximum=16, source=SUPERPOD, scope=Scope.DESIGN,
    )


def shared_networks(
    s: Section, picker: Picker, attached: Attached, storage: SharedStorage, ratio: Line, hardware: Hardware
) -> Networks:
    """For all that is `attached`. The rates for each GPU are those of `hardware`."""
    s, nodes, links = s.under(_HEADING), attached.nodes, hardware.links
    placement = s.choice(
        "storage_network", "Network that storage uses",
        {"own": "a fabric of its own", "front-end": "the front-end's switches", "compute": "the compute fabric"},
        "front-end", "The network between nodes and storage.",
        scope=Scope.DESIGN,
    )
    s.check(
        "storage_apart", "Storage stays off the compute fabric", negate(placement.is_("compute")),
        "Checkpoint bursts on the compute fabric queue with training traffic.",
        severity=Severity.WARNING, fix=placement, advice="Give storage its own fabric, or the front-end's.",
    )
    edge_ratio = s.input(
        "management_oversubscription", "Management networks: oversubscription", u.RATIO, 7,
        "A switch's bandwidth toward devices over its bandwidth upward. These networks carry little.",
        minimum=1, maximum=47, source=estimate(), scope=Scope.DESIGN,
    )
    front_rate = s.input(
        "front_end_rate", "Front-end rate of a node", u.GBIT_PER_S, 200,
        "The network rate that a node needs for logins, provisioning and home directories.",
        source=SUPERPOD, scope=Scope.DESIGN,
    )
    least = s.input(
        "least_management_servers", "Management servers, at least", u.COUNT, 2,
        "The login and head nodes that even a small cluster needs.",
        source=estimate(), scope=Scope.DESIGN,
    )
    each = s.input(
        "nodes_per_management_server", "Nodes for each further management server", u.NODES, 40,
        "NVIDIA lists five for 127 nodes.",
        positive=True, source=estimate(), scope=Scope.DESIGN,
    )
    servers = s.line(
        "management_servers", "Management servers", u.COUNT, least + floor(nodes / each),
        "The servers for login, scheduling and monitoring.",
    )
    devices = s.line(
        "storage_devices", "Storage devices", u.COUNT,
        total([*(tier.devices for tier in storage.tiers), *(gear.units for gear in storage.quoted)]),
        "The devices of all storage tiers, which need network ports.",
    )

    def front_ports(switch: SwitchLines) -> Expr:
        return ceil(((nodes + servers) * front_rate + storage.front_end_rate) / switch.link_rate)

    switch = pick_switch(s, picker, "storage_", "Storage network", "sn5600")
    # A lone node has no compute fabric, so it plugs into the storage's switch.
    on_compute = all_of(placement.is_("compute"), attached.compute_switches > 0)
    node_side = when(on_compute, 0, ceil(attached.storage_links / switch.link_rate))
    storage_side = ceil(known_or(largest(storage.read, storage.write), 0) / switch.link_rate) + storage.ports
    shared = placement.is_("front-end")
    storage_net = _tree(
        s, "storage", "Storage network", switch, node_side + storage_side + when(shared, front_ports(switch), 0), ratio
    )
    carried = s.line(
        "storage_carried", "Storage network: rate to all nodes", u.GB_PER_S,
        attached.storage_links / when(storage_net.switches > 1, ratio, 1),
        "The nodes' storage links, over the oversubscription if there is more than one switch.",
    )
    s.check(
        "storage_carries", "The storage network carries the reads",
        any_of(
            on_compute, storage_net.switches <= 1, carried <= 0,
            known_or(carried >= storage.needs.read, 1),
        ),
        "The storage network carries {0} to the nodes, and they read {1}.",
        carried, storage.needs.read, severity=Severity.WARNING, fix=ratio, advice="Oversubscribe it less.",
    )
    switch = pick_switch(s, picker, "front_end_", "Front-end network", "sn4600c")
    front_end = _tree(s, "front_end", "Front-end network", switch, when(shared, 0, front_ports(switch)), edge_ratio)
    switch = pick_switch(s, picker, "out_of_band_", "Out-of-band network", "sn2201")
    ports = s.input(
        "management_ports", "Management ports of a device", u.COUNT, 2,
        "Its own controller, and its share of the power strips.",
        maximum=16, source=estimate(), scope=Scope.DESIGN,
    )
    switches = attached.compute_switches + storage_net.switches + front_end.switches
    managed = ports * (nodes + servers + devices) + switches
    out_of_band = _tree(s, "out_of_band", "Out-of-band network", switch, managed, edge_ratio)

    rates = {"Scale-up": links.scale_up, "Compute": links.network}
    for name, title, rate in (
        ("storage", "Storage", links.storage),
        ("front_end", "Front-end", front_rate),
        ("out_of_band", "Out-of-band", switch.link_rate),
    ):
        rates[title] = s.line(
            f"{name}_per_gpu", f"{title} rate for each GPU", u.GB_PER_S, rate / hardware.gpus_per_node,
            "One way and in bytes, like the scale-up and compute rates.",
        )
    return Networks(storage_net, front_end, out_of_band, ratio, servers, rates)
