"""Switches, transceivers and cables."""

from typing import Annotated

from planner.catalog.entry import Amount, Column, Positive, Priced, Whole
from planner.sheet import units as u


class Switch(Priced):
    kind = "switches"
    title = "Switches"

    fabric: Annotated[str, Column("Fabric")] = ""
    ports: Annotated[Whole, Column("Ports", u.COUNT)]
    port_gbit_s: Annotated[Positive, Column("Port rate", u.GBIT_PER_S)]
    links_per_port: Annotated[Whole, Column("Links that a port is split into", u.COUNT)] = 1
    cages: Annotated[Whole | None, Column("Cages", u.COUNT)] = None
    height_u: Annotated[Amount, Column("Height", u.RACK_UNITS)] = None
    typical_w: Annotated[Amount, Column("Typical power, no optics", u.WATT)] = None
    max_w: Annotated[Amount, Column("Most power, with optics", u.WATT)] = None
    weight_kg: Annotated[Amount, Column("Weight", u.KG)] = None
    transceiver: Annotated[str, Column("Usual transceiver")] = "osfp-2x400-sr"


class Optic(Priced):
    kind = "optics"
    title = "Optics and cables"

    form: Annotated[str, Column("Kind")] = ""
    rate_gbit_s: Annotated[Amount, Column("Rate", u.GBIT_PER_S)] = None
    links: Annotated[Whole, Column("Links carried", u.COUNT)] = 1
    reach_m: Annotated[Amount, Column("Reach", u.METRE)] = None
    power_w: Annotated[Amount, Column("Power at each end", u.WATT)] = None
