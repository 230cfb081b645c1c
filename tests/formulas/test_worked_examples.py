"""Figures from papers and benchmarks, each with its source."""

import pytest

from planner.sizing.editing import edit

GB, GIB = 1e9, 2**30
TEXTBOOK = {"train.framework": "textbook", "train.method": "full"}
ZERO_PAPER = TEXTBOOK | {
    "train.parameters": "7.5B",
    "train.gpus": "64",
    "train.tp": "1",
    "train.pp": "1",
    "train.cp": "1",
}

EXAMPLES = {
    "ZeRO, figure 1: no sharding": (ZERO_PAPER | {"train.zero_stage": "0"}, "train.state_per_gpu", 120 * GB, 1e-9),
    "ZeRO, figure 1: optimizer": (ZERO_PAPER | {"train.zero_stage": "1"}, "train.state_per_gpu", 31.4 * GB, 2e-3),
    "ZeRO, figure 1: gradients": (ZERO_PAPER | {"train.zero_stage": "2"}, "train.state_per_gpu", 16.6 * GB, 3e-3),
    "ZeRO, figure 1: weights": (ZERO_PAPER | {"train.zero_stage": "3"}, "train.state_per_gpu", 1.875 * GB, 1e-9),
    "ZeRO: GPT-2's state": (
        TEXTBOOK | {"train.model": "gpt2-xl", "train.parameters": "1.5B"},
        "train.model_state",
        24 * GB,
        1e-9,
    ),
    "PagedAttention: a token of OPT-13B": ({"serve.model": "opt-13b"}, "serve.kv_per_token", 800 * 1024, 1e-9),
    "NVIDIA's inference guide: Llama 2 7B": (
        {"serve.model": "llama-2-7b", "serve.context": "4k"},
        "serve.kv_per_sequence",
        2 * GIB,
        1e-9,
    ),
    "MLPerf Storage logs: 8B": ({"train.model": "llama-3.1-8b"}, "train.checkpoint_size", 104.70 * GIB, 2e-4),
    "MLPerf Storage logs: 405B": ({"train.model": "llama-3.1-405b"}, "train.checkpoint_size", 5292.25 * GIB, 2e-4),
    "MLCommons: 28 s at 155 saves a day": (
        {"train.job_mtbf": f"{86400 * 20 / 155} s"},
        "train.mlcommons_stall",
        28,
        0.01,
    ),
    "MLCommons: 4.4 s at 967 saves a day": (
        {"train.job_mtbf": f"{86400 * 20 / 967} s"},
        "train.mlcommons_stall",
        4.4,
        0.02,
    ),
    "Meta: 1.8 h at 16,384 GPUs": (
        {"train.failure_rate": "rsc-1", "train.gpus": "16384"},
        "train.job_mtbf",
        1.8 * 3600,
        0.01,
    ),
    "NVIDIA: a GB200 unit draws 1.2 MW": (
        {"design.system": "gb200-nvl72", "design.nodes": "144"},
        "site.it_power",
        1.2e6,
        0.05,
    ),
    "A 415 V, 60 A feed in North America": ({}, "site.feed_power", 34_500, 1e-3),
    "Water: 14.35 L/min for 1 kW and 1 K": ({"site.heat_to_water": "100 kW"}, "site.water_flow", 143.5e-3 / 60, 1e-3),
    "By hand: 140 GB at 8 TB/s": (
        {"design.system": "mi355x-8-dlc", "serve.parameters": "70B", "serve.weight_format": "bf16", "serve.tp": "1"},
        "serve.decode_ceiling",
        8000 / 140,
        1e-9,
    ),
    "By hand: 64 GPUs at 4 GB/s": ({}, "storage.worst_case_read", 256 * GB, 1e-9),
    "By hand: a quarter vision, the rest text": ({}, "storage.planning_read", (16 * 4 + 48 * 0.06) * GB, 1e-9),
    "By hand: 1,000 GPUs idle for 36 s at 3 an hour": (
        {"train.gpus": "1000", "train.checkpoint_stall": "36 s", "train.gpu_hour_price": "3"},
        "train.checkpoint_cost",
        30,
        1e-9,
    ),
}


@pytest.mark.parametrize(("changes", "key", "expected", "tolerance"), EXAMPLES.values(), ids=EXAMPLES)
def test_published_figure(starter, changes, key, expected, tolerance):
    assert edit(starter, changes)[key] == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize(
    ("system", "switch", "nodes", "switches"),
    [
        ("dgx-h100", "qm9700", 31, (8, 4, 0)),
        ("dgx-h100", "qm9700", 95, (24, 16, 0)),
        ("dgx-h100", "qm9700", 256, (64, 32, 0)),
        ("dgx-b200", "qm9700", 512, (128, 128, 64)),
        ("dgx-b300", "q3400", 288, (32, 18, 0)),
        ("dgx-b300", "q3400", 1296, (144, 72, 0)),
        ("dgx-b300", "sn5600", 64, (16, 8, 0)),
        ("dgx-b300", "sn5600", 1024, (256, 128, 0)),
        ("gb200-nvl72", "qm9700", 144, (32, 24, 0)),
    ],
)
def test_switch_counts_of_nvidias_reference_architectures(starter, system, switch, nodes, switches):
    sized = edit(starter, {"design.system": system, "design.nodes": str(nodes), "fabric.switch": switch})
    assert tuple(sized[f"fabric.{level}_switches"] for level in ("leaf", "spine", "core")) == switches
