"""Exported workbooks, changed as finance would change them and recalculated in LibreOffice."""

import random
import re
from zipfile import ZipFile

import numpy as np
import pytest

from planner.errors import InputError
from planner.export.workbook import workings, write_workbook
from planner.plan.structure import add_own_line
from planner.progress import Cancelled
from planner.sheet import Choice, Input
from planner.sheet.evaluation import evaluate
from planner.sheet.result import Result
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from tests.libreoffice import recalculate
from tests.workbooks import all_values, disagreements, edited, exported, named_values

CHANGES = {
    "nodes": {"design.nodes": 300},
    "priced": {
        "site.energy_price": 0.3,
        "budget.limit_covers": "all-in",
        "bill.servers_price": 300_000,
        "cash.energy_2": 1,
        "train.checkpoint_stall": 45,
        "own.line_a_price": 12_345,
    },
    "cleared": {"budget.limit": None, "bill.management_usd": None, "budget.salary": None, "budget.inflation": None},
}


@pytest.fixture(scope="module")
def sized(starter):
    """With a line that nobody has priced, and an override."""
    return edit(size(add_own_line(starter.plan, "Building work", yearly=False)), {"budget.salary": "150000"})


def random_changes(sized, seed):
    """Every choice picked anew, and every uncertain input somewhere in its range."""
    chance, changes = random.Random(seed), {}
    for line in sized.sheet:
        if isinstance(line, Choice):
            option = chance.choice(line.options)
            changes[line.key] = int(option) if option.isdigit() else option
        elif isinstance(line, Input) and not line.unit.whole and (ends := sized.range(line)):
            changes[line.key] = chance.uniform(*ends) / line.unit.scale
    return changes


def with_changes(sized, changes):
    """As the application evaluates them, with the solved layouts held as the workbook holds them."""
    pinned = {**sized.entered, **sized.solved}
    for key, content in changes.items():
        line = sized.line(key)
        if isinstance(line, Choice):
            pinned[key] = line.options.index(str(content))
        elif content is not None:
            pinned[key] = content * line.unit.scale
        elif isinstance(line, Input):
            pinned[key] = np.nan if line.optional else 0
        else:
            del pinned[key]
    return Result(sized.sheet, evaluate(sized.sheet, pinned), pinned, {})


def with_wrong_stored_capital(path, capital):
    with ZipFile(path) as source, ZipFile(planted := path.with_name("planted.xlsx"), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"(</f><v>)%d[.0-9]*<" % capital, rb"\g<1>999<", source.read(name)))
    return planted


@pytest.fixture(scope="module")
def changes(sized):
    return CHANGES | {f"random-{seed}": random_changes(sized, seed) for seed in range(2)}


@pytest.fixture(scope="module")
def path(sized, tmp_path_factory):
    return exported(sized, tmp_path_factory.mktemp("workbook"))


@pytest.fixture(scope="module")
def recalculated(sized, path, changes):
    paths = [path, with_wrong_stored_capital(path, sized["budget.capital"])]
    paths += [edited(path, name, contents) for name, contents in changes.items()]
    return {result.stem: result for result in recalculate(*paths)}


def test_stored_values_are_the_applications(sized, path):
    assert not disagreements(path, sized)


def test_every_cell_recalculates_to_its_stored_value(path, recalculated):
    stored = {
        at: pytest.approx(value, rel=1e-9, abs=1e-9) if type(value) in (int, float) else value
        for at, value in all_values(path).items()
    }
    assert all_values(recalculated["plan"]) == stored


def test_a_wrong_stored_value_does_not_survive_recalculation(sized, path, recalculated):
    assert disagreements(path.with_name("planted.xlsx"), sized)["budget.capital"][0] == 999
    assert not disagreements(recalculated["planted"], sized)


@pytest.mark.parametrize("name", [*CHANGES, "random-0", "random-1"])
def test_every_line_follows_a_change(sized, changes, recalculated, name):
    expected = with_changes(sized, changes[name])
    assert expected["budget.total"] != sized["budget.total"]
    emptied = {key for key, content in changes[name].items() if content is None and isinstance(sized.line(key), Input)}
    assert disagreements(recalculated[name], expected).keys() == emptied


def test_an_emptied_price_is_unpriced_and_any_other_emptied_input_is_a_problem(recalculated):
    messages = [str(text) for at, text in all_values(recalculated["cleared"]).items() if at.startswith("Checks!")]
    assert any(text.startswith("Unpriced") and "Management servers" in text for text in messages)
    assert any(text.startswith("budget.inflation is empty") for text in messages)


def test_an_unpriced_item_is_named_until_its_price_is_typed(path, recalculated):
    def messages(file):
        return [text for at, text in all_values(file).items() if at.startswith("Checks!") and "Building" in str(text)]

    assert named_values(path)["own.line_a_cost"] == "unknown"
    assert messages(path)[0].startswith("Unpriced")
    assert not messages(recalculated["priced"])


def test_a_failed_check_quotes_the_new_figures_and_reaches_the_summary(sized, recalculated):
    values, capital = all_values(recalculated["nodes"]), with_changes(sized, CHANGES["nodes"])["budget.capital"]
    assert any(f"${capital:,.0f}" in str(text) for at, text in values.items() if at.startswith("Checks!"))
    summary = [str(text) for at, text in values.items() if at.startswith("Summary!")]
    assert "Checks: problem" in summary
    assert any(text.startswith("First problem: ") and "Building work" in text for text in summary)


def test_formulas_too_long_for_excel_are_split(sized, tmp_path, monkeypatch):
    monkeypatch.setattr(workings, "_LONGEST_WHOLE", 400)
    monkeypatch.setattr(workings, "_LONGEST_PIECE", 100)
    path = exported(sized, tmp_path)
    assert any(str(text).startswith("Part of ") for text in all_values(path).values())
    assert not disagreements(recalculate(path)[0], sized)


def test_a_plan_with_no_workloads_exports(starter, tmp_path):
    empty = size(starter.plan.changed(workloads=(), values={}))
    assert not disagreements(exported(empty, tmp_path), empty)


def test_cancelling_or_failing_leaves_the_old_file(starter, tmp_path):
    def cancel(share):
        if share > 0.1:
            raise Cancelled

    (path := tmp_path / "plan.xlsx").write_text("old")
    with pytest.raises(Cancelled):
        write_workbook(starter, path, cancel)
    assert path.read_text() == "old"
    with pytest.raises(InputError, match="its folder does not exist"):
        write_workbook(starter, tmp_path / "missing" / "plan.xlsx")
