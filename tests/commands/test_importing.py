import json
import shutil

import pytest

from planner.catalog.user import load_library
from planner.cli import main
from planner.commands.cases import read_cases
from planner.errors import InputError
from planner.importers.detection import detect_kind
from planner.plan.file import STARTER
from planner.sizing.plan_files import open_plan
from tests.import_samples import INCIDENTS, JOBS, TRACE, write
from tests.workbooks import edited, exported

HOUR = 3600


@pytest.fixture
def plan(tmp_path):
    return shutil.copy(STARTER, tmp_path / "a.plan.json")


def imported(capsys, *words):
    assert main(["import", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_jobs_are_set_against_the_whole_fleet_and_need_none(tmp_path, plan, capsys):
    log = write(tmp_path, *JOBS)
    campus = shutil.copy(STARTER.with_name("growing-campus.plan.json"), tmp_path / "b.plan.json")
    assert main(["export", "--set", "design.nodes=0", "-o", str(plan)]) == 0
    for path, gpus in ((plan, 0), (campus, 6 * 8 + 10 * 4 + 2 * 8)):
        assert main(["import", "jobs", str(log), "--into", str(path)]) == 0
        assert f"This design has {gpus} GPUs" in capsys.readouterr().out


def test_jobs_become_one_pool_without_any_name(tmp_path, plan, capsys):
    for _ in range(2):
        facts = imported(capsys, "jobs", write(tmp_path, *JOBS), "--into", plan)
    assert facts == {
        "gpu_hours": 88,
        "peak_gpus": 12,
        "node_failures": 1,
        "skipped": [{"row": 3, "reason": "job step"}],
    }
    sized = open_plan(plan)
    (pool,) = (workload for workload in sized.plan.workloads if workload.name == "Slurm jobs")
    assert (sized.number(f"{pool.id}.gpu_time"), sized[f"{pool.id}.peak_gpus"]) == ("77,088", 12)
    assert pool.profile[0] == (0, 12)
    assert "secret" not in plan.read_text()
    assert "physics" not in plan.read_text()


def test_outages_set_the_mtbf_its_range_and_the_repair_time(tmp_path, plan, capsys):
    words = ["outages", write(tmp_path, *INCIDENTS), "--nodes", 2, "--from", "2026-06-01", "--to", "2026-06-11"]
    assert main(["import", *map(str, words)]) == 2
    assert "--dates mdy" in capsys.readouterr().err
    assert imported(capsys, *words, "--dates", "mdy", "--reclassify", "3=ignore")["failures"] == 1
    assert imported(capsys, *words, "--dates", "mdy", "--gpus-per-node", 4, "--into", plan)["node_mtbf"] == 230 * HOUR
    sized = open_plan(plan)
    assert (sized["train.gpu_mtbf"], sized["demand.repair_time"]) == (920 * HOUR, 7 * HOUR)
    assert sized.range("train.gpu_mtbf") == pytest.approx((1840 / 6.296 * HOUR, 1840 / 0.3554 * HOUR), rel=1e-3)


def test_a_trace_sets_the_service(tmp_path, plan, capsys):
    facts = imported(capsys, "trace", write(tmp_path, *TRACE), "--into", plan)
    assert (facts["requests"], facts["curve"][-1]["hit_rate"]) == (3, 1 / 3)
    sized = open_plan(plan)
    names = ("input_tokens", "output_tokens", "reuse", "sequences", "turn_time")
    assert [sized[f"serve.{name}"] for name in names] == pytest.approx([1024, 20, 1 / 3, 1, 2], rel=1e-5)


def test_prices_reach_the_catalog_and_the_plan(tmp_path, plan, capsys, starter):
    system = starter.parts.first.hardware.system
    facts = imported(capsys, "catalog", write(tmp_path, "Id,Price", f"{system.id},1000"), "--into", plan)
    assert facts["changed"] == [system.id]
    assert load_library()[0].get(type(system), system.id).price_usd == 1000
    assert open_plan(plan)["budget.capital"] < starter["budget.capital"]


def test_text_output_changes_no_plan(tmp_path, capsys):
    assert main(["import", "jobs", str(write(tmp_path, *JOBS))]) == 0
    out = capsys.readouterr().out
    assert "88 GPU-hours" in out
    assert "No plan was changed" in out


def test_cases_take_units_and_the_files_convention(tmp_path, starter):
    lines = (
        "Runs",
        "Train.GPU_MTBF (days);serve.input_tokens;site.energy_price",
        "1.250;32k;0,12",
        ";;",
        "5 h;;",
        "1;2;3;4",
    )
    first, second, third = read_cases(write(tmp_path, *lines), starter)
    assert first == {"train.gpu_mtbf": "1250 days", "serve.input_tokens": "32k", "site.energy_price": "0,12"}
    assert second == {"train.gpu_mtbf": "5 h"}
    assert "row 6" in str(third)


def test_cases_in_one_column_and_a_misspelt_header(tmp_path, starter):
    assert read_cases(write(tmp_path, "site.energy_price", "0,5"), starter) == [{"site.energy_price": "0,5"}]
    with pytest.raises(InputError, match=r"Did you mean design\.nodes"):
        read_cases(write(tmp_path, "design.ndoes", "4"), starter)


def test_a_workbooks_edits_reach_the_plan(tmp_path, plan, capsys, starter):
    path = edited(exported(starter, tmp_path), "edited", {"design.nodes": 5})
    assert [change["key"] for change in imported(capsys, "workbook", path, "--into", plan)["edits"]] == ["design.nodes"]
    assert open_plan(plan)["design.nodes"] == 5
    assert detect_kind(path) == "workbook"
