"""Puts the formula modules together, in order, into the sheet of one design."""

from dataclasses import dataclass

from planner.formulas.hardware import Hardware, design_hardware
from planner.formulas.picker import Picker
from planner.plan.document import Plan
from planner.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Parts:
    """The sheet's lines, by name and with their types."""

    sheet: Sheet
    picker: Picker
    hardware: Hardware


def assemble(plan: Plan, picker: Picker) -> Parts:
    sheet = Sheet()
    return Parts(sheet, picker, design_hardware(sheet, picker))
