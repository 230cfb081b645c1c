"""The caveats that go wherever a figure goes: on a slide, in the PDF, and in the text of `search` and `risk`."""

import math
from collections.abc import Iterable, Sequence

from planner.report.headline import NO_WORKLOADS, unpriced
from planner.report.line_names import full_label
from planner.report.merged_problems import merged
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.story.caveat import Caveat as Caveat
from planner.report.story.caveat import Weight, at_home_on
from planner.report.story.vendors import on_new_vendor
from planner.report.studies.risk import share_text
from planner.report.wording import cut_short, listed, problems_on, said
from planner.sheet import Check, Line, Severity, Topic
from planner.sheet.formatting import currency_sign, grouped, significant
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import (
    allowances,
    doubts,
    ranks_on_demand,
)

ALARM = ("#B3261E", "#FFB4A9")
"""The colour of a grave caveat on a light background, then on a dark one."""
LONGEST_NAME = 48
MOSTLY_IDLE = "demand.fills_design"
_LONGEST_DESIGN_NAME = 64
_LONGEST_MESSAGE = 300
_MOST_NAMED = 2
_LITTLE_OVERALL, _LITTLE_IN_A_YEAR = 0.05, 0.2
"""Shares of the work. Renting so little is often cheaper than one more server, and the search does it on purpose."""


def short(name: str) -> str:
    return cut_short(name, LONGEST_NAME)


def design_name(name: str) -> str:
    """A design is named after its purchases, and three of them are longer than other names may be."""
    return cut_short(name, _LONGEST_DESIGN_NAME)


def some_of(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    distinct = [short(name) for name in dict.fromkeys(names)]
    return listed([*distinct[:most], f"{len(distinct) - most} more"] if len(distinct) > most + 1 else distinct)


def worded(sized: EvaluatedDesign, findings: Iterable[Finding], *, advice: bool = False) -> list[str]:
    """Each after the name of what it is about. One that several groups share is said once."""
    named = (
        (each.groups or sized.owner(each.finding.check), each.finding)
        for each in merged(sized, dict.fromkeys(findings))
    )
    return [": ".join(filter(None, (short(name), f.message if advice else f.cause))) for name, f in named]


def _quoting(sized: EvaluatedDesign, findings: Sequence[Finding]) -> list[tuple[str, str]]:
    """Each with its advice, and without."""
    pairs = zip(worded(sized, findings, advice=True), worded(sized, findings), strict=True)
    return [(cut_short(whole, _LONGEST_MESSAGE), cut_short(cause, _LONGEST_MESSAGE)) for whole, cause in pairs]


def first_of(
    sized: EvaluatedDesign, findings: Iterable[Finding], most: int = 1, weight: Weight = Weight.WARNED
) -> list[Caveat]:
    """The first few, and a count of the rest. Failed checks are left to `failed_checks`."""
    texts = _quoting(sized, [finding for finding in findings if not is_failure(finding)])
    ends = [""] * (most - 1) + [f" The list of warnings has {len(texts) - most} more on this." * (len(texts) > most)]
    return [Caveat(whole + end, weight, cause + end) for (whole, cause), end in zip(texts, ends, strict=False)]


def is_failure(finding: Finding) -> bool:
    return finding.ok is False and finding.severity is Severity.ERROR


def failed_checks(sized: EvaluatedDesign) -> list[Caveat]:
    """Those of the money and the room come first."""
    money = sized.parts.budget.limits
    limits = [limit.check for limit in (money.total, money.funds, *sized.parts.site.limits)]
    failed = sorted(
        filter(is_failure, sized.problems), key=lambda f: limits.index(f.check) if f.check in limits else len(limits)
    )
    return [
        Caveat(f"Failed check: {whole}", Weight.FAILED, f"Failed check: {cause}")
        for whole, cause in _quoting(sized, failed)
    ]


def of_checks(sized: EvaluatedDesign, *endings: str) -> list[Caveat]:
    """What the checks say whose keys end so, even if they are only notes."""
    return first_of(
        sized, (finding for finding in sized.problems if finding.check.key.endswith(endings)), 1, Weight.LIGHT
    )


def on_money(sized: EvaluatedDesign) -> list[Caveat]:
    """For any sum of money: what it leaves out, what it was converted at, and what was typed over."""
    left_out, finance = unpriced(sized), sized.parts.finance.checks
    warnings = [f for f in problems_on(sized, Topic.BUDGET) if f not in left_out and f.check not in finance]
    # `on_demand` says this one without its remark on figures that only the Budget tab has.
    warnings = [finding for finding in warnings if finding.check.key != MOSTLY_IDLE]
    allowed_for = allowances(sized)
    return [
        *first_of(sized, left_out, 2, Weight.INCOMPLETE),
        *first_of(sized, (finding for finding in warnings if finding not in allowed_for), 2),
        *_exchange_rate(sized),
        *_overridden_money(sized),
    ]


def on_capital(sized: EvaluatedDesign) -> list[Caveat]:
    storage, prices = assumed_storage(sized).strip(), _estimated_prices(sized)
    small = [*[Caveat(prices)] * bool(prices), *first_of(sized, allowances(sized), 2, Weight.LIGHT)]
    return [*on_money(sized), *[Caveat(storage, Weight.ASSUMED)] * bool(storage), *at_home_on("purchases", small)]


def on_financing(sized: EvaluatedDesign) -> list[Caveat]:
    checks = sized.parts.finance.checks
    return first_of(sized, (f for f in sized.problems if f.check in checks and f.severity is not Severity.NOTE))


def on_cost(sized: EvaluatedDesign) -> list[Caveat]:
    """For the cost of the design as a whole."""
    untested = [finding for finding in doubts(sized) if finding not in unpriced(sized)]
    untested = [finding for finding in untested if finding.check.topic is not Topic.BUDGET]
    return [*on_capital(sized), *first_of(sized, untested, 1, Weight.INCOMPLETE), *on_demand(sized)]


def on_cost_and_rent(sized: EvaluatedDesign) -> list[Caveat]:
    """For the design's cost beside that of renting."""
    return [*on_cost(sized), *on_new_vendor(sized), *on_rents(sized)]


def on_rents(sized: EvaluatedDesign) -> list[Caveat]:
    return at_home_on("options", of_checks(sized, "budget.rents_fresh"))


def rents_a_little(sized: EvaluatedDesign) -> bool:
    """A small shortfall, whose rent is known and is in the cost."""
    capacity, cost = sized.parts.demand.capacity, sized.parts.budget.demand_cost
    return (
        0 < 1 - sized[capacity.share_met] <= _LITTLE_OVERALL
        and all(1 - sized[met] <= _LITTLE_IN_A_YEAR for met in capacity.met)
        and math.isfinite(sized[cost.rent_part])
        and not sized.is_overridden(cost.total)
    )


def _little_rented(sized: EvaluatedDesign) -> Caveat:
    met, cost = sized.parts.demand.capacity.met, sized.parts.budget.demand_cost
    years = [year for year in sized.parts.calendar.years if sized[met[year]] < 1]
    share = share_text(max(1 - sized[met[year]] for year in years))
    rent = said(sized, sum(sized[cost.rented[year]] for year in years), cost.total)
    when = listed([sized.year_title(year) for year in years]) if len(years) <= 4 else f"{len(years)} of the years"
    text = f"In {when}, {share} of the work is rented, for {rent}."
    if len(years) > 1:
        text = f"In {when}, some work is rented, for {rent} in all: {share} of a year's work at the most."
    return Caveat(
        f"{text} The cost to meet the demand includes that rent.",
        in_a_meeting=f"{text} The net cost includes that rent.",
        home="need",
    )


def _shortfall(sized: EvaluatedDesign) -> str:
    """That year's share and the whole plan's can be far apart, so each is named."""
    capacity, years = sized.parts.demand.capacity, sized.parts.calendar.years
    text = f"Capacity falls short of the demand in {sized.text(capacity.runs_out)}"
    overall = share_text(1 - sized[capacity.share_met])
    first = next((share_text(1 - met) for year in years if (met := sized[capacity.met[year]]) < 1), overall)
    if len(years) == 1:
        return f"{text}: {overall} of the work is rented."
    return f"{text}: {first} of that year's work is rented, and {overall} over {len(years)} years."


def on_demand(sized: EvaluatedDesign) -> list[Caveat]:
    if not ranks_on_demand(sized):
        return [Caveat(NO_WORKLOADS, Weight.WARNED)]
    capacity, caveats = sized.parts.demand.capacity, of_checks(sized, "demand.all_counted")
    if rents_a_little(sized):
        caveats.append(_little_rented(sized))
    elif 0 < (share := sized[capacity.share_met]) < 1:
        unknown = " No rent is known for it." * math.isnan(sized[sized.parts.budget.demand_cost.rent_part])
        caveats.append(Caveat(_shortfall(sized) + unknown, Weight.WRONG_SIZE))
    elif share == 0:
        caveats.append(
            Caveat("None of the work can be done on this equipment, so all of it is rented.", Weight.WRONG_SIZE)
        )
    if sized[idle := sized.line(MOSTLY_IDLE)] == 0 and isinstance(idle, Check):
        needed, there = map(sized.text, idle.quoted[:2])
        text = f"Most of it would stand idle: the last year's work needs {needed} of {there}."
        caveats.append(Caveat(text, Weight.WRONG_SIZE))
    return caveats


def demand_text(sized: EvaluatedDesign) -> str:
    """Empty where there is no demand, or it is unknown."""
    needs, last = sized.parts.demand.needs, sized.parts.calendar.count
    if not ranks_on_demand(sized) or math.isnan(sized[needs.needed[1]]):
        return ""
    first = f"The work needs the equal of {h100s(sized[needs.needed[1]])} in {sized.year_title(1)}"
    if last == 1 or not sized[needs.growth]:
        return f"{first}, and is assumed not to grow." if last > 1 else f"{first}."
    return (
        f"{first}, and {_count(sized[needs.needed[last]])} in {sized.year_title(last)} if it "
        f"{'grows' if sized[needs.growth] > 0 else 'shrinks'} by {said(sized, abs(sized[needs.growth]), needs.growth)} "
        "a year, as assumed."
    )


def h100s(count: float) -> str:
    return f"{_count(count)} H100 GPU{'s' * (count != 1)}"


def _count(gpus: float) -> str:
    return grouped(gpus) if gpus >= 10 else significant(gpus, 2)


def _exchange_rate(sized: EvaluatedDesign) -> list[Caveat]:
    rate, currency = sized[sized.parts.budget.basis.exchange_rate], sized.sheet.currency
    if currency == "USD" and rate == 1:
        return []
    converted = f"converted at {currency_sign(currency)}{significant(rate, 4)} to the dollar"
    text = f"Catalog prices and rents are in US dollars, {converted}. They move with that exchange rate."
    return [Caveat(text, Weight.ASSUMED)]


def overrides(sized: EvaluatedDesign) -> list[Line]:
    return [sized.line(key) for key in sized.entered if key in sized.sheet and sized.is_typed_over(key)]


def quoted_names(sized: EvaluatedDesign, lines: Iterable[Line]) -> str:
    return some_of(f"“{cut_short(full_label(sized, line), LONGEST_NAME - 2)}”" for line in lines)


def _overridden_money(sized: EvaluatedDesign) -> list[Caveat]:
    lines = [line for line in overrides(sized) if line.unit.is_money or line.topic in (Topic.BUDGET, Topic.FLEET)]
    return [Caveat(f"Entered in place of the computed figure: {quoted_names(sized, lines)}.", Weight.WARNED)] * bool(
        lines
    )


def _estimated_prices(sized: EvaluatedDesign) -> str:
    groups = [group for group in sized.parts.purchases if sized[group.hardware.nodes]]
    systems = [
        group.hardware.system.short_name
        for group in groups
        if math.isfinite(sized[(servers := group.capital.servers).price])
        and not any(line is not None and line.key in sized.entered for line in (servers.price, servers.listed))
    ]
    if systems:
        return f"Prices are estimates from the catalog: no vendor's quote is entered for the {some_of(systems)}."
    return "Apart from the prices entered, prices are estimates from the catalog." * bool(groups)
