"""The search for what to buy, in words, tables and a chart."""

import math

from planner.formulas.site.headroom import Allowance
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Notice, Rule
from planner.report.charts.palette import Hue
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.report.wording import HEADLINE_LENGTH, amount, in_turn, listed, said
from planner.sheet import Input, Line
from planner.sheet import units as u
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.best_design import Margin
from planner.studies.candidates import bought, gpus_bought, has_funded_purchase, is_quoted
from planner.studies.file_systems import buys_fast_storage
from planner.studies.limit_changes import Relaxation
from planner.studies.ranking import Standing, doubts, errors, ranking_line, ranks_on_demand, standing
from planner.studies.recommendation import Recommendation
from planner.studies.ruled_out import CHECK_FAILS

SET_SHARES_AGAIN = (
    "A design is judged before its financing, and no funder has a share of this one's purchases. "
    "Set the shares under Who pays on the Budget tab."
)
_BARS = 6
_REMARKS = {Standing.DOUBTFUL: "Doubtful", Standing.FAILS: "Fails a check"}


def search_answer(found: Recommendation) -> Answer:
    if not found.passing:
        headline, detail = _nothing_passes(found)
        return Answer(Verdict.BAD, headline, detail=detail)
    best = found.designs[0]
    sentences = [_advice(best), _runner_up(found), *(f"Not all is known. {f.message}" for f in doubts(best)[:1])]
    is_sound = standing(best) is Standing.PASSES and ranks_on_demand(best) and found.can_buy
    headline = f"Buy {schedule_text(best)}."
    if len(headline) > HEADLINE_LENGTH:
        sentences.insert(0, headline)
        headline = (
            f"Buy {len(bought(best))} groups of nodes, for {best.text(best.parts.budget.capital.all_years)} of capital."
        )
    return Answer(Verdict.GOOD if is_sound else Verdict.CAUTION, headline, _figures(best), in_turn(*sentences))


def search_remarks(found: Recommendation) -> list[str]:
    """What else the planner should know about the best design."""
    if not found.passing or not gpus_bought(best := found.designs[0]):
        return []
    limits = listed([_limit_text(best, allowance) for allowance in found.held_back_by])
    remarks = [
        _margin_text(found.margin) if found.margin else "",
        f"More nodes would pay, but not within the {limits}." if limits else "",
        _file_system_text(found),
        SET_SHARES_AGAIN * loses_funding(found, best),
    ]
    if unsold := _no_longer_sold(best):
        remarks.append(f"The catalog has {listed(unsold)} as no longer sold: get a quote.")
    return [remark for remark in remarks if remark]


def loses_funding(found: Recommendation, design: EvaluatedDesign) -> bool:
    is_funded = any(map(has_funded_purchase, found.planned))
    return is_funded and bool(gpus_bought(design)) and not has_funded_purchase(design)


def schedule_text(design: EvaluatedDesign, *, terse: bool = False) -> str:
    """Such as "4 × DGX B200 for 2027 and 2 more for 2029"."""
    texts, earlier = [], None
    for group in bought(design):
        hardware = group.hardware
        more = design.number(hardware.units) + " more" * (not terse)
        what = more if hardware.system == earlier else design.size_text(group)
        texts.append(f"{what} for {design.text(group.span.first_year)}")
        earlier = hardware.system
    return (", ".join(texts) if terse else listed(texts)) or "nothing"


def _cost_text(design: EvaluatedDesign) -> str:
    return amount(design, ranking_line(design)) + " an H100-hour" * (not ranks_on_demand(design))


def _advice(best: EvaluatedDesign) -> str:
    cost = best.parts.budget.demand_cost
    if not ranks_on_demand(best):
        return (
            f"If kept busy, its work costs {_cost_text(best)}. "
            "The plan has no workloads, so there is no demand to meet; add one for advice on how much and when."
        )
    if best[best.parts.demand.capacity.share_met] == 0:
        return f"Renting all the work meets the demand for {_cost_text(best)}."
    against = f", against {best.text(cost.renting_only)} to rent it all" * math.isfinite(best[cost.renting_only])
    rest = f"{_share_rented(best)} of the work is still rented" if _rented(best) > 0 else "nothing is rented"
    return f"That meets the demand for {_cost_text(best)}{against}, and {rest}."


def _rented(design: EvaluatedDesign) -> float:
    return 1 - design[design.parts.demand.capacity.share_met]


def _share_rented(design: EvaluatedDesign) -> str:
    share = _rented(design)
    if math.isnan(share):
        return "unknown"
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def _runner_up(found: Recommendation) -> str:
    if not found.can_buy:
        return f"No purchase passes its checks. {_remedy(found)}"
    best, *others = found.passing
    if not others:
        return ""
    second, line = others[0], ranking_line(best)
    title = schedule_text(second) if bought(second) else "buying nothing"
    gap = second[ranking_line(second)] - best[line]
    if gap < 0:
        return f"The runner-up, {title}, would cost {_cost_text(second)}, but not all is known of it."
    more = f", {said(best, gap, line)} more" if gap and ranks_on_demand(best) else ""
    return f"The runner-up, {title}, would cost {_cost_text(second)}{more}."


def _figures(best: EvaluatedDesign) -> list[Figure]:
    budget = best.parts.budget
    capital = Figure(best.text(budget.capital.all_years), "capital, all years")
    if not ranks_on_demand(best):
        return [Figure(amount(best, budget.if_busy.work_cost), "an H100-hour, if kept busy"), capital]
    return [
        Figure(best.text(budget.demand_cost.total), "to meet the demand"),
        Figure(best.text(budget.demand_cost.renting_only), "to rent it all"),
        Figure(best.text(budget.capital.total), "capital now"),
        capital,
        Figure(_share_rented(best), "of the work rented"),
    ]


def _limit_text(best: EvaluatedDesign, allowance: Allowance) -> str:
    site = best.parts.site
    if allowance.limit is site.racks.limit and math.isfinite(best[site.room.rack.power]):
        return f"room's {best.text(allowance.limit.limit)} of {best.text(site.room.rack.power)}"
    return allowance.title.lower()


def _margin_text(margin: Margin) -> str:
    ways = [f"ran {margin.slower:.0%} slower"] if margin.slower else []
    ways += [f"cost {margin.dearer:.0%} more"] if margin.dearer else []
    rival = short_title(margin.rival) if bought(margin.rival) else "buying nothing"
    worse = " or ".join(ways)
    close = " Its speed is not known that closely, so time your own jobs on one before you buy." * margin.is_close
    return worse and f"If the {margin.system.short_name} {worse} than the plan assumes, {rival} would cost less.{close}"


def _file_system_text(found: Recommendation) -> str:
    best, other = found.designs[0], found.other_file_system
    before = best.parts.storage
    if not buys_fast_storage(best):
        return "It buys no fast storage, so another file system would save nothing."
    if other is None:
        return f"No other fast file system in the catalog would cost less than {before.tiers[0].system.name}."
    after, line = other.parts.storage, ranking_line(best)
    saving = said(best, best[line] - other[ranking_line(other)], line)
    speeds = [f"reads at {other.text(after.read)} against {best.text(before.read)}"]
    speeds.append(f"writes at {other.text(after.write)} against {best.text(before.write)}")
    stalls = [(best[each.strategy.stall], name) for name, each in best.parts.checkpoints.items()]
    for _, name in sorted(stalls)[-1:]:
        was, becomes = (design.text(design.parts.checkpoints[name].strategy.stall) for design in (best, other))
        speeds += [f"pauses training at each save for {becomes} against {was}"] * (was != becomes)
    has_some = best[best.parts.site.gear.stocks["fast_storage"].held[0]] > 0
    return (
        f"{after.tiers[0].system.name} in place of {before.tiers[0].system.name} as the fast file system would save "
        f"{saving}{', if what you have were of that kind too' * has_some}. It {listed(speeds)}."
    )


def _no_longer_sold(design: EvaluatedDesign) -> list[str]:
    systems = (group.hardware.system for group in bought(design) if not is_quoted(design, group))
    return list(dict.fromkeys(system.short_name for system in systems if design.catalog.no_longer_sold(system)))


def _nothing_passes(found: Recommendation) -> tuple[str, str]:
    """A headline, and its detail."""
    nothing = min(found.designs, key=lambda design: len(gpus_bought(design)))
    if failing := errors(nothing):
        cause = ": ".join(filter(None, (nothing.owner(failing[0].check), failing[0].message)))
        remedy = f" {relaxation_text(found.relaxation)}" if found.relaxation else ""
        return "No design passes its checks, not even buying nothing.", f"{cause}{remedy}"
    unknown = nothing.first_unknown(ranking_line(nothing))
    if unknown is not None and ranks_on_demand(nothing):
        name = ": ".join(filter(None, (nothing.owner(unknown), unknown.label)))
        return "No design can be ranked.", f"“{name}” is unknown. Enter it, and the search runs again."
    return "No purchase passes its checks.", _remedy(found)


def _remedy(found: Recommendation) -> str:
    if found.relaxation is not None:
        return relaxation_text(found.relaxation)
    failing = next((system for system in found.ruled_out if system.cause == CHECK_FAILS), None)
    cause = f" On {failing.system.name}: {failing.detail}" if failing else ""
    return f"A larger budget or room would not change that.{cause}"


def relaxation_text(relaxation: Relaxation) -> str:
    changes = listed([_change_text(relaxation, line) for line in relaxation.limits])
    return f"To allow {relaxation.design.title if bought(relaxation.design) else 'that'}, {changes}."


def _change_text(relaxation: Relaxation, line: Line) -> str:
    before, after = relaxation.before, relaxation.design
    if not isinstance(line, Input):
        return f"change to {after.text(line)} {line.label.lower()}"
    name, rise = line.label[0].lower() + line.label[1:], after[line] - before[line]
    if line is after.parts.budget.limits.available[0]:
        return f"have {after.text(line)} of capital now"
    if line.unit is u.RACKS:
        return f"raise the {name} by {grouped(rise)} to {after.number(line)}"
    return f"raise the {name} by {said(after, rise, line)} to {after.text(line)}"


def _title(design: EvaluatedDesign) -> str:
    return schedule_text(design, terse=True) if bought(design) else "Buy nothing"


def _notes(found: Recommendation, design: EvaluatedDesign) -> str:
    name = design.design.name
    notes = [f"In the plan as “{name}”" if name else "In the plan"] * (design in found.planned)
    notes += ["No longer sold"] * bool(_no_longer_sold(design))
    if (unknown := design.first_unknown(ranking_line(design))) is not None:
        notes.append(f"Not ranked: “{unknown.label}” is unknown" if bought(design) else "Not ranked")
    elif problems := errors(design) or doubts(design):
        notes.append(f"{_REMARKS[standing(design)]}: {problems[0].message}")
    return ". ".join(notes)


def recommended_table(found: Recommendation) -> Table:
    """A row's id is its design's place in the list, however the rows are sorted."""
    on_demand, rows = ranks_on_demand(found.designs[0]), []
    for place, design in enumerate(found.designs):
        is_best = place == 0 and bool(found.passing)
        cost, capital, system = (
            ranking_line(design),
            design.parts.budget.capital.all_years,
            design.parts.first.hardware.system,
        )
        cells = [
            Cell(str(place + 1), place + 1),
            Cell(_title(design), marked=is_best),
            Cell(amount(design, cost), design[cost], marked=is_best),
            Cell(design.text(capital), design[capital]),
            *[Cell(_share_rented(design), _rented(design))] * on_demand,
            Cell(_notes(found, design)),
        ]
        rows.append(Row(cells, {"design.system": system.id, **design.design.values}, str(place)))
    columns = ("Cost", "Capital", "Rented") if on_demand else ("An H100-hour", "Capital")
    basis = (
        "The cost is that of meeting the demand, as a present value. Nodes are paid for in the year before they serve."
        if on_demand
        else "Ranked by the cost of an H100-hour of work, if kept busy."
    )
    note = f"{basis} Speeds are estimates, and prices are the catalog's unless the plan has a quote."
    return Table("What to buy", ("#", "Purchases", *columns, "Notes"), rows, note)


def ruled_out_table(found: Recommendation) -> Table:
    rows = [
        Row(
            [
                Cell(system.system.name),
                Cell(system.cause),
                Cell(system.detail),
                Cell(relaxation_text(system.relaxation) if system.relaxation else ""),
            ]
        )
        for system in found.ruled_out
    ]
    return Table("Ruled out", ("System", "Cause", "Why", "What would allow it"), rows)


def search_chart(found: Recommendation) -> Chart:
    """The best few and buying nothing, numbered as in the table."""
    best, passing = found.designs[0], found.passing
    subject = ranking_line(best).label
    if not passing:
        return Notice(subject, in_turn(*_nothing_passes(found)))
    shown = {place: each for place, each in enumerate(passing, start=1) if place < _BARS or not bought(each)}
    names, designs = [f"#{place}: {short_title(design)}" for place, design in shown.items()], list(shown.values())
    if not ranks_on_demand(best):
        works = BarSeries("If kept busy", [design[ranking_line(design)] for design in designs], Hue.BLUE)
        finding = f"If kept busy, the best design's work costs {_cost_text(best)}"
        return Bars(subject, finding, names, Axis("Cost of work", ranking_line(best).unit), [works])
    costs = [(design, design.parts.budget.demand_cost) for design in designs]
    series = [
        BarSeries("Capital, less value left", [d[c.capital_part] - d[c.value_left_part] for d, c in costs], Hue.BLUE),
        BarSeries("Running costs", [d[c.running_part] for d, c in costs], Hue.ORANGE),
        BarSeries("Rent", [d[c.rent_part] for d, c in costs], Hue.GREY),
    ]
    cost = best.parts.budget.demand_cost
    rules = [Rule(f"Rent it all: {best.text(cost.renting_only)}", best[cost.renting_only])]
    saves = best[cost.saves]
    finding = "The best costs " + (f"{best.text(cost.saves)} less than renting" if saves > 0 else _cost_text(best))
    return Bars(subject, finding, names, Axis("Present value", u.MONEY), series, rules=rules * math.isfinite(saves))


def short_title(design: EvaluatedDesign) -> str:
    """Such as "4 + 2 × DGX B200", without the years."""
    sizes: dict[str, list[str]] = {}
    for hardware in (group.hardware for group in bought(design)):
        sizes.setdefault(hardware.system.short_name, []).append(design.number(hardware.units))
    return ", ".join(f"{' + '.join(units)} × {name}" for name, units in sizes.items()) or "Buy nothing"
