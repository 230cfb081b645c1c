"""The options: the plan's designs, buying nothing, and renting."""

import math

from planner.report.headline import cost_text
from planner.report.page import Cell, Row, Table
from planner.report.pages.budget.headline import bought
from planner.report.story.decision.purchases import on_terms
from planner.report.story.decision.words import measure, net_cost_meaning, rent_lines, sources
from planner.report.story.evidence import evidence, on_budget, on_ranking, owns_gpus
from planner.report.story.figure_caveats import Caveat, failed_checks, on_cost_and_rent
from planner.report.story.pages import WHOLE_PLAN_INPUTS, PlannedPage, Section
from planner.report.story.study_caveats import cheaper_options, option_cost, option_name
from planner.report.studies.comparison.headline import objections, turning_text
from planner.report.studies.risk import share_text
from planner.report.wording import amount, cut_short, said
from planner.sheet import Topic
from planner.sheet.formatting import UNKNOWN, without_unit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option
from planner.studies.ranking import (
    STANDING_WORDS,
    Standing,
    buys_nodes,
    errors,
    ranking_line,
    ranks_on_demand,
    renting_line,
    standing,
)

_MOST_DESIGNS, _LONGEST_NAME = 6, 120
_SAME = 1e-9
_ROOM_AND_MONEY = (Topic.CENTER, Topic.BUDGET, Topic.FLEET)


def _all(comparison: Comparison) -> list[EvaluatedDesign]:
    """The best first."""
    return [*comparison.order, *(design for design in comparison.designs if design not in comparison.order)]


def _shown(comparison: Comparison) -> list[EvaluatedDesign]:
    """The proposal and buying nothing always have a place."""
    designs = _all(comparison)
    nothing = next((design for design in designs if not buys_nodes(design)), None)
    kept = sorted(designs, key=lambda design: design not in (comparison.current, nothing))[:_MOST_DESIGNS]
    return [design for design in designs if design in kept]


def _has_rivals(sized: EvaluatedDesign) -> bool:
    can_buy_nothing = owns_gpus(sized) and buys_nodes(sized)
    return len(sized.plan.designs) > 1 or can_buy_nothing or math.isfinite(sized[renting_line(sized)])


def _table(sized: EvaluatedDesign) -> Table:
    comparison = evidence(sized).options
    shown, name = _shown(comparison), measure(sized)
    options: list[Option] = list(shown)
    if math.isfinite(rent := comparison.cost(None)):
        options.insert(sum(not standing(each) and comparison.cost(each) <= rent for each in shown), None)
    columns = (
        "Option",
        "Fits the room and the money",
        "To buy",
        name[0].upper() + name[1:],
        "Against the proposal",
        "Work rented",
    )
    rows = [_row(comparison, option) for option in options] if len(options) > 1 else []
    more = len(comparison.designs) - len(shown)
    is_dated = any(each.text(group.span.first_year) in each.title for each in shown for group in bought(each))
    note = "A year in a name is the first year of service. " * is_dated + net_cost_meaning(sized)
    note += _rent_text(comparison.renter) + f" The notes list {more} more." * bool(more)
    return Table(_title(sized), columns, rows, note)


def _rent_text(renter: EvaluatedDesign) -> str:
    price = renter.parts.budget.demand_cost.rent.work_price
    if not ranks_on_demand(renter) or math.isnan(renter[price]):
        return ""
    offer, system = renter.text("budget.cloud_offer"), renter.parts.demand.needs.system.short_name
    return f" Rent is {amount(renter, price)} for an hour of an H100's work ({system}, {offer}). Sums are rounded."


def _row(comparison: Comparison, option: Option) -> Row:
    sized, cost = comparison.current, comparison.cost(option)
    gap = _gap(sized, cost - comparison.cost(sized)) if option is not sized else ""
    if option is None:
        name = "Rent everything" if owns_gpus(sized) else "Buy nothing, and rent everything"
        texts = (
            name,
            "",
            said(sized, 0, sized.parts.budget.capital.all_years),
            option_cost(comparison, None),
            gap,
            "100%",
        )
    else:
        share = option[option.parts.demand.capacity.share_met] if ranks_on_demand(option) else math.nan
        texts = (
            cut_short(comparison.name(option), _LONGEST_NAME) + " (proposed)" * (option is sized),
            _checks_text(option),
            cost_text(option, option.parts.budget.capital.all_years),
            cost_text(option),
            gap,
            share_text(1 - share) if math.isfinite(share) else UNKNOWN * ranks_on_demand(option),
        )
    numbers = (None, None, 0.0, cost, cost, 0.0)
    return Row([Cell(text, number, marked=option is sized) for text, number in zip(texts, numbers, strict=True)])


def _checks_text(option: EvaluatedDesign) -> str:
    """Funding does not decide the ranking, but a bare "yes" would belie the failed check below the table."""
    rank = standing(option)
    if rank is Standing.PASSES:
        return "funding fails" if failed_checks(option) else "yes"
    if rank is Standing.FAILS:
        return "no" if any(each.check.topic in _ROOM_AND_MONEY for each in errors(option)) else "fails another check"
    return STANDING_WORDS[rank]


def _gap(sized: EvaluatedDesign, gap: float) -> str:
    if not math.isfinite(gap):
        return UNKNOWN
    line = ranking_line(sized)
    if abs(gap) <= _SAME * abs(sized[line]):
        return "the same"
    return f"{without_unit(abs(gap), line.unit, sized.sheet.currency)} {'more' if gap > 0 else 'less'}"


def _title(sized: EvaluatedDesign) -> str:
    found, rank = evidence(sized), standing(sized)
    comparison = found.options
    if rank is Standing.UNCOSTED:
        return "The proposal cannot be compared until its cost is known"
    if rank is not Standing.PASSES:
        fault = "fails a check" if rank is Standing.FAILS else "has something unpriced or untested"
        best = sorted(comparison.contenders, key=comparison.cost)[:1]
        others = "".join(f"; of the options that pass, {option_name(comparison, each)} costs least" for each in best)
        return f"The proposal {fault}{others}"
    if cheaper := cheaper_options(comparison):
        gap = _gap(sized, comparison.cost(cheaper[0]) - comparison.cost(sized))
        return f"The proposal is not the cheapest: {option_name(comparison, cheaper[0])} costs {gap}"
    passing = " of the options that pass their checks" * any(standing(each) for each in comparison.designs)
    rivals = (comparison.cost(each) for each in comparison.contenders if each is not sized)
    margin, line = min(rivals, default=math.nan) - comparison.cost(sized), ranking_line(sized)
    by = f", by {without_unit(margin, line.unit, sized.sheet.currency)}" * (margin > _SAME * abs(sized[line]))
    return f"The proposal costs least{passing}{by}" + ", but it is too close to call" * bool(found.close_call)


def _in_full(design: EvaluatedDesign) -> str:
    return ": ".join(dict.fromkeys((design.title, design.purchases_text)))


def _notes(sized: EvaluatedDesign) -> list[str]:
    comparison = evidence(sized).options
    rent = comparison.renter.parts.budget.demand_cost.rent
    designs = [
        " ".join([f"{_in_full(each)}, at {cost_text(each)}.", *objections(each)[:3]]) for each in _all(comparison)
    ]
    return [
        "Every option does the same work: what its own machines cannot do is rented, and that rent is in its cost. "
        "The checks test the budget, the room, and whether each workload can run.",
        "\n".join(designs),
        f"What would change the answer: {turning_text(evidence(sized).comparison)}",
        f"Renting is priced at {sized.text('budget.cloud_offer')} rates, with storage, and keeps the same staff.",
        sources(comparison.renter, [*rent_lines(comparison.renter), rent.trend]),
    ]


def _lead(sized: EvaluatedDesign) -> str:
    if math.isnan(share := evidence(sized).share_cheapest):
        return ""
    tenths = round(10 * share)
    special = {0: "hardly any case", 1: "about 1 case of 10", 10: "nearly every case"}
    cases = special.get(tenths, f"about {tenths} cases of 10")
    return f"Allowing for what is uncertain, the proposal is cheapest in {cases}."


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [*on_cost_and_rent(sized), *on_terms(sized)]


PAGE = PlannedPage(
    "options",
    Section("options", "The options", WHOLE_PLAN_INPUTS, _caveats, lambda s: [*on_ranking(s), *on_budget(s)]),
    _table,
    slow=True,
    lead=_lead,
    notes=_notes,
    applies=_has_rivals,
)
