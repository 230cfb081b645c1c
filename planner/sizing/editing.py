"""The one way to change a plan's values. It validates everything, and a refusal changes nothing."""

from collections.abc import Mapping
from pathlib import Path

from planner.catalog.models.shape import Model
from planner.errors import InputError, did_you_mean
from planner.plan.document import Plan
from planner.plan.structure import replace_design
from planner.sheet import Line, Scope, Setting, Sheet
from planner.sheet.entering import read_value, write_value
from planner.sheet.quantities import parse_quantity
from planner.sheet.units import PARAMETERS
from planner.sizing.sized import Sized, build, line_of, size_built

RESET_WORDS = ("auto", "default", "")
"""Any of these, or None, takes a value back to its default, its formula or the solver."""


def edit(sized: Sized, changes: Mapping[str, str | None]) -> Sized:
    """Apply typed values by key. Settings go first, as they decide which lines exist; then presets; then the rest."""
    plan, parts = sized.plan, sized.parts
    texts = {key.strip().lower(): _unless_reset(text) for key, text in changes.items()}
    settings = [line for key in texts if isinstance(line := sized.sheet.lines.get(key), Setting)]
    for setting in settings:
        plan = _with_setting(plan, sized, setting, texts.pop(setting.key))
    if settings:
        parts = build(plan, sized.library, sized)
        plan = _without_outdated(plan, sized.sheet, parts.sheet)
    sheet = parts.sheet
    for key, text in _with_presets_written(sheet, texts).items():
        line = line_of(sheet, key)
        plan = _stored(plan, line, key, text and write_value(line, read_value(line, text, sheet.currency)))
    return size_built(plan, sized.library, parts)


def use_model(sized: Sized, workload_id: str, model: Model) -> Sized:
    """Give a workload a model that is not in the catalog. The plan keeps it."""
    with_copy = size_built(sized.plan.with_entries([model]), sized.library, sized.parts)
    return edit(with_copy, {f"{workload_id}.model": model.id})


def _unless_reset(text: str | None) -> str | None:
    return None if text is None or text.strip().lower() in RESET_WORDS else text.strip()


def _stored(plan: Plan, line: Line, key: str, text: str | None) -> Plan:
    design = plan.design()
    in_design = line.scope is Scope.DESIGN or key in design.values
    values = dict(design.values if in_design else plan.values)
    if text is None:
        values.pop(key, None)
    else:
        values[key] = text
    return replace_design(plan, design.changed(values=values)) if in_design else plan.changed(values=values)


def _with_setting(plan: Plan, sized: Sized, setting: Setting, text: str | None) -> Plan:
    if text and setting.catalog_kind == Model.kind and not sized.catalog.find(Model, text.lower()):
        try:
            model = _model_from(text) or sized.catalog.get(Model, text)
        except InputError as problem:
            raise InputError(f"{setting.key} ({setting.label}): {problem}") from None
        plan, text = plan.with_entries([model]), model.id
    return _stored(plan, setting, setting.key, text and (text.lower() if setting.catalog_kind else text))


def _model_from(text: str) -> Model | None:
    """From the path of a config.json or of its folder, or from a size such as 70B."""
    from planner.catalog.models.reading import model_of_size, read_config

    if text.lower().endswith(".json") or "/" in text or "\\" in text:
        path = Path(text)
        return read_config(path if path.suffix.lower() == ".json" else path / "config.json")
    return model_of_size(parse_quantity(text, PARAMETERS)) if text[0].isdigit() else None


def _without_outdated(plan: Plan, before: Sheet, after: Sheet) -> Plan:
    """Drop values whose line is gone, and the design's values for figures of a catalog entry that was replaced.

    A quote for one system says nothing about the next.
    """

    def is_gone(key: str) -> bool:
        return key not in after and key.rpartition(".")[0] not in after

    def is_outdated(key: str) -> bool:
        old, new = before.lines.get(key), after.lines.get(key)
        return old is not None and new is not None and old.entry != new.entry

    designs = [
        design.changed(
            values={
                key: text
                for key, text in design.values.items()
                if not is_gone(key) and not (design.id == plan.current_design and is_outdated(key))
            }
        )
        for design in plan.designs
    ]
    return plan.changed(values={key: text for key, text in plan.values.items() if not is_gone(key)}, designs=designs)


def _with_presets_written(sheet: Sheet, texts: dict[str, str | None]) -> dict[str, str | None]:
    written: dict[str, str | None] = {}
    for key, text in texts.items():
        if menu := sheet.menus.get(key):
            name = (text or "").lower()
            if name not in menu.presets:
                raise InputError(
                    f"{key} ({menu.label}): {name[:40]!r} is not one of "
                    f"{', '.join(menu.presets)}.{did_you_mean(name, menu.presets)}"
                )
            written.update(menu.presets[name].values)
    return written | {key: text for key, text in texts.items() if key not in sheet.menus}
