"""The racks and floor of the whole site. Shared gear rides in the groups' racks where there is room."""

from collections.abc import Sequence

from planner.formulas.calendar import Calendar
from planner.formulas.gear import BAYS, Bay, Size
from planner.formulas.group.load import GroupLoad
from planner.formulas.group.racks import GroupRacks
from planner.formulas.group.service import change_since_first_year, in_service
from planner.formulas.limits import Limit, limit_check
from planner.formulas.line_group import line_group
from planner.formulas.site.room import PACKING, Room
from planner.formulas.site.shared_gear import SharedDevice, SharedGear
from planner.sheet import ByYear, Expr, Line, Section, Topic, ceil, largest, smallest, total, when
from planner.sheet import units as u


@line_group
class SiteRacks:
    total: Line
    """In year 1."""
    by_year: ByYear
    shared_by_year: ByYear
    """Those that hold shared gear alone."""
    per_bay: dict[str, Line]
    bay: Bay
    peak_year: Line
    limit: Limit
    floor_limit: Limit


def _most(device: SharedDevice) -> Expr:
    """An override of year 1's count moves every year's."""
    return device.gear.count + (largest(*(count for year, count in device.counts.items() if year)) - device.counts[1])


def support_bay(s: Section, room: Room, groups: Sequence[GroupLoad], shared: SharedGear) -> Bay:
    rack, detail = room.rack, s.under(PACKING)
    present = [(g, when(load.group.span.in_plan, g.count, 0) > 0) for load in groups for g in load.gear]
    present += [(device.gear, _most(device) > 0) for device in shared.devices]
    sizes = [(gear.size(rack.gear_density), is_there) for gear, is_there in present]
    size = Size(
        *(
            detail.line(
                f"bay_{part}", f"A rack bay: {part}", unit,
                largest(*(when(is_there, getattr(size, part), 0) for size, is_there in sizes)),
                "A bay is room in a rack for the largest support device, or for several small ones.",
            )
            for part, unit in (("power", u.KW), ("height", u.RACK_UNITS), ("weight", u.KG))
        )
    )
    in_support = detail.line(
        "bays_in_support_rack", "Bays in a support rack", BAYS,
        largest(Size(smallest(rack.power, rack.support_power), rack.height, rack.weight).holds(size), 1),
        "A rack with no GPU servers.",
    )
    s.under("Racks").checked_while(room.hosting.in_own_room).check(
        "support_gear_fits", "A rack takes the largest support device", rack.size.holds(size) >= 1,
        "A switch or a storage block is more than a rack of {0} and {1} takes.",
        rack.power, rack.height, fix=rack.power, advice="Pick a smaller one.",
    )
    return Bay(size, rack.gear_density, in_support)


def site_racks(
    s: Section, calendar: Calendar, room: Room, bay: Bay, groups: Sequence[GroupRacks], shared: SharedGear
) -> SiteRacks:
    s, detail = s.under("Racks"), s.under(PACKING)
    per_bay = {device.gear.name: bay.holds(detail, device.gear, _most(device)) for device in shared.devices}

    def racks_for(bays: Expr, free: Expr) -> Expr:
        return ceil(largest(bays - free, 0) / bay.in_support_rack)

    bays = detail.line(
        "bays", "Rack bays needed", BAYS,
        in_service(groups, 1, lambda racks: racks.bays)
        + total(ceil(device.gear.count / per_bay[device.gear.name]) for device in shared.devices),
        "For all support gear in year 1.",
    )
    support = s.line(
        "support_racks", "Racks for support gear alone", u.RACKS,
        in_service(groups, 1, lambda racks: racks.total - racks.compute)
        + racks_for(bays, in_service(groups, 1, lambda racks: racks.bays + racks.free_bays)),
        "For what does not fit beside the servers.",
    )
    first = s.line(
        "racks", "Racks needed", u.RACKS, in_service(groups, 1, lambda racks: racks.compute) + support,
        "In year 1, support gear included.",
    )
    own = s.under("Shared gear by year", Topic.FLEET).by_year(
        "shared_racks", "Racks for shared gear alone", u.RACKS, calendar.from_start,
        lambda year: racks_for(
            total(ceil(device.counts[year] / per_bay[device.gear.name]) for device in shared.devices),
            in_service(groups, year, lambda racks: racks.free_bays),
        ),
        "For what does not fit in the racks of the groups in service.",
        settable=False,
    )

    def racks_in(year: int) -> Expr:
        change = change_since_first_year(groups, year, lambda racks: racks.total) + own[year] - own[1]
        return first if year == 1 else largest(first + change, 0)

    by_year = s.under("The site by year", Topic.FLEET).by_year(
        "racks", "Racks", u.RACKS, calendar.years, racks_in, "Those of year 1, plus what has come and gone since."
    )
    peak, peak_year = calendar.peak(s, "racks", "Racks", by_year)
    limit = limit_check(
        s, "racks", "The room has the rack positions", peak, room.positions,
        "Needs {0} in {2} and the room has {1}.",
        peak_year, binds=room.hosting.in_own_room, advice="Use fewer nodes, or more power in each rack.",
    )
    s, each = s.under("Floor"), room.floor.per_rack
    area = s.line("floor_area", "Floor area needed", u.SQUARE_METRE, first * each, "White space, in year 1.")
    most_area = s.line(
        "peak_floor_area", "Floor area needed, at the peak", u.SQUARE_METRE, area + (peak - first) * each,
        "In the year with the most racks.",
    )
    floor_limit = limit_check(
        s, "floor", "The room has the floor area", most_area, room.area_limit,
        "Needs {0} in {2} and the room has {1}.",
        peak_year, binds=room.hosting.in_own_room, advice="Use fewer nodes, or denser racks.",
    )
    return SiteRacks(first, by_year, own, per_bay, bay, peak_year, limit, floor_limit)
