"""What native charts share: axes, number formats, the legend and the embedded workbook."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from pptx.enum.chart import XL_AXIS_CROSSES, XL_CHART_TYPE, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from planner.export.slides.shapes import BODY, EDGE, GRID, MUTED, clean, describe_shape, rgb, set_font, set_text
from planner.report.charts import Axis, Bars, Plot
from planner.report.scales import Scale, is_calendar, is_drawable, is_money
from planner.sheet import units as u
from planner.sheet.formatting import CURRENCY_SIGNS

TYPE_SIZE = 14


def element(tag: str, inner: str = "", value: object = None) -> Any:
    attribute = "" if value is None else f' val="{value}"'
    return parse_xml(f"<c:{tag} {nsdecls('c')}{attribute}>{inner}</c:{tag}>")


def shown(value: float, scale: Scale) -> float | None:
    """In the axis's unit, as the embedded workbook holds it. None is a gap."""
    return float(value) / scale.unit.scale if is_drawable(value, scale.log) else None


def add_chart(slide: Any, kind: XL_CHART_TYPE, data: Any, about: Plot | Bars) -> Any:
    frame = slide.shapes.add_chart(kind, *BODY.lengths(), data)
    describe_shape(frame, about.subject, about.finding)
    chart = frame.chart
    chart.has_title = chart.has_legend = chart.plots[0].vary_by_categories = False
    set_font(chart.font, TYPE_SIZE)
    if any("=" in name[:2] for name in [*(series.name for series in data), *getattr(about, "categories", ())]):
        _keep_names_as_text(chart.part.chart_workbook)
    return chart


def _keep_names_as_text(embedded: Any) -> None:
    """python-pptx writes a name that starts with = as a live formula."""
    book, file = load_workbook(BytesIO(embedded.xlsx_part.blob)), BytesIO()
    for row in book.worksheets[0].iter_rows():
        for cell in row:
            if cell.data_type == "f":
                cell.value = cell.value if isinstance(cell.value, str) else f"{{{getattr(cell.value, 'text', '')}}}"
                cell.data_type = "s"
    book.save(file)
    embedded.update_from_xlsx_blob(file.getvalue())


def add_legend(chart: Any, hidden: Iterable[int]) -> None:
    chart.has_legend = True
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    for place in sorted(hidden, reverse=True):
        chart.legend._element.insert(1, element("legendEntry", f'<c:idx val="{place}"/><c:delete val="1"/>'))


def style_axis(axis: Any, title: str) -> None:
    axis.major_tick_mark, axis.tick_label_position = XL_TICK_MARK.NONE, XL_TICK_LABEL_POSITION.LOW
    axis.format.line.color.rgb = rgb(EDGE)
    if title:
        set_text(axis.axis_title.text_frame, title, TYPE_SIZE, MUTED)


def axis_ends(scale: Scale) -> Scale:
    """PowerPoint counts ticks from the low end, so that must be round."""
    if scale.log:
        base, size = _log_base(scale), scale.unit.scale
        return replace(scale, low=size * base ** math.floor(math.log(scale.low / size, base) + 1e-9))
    step = _step(scale)
    return replace(scale, low=math.floor(scale.low / step + 1e-9) * step)


def _log_base(scale: Scale) -> int:
    return 2 if scale.unit.binary_prefixes else 10


def _step(scale: Scale) -> float:
    return scale.ticks[1][0] - scale.ticks[0][0] if len(scale.ticks) > 1 else scale.high - scale.low


def set_value_axis(axis: Any, about: Axis, scale: Scale, currency: str) -> None:
    style_axis(axis, Axis(about.label, scale.unit).title(currency))
    set_font(axis.tick_labels.font, TYPE_SIZE, MUTED)
    axis.has_major_gridlines = True
    axis.major_gridlines.format.line.color.rgb = rgb(GRID)
    low, high = scale.low / scale.unit.scale, scale.high / scale.unit.scale
    if scale.log:
        axis._element.scaling.insert(0, element("logBase", value=_log_base(scale)))
        code = number_format(scale.unit, currency, [low, high], 1)
    else:
        axis.major_unit = step = _step(scale) / scale.unit.scale
        code = "0" if is_calendar(about) else number_format(scale.unit, currency, [step, max(high, -low)], 1)
    axis.minimum_scale, axis.maximum_scale = low, high
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = code, False
    if scale.log:
        # Otherwise the other axis would cross this one at 1.
        axis.crosses = XL_AXIS_CROSSES.MINIMUM


def number_format(unit: u.Unit, currency: str, values: Sequence[float], figures: int) -> str:
    """An Excel format that gives these values about that many significant figures."""
    sizes = [abs(value) * (100 if unit is u.FRACTION else 1) for value in values if value] or [1]
    least, most = min(sizes), max(sizes)
    code = "USD" if unit.symbol.startswith("USD") else currency
    sign = f'"{clean(CURRENCY_SIGNS.get(code, code + " "))}"' if is_money(unit) else ""

    def digits(size: float) -> str:
        places = min(figures - 1 - math.floor(math.log10(size) + 1e-9), 6)
        return "#,##0" + ("." + "0" * places if places > 0 else "")

    if unit is u.FRACTION:
        return digits(least if figures == 1 else most) + "%"
    if most >= 2e6 and not unit.binary_prefixes:
        size, mark = next(step for step in ((1e12, ',,,,"T"'), (1e9, ',,,"B"'), (1e6, ',,"M"')) if most >= 2 * step[0])
        if least >= size / 10 or min(values) < 0:
            return sign + digits(max(least if figures == 1 else most, size / 100) / size) + mark
        return f'[>=1000000]{sign}{digits(1)},,"M";{sign}#,##0'
    if figures == 1 and least < 1 and most > 100 * least:
        return f"[>=1]{sign}#,##0;{sign}General"
    if figures > 1 and not all(size % 1 == 0 for size in sizes):
        return f"[>=100]{sign}#,##0;{sign}{digits(min(max(least, most / 10), 10))}"
    return sign + digits(least if figures == 1 else 1e9)
