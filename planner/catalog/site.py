"""Prices that belong to no one device, and planning figures for rooms and grids."""

from typing import Annotated

from planner.catalog.entry import Column, Entry, Priced
from planner.sheet.units import RATIO


class Price(Priced):
    """Racks, cooling, energy, staff and cloud rental. A rental's id is `cloud-<offer>-<accelerator id>`."""

    kind = "prices"
    title = "Other prices"

    category: Annotated[str, Column("Category")] = ""
    per: Annotated[str, Column("Per")] = ""


class Guideline(Entry):
    kind = "guidelines"
    title = "Facility figures"

    category: Annotated[str, Column("Category")] = ""
    measure: Annotated[str, Column("Measured in")] = ""
    low: Annotated[float | None, Column("Low", RATIO)] = None
    typical: Annotated[float | None, Column("Typical", RATIO)] = None
    high: Annotated[float | None, Column("High", RATIO)] = None
