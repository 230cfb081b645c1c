"""What an engine measured, beside what the plan predicts."""

import math
from collections.abc import Mapping

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Rule
from planner.report.charts.palette import Hue
from planner.report.imports.figures import described
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.sheet import units as u

_FIGURES = {
    "weights_per_gpu": ("Model weights on each GPU", u.GB),
    "kv_capacity": ("Tokens that the cache holds", u.TOKENS),
    "output_throughput": ("Output of the server", u.TOKENS_PER_S),
    "token_time": ("Time for each token", u.MILLISECOND),
    "first_token_time": ("Time to the first token", u.MILLISECOND),
}


def measured_answer(tool: str, measured: Mapping[str, float], predicted: Mapping[str, float], *, fits: bool) -> Answer:
    def caption(name: str) -> str:
        ours = f"; predicted {_shown(name, predicted[name])}" if predicted.get(name, 0) > 0 else ""
        return _FIGURES[name][0].lower().replace("gpu", "GPU") + ours

    first = next(iter(measured))
    headline, detail = f"{_FIGURES[first][0]}: {_shown(first, measured[first])}, as measured by {tool}.", ""
    if ratio := _ratios(measured, predicted).get(first):
        detail = f"That is {described(ratio, u.FRACTION)} of what the planner predicts for the same run."
    figures = [Figure(_shown(name, value), caption(name)) for name, value in measured.items()]
    return Answer(Verdict.GOOD if fits else Verdict.CAUTION, headline, figures, detail)


def comparison_table(measured: Mapping[str, float], predicted: Mapping[str, float], now: Mapping[str, float]) -> Table:
    ratios = _ratios(measured, predicted)
    rows = [
        Row(
            [
                Cell(_FIGURES[name][0]),
                *(Cell(_shown(name, each[name]), each[name]) for each in (measured, predicted)),
                Cell(described(ratios.get(name), u.FRACTION), ratios.get(name, math.nan)),
                Cell(_shown(name, now[name]), now[name]),
            ]
        )
        for name in measured
    ]
    columns = ("Figure", "Measured", "Predicted for this run", "Measured over predicted", "In the plan now")
    return Table("Measured and predicted", columns, rows)


def comparison_charts(measured: Mapping[str, float], predicted: Mapping[str, float]) -> list[Chart]:
    if not (ratios := _ratios(measured, predicted)):
        return []
    furthest = max(ratios, key=lambda name: abs(math.log(ratios[name])))
    chart = Bars(
        "Measured against predicted",
        f"{_FIGURES[furthest][0]} is furthest off, at {described(ratios[furthest], u.FRACTION)} of the prediction",
        [_FIGURES[name][0] for name in ratios],
        Axis("Measured over predicted", u.FRACTION),
        [BarSeries("Measured over predicted", list(ratios.values()), Hue.BLUE)],
        rules=[Rule("As predicted", 1)],
    )
    return [chart]


def _ratios(measured: Mapping[str, float], predicted: Mapping[str, float]) -> dict[str, float]:
    return {name: value / predicted[name] for name, value in measured.items() if 0 < predicted.get(name, 0) < math.inf}


def _shown(name: str, value: float) -> str:
    return described(value, _FIGURES[name][1])
