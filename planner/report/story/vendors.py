"""Who makes the GPUs that are owned, and those that would be bought."""

from collections.abc import Iterable

from planner.catalog.compute import Accelerator
from planner.report.story.caveat import Caveat, Weight
from planner.report.wording import listed
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts


def _gpu(sized: EvaluatedDesign, group: GroupParts) -> Accelerator:
    return sized.catalog.get(Accelerator, group.hardware.system.accelerator)


def gpu_name(sized: EvaluatedDesign, group: GroupParts) -> str:
    gpu = _gpu(sized, group)
    return gpu.short_name if gpu.vendor in gpu.short_name else f"{gpu.vendor} {gpu.short_name}"


def system_name(sized: EvaluatedDesign, group: GroupParts) -> str:
    """With the vendor of its GPUs, who need not be the maker of the server."""
    system = group.hardware.system
    if not system.has_gpus or (vendor := _gpu(sized, group).vendor) in system.short_name:
        return system.short_name
    return system.name if vendor in system.name else f"{system.short_name} ({vendor} GPUs)"


def _vendors(sized: EvaluatedDesign, groups: Iterable[GroupParts]) -> list[str]:
    named = (_gpu(sized, group).vendor for group in groups if sized[group.hardware.gpus])
    return list({vendor.casefold(): vendor for vendor in named if vendor}.values())


def on_new_vendor(sized: EvaluatedDesign) -> list[Caveat]:
    owned = _vendors(sized, (group for group in sized.parts.groups.values() if group.owned))
    known = {vendor.casefold() for vendor in owned}
    new = [vendor for vendor in _vendors(sized, sized.parts.purchases) if vendor.casefold() not in known]
    if not owned or not new:
        return []
    text = (
        f"This buys {listed(new)} GPUs, and those already owned are {listed(owned)}. Moving the software to another "
        "vendor is not costed."
    )
    return [Caveat(text, Weight.NEW_VENDOR)]
