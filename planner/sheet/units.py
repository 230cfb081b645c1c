"""Units. Values are held in base units; a unit says how to show them, and what may be added to what."""

from functools import cache

from planner.records import record

# A dimension packs its exponents into one integer, so that multiplying quantities adds integers.
# Each exponent is stored doubled, which leaves room for a square root.
Dimension = int
PLAIN = 0
DATA, TIME, ENERGY, CURRENCY, DOLLARS, ARITHMETIC, MASS, LENGTH, TEMPERATURE = (2 << 8 * place for place in range(9))

CURRENCY_MARK = "¤"
"""Stands for the plan's currency in a unit's symbol."""


class UnitError(TypeError):
    """A formula combines quantities that do not go together. It is the author's mistake, not the user's."""


@record
class Unit:
    symbol: str
    scale: float = 1.0
    dimension: Dimension = PLAIN
    whole: bool = False
    binary_prefixes: bool = False
    calendar: bool = False
    prefix: str = ""
    """What goes before a calendar year."""

    def per(self, other: "Unit") -> "Unit":
        return Unit(f"{self.symbol}/{other.symbol}", self.scale / other.scale, self.dimension - other.dimension)

    def label(self, currency: str) -> str:
        return self.symbol.replace(CURRENCY_MARK, currency)

    @property
    def money(self) -> Dimension:
        """CURRENCY or DOLLARS if this is an amount of money or a price, and otherwise PLAIN."""
        return _money_in(self.dimension)

    @property
    def is_money(self) -> bool:
        return self.money != PLAIN

    def currency(self, of_plan: str) -> str:
        """The code of the currency that a money unit is in."""
        return "USD" if self.money == DOLLARS else of_plan

    @property
    def suffix(self) -> str:
        """What follows a figure. A currency goes before it, which leaves /kWh of a price."""
        return "".join(self.symbol.partition("/")[1:]) if self.is_money else self.symbol


@cache
def _money_in(dimension: Dimension) -> Dimension:
    return next((base for base in (CURRENCY, DOLLARS) if _has_factor(dimension, base)), PLAIN)


def _has_factor(dimension: Dimension, base: Dimension) -> bool:
    """Whether the base's exponent is positive. Negative exponents borrow from higher places, hence the rounding."""
    place = base // 2
    return 0 < (dimension + place // 2) // place % 256 < 128


def count_of(plural: str) -> Unit:
    return Unit(plural, whole=True)


RATIO = Unit("")
FRACTION = Unit("%")
COUNT = count_of("")
GPUS = count_of("GPUs")
NODES = count_of("nodes")
RACKS = count_of("racks")
RACK_UNITS = Unit("U")
YEARS = count_of("years")
"""Whole years of the plan, counted. YEAR is a length of time."""
PARAMETERS = count_of("parameters")
SEQUENCES = count_of("sequences")
TOKENS = Unit("tokens")
CONTEXT_TOKENS = Unit("tokens", whole=True, binary_prefixes=True)
"""Context lengths are quoted in powers of two: 128k is 131,072."""

BYTE = Unit("B", 1, DATA)
KB = Unit("kB", 1e3, DATA)
MB = Unit("MB", 1e6, DATA)
GB = Unit("GB", 1e9, DATA)
TB = Unit("TB", 1e12, DATA)
PB = Unit("PB", 1e15, DATA)
GIB = Unit("GiB", 2**30, DATA)
TIB = Unit("TiB", 2**40, DATA)

MICROSECOND = Unit("µs", 1e-6, TIME)
MILLISECOND = Unit("ms", 1e-3, TIME)
SECOND = Unit("s", 1, TIME)
MINUTE = Unit("min", 60, TIME)
HOUR = Unit("h", 3600, TIME)
DAY = Unit("days", 86_400, TIME)
MONTH = Unit("months", 365 * 86_400 / 12, TIME)
YEAR = Unit("years", 365 * 86_400, TIME)
GPU_HOURS = Unit("GPU-h", 3600, TIME)
"""Of whichever GPU is spoken of."""
H100_HOURS = Unit("H100-h", 3600, TIME)
"""Of work: the hours that H100s would take for it."""
CALENDAR_YEAR = Unit("", whole=True, calendar=True)
"""A date, not an amount: 2027 is never written 2,027."""
FISCAL_YEAR = Unit("", whole=True, calendar=True, prefix="FY")
"""Named for the calendar year in which it ends."""

PER_SECOND = Unit("/s", 1, -TIME)
PER_DAY = Unit("/day", 1 / DAY.scale, -TIME)
PER_YEAR = Unit("/year", 1 / YEAR.scale, -TIME)
TOKENS_PER_S = TOKENS.per(SECOND)
GB_PER_S = GB.per(SECOND)
GIB_PER_S = GIB.per(SECOND)
TB_PER_DAY = Unit("TB/day", TB.scale / DAY.scale, DATA - TIME)
GBIT_PER_S = Unit("Gb/s", 1e9 / 8, DATA - TIME)

FLOP = Unit("FLOP", 1, ARITHMETIC)
GFLOP = Unit("GFLOP", 1e9, ARITHMETIC)
TFLOPS = Unit("TFLOPS", 1e12, ARITHMETIC - TIME)

WATT = Unit("W", 1, ENERGY - TIME)
KW = Unit("kW", 1e3, ENERGY - TIME)
MW = Unit("MW", 1e6, ENERGY - TIME)
KWH = Unit("kWh", 3.6e6, ENERGY)
MWH = Unit("MWh", 3.6e9, ENERGY)

GRAM = Unit("g", 1e-3, MASS)
KG = Unit("kg", 1, MASS)
TONNE = Unit("t", 1e3, MASS)
METRE = Unit("m", 1, LENGTH)
SQUARE_METRE = Unit("m²", 1, 2 * LENGTH)
LITRE = Unit("L", 1e-3, 3 * LENGTH)
KELVIN = Unit("K", 1, TEMPERATURE)

MONEY = Unit(CURRENCY_MARK, 1, CURRENCY)
USD = Unit("USD", 1, DOLLARS)
"""Catalog prices. It is a dimension of its own, so none can reach a total without the exchange rate."""
MONEY_PER_GPU_HOUR = MONEY.per(GPU_HOURS)
MONEY_PER_H100_HOUR = MONEY.per(H100_HOURS)
