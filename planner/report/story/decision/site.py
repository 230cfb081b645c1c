"""Does it fit the site."""

import math

from planner.formulas.limits import Limit
from planner.formulas.site.hosting import NEW_BUILD, OWN_ROOM
from planner.report.page import Cell, Row, Table
from planner.report.pages.fleet_groups import serving_in_plan
from planner.report.pages.plant import lacking_text, place
from planner.report.story.decision.words import sources
from planner.report.story.evidence import evidence, owns_gpus
from planner.report.story.figure_caveats import Caveat, first_of, is_failure, of_checks, on_money, worded
from planner.report.story.pages import PlannedPage, Section
from planner.report.story.study_caveats import on_power
from planner.report.wording import problems_on
from planner.sheet import Severity, Topic
from planner.sizing.evaluated_design import EvaluatedDesign

_NOT_GIVEN = "not given"
_RACK_COOLED = "site.rack_can_be_cooled"


def _row(name: str, needed: str, has: str, passed: list[float]) -> Row:
    verdict = "No" if 0 in passed else "Not tested" if has == _NOT_GIVEN or any(map(math.isnan, passed)) else "Yes"
    return Row([Cell(name, marked=True), Cell(needed), Cell(has), Cell(verdict, marked=verdict != "Yes")])


def _limit_row(sized: EvaluatedDesign, name: str, limit: Limit, when: str = "") -> Row:
    has = sized.text(limit.limit) if math.isfinite(sized[limit.limit]) else _NOT_GIVEN
    return _row(
        name, sized.text(limit.use) + f", in {when}" * (sized.changes_by_year and bool(when)), has, [sized[limit.check]]
    )


def _table(sized: EvaluatedDesign) -> Table:
    site, groups = sized.parts.site, serving_in_plan(sized)
    if not groups:
        return Table("Does it fit the site", (), [], "No servers stand in the room.")
    room, racks = site.room, [group.racks for group in groups]
    fullest = max((each.rack_power for each in racks), key=sized.__getitem__)
    feeds = sized.text(room.rack.power) if math.isfinite(sized[room.rack.power]) else _NOT_GIVEN
    kinds = " and ".join(sorted({group.hardware.system.cooling for group in groups}))
    cooled = [sized[each.cooling_suits] for each in racks]
    cooled += [sized[check] for check in sized.sheet.checks if check.key.endswith(_RACK_COOLED)]
    rows = [
        _limit_row(sized, "Power for the equipment", site.load.limit, sized.text(site.load.peak_year)),
        _limit_row(sized, "Racks", site.racks.limit, sized.text(site.racks.peak_year)),
        _limit_row(sized, "Floor space", site.racks.floor_limit),
        _row("Power in the fullest rack", sized.text(fullest), feeds, [sized[each.server_fits] for each in racks]),
        _row("Cooling", f"{kinds}, at {sized.text(fullest)} a rack", sized.text(room.cooling), cooled),
    ]
    note = "These count the machines that we own too. " * owns_gpus(sized)
    note += "Power is the equipment's rated maximum; that for cooling comes on top."
    if place(sized) != OWN_ROOM:
        return Table(_title(sized), ("", "Needed at most"), [Row(row.cells[:2]) for row in rows], note)
    return Table(_title(sized), ("", "Needed at most", "The room has", "Fits"), rows, note)


def _title(sized: EvaluatedDesign) -> str:
    site = sized.parts.site
    needs = f"{sized.text(site.racks.limit.use)} and {sized.text(site.load.limit.use)}"
    if any(map(is_failure, problems_on(sized, Topic.CENTER))):
        return f"It does not fit the site as planned: it needs {needs}, and fails a check"
    if place(sized) != OWN_ROOM:
        return f"It needs {needs}, in {'a new building' if place(sized) == NEW_BUILD else 'a rented hall'}"
    tested = (math.isfinite(sized[limit.limit] + sized[limit.check]) for limit in (site.load.limit, site.racks.limit))
    if not all(tested):
        return f"It needs {needs}; whether the room has both is not yet known"
    warns = any(finding.severity is Severity.WARNING for finding in problems_on(sized, Topic.CENTER))
    provisos = " and ".join(["more plant"] * bool(lacking_text(sized)) + ["a warning"] * warns)
    return f"It fits the room{f', with {provisos}' * bool(provisos)}: it needs {needs}"


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [
        *first_of(sized, problems_on(sized, Topic.CENTER), 3),
        *of_checks(sized, "site.hall_confirmed"),
        *(on_money(sized) if lacking_text(sized) else ()),
        Caveat("An engineer must confirm the power, the cooling and the floor before anything is ordered."),
    ]


def _notes(sized: EvaluatedDesign) -> list[str]:
    room = sized.parts.site.room
    limits = (room.power_limit, room.positions, room.area_limit, room.rack.power)
    return [
        "Power is what the servers, storage and networks draw at their rated maximum, in the fullest year.",
        "\n".join(worded(sized, (f for f in sized.problems if f.check.topic is Topic.CENTER))),
        sources(sized, [*(line for line in limits if math.isfinite(sized[line])), sized.line("site.pue")]),
    ]


_INPUTS = ("design.nodes", "site.power_limit", "site.rack_power_limit")
PAGE = PlannedPage(
    "site",
    Section("site", "The site", _INPUTS, _caveats, lambda sized: on_power(evidence(sized).risk)),
    _table,
    lead=lacking_text,
    notes=_notes,
)
