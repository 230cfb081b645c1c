"""Names for lines and designs that are shown side by side."""

from planner.report.wording import short_name
from planner.sheet import Line
from planner.sizing.sized import Sized


def full_label(sized: Sized, line: Line) -> str:
    """With the name of the workload that the line belongs to, if any."""
    owner = sized.owner(line)
    return f"{owner}: {line.label}" if owner else line.label


def hardware_title(sized: Sized) -> str:
    """Short enough for a column's heading: 6 × MI355X air."""
    hardware = sized.parts.hardware
    name = short_name(hardware.system.name).removeprefix(f"{sized.number(hardware.gpus_per_node)} × ")
    return f"{sized.number(hardware.units)} × {name}"
