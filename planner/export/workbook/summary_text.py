"""What the Summary says. With workloads it is about the cost to meet their demand, and without, "if kept busy"."""

from typing import NamedTuple

from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.sentences import Words, amount, either, joined, quoted
from planner.sheet import Line, all_of, is_known, total
from planner.sheet.units import COUNT
from planner.sizing.parts import GroupParts
from planner.studies.ranking import ranking_line, ranks_on_demand, renting_line

_MOST_PURCHASES_LISTED = 4
_UNPRICED = " Unpriced items are left out of every total."


class Entry(NamedTuple):
    label: Words
    figure: Line | Words
    is_total: bool = False


def verdict(model: ExportedDesign) -> Words:
    sized = model.sized
    budget, own, rent = sized.parts.budget, ranking_line(sized), renting_line(sized)
    is_complete = all_of(*budget.price_checks)
    cost = joined(either(model, is_complete, "", "at least "), quoted(model, own))
    if ranks_on_demand(sized):
        opening = joined(f"Meeting the demand for {_years(model)} costs ", cost, " as a present value")
        unknown = "The cost to meet the demand is unknown. Checks says what is missing."
    else:
        busy = joined("The plan has no workloads. If kept ", quoted(model, budget.basis.utilisation), " busy")
        opening = joined(busy, ", the work of one H100 costs ", cost)
        unknown = "The plan has no workloads, and the cost of work if kept busy is unknown."
    outcome = either(model, rent < own, ", so renting is cheaper.", ".")
    against = joined(", against ", quoted(model, rent), " for renting everything", outcome)
    known = joined(opening, either(model, is_known(rent), against, ". Renting has no price to set against it."))
    return joined(either(model, is_known(own), known, unknown), either(model, is_complete, "", _UNPRICED))


def _years(model: ExportedDesign) -> str:
    count = model.sized.parts.calendar.count
    return f"{count} year{'s' * (count > 1)}"


def headlines(model: ExportedDesign) -> list[Entry]:
    sized = model.sized
    budget, own, rent = sized.parts.budget, ranking_line(sized), renting_line(sized)
    leading = [Entry(own.label, own), Entry(rent.label, rent)]
    if not ranks_on_demand(sized):
        leading = [Entry("Cost of work, if kept busy", own), Entry("The same work, rented", rent)]
    capital, yearly = budget.capital.all_years, budget.cash.yearly
    caveat = either(model, all_of(*budget.price_checks), "", ", as far as priced")
    return [*leading, Entry(joined(capital.label, caveat), capital), Entry("Running costs, average year", yearly)]


def fleet(model: ExportedDesign) -> list[Entry]:
    parts = model.sized.parts
    capacity, site = parts.demand.capacity, parts.site
    entries = []
    if owned := [group.hardware for group in parts.groups.values() if group.owned]:
        nodes = amount(model, total(each.nodes for each in owned), owned[0].nodes.unit)
        gpus = amount(model, total(each.gpus for each in owned), owned[0].gpus.unit)
        entries.append(Entry("Owned already", joined(nodes, ", ", gpus)))
    if len(parts.purchases) <= _MOST_PURCHASES_LISTED:
        entries += [_purchase(model, group) for group in parts.purchases]
    else:
        bought = amount(
            model, total(group.hardware.nodes for group in parts.purchases), parts.first.hardware.nodes.unit
        )
        entries.append(Entry(f"{len(parts.purchases)} purchases, listed on Fleet", bought))
    if ranks_on_demand(model.sized):
        never = joined("not by the end of ", quoted(model, parts.calendar.last_year))
        runs_out = either(model, capacity.share_met >= 1, never, quoted(model, capacity.runs_out))
        entries += [
            Entry("Work done here; the rest is rented", capacity.share_met),
            Entry(capacity.runs_out.label, runs_out),
        ]
    for name, used in (("Power", site.load), ("Racks", site.racks)):
        limit = used.limit
        within = either(model, is_known(limit.limit), joined(", with room for ", quoted(model, limit.limit)))
        label = joined(f"{name} at the peak, in ", quoted(model, used.peak_year))
        entries.append(Entry(label, joined(quoted(model, limit.use), within)))
    return [*entries, Entry(parts.headroom.binding.label, parts.headroom.binding)]


def _purchase(model: ExportedDesign, group: GroupParts) -> Entry:
    hardware, span, is_bought = group.hardware, group.span, group.hardware.nodes > 0
    years = joined(", serving ", quoted(model, span.first_year), " to ", quoted(model, span.last_year))
    size = joined(amount(model, hardware.units, COUNT), f" × {hardware.system.short_name}")
    label = joined(group.name or "Purchase", either(model, is_bought, years))
    return Entry(label, either(model, is_bought, size, "nothing"))


def costs(model: ExportedDesign) -> list[Entry]:
    budget = model.sized.parts.budget
    cash, cost, limit = budget.cash, budget.demand_cost, budget.limits.total.limit
    if ranks_on_demand(model.sized):
        entries = [Entry(line.label, line) for line in (cost.capital_part, cost.running_part, cost.rent_part)]
        entries.append(Entry(f"Less: {cost.value_left_part.label}", cost.value_left_part))
        entries.append(Entry(cost.total.label, cost.total, is_total=True))
    else:
        entries = [Entry(line.label, line) for line in (cash.total, cash.present_value, budget.if_busy.gpu_hour)]
    entries += [Entry(line.label, line) for line in (cash.discount_rate, budget.capital.total)]
    return [*entries, Entry(limit.label, either(model, is_known(limit), quoted(model, limit), "none set"))]
