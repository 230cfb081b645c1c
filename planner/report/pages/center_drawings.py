"""Rack elevations and the compute fabric, as diagrams."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from planner.formulas.gear import Gear
from planner.records import record
from planner.report.charts.kinds import Box, Chart, Diagram, Notice
from planner.report.charts.palette import Hue
from planner.report.pages.center_year import SiteYear, site_shown
from planner.report.wording import said
from planner.sheet import Expr, Line
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_lines import key_prefix
from planner.sizing.parts import GroupParts

GEAR_HUES = {
    "servers": Hue.BLUE,
    "network": Hue.ORANGE,
    "storage": Hue.GREEN,
    "management": Hue.PURPLE,
    "cooling": Hue.SKY,
}

_BRIEF_NAMES = {
    "servers": "Servers",
    "network": "Switches",
    "storage": "Storage",
    "management": "Admin",
    "cooling": "Cooling",
}
_RACKS_DRAWN = 8
_MOST_PLACED = 100_000
_BOXES_IN_A_LEVEL, _LABEL_WIDTH = 8, 3.4
_RACK_PITCH = 1.12
_ROWS_OF_TEXT = 9
"""A rack is as high as this many names."""
_UNITS_A_TICK = 10


@record
class Device:
    title: str
    category: str
    height: float
    power: float
    group_id: str = ""
    """Shared gear has none."""


def _known(sized: EvaluatedDesign, expression: Expr) -> float:
    value = float(expression.evaluate(sized.values))
    return value if math.isfinite(value) else 0.0


def _counted(site: SiteYear, group: GroupParts | None) -> list[tuple[Gear, int]]:
    """A group's support gear, or else the shared gear that is in place."""
    sized = site.sized
    if group is not None:
        return [(gear, int(_known(sized, gear.count))) for gear in group.load.gear]
    return [(each.gear, int(_known(sized, each.counts[site.year]))) for each in sized.parts.site.gear.devices]


def _bays(site: SiteYear, group: GroupParts | None, per_bay: Mapping[str, Line]) -> Iterator[list[Device]]:
    sized = site.sized
    for gear, count in _counted(site, group):
        size = (_known(sized, gear.height), _known(sized, gear.power))
        device = Device(gear.title, gear.category, *size, group.id if group else "")
        each = max(int(_known(sized, per_bay[gear.name])), 1)
        yield from ([device] * min(each, count - start) for start in range(0, count, each))


def _filling(bays: Iterator[list[Device]], room: float) -> list[Device]:
    return list(chain.from_iterable(islice(bays, int(room))))


def _group_racks(site: SiteYear, group: GroupParts, shared: Iterator[list[Device]]) -> Iterator[list[Device]]:
    sized, racks, hardware = site.sized, group.racks, group.hardware
    units, each, compute, total = (
        int(_known(sized, line)) for line in (hardware.units, racks.per_rack, racks.compute, racks.total)
    )
    in_full, in_last, in_support = (
        _known(sized, line)
        for line in (racks.bays_in_full, racks.bays_in_last, sized.parts.site.racks.bay.in_support_rack)
    )
    height = (
        sized[sized.parts.site.room.rack.height] if hardware.system.rack_scale else _known(sized, racks.unit_height)
    )
    server = Device(hardware.system.short_name, "servers", height or 1, _known(sized, group.load.unit_power), group.id)
    bays = chain(_bays(site, group, racks.per_bay), shared)
    for index in range(total):
        room = in_support if index >= compute else in_last if index == compute - 1 else in_full
        yield [server] * max(min(each, units - index * each), 0) + _filling(bays, room)


def rack_contents(sized: EvaluatedDesign) -> Iterator[list[Device]]:
    """Each rack's devices in the year shown, placed as the worksheet counts them."""
    site, racks = site_shown(sized), sized.parts.site.racks
    shared = _bays(site, None, racks.per_bay)
    for group in site.groups:
        yield from _group_racks(site, group, shared)
    for _ in range(int(_known(sized, racks.shared_by_year[site.year]))):
        yield _filling(shared, _known(sized, racks.bay.in_support_rack))


def _things_to_place(site: SiteYear) -> float:
    devices = sum(count for group in (*site.groups, None) for _, count in _counted(site, group))
    of_groups = sum(site.sized[group.hardware.units] + site.sized[group.racks.total] for group in site.groups)
    return site[site.sized.parts.site.racks.total] + of_groups + devices


def _runs(racks: Sequence[list[Device]], *, merged: bool) -> list[tuple[list[Device], int]]:
    runs: list[tuple[list[Device], int]] = []
    for devices in racks:
        if merged and runs and runs[-1][0] == devices:
            runs[-1] = (devices, runs[-1][1] + 1)
        else:
            runs.append((devices, 1))
    return runs


def _look(sized: EvaluatedDesign, device: Device) -> tuple[str, Hue]:
    """Its name in the legend, and its colour. In a fleet, the servers of the group shown stand out."""
    if device.category != "servers" or not sized.is_fleet:
        return device.category.capitalize(), GEAR_HUES[device.category]
    if device.group_id == sized.shown_group.id:
        return sized.group_title(sized.shown_group), GEAR_HUES[device.category]
    return "Other servers", Hue.GREY


def _unit_scale(height: float, racks: int) -> tuple[list[Box], list[tuple[float, float, float, float]]]:
    """U numbers at the left, and a tick for each beside every rack."""
    step, row, width = _UNITS_A_TICK * math.ceil(height / 60), height / _ROWS_OF_TEXT, 0.09 * max(racks, 2)
    units = [1, *range(step, int(height) + 1, step)]
    numbers = [Box(-width - 0.05, unit - 0.5 - row / 2, width, row, f"U{unit}", outlined=False) for unit in units]
    lefts = [column * _RACK_PITCH for column in range(racks)]
    return numbers, [(x - 0.05, unit - 0.5, x, unit - 0.5) for x in lefts for unit in units]


def _rack(sized: EvaluatedDesign, x: float, height: float, name: str, devices: Sequence[Device]) -> list[Box]:
    """A device too thin to carry its name is listed above the devices, in their order, or else above the rack."""
    row, load, y, boxes = height / _ROWS_OF_TEXT, sized.parts.site.load.design, 0.0, [Box(x, 0, 1, height)]
    for device in devices:
        title = ": ".join(filter(None, (sized.owner_title(device.group_id), device.title)))
        first, last = math.floor(y) + 1, math.ceil(y + device.height)
        place = f"{name}, U{first}" + f"–{last}" * (last > first)
        tip = f"{place}\n{title}: {device.height:g} U, {said(sized, device.power, load)}"
        text, brief = (device.title, "Server" * (device.category == "servers")) if device.height >= row else ("", "")
        boxes.append(Box(x + 0.03, y, 0.94, device.height, text, _look(sized, device)[1], tip=tip, brief=brief))
        y += device.height
    thin = Counter((device.title, device.category) for device in devices if device.height < row)
    each = min((height - y) / max(len(thin), 1), 1.2 * row)
    if each < 0.6 * row:
        y, each = max(y, height), 0.7 * row
    for order, ((title, category), count) in enumerate(thin.items()):
        text, brief = (f"{words}:\N{NO-BREAK SPACE}{grouped(count)}" for words in (title, _BRIEF_NAMES[category]))
        boxes.append(Box(x, y + order * each, 1, each, text, outlined=False, brief=brief))
    power = said(sized, sum(device.power for device in devices), load)
    caption = [Box(x, -row * line, 1, row, text, outlined=False) for line, text in ((1, name), (1.8, power))]
    return boxes + caption


def rack_elevations(sized: EvaluatedDesign, _: str = "") -> Chart:
    site, load, total = site_shown(sized), sized.parts.site.load.design, sized.parts.site.racks.total
    subject, shown = f"Rack elevations{site.when}", sized.shown_group.id
    if not _things_to_place(site) <= _MOST_PLACED:
        return Notice(subject, f"{site.text(total)} and their devices are too many to draw.")
    if not (racks := list(rack_contents(sized))):
        return Notice(subject, f"No nodes are in service{site.when}, so no racks are needed.")
    few = len(racks) <= _RACKS_DRAWN
    runs = _runs(racks, merged=not few)
    own = [i for i, (devices, _) in enumerate(runs) if any(device.group_id == shown for device in devices)]
    # The first rack of the group shown has its switches; after it come the racks of which there are most.
    drawn = sorted(sorted(range(len(runs)), key=lambda i: (i not in own[:1], -runs[i][1], i not in own))[:_RACKS_DRAWN])
    height = sized[sized.parts.site.room.rack.height]
    boxes, ticks = _unit_scale(height, len(drawn))
    legend = {_look(sized, device): device.category for i in drawn for device in runs[i][0]}
    for column, (devices, count) in enumerate(runs[i] for i in drawn):
        name = f"Rack {column + 1}" if few else f"{grouped(count)} rack{'s' * (count > 1)}"
        boxes += _rack(sized, column * _RACK_PITCH, height, name, devices)
    left_out = site[total] - sum(runs[i][1] for i in drawn)
    heaviest = max(sum(device.power for device in devices) for devices, _ in runs)
    finding = f"{site.text(total)} of up to {said(sized, heaviest, load)}{site.when}, support gear included"
    return Diagram(
        subject,
        finding + (f" ({grouped(left_out)} not drawn)" if left_out > 0 else ""),
        boxes,
        ticks,
        legend=sorted(legend, key=lambda look: (list(GEAR_HUES).index(legend[look]), look[1] is Hue.GREY)),
    )


def fabric_diagram(sized: EvaluatedDesign, _: str = "") -> Chart:
    group = sized.shown_group
    fabric, nodes, owner = group.fabric, group.hardware.nodes, sized.owner_title(group.id)
    subject = f"The compute fabric of {owner}" if owner else "The compute fabric"
    if not sized[nodes]:
        return Notice(subject, "There are no nodes to join.")
    if not sized[fabric.network.switches] > 0:
        if sized[nodes] == 1:
            return Notice(subject, "A lone node joins its own GPUs, so no fabric is bought.")
        return Notice(subject, "These nodes have no compute ports that the catalog knows of, so no fabric is counted.")
    switch, prefix = fabric.network.switch, key_prefix(group.id)
    levels = [
        ("Node", nodes, f"{sized.text(nodes)} of {group.hardware.system.short_name}", "", Hue.BLUE),
        ("Leaf", fabric.leaves, "that nodes plug into", "node_links", Hue.ORANGE),
        ("Spine", fabric.spines, "joining the leaves", "spine_links", Hue.YELLOW),
        ("Core", fabric.cores, "joining the spines", "core_links", Hue.RED),
    ]
    boxes, links, below = [], [], list[float]()
    for row, (kind, line, words, cables, hue) in enumerate(level for level in levels if sized[level[1]] >= 1):
        shown, y = int(min(sized[line], _BOXES_IN_A_LEVEL)), 2.0 * row
        centres = [(_BOXES_IN_A_LEVEL - shown) / 2 + i + 0.5 for i in range(shown)]
        title = f"{sized.text(line)} {words}" if cables else words
        tip = f"{title}\n{switch.entry.name}" if cables else title
        boxes.append(Box(-_LABEL_WIDTH - 0.2, y, _LABEL_WIDTH, 1, title, outlined=False))
        for number, x in enumerate(centres, 1):
            is_rest = number == shown < sized[line]
            text = f"+{grouped(sized[line] - shown + 1)} more" if is_rest else f"{kind} {number}"
            boxes.append(Box(x - 0.45, y, 0.9, 1, text, hue, tip=tip))
        if cables:
            joins = f"{sized.number(f'{prefix}fabric.{cables}')} cables at {sized.text(switch.link_rate)}"
            boxes.append(Box(-_LABEL_WIDTH - 0.2, y - 1, _LABEL_WIDTH, 1, joins, outlined=False))
        links += [(low, y - 1, high, y) for low in below for high in centres]
        below = centres
    # Keeps a small fabric centred, and its boxes from growing tall.
    boxes.append(Box(_BOXES_IN_A_LEVEL, min(0, (y - 3) / 2), 0, max(y + 1, 4), outlined=False))
    network = fabric.network
    joined = sized.text(group.hardware.gpus if group.hardware.system.has_gpus else nodes)
    finding = f"{sized.text(network.switches)} and {sized.number(network.links)} cables join {joined}"
    return Diagram(subject, f"{owner}: {finding}" if owner else finding, boxes, links)
