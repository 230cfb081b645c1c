"""Storage for which nobody publishes figures. Each comes from a quote, and until then is unknown and flagged."""

from collections.abc import Sequence

from planner.formulas.line_group import line_group
from planner.formulas.serving.offload import Offload
from planner.sheet import Expr, Line, Scope, Section, Severity, Topic, any_of, is_known, known_or, total, when
from planner.sheet import units as u


@line_group
class Footprint:
    """Of one unit."""

    power: Expr
    height: Expr
    ports: Expr


@line_group
class QuotedGear:
    name: str
    title: str
    units: Line
    each: Footprint


def quoted_footprint(s: Section, name: str, title: str, whose: str, in_use: Expr) -> Footprint:
    power, height, ports = (
        s.input(
            f"{name}_{figure}", f"{title}: {label}", unit, None, f"For {whose}, from your quote.{more}",
            scope=Scope.DESIGN,
        )
        for figure, label, unit, more in (
            ("power", "power", u.KW, ""),
            ("height", "height", u.RACK_UNITS, ""),
            ("ports", "ports", u.COUNT, " Those on the storage network: 0 if it is cabled straight to its nodes."),
        )
    )
    s.checked_while(in_use).check_each(
        f"{name}_housed", f"{title}: power, height and ports are entered",
        {"power": is_known(power), "height": is_known(height), "ports": is_known(ports)},
        f"{title}: {{failing}} unknown, and so left out of the site's totals.",
        Severity.WARNING, advice="Enter the figures of your quote.",
    ).fix = power
    return Footprint(power, height, known_or(ports, 0))


def context_memory(s: Section, services: Sequence[tuple[Section, Offload]], is_new: Expr) -> QuotedGear:
    """The tiers of all the services, housed as one."""
    tiers = []
    for service, offload in services:
        shared, in_use = service.under("Cache on a shared tier (G4)", Topic.KV_CACHE), offload.uses_context_memory
        tiers.append((in_use, quoted_footprint(shared, "context_memory", "Context memory", "the whole tier", in_use)))
    units = s.under("Other storage tiers").line(
        "context_memory", "Context memory is in use", u.COUNT,
        when(any_of(*(in_use for in_use, _ in tiers)), is_new, 0),
        "1 if any service offloads its cache to such a tier.",
        settable=False,
    )
    each = Footprint(
        total(when(in_use, tier.power, 0) for in_use, tier in tiers),
        total(when(in_use, tier.height, 0) for in_use, tier in tiers),
        total(when(in_use, tier.ports, 0) for in_use, tier in tiers),
    )
    return QuotedGear("context_memory", "Context memory", units, each)
