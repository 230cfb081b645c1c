"""Where the fleet stands, and how efficient that place is."""

from planner.catalog.site import Guideline
from planner.formulas.guidelines import guideline_input
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import Choice, Expr, Input, Line, Preset, Scope, Section, Severity, when
from planner.sheet import units as u

OWN_ROOM, COLOCATION, NEW_BUILD = "own-room", "colocation", "new-build"
HEADING = "Where it stands"
_WUE = u.LITRE.per(u.KWH)
_HIGHEST_PUE = 3
"""Above that of any room in the catalog."""
_PLANTS = {
    "water-cooled-chillers": ("pue-midsize-air-water-cooled-chiller", "wue-midsize-water-cooled-chiller"),
    "economiser": ("pue-midsize-air-waterside-economiser", "wue-midsize-water-cooled-chiller"),
    "small-room": ("pue-small-server-room", "wue-midsize-and-colocation"),
    "liquid-tower": ("pue-large-liquid-cooling-tower", "wue-large-liquid-cooling-tower"),
    "liquid-dry": ("pue-large-liquid-dry-cooler", "wue-large-liquid-dry-cooler-with-adiabatic-assist"),
}
"""Each kind's PUE, and the nearest kind for which the use of water is published."""


@line_group
class Hosting:
    kind: Choice
    own_pue: Input
    pue: Line
    """The yearly mean, wherever the fleet stands."""
    wue: Expr

    @property
    def in_own_room(self) -> Expr:
        return self.kind.is_(OWN_ROOM)


def hosting(s: Section, picker: Picker) -> Hosting:
    hosted, own = s.under(HEADING), s.under("Energy")
    kind = hosted.choice(
        "hosting", "Where the equipment stands",
        {OWN_ROOM: "your own room", COLOCATION: "a rented hall", NEW_BUILD: "a new building"},
        OWN_ROOM,
        "A hall or a new building needs no fit-out, and is not bound by your room's limits. "
        "Owned nodes move with the rest.",
        scope=Scope.DESIGN,
    )
    usual_pue, usual_wue = _PLANTS["water-cooled-chillers"]
    own_pue = guideline_input(
        own, picker, "pue", "PUE of your room", u.RATIO, usual_pue,
        "Power usage effectiveness: facility power over IT power, as a yearly mean. Large liquid-cooled sites reach "
        "about 1.13.",
        minimum=1,
    )
    own_wue = guideline_input(
        own, picker, "wue", "Water for each kWh of IT", _WUE, usual_wue,
        "Your room's water usage effectiveness (WUE). Cooling towers evaporate water, closed loops almost none.",
    )
    presets = {}
    for name, ids in _PLANTS.items():
        pue, wue = (picker.get(Guideline, each) for each in ids)
        values = {own_pue.key: f"{pue.typical:g}", own_wue.key: f"{wue.typical:g}"}
        presets[name] = Preset(pue.name, values, pue.source_of("typical"))
    own.presets(
        "plant_like", "Take PUE and water from", presets, "Fills in the PUE and the water of that kind of site."
    )
    hosted_pue = guideline_input(
        hosted, picker, "hosted_pue", "PUE of the hall or new building", u.RATIO, "pue-world-survey-average-2025",
        "Facility power over IT power, as a yearly mean. Enter 1 if a colocation quote includes the cooling's energy.",
        minimum=1,
    )
    hosted_wue = guideline_input(
        hosted, picker, "hosted_wue", "Water for each kWh of IT, hall or new building", _WUE,
        "wue-midsize-and-colocation",
        "The water usage effectiveness (WUE) of the hall or new building.",
    )
    in_own_room = kind.is_(OWN_ROOM)
    for section, name, line in ((own, "pue", own_pue), (hosted, "hosted_pue", hosted_pue)):
        section.check(
            f"{name}_plausible", f"{line.label} is at most {_HIGHEST_PUE}", line <= _HIGHEST_PUE,
            f"{line.label} is {{0}}, where most sites are between 1 and 2.",
            line, severity=Severity.WARNING, fix=line, advice="Check its decimal mark.",
        )
    in_force = own.line(
        "mean_pue", "PUE in use", u.RATIO, when(in_own_room, own_pue, hosted_pue),
        "That of your room, or else that of the hall or new building.",
        settable=False,
    )
    return Hosting(kind, own_pue, in_force, when(in_own_room, own_wue, hosted_wue))
