"""A node's host memory: its DIMMs, the bandwidth that they give, and what must be bought beyond those shipped."""

from dataclasses import replace

from planner.catalog.compute import Memory, System
from planner.catalog.site import Price
from planner.errors import InputError
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import (
    Check,
    Expr,
    Fact,
    Input,
    Line,
    Scope,
    Section,
    Severity,
    any_of,
    ceil,
    constant,
    estimate,
    first_of,
    holds,
    is_known,
    known_or,
    largest,
    negate,
    when,
)
from planner.sheet import units as u

DIMM_SETTING = "dimm"
DIMM_SIZES = (16, 32, 64, 96, 128, 256)
"""In GB. A channel's largest capacity is reached with the last."""
_USUAL_SIZE = 64
_USUAL_TYPE = "ddr5-5600"
"""Stands in for memory of an unknown type, or one that is not sold as DIMMs."""
WATTS_PER_TB = u.WATT.per(u.TB)


@line_group
class Dimms:
    kind: Memory | None
    included: Line
    memory: Input
    most: Line
    bandwidth: Line
    size: Line
    count: Line
    bought: Line
    power: Expr
    """Of one node, beyond what the memory shipped draws."""
    price: Fact
    fits: Check


def memory_price(picker: Picker, ratio: float | None, basis: str) -> Fact:
    """For a byte of memory that costs `ratio` times what a DDR5 RDIMM does."""
    listed = picker.get(Price, "ddr5-rdimm").price(u.TB.scale)
    if ratio == 1:
        return listed
    value, low, high = (
        None if price is None or ratio is None else price * ratio for price in (listed.value, listed.low, listed.high)
    )
    return Fact(value, estimate(basis, listed.source.date), low, high, listed.entry)


def node_dimms(s: Section, picker: Picker, system: System, has_nodes: Expr) -> Dimms:
    kind = _kind(s, picker, system)
    swapped = kind is not None and kind.id != system.host_memory_type
    module = kind if kind is not None and kind.dimm else picker.get(Memory, _USUAL_TYPE)
    included = s.fact(
        "included_memory", "Memory that comes with a node", u.GB, system.fact("host_memory_gb"),
        "It is part of the server's price.",
    )
    memory = s.fact(
        "host_memory", "Host memory of a node", u.GB, system.fact("host_memory_gb"),
        "The CPUs' memory, apart from the GPUs'. Any above what comes with the node is bought.",
    )
    channels = s.fact(
        "memory_channels", "Memory channels of a node", u.COUNT, system.fact("memory_channels"),
        "Of all its CPUs. With more than the catalog's server has, all its memory is bought anew.",
    )
    full = s.fact(
        "full_host_bandwidth", "Host memory bandwidth, all channels", u.GB_PER_S, system.fact("host_bandwidth_gb_s"),
        "Of the catalog's server, with a module in every memory channel.",
    )
    populated = s.input(
        "populated_channels", "Memory channels populated", u.FRACTION, 1,
        "Empty channels lower the bandwidth in proportion.",
        positive=True, maximum=1, scope=Scope.DESIGN,
    )
    peak: Expr = full
    replaced = holds(swapped)
    if system.memory_channels:
        peak, replaced = full * channels / system.memory_channels, any_of(replaced, channels > system.memory_channels)
    if swapped:
        peak = channels * s.fact(
            "channel_rate", "Rate of a memory channel", u.GB_PER_S, module.fact("bandwidth_gb_s"),
            "The rate of one channel, for the memory type picked.",
        )
    bandwidth = s.line(
        "host_bandwidth", "Host memory bandwidth of a node", u.GB_PER_S, peak * populated, "Shared by the node's GPUs."
    )

    per_channel = constant(module.capacity_gb or float("nan"), u.GB)
    most = s.line(
        "most_memory", "Most memory that a node takes", u.GB,
        included if kind is not None and not kind.dimm else channels * per_channel,
        "With the largest DIMM in every slot. Memory that is soldered on cannot be added to.",
        source=module.source_of("capacity_gb"),
    )
    enough = [(memory <= most * size / DIMM_SIZES[-1], constant(size, u.GB)) for size in DIMM_SIZES[:-1]]
    size = s.line(
        "dimm_size", "Size of a DIMM", u.GB,
        known_or(first_of(enough, constant(DIMM_SIZES[-1], u.GB)), constant(_USUAL_SIZE, u.GB)),
        "The smallest with which the slots hold that memory.",
    )
    count = s.line(
        "dimms", "DIMMs in a node", u.COUNT, ceil(largest(memory / size, known_or(channels * populated, 0))),
        "Where memory is bought: all of one size, and one at least for each channel in use.",
    )
    fitted, shipped = count * size, known_or(included, 0)
    bought = s.line(
        "memory_bought", "Memory to buy for a node", u.GB,
        known_or(when(known_or(replaced, 0), fitted, when(memory > included, fitted - included, 0)), 0),
        "Whole DIMMs, less the memory that comes with the node. Another type replaces all of that.",
    )
    watts = s.fact(
        "memory_power", "Power of added host memory", WATTS_PER_TB, module.fact("power_w_per_tb"),
        "For the memory that is bought. While it is unknown, a DDR5 RDIMM's is used.",
    )
    usual_watts = constant(picker.get(Memory, _USUAL_TYPE).power_w_per_tb or 0, WATTS_PER_TB)
    removed = when(known_or(replaced, 0), shipped * usual_watts, 0)
    power = when(bought > 0, largest(bought * known_or(watts, usual_watts) - removed, 0), 0)

    s = s.checked_while(has_nodes)
    fits = s.check(
        "memory_fits", "A node has the slots for its memory", when(bought > 0, memory <= most, holds(True)),
        "A node is given {0} of host memory, and takes at most {1}.",
        memory, most, fix=memory, advice="Enter less, or pick another system.",
    )
    s.check(
        "included_memory_known", "The memory that comes with a node is known",
        any_of(is_known(included), negate(is_known(memory))),
        "The memory that comes with this system is unknown, so none of the {0} is on the bill.",
        memory, severity=Severity.WARNING, fix=included, advice="Enter it.",
    )
    s.check(
        "memory_suits", "The memory is of the kind that the server is sold with", negate(known_or(replaced, 0)),
        "The server is priced with other memory, whose CPUs may not take this.",
        severity=Severity.NOTE, advice="Confirm that, and enter its quote.",
    )
    price = memory_price(picker, module.price_ratio, f"A DDR5 RDIMM's price, scaled for {module.name}; not a quote")
    # A quote for one type says nothing about the next.
    price = replace(price, entry=module.id) if swapped else price
    return Dimms(kind, included, memory, most, bandwidth, size, count, bought, power, price, fits)


def _kind(s: Section, picker: Picker, system: System) -> Memory | None:
    name, label = DIMM_SETTING, "Memory type"
    help = "Any other than the one that nodes come with is bought, and replaces theirs."
    kind = (
        picker.entry(s, name, label, Memory, system.host_memory_type, help)
        if system.host_memory_type
        else picker.optional_entry(s, name, label, Memory, help)
    )
    if kind is not None and not kind.dimm and kind.id != system.host_memory_type:
        raise InputError(f"{kind.name} is not sold as DIMMs. Pick a DDR or MRDIMM type.", key=s.key(name), label=label)
    return kind
