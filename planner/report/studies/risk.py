"""Risk in words, tables and charts."""

import math
from collections.abc import Mapping
from datetime import date, timedelta

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Notice, Plot, Rule
from planner.report.charts.palette import Hue
from planner.report.headline import unpriced
from planner.report.line_names import full_label, shared_label
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict, line_cell
from planner.report.wording import said
from planner.sheet import Line
from planner.sheet import units as u
from planner.sheet.formatting import UNKNOWN, grouped, without_unit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option
from planner.studies.ranking import ranking_line, ranks_on_demand, servers_priced
from planner.studies.risk import Breach, Risk, Swing, by_quantity, costs_at_risk, results_at_risk, tornado

RANKS = (10, 50, 90)

_TORNADO_BARS, _MOST_NAMED = 7, 3
_CASES = ("low case: 1 in 10 is less", "middle case", "high case: 1 in 10 is more")
_CASE_NAMES = ("Low", "Middle", "High")
_LIKELY, _POSSIBLE = 0.5, 0.1
_UNPRICED = "The servers have no price, so the costs cannot be judged. Enter a quote on the Budget tab."


def risk_answer(risk: Risk, chances: str = "") -> Answer:
    """`chances` is a sentence from `chances_text`."""
    sized, line = risk.sized, ranking_line(risk.sized)
    if reason := _nothing_to_show(sized, line):
        return Answer(Verdict.CAUTION, "The range of the cost cannot be shown.", detail=reason)
    spread, currency = risk.spreads[line.key], sized.sheet.currency
    low, middle, high = (without_unit(spread.percentile(rank), line.unit, currency) for rank in RANKS)
    what = "meeting the demand" if ranks_on_demand(sized) else "an H100-hour of work, if kept busy,"
    headline = (
        f"In 8 cases of 10, {what} costs {low} to {high}." if low != high else f"In every case, {what} costs {middle}."
    )
    sentences = [finding.message for finding in unpriced(sized)[:1]]
    figures = [Figure(text, case, line.key) for case, text in zip(_CASES, (low, middle, high), strict=True)]
    breaches = {"budget": risk.budget, "funds": risk.funds, "power": risk.power}
    figures += [
        Figure(chance_text(breach.chance), f"chance to exceed the {name}", breach.limit.use.key)
        for name, breach in breaches.items()
        if breach.uncertain and math.isfinite(breach.chance)
    ]
    worst = max((each.chance for each in breaches.values() if math.isfinite(each.chance)), default=0)
    sentences += [*_money_texts(risk), _breach_text(sized, risk.power, "power limit"), chances]
    verdict = Verdict.BAD if worst >= _LIKELY else Verdict.CAUTION if worst >= _POSSIBLE else Verdict.GOOD
    return Answer(verdict, headline, figures, " ".join(filter(None, sentences)))


def _money_texts(risk: Risk) -> list[str]:
    sized, texts = risk.sized, []
    if math.isfinite(sized[risk.budget.limit.limit]):
        texts.append(_breach_text(sized, risk.budget, f"{sized.text(sized.parts.budget.limits.kind)} budget"))
    if math.isfinite(risk.funds.chance):
        texts.append(
            f"The chance that a purchase outruns the money that has arrived is {chance_text(risk.funds.chance)}."
        )
    return texts or ["No budget is set."]


def chances_text(comparison: Comparison, chances: Mapping[Option, float]) -> str:
    likeliest = sorted((option for option in chances if chances[option] > 0), key=lambda option: -chances[option])
    named = [
        (comparison.name(option) if option else "renting everything", chance_text(chances[option]))
        for option in likeliest[:_MOST_NAMED]
    ]
    if not named:
        return ""
    (name, chance), *others = named
    rest = "".join(f"; in {share}, {other}" for other, share in others)
    return f"In {chance} of cases the cheapest is {name}{rest}."


def chance_text(chance: float) -> str:
    """A limit that no sample broke can still be broken, so its chance is not called 0%."""
    return share_text(max(chance, 0.001))


def share_text(share: float) -> str:
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def _breach_text(sized: EvaluatedDesign, breach: Breach, name: str) -> str:
    limit = breach.limit
    if math.isnan(sized[limit.limit]):
        return f"No {name} is set."
    if math.isnan(breach.chance):
        return f"The {name} cannot be tested, as a figure behind it is unknown."
    if not breach.uncertain:
        side = "over" if breach.chance else "within"
        return (
            f"At {sized.text(limit.use)} the design is {side} the {name}; "
            "that figure is taken as certain until you give one of its inputs a range."
        )
    return f"The chance of breaking the {sized.text(limit.limit)} {name} is {chance_text(breach.chance)}."


def assumptions(risk: Risk) -> str:
    return (
        f"{grouped(risk.samples)} samples, seed {risk.seed}. "
        f"Each of {len(by_quantity(risk.inputs))} quantities is drawn "
        "from a triangle: its low, its planned value as the peak, and its high. A system's price is one quantity "
        "in every purchase and design. Different quantities are independent, so prices that rise together would "
        "spread the cost wider. Quotes, overrides, inputs with no range and solved layouts are held fixed. "
        "P90 is the value that 9 samples in 10 stay under."
    )


def results_shown(sized: EvaluatedDesign) -> list[Line]:
    """Without the costs of unpriced servers, and without the first year's figures where they are those of all years."""
    load, capital = sized.parts.site.load, sized.parts.budget.capital
    pairs = ((capital.total, capital.all_years), (load.design, load.limit.use))
    hidden = [first for first, whole in pairs if sized[first] == sized[whole] and not sized.changes_by_year]
    hidden += [] if servers_priced(sized) else costs_at_risk(sized)
    return [line for line in results_at_risk(sized) if line not in hidden]


def percentile_table(risk: Risk, start: date) -> Table:
    """`start` is the day on which every job is taken to begin."""
    sized, rows = risk.sized, []
    for line in results_shown(sized):
        key, spread = line.key, risk.spreads[line.key]
        values = [spread.percentile(rank) for rank in RANKS]
        cells = [Cell(said(sized, value, spread.line), value) for value in values]
        rows.append(Row([Cell(full_label(sized, spread.line)), line_cell(sized, key), *cells]))
        if spread.line.owner in sized.parts.checkpoints:
            dates = [Cell(_date_after(start, seconds), seconds) for seconds in (sized[key], *values)]
            rows.append(Row([Cell(f"{sized.owner(key)}: finish date, from {_date_after(start, 0)}"), *dates]))
    cases = (f"{name} (P{rank})" for name, rank in zip(_CASE_NAMES, RANKS, strict=True))
    return Table("Percentiles", ("Result", "Planned", *cases), rows, assumptions(risk))


def _date_after(start: date, seconds: float) -> str:
    if not math.isfinite(seconds):
        return UNKNOWN
    days = seconds // u.DAY.scale
    if days > (date.max - start).days:
        return "never"
    day = start + timedelta(days=days)
    return f"{day.day} {day:%b %Y}"


def ranges_table(sized: EvaluatedDesign, result: Line) -> Table:
    rows = []
    for swing in tornado(sized, result):
        line, low, high = swing.input.line, swing.input.low, swing.input.high
        cells = [Cell(said(sized, low, line), low), line_cell(sized, line), Cell(said(sized, high, line), high)]
        moved = Cell(said(sized, swing.size, result), swing.size)
        rows.append(Row([Cell(swing_name(sized, swing)), *cells, moved, Cell(str(sized.source(line).confidence))]))
    return Table(
        "Ranges",
        ("Input", "Low", "Planned", "High", "Swing", "How sure"),
        rows,
        f"The swing is in “{full_label(sized, result)}”, from the input's low to its high with all else as planned.",
    )


def tornado_chart(sized: EvaluatedDesign, key: str = "") -> Chart:
    result = sized.line(key or ranking_line(sized))
    subject = f"What moves it: {full_label(sized, result)}"
    if reason := _nothing_to_show(sized, result):
        return Notice(subject, reason)
    swings, planned = tornado(sized, result)[:_TORNADO_BARS], sized[result]
    if not swings:
        return Notice(subject, _unmoved(sized, result))
    first = swings[0]
    least, most = (said(sized, value, result) for value in sorted((first.at_low, first.at_high)))
    names, lows, highs = zip(*(row for swing in swings for row in _tornado_rows(sized, swing, planned)), strict=True)
    return Bars(
        subject,
        f"“{swing_name(sized, first)}” matters most: alone, it takes “{result.label}” from {least} to {most}",
        names,
        Axis(f"Change from {sized.text(result)}", result.unit),
        [BarSeries("Input at its low", lows, Hue.BLUE), BarSeries("Input at its high", highs, Hue.ORANGE)],
    )


def _tornado_rows(sized: EvaluatedDesign, swing: Swing, planned: float) -> list[tuple[str, float, float]]:
    """The two ends share a row, unless they move the result the same way: stacked, they would seem to add up."""
    name, low, high = swing_name(sized, swing), swing.at_low - planned, swing.at_high - planned
    if low * high > 0:
        return [(f"Low: {name}", low, math.nan), (f"High: {name}", math.nan, high)]
    return [(name, low, high)]


def swing_name(sized: EvaluatedDesign, swing: Swing) -> str:
    return shared_label(sized, swing.input.line, len(swing.inputs))


def spread_chart(risk: Risk, key: str = "") -> Chart:
    sized, spread = risk.sized, risk.spreads[key or ranking_line(risk.sized).key]
    line, label = spread.line, full_label(sized, spread.line)
    subject = f"Spread: {label}"
    if reason := _nothing_to_show(sized, line):
        return Notice(subject, reason)
    marks = [spread.percentile(rank) for rank in RANKS]
    if not all(map(math.isfinite, marks)):
        return Notice(subject, f"“{label}” cannot be computed over the whole of its inputs' ranges.")
    if spread.percentile(0) == spread.percentile(100):
        return Notice(subject, _unmoved(sized, line))
    texts, ranks = [said(sized, mark, line) for mark in marks], range(1, 100)
    rules = [Rule(f"Planned {sized.text(line)}", sized[line], "x")]
    budget = sized.parts.budget
    counted = budget.capital.all_years if sized.plain(budget.limits.kind) == "capital" else budget.cash.total
    for limited, breach in ((counted, risk.budget), (risk.power.limit.use, risk.power)):
        if line is limited and math.isfinite(sized[limit := breach.limit.limit]):
            rules.append(Rule(f"{limit.label} {sized.text(limit)}", sized[limit], "x"))
    labels = [f"{name} {text}" for name, text in zip(_CASE_NAMES, texts, strict=True)]
    return Plot(
        subject,
        f"{label}: {texts[0]} to {texts[2]} in 8 cases of 10",
        Axis(label, line.unit),
        Axis("Chance of no more than this", u.FRACTION),
        [
            Curve("Samples", [spread.percentile(rank) for rank in ranks], [rank / 100 for rank in ranks], Hue.BLUE),
            Curve(
                "1, 5 and 9 cases in 10 are less", marks, [rank / 100 for rank in RANKS], Hue.ORANGE, "points", labels
            ),
        ],
        rules,
    )


def _nothing_to_show(sized: EvaluatedDesign, result: Line) -> str:
    if result in costs_at_risk(sized) and not servers_priced(sized):
        return _UNPRICED
    unknown = sized.first_unknown(result)
    return "" if unknown is None else f"“{full_label(sized, unknown)}” is unknown, so this cannot be computed."


def _unmoved(sized: EvaluatedDesign, result: Line) -> str:
    return f"No input with a range moves “{full_label(sized, result)}”. Give one a low and a high."
