"""The one way to change a plan's values. It validates everything, and a refusal changes nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from planner.catalog.library import Catalog
from planner.catalog.models.shape import Model
from planner.errors import InputError, did_you_mean
from planner.files import is_there
from planner.plan.document import Plan
from planner.plan.structure import replace_design
from planner.sheet import Line, Scope, Setting, Sheet
from planner.sheet.evaluation import upstream_among
from planner.sheet.quantities import parse_quantity
from planner.sheet.units import PARAMETERS
from planner.sheet.value_text import read_value, write_value
from planner.sizing.evaluated_design import EvaluatedDesign, build, line_of, size_all, size_built

RESET_WORDS = ("auto", "default", "")
"""Any of these, or None, takes a value back to its default, its formula or the solver."""


def edit(
    sized: EvaluatedDesign, changes: Mapping[str, str | None], *, this_design_only: bool = False
) -> EvaluatedDesign:
    """Apply typed values by key. Those that decide which lines exist go first; then presets; then the rest.

    With `this_design_only`, a value of the plan is given to the current design alone, as when it retires owned nodes.
    """
    plan, parts = sized.plan, sized.parts
    texts = {key.strip().lower(): _unless_reset(text) for key, text in changes.items()}
    lines = [sized.sheet.lines[key] for key in texts if key in sized.sheet]
    counts = [group.hardware.nodes for group in parts.groups.values()]
    for scope in Scope:
        if changed := [line for line in lines if line.scope is scope and (isinstance(line, Setting) or line in counts)]:
            for line in changed:
                text = texts.pop(line.key)
                if isinstance(line, Setting):
                    plan = _with_setting(plan, sized, line, text)
                else:
                    plan = _with_value(plan, sized.sheet, line.key, text, this_design_only)
            before, parts = parts, build(plan, sized.library, sized)
            plan = plan if parts is before else _without_outdated(plan, before.sheet, parts.sheet, scope)
    for key, text in _with_presets_written(parts.sheet, texts).items():
        plan = _with_value(plan, parts.sheet, key, text, this_design_only)
    edited = size_built(plan, sized.library, parts, sized)
    if len(plan.designs) > 1 and _may_spoil_other_designs(sized, lines):
        size_all(edited, before=sized)
    return edited


def _may_spoil_other_designs(sized: EvaluatedDesign, changed: Sequence[Line]) -> bool:
    """A plan with such a design could be saved, and then not opened."""
    dates = upstream_among(sized.sheet, sized.sheet.refusals, (line.key for line in changed))
    workloads = {workload.id for workload in sized.plan.workloads}
    return any(
        line.scope is Scope.PLAN and (line.key in dates or (isinstance(line, Setting) and line.owner not in workloads))
        for line in changed
    )


def use_model(sized: EvaluatedDesign, workload_id: str, model: Model) -> EvaluatedDesign:
    """Give a workload a model that is not in the catalog. The plan keeps it."""
    with_copy = size_built(sized.plan.with_entries([model]), sized.library, sized.parts, sized)
    return edit(with_copy, {f"{workload_id}.model": model.id})


def _unless_reset(text: str | None) -> str | None:
    return None if text is None or text.strip().lower() in RESET_WORDS else text.strip()


def _with_value(plan: Plan, sheet: Sheet, key: str, text: str | None, in_design: bool) -> Plan:
    line = line_of(sheet, key)
    return _stored(plan, line, key, text and write_value(line, read_value(line, text, sheet.currency)), in_design)


def _stored(plan: Plan, line: Line, key: str, text: str | None, in_design: bool = False) -> Plan:
    design = plan.design()
    in_design = in_design or line.scope is Scope.DESIGN or key in design.values
    values = dict(design.values if in_design else plan.values)
    if text is None:
        values.pop(key, None)
    else:
        values[key] = text
    return replace_design(plan, design.changed(values=values)) if in_design else plan.changed(values=values)


def _with_setting(plan: Plan, sized: EvaluatedDesign, setting: Setting, text: str | None) -> Plan:
    if text and setting.catalog_kind == Model.kind and not sized.catalog.find(Model, text.lower()):
        try:
            model = _model_from(text, sized.catalog)
        except InputError as problem:
            raise problem.about(setting.key, setting.label) from None
        plan, text = plan.with_entries([model]), model.id
    return _stored(plan, setting, setting.key, text and (text.lower() if setting.catalog_kind else text))


def _model_from(text: str, catalog: Catalog) -> Model:
    """From the path of a config.json or of its folder, an id on Hugging Face, or a size such as 70B."""
    from planner.catalog.models.hub import hub_id_in, model_on_hub
    from planner.catalog.models.reading import model_of_size, read_config

    if text.lower().endswith(".json"):
        return read_config(Path(text))
    if (hub_id := hub_id_in(text)) and not is_there(Path(text)):
        return model_on_hub(hub_id, catalog.all(Model))
    if "/" in text or "\\" in text:
        return read_config(Path(text) / "config.json")
    return model_of_size(parse_quantity(text, PARAMETERS)) if text[0].isdigit() else catalog.get(Model, text)


def _without_outdated(plan: Plan, before: Sheet, after: Sheet, scope: Scope) -> Plan:
    """Drop values whose line is gone, or belongs to a catalog entry that was replaced.

    A quote for one system says nothing about the next. A design's setting leaves the other designs alone.
    """

    def is_outdated(key: str) -> bool:
        name = key if key in before else key.rpartition(".")[0]
        return name in before and (name not in after or after[name].entry != before[name].entry)

    def kept(values: dict[str, str]) -> dict[str, str]:
        return {key: text for key, text in values.items() if not is_outdated(key)}

    affected = plan.designs if scope is Scope.PLAN else [plan.design()]
    designs = [design.changed(values=kept(design.values)) if design in affected else design for design in plan.designs]
    return plan.changed(values=kept(plan.values), designs=designs)


def _with_presets_written(sheet: Sheet, texts: dict[str, str | None]) -> dict[str, str | None]:
    written: dict[str, str | None] = {}
    for key, text in texts.items():
        if menu := sheet.menus.get(key):
            name = (text or "").lower()
            if name not in menu.presets:
                raise InputError(
                    f"{name[:40]!r} is not one of {', '.join(menu.presets)}.{did_you_mean(name, menu.presets)}",
                    key=key,
                    label=menu.label,
                )
            written.update(menu.presets[name].values)
    return written | {key: text for key, text in texts.items() if key not in sheet.menus}
