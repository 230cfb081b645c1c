"""Running costs, cash by year, and the total against the budget."""

from collections.abc import Sequence

from planner.catalog.site import Price
from planner.formulas.budget.bill import Item
from planner.formulas.budget.capital import Capital
from planner.formulas.bundle import bundle
from planner.formulas.center.room import Limit, Room, limit_check
from planner.formulas.model import holds
from planner.formulas.picker import Picker
from planner.sheet import (
    Choice,
    Line,
    Operand,
    Section,
    Severity,
    Topic,
    any_of,
    constant,
    equal,
    is_known,
    known_or,
    largest,
    negate,
    power,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

CURRENCIES = (
    "USD", "EUR", "GBP", "JPY", "INR", "AED", "AUD", "BRL", "CAD", "CHF", "CLP", "CNY", "CZK", "DKK", "HKD", "HUF",
    "IDR", "ILS", "ISK", "KRW", "MXN", "MYR", "NOK", "NZD", "PLN", "QAR", "RON", "SAR", "SEK", "SGD", "THB", "TRY",
    "TWD", "ZAR",
)
_MOST_YEARS = 15


@bundle
class Basis:
    exchange_rate: Line
    year_count: int
    years: Line


@bundle
class Cash:
    rows: dict[str, tuple[Line, ...]]
    """By year, from year 0, when the capital is spent."""
    categories: tuple[str, ...]
    running: Line
    yearly: Line
    total: Line
    limit: Limit
    limit_kind: Choice


def money_basis(s: Section, picker: Picker) -> Basis:
    s = s.under("Currency and years")
    s.sheet.currency = currency = picker.option(
        s, "currency", "Currency", CURRENCIES, "USD",
        "Amounts that you enter are in this currency, and are not converted when it changes.",
    )
    rate = s.input(
        "exchange_rate", "Exchange rate", u.MONEY.per(u.USD), 1,
        "Converts the catalog's prices, which are in US dollars.",
        positive=True,
    )
    s.check(
        "rate_given", "The exchange rate suits the currency",
        equal(rate, constant(1, rate.unit)) if currency == "USD" else negate(equal(rate, constant(1, rate.unit))),
        "The plan's currency and its rate of {0} do not go together. Enter the rate, "
        "and review the energy price and the limit.",
        rate, severity=Severity.WARNING, fix=rate,
    )
    options = [str(count) for count in range(1, _MOST_YEARS + 1)]
    count = int(picker.option(s, "years", "Years", options, "5", "The life of the system."))
    return Basis(rate, count, s.line("life", "Life of the plan", u.YEAR, constant(count, u.YEAR), "The years chosen."))


def _first_year(
    s: Section, picker: Picker, basis: Basis, room: Room, racks: Line, gpus: Line, own: Sequence[Item]
) -> dict[str, Line]:
    commercial = picker.get(Price, "us-commercial-electricity")
    price = s.sheet.section("site", s.topic, s.group).input(
        "energy_price", "Electricity price", u.MONEY.per(u.KWH), commercial.price_usd,
        "In the plan's currency. The default is the US commercial average.",
        between=(0.6 * (commercial.price_usd or 0), 1.5 * (commercial.price_usd or 0)),
        source=commercial.source_of("price_usd"),
    )
    in_dollars = equal(price, constant(commercial.price_usd or 0, price.unit))
    s.check(
        "energy_price_given", "The electricity price is in the plan's currency",
        any_of(holds(s.sheet.currency == "USD"), negate(in_dollars)),
        "Electricity is still at {0}, which is the default in US dollars. Enter your own price.",
        price, severity=Severity.WARNING, fix=price,
    )
    staff = s.input("staff", "Staff", u.Unit("people"), 1, "Full-time equivalents who run the system.")
    listed = s.fact(
        "salary_usd", "Staff: catalog cost", u.USD, picker.get(Price, "engineer").price(),
        "One person for a year, with overheads.",
    )
    salary = s.line(
        "salary", "Staff: cost", u.MONEY, listed * basis.exchange_rate, "One person for a year."
    )
    space = s.input(
        "space_price", "Space for a rack", u.MONEY, 0,
        "For a year. Zero where the room is your own and is not charged for.",
    )
    licence = s.input("licence_price", "Licences for a GPU", u.MONEY, 0, "For a year. Zero with open-source software.")
    yearly = {
        "energy": ("Energy", room.energy * price),
        "staff": ("Staff", staff * known_or(salary, 0)),
        "space": ("Space", racks * space),
        "licences": ("Licences", gpus * licence),
        "own": ("Own lines", total(known_or(item.quantity * item.price, 0) for item in own)),
    }
    s.check_each(
        "own_lines_priced", "Every yearly line is priced",
        {"Staff": is_known(salary)} | {f"{item.label} ({item.price.key})": is_known(item.price) for item in own},
        "Unpriced, and so left out of the totals: {failing}.",
    )
    return {
        name: s.line(f"{name}_cost", f"{label}, a year", u.MONEY, cost, "At today's prices.", signed=name == "own")
        for name, (label, cost) in yearly.items()
    }


def cash_flow(
    s: Section, picker: Picker, basis: Basis, capital: Capital, room: Room, racks: Line, gpus: Line, own: Sequence[Item]
) -> Cash:
    s = s.under("Running costs")
    costs = _first_year(s, picker, basis, room, racks, gpus, own)
    support = picker.get(Price, "hardware-support").price(100)
    between = (support.low, support.high) if support.low and support.high else None
    share = s.input(
        "support_share", "Support, a year", u.FRACTION, support.value,
        "A share of the IT hardware's price, once the warranty ends.",
        maximum=1, between=between, source=support.source,
    )
    warranty = s.input("warranty", "Warranty", u.YEAR, 3, "Support is free for this long.", maximum=50)
    costs["support"] = s.line(
        "support_cost", "Support, a year", u.MONEY, capital.hardware * share, "After the warranty."
    )
    inflation = s.input(
        "inflation", "Running costs rise by", u.FRACTION, 0,
        "Each year. At zero, every figure is in today's money.",
        minimum=-0.5, maximum=1,
    )
    discount = s.input(
        "discount_rate", "Discount rate", u.FRACTION, 0.05,
        "For the present value. Running costs are paid at the end of their year.",
        maximum=1,
    )

    labels = {name: line.label.removesuffix(", a year") for name, line in costs.items()}
    rows: dict[str, list[Line]] = {label: [] for label in ("Capital", *labels.values(), "Total", "Present value")}
    for year in range(basis.year_count + 1):
        cash = s.sheet.section("cash", Topic.BUDGET, f"Cash in year {year}")
        amounts: dict[str, tuple[str, Operand]] = {"capital": ("Capital", 0 if year else capital.total)}
        for name, cost in costs.items():
            due = cost * smallest(largest(year - warranty / constant(1, u.YEAR), 0), 1) if name == "support" else cost
            amounts[name] = (labels[name], due * power(1 + inflation, year - 1) if year else 0)
        lines = [
            cash.line(
                f"{name}_{year}", f"{label}, year {year}", u.MONEY, amount, "Paid in this year.", signed=name == "own"
            )
            for name, (label, amount) in amounts.items()
        ]
        spent = cash.line(f"total_{year}", f"Total, year {year}", u.MONEY, total(lines), "Paid in this year.")
        present = cash.line(
            f"present_value_{year}", f"Present value, year {year}", u.MONEY,
            spent / power(1 + discount, year),
            "Discounted to year 0.",
        )
        for row, line in zip(rows.values(), (*lines, spent, present), strict=True):
            row.append(line)

    s = s.under("Totals")
    running = s.line(
        "running", "Running costs over the years", u.MONEY, total(rows["Total"][1:]), "Everything but capital."
    )
    yearly = s.line(
        "yearly", "Running costs, a year", u.MONEY,
        running / basis.years * constant(1, u.YEAR),
        "The mean over the years.",
    )
    whole = s.line(
        "total", "Total over the years", u.MONEY, rows["Total"][0] + running,
        "Capital and running costs, not discounted.",
    )
    s.line("present_value", "Present value", u.MONEY, total(rows["Present value"]), "The same, discounted.")
    limit = s.input("limit", "Budget limit", u.MONEY, None, "Enter none for no limit.")
    kind = s.choice(
        "limit_covers", "The budget covers",
        {"capital": "what is bought", "all-in": "that, and every year's running costs"},
        "capital", "What the limit applies to.",
    )
    spend = s.line(
        "counted", "Counted against the budget", u.MONEY,
        when(kind.is_("capital"), capital.total, whole),
        "Capital, or the total.",
    )
    check = limit_check(
        s, "budget", "The cost is within the budget", spend, limit,
        "Costs {0} and the budget is {1}. Use fewer nodes, or enter better quotes.",
        needs=capital.servers.cost + capital.storage.cost,
    )
    return Cash(
        {label: tuple(lines) for label, lines in rows.items()}, ("Capital", *labels.values()), running, yearly, whole,
        check, kind,
    )
