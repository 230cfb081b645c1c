"""What every price and cost is reckoned on: the currency, the trend of prices, and the shares added to a bill."""

from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import Expr, Input, Line, Operand, Section, Severity, constant, equal, estimate, negate, power
from planner.sheet import units as u

CURRENCIES = (
    "USD", "EUR", "GBP", "JPY", "INR", "AED", "AUD", "BRL", "CAD", "CHF", "CLP", "CNY", "CZK", "DKK", "HKD", "HUF",
    "IDR", "ILS", "ISK", "KRW", "MXN", "MYR", "NOK", "NZD", "PLN", "QAR", "RON", "SAR", "SEK", "SGD", "THB", "TRY",
    "TWD", "ZAR",
)


@line_group
class Extras:
    """By name. Those `on_all` are charged in order, each on everything before it."""

    on_hardware: dict[str, Input]
    on_all: dict[str, Input]

    def added_to(self, hardware: Expr, other: Expr) -> Expr:
        """The sum that a bill comes to, for gear that has no bill of its own."""
        amount = hardware * sum(self.on_hardware.values(), constant(1)) + other
        for share in self.on_all.values():
            amount = amount * (1 + share)
        return amount


@line_group
class Basis:
    exchange_rate: Line
    price_trend: Line
    discount: Line
    extras: Extras
    utilisation: Input

    def price_level(self, year: Operand) -> Expr:
        """What is paid in this year, over today's price."""
        return power(1 + self.price_trend, year)


def money_basis(s: Section, picker: Picker) -> Basis:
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
        "The plan's currency and its rate of {0} do not go together.",
        rate, severity=Severity.WARNING, fix=rate, advice="Enter the rate, and review the energy price and the limit.",
    )
    trend = s.input(
        "price_trend", "Yearly change in hardware prices", u.FRACTION, 0,
        "Each year, for catalog prices of later purchases. Negative if the same system gets cheaper. "
        "A quote is taken as entered.",
        minimum=-0.9, maximum=1,
    )
    discount = s.input(
        "catalog_discount", "Discount off catalog prices", u.FRACTION, 0,
        "On servers, networks and storage, but never on a quote or on a price of your own catalog. "
        "With none, capital is 0.86 to 1.2 times the published cost of three purchases that compare soundly, "
        "and 1.6 to 3.6 times that of seven other deals, most of them by campuses, which were discounted or made "
        "when prices were lower. Enter what your vendor has offered.",
        maximum=0.9,
    )
    utilisation = s.under("Cost of work").input(
        "utilisation", "GPU utilisation", u.FRACTION, 0.75,
        "The share of GPU time that jobs can keep busy. The rest is lost to gaps between jobs and to quiet hours.",
        positive=True, maximum=1, between=(0.55, 0.9),
    )
    return Basis(rate, trend, discount, _extras(s.under("Extras")), utilisation)


def _extras(s: Section) -> Extras:
    def shares(*rates: tuple[str, str, float, tuple[float, float] | None, str]) -> dict[str, Input]:
        return {
            name: s.input(
                f"{name}_share", label, u.FRACTION, default, help, maximum=1, between=between,
                source=estimate() if between else None,
            )
            for name, label, default, between, help in rates
        }

    return Extras(
        shares(
            ("spares", "Spare parts", 0.01, (0.005, 0.04), "Kept on site, as a share of the IT hardware."),
            ("installation", "Installation", 0.015, (0.01, 0.04), "Charged as a share of the IT hardware's price."),
            ("freight", "Freight", 0.005, (0.002, 0.015), "Charged as a share of the IT hardware's price."),
        ),
        shares(
            (
                "tax", "Tax", 0, None,
                "Sales tax, VAT or duty that you cannot recover, on the equipment, spare parts, installation and "
                "freight.",
            ),
            (
                "contingency", "Contingency", 0.03, None,
                "A reserve for the unforeseen, as a share of the equipment and the other extras.",
            ),
        ),
    )
