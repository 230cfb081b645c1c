import json
import random
from contextlib import suppress

import pytest

from planner.errors import InputError
from planner.importers.detection import detect_kind
from planner.importers.inventory import listing
from planner.importers.previews import IMPORTS
from planner.importers.previews.inventory import preview_inventory
from planner.importers.questions import Answers
from planner.plan.file import plan_bytes
from planner.plan.structure import add_workload, blank_plan
from planner.progress import ignore_progress
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.group_editing import Column, GroupRow, change_groups
from tests.import_samples import NODES, write
from tests.importers.test_junk import damaged

SCONTROL = (
    "NodeName=ash1 Arch=x86_64", "   AvailableFeatures=ib,a100_80gb", "   Gres=gpu:a100:2(S:0),gpu:a100:2(S:1),mps:400",
    "   OS=Linux 6.1 #1 SMP", "   CfgTRES=cpu=64,gres/gpu=4", "   AllocTRES=gres/gpu=1", "   Reason=was Gres=gpu:9", "",
    "NodeName=ash2 CPUTot=128 Gres=(null) RealMemory=515000 ThreadsPerCore=2 Reason=NodeName=ash9 moved",
)  # fmt: skip
SMI = ("name, memory.total [MiB]", *["NVIDIA H100 NVL, 95830"] * 2, "name, memory.total [MiB]", "NVIDIA L4, [N/A]")


def kube(*nodes):
    def prefixed(fields):
        return {f"nvidia.com/{key}": value for key, value in fields.items()}

    items = [
        {"kind": "Node", "metadata": {"name": f"ash{at}", "labels": prefixed(labels)},
         "status": {"capacity": {"cpu": "64", **prefixed(capacity)}, "allocatable": prefixed({"gpu": "1"})}}
        for at, (labels, capacity) in enumerate(nodes)
    ]  # fmt: skip
    return [json.dumps({"items": items, "kind": "List"})]


KUBE = kube(({"gpu.product": "NVIDIA-L40S", "gpu.count": "4", "gpu.replicas": "5"}, {"gpu": "20"}), ({}, {}))


@pytest.fixture
def read(tmp_path, starter):
    def preview(lines, sized=starter, **answers):
        return IMPORTS["inventory"].preview(write(tmp_path, *lines), sized, Answers(**answers), ignore_progress)

    return preview


@pytest.mark.parametrize(
    ("lines", "groups"),
    [
        (NODES, [(3, 8, "h100-sxm"), (2, 2, "l4"), (1, 0, None)]),
        (("GRES,HOSTNAMES,CPUS", "gpu:h200:4(S:0,1),shard:h200:64,tmp:9G,a,8", "mps:100,b,8"),
         [(1, 4, "h200-sxm"), (1, 0, None)]),
        (("Mon Mar 02 2026", "NODELIST REASON GRES", "a[1-3,7] bad fan gpu:4", "a7 none gpu:4"), [(4, 4, None)]),
        (("NODELIST|AVAIL_FEATURES|GRES", "a|ib,l40s|gpu:4", "b||gpu:L40S:no_consume:4"), [(2, 4, "l40s")]),
        (("NODELIST:GRES", "a:gpu:h100_pcie:2", "b:gpu:l4:1,gpu:a40:2"), [(1, 3, None), (1, 2, "h100-pcie")]),
        (("NODELIST GRES", "a gpu:h100:2,gpu:h100_3g.40gb:2,gpu:h100_1g.10gb:7"), [(1, 4, "h100-sxm")]),
        (("CLUSTER: x", "NODELIST GRES", "a gpu:l4:4", "CLUSTER: y", "a gpu:l4:4"), [(2, 4, "l4")]),
        (("\x1b[1mNODELIST GRES\x1b[0m", "\x1b[32ma\x1b[0m gpu:l4:4"), [(1, 4, "l4")]),
        (SCONTROL, [(1, 4, "a100-80"), (1, 0, None)]),
        (SMI, [(1, 2, "h100-nvl"), (1, 1, "l4")]),
        (("index;name", "0;NVIDIA H200", "1;NVIDIA H200", "0;NVIDIA H200", "1;NVIDIA H200"), [(2, 2, "h200-sxm")]),
        (("a: index, name", "b: index, name", "a: 0, L4", "b: 0, L4", "a: 1, L4", "b: 1, L4"), [(2, 2, "l4")]),
        (KUBE, [(1, 4, "l40s"), (1, 0, None)]),
        (kube(({"gpu.product": "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb", "gpu.count": "56"}, {})), [(1, 8, "a100-40")]),
        (kube(({"gpu.product": "NVIDIA-H100-80GB-HBM3-MIG-1g.20gb", "gpu.count": "32"}, {})), [(1, 8, "h100-sxm")]),
        (kube(({"gpu.product": "NVIDIA-H200", "gpu.count": "8"}, {"gpu": "6", "mig-3g.71gb": "4"})),
         [(1, 8, "h200-sxm")]),
        (kube(({}, {"gpu": "2"})), [(1, 2, None)]),
    ],
)  # fmt: skip
def test_nodes_are_counted_by_their_gpus(read, tmp_path, lines, groups):
    assert [tuple(group.values()) for group in read(lines).facts["groups"]] == groups
    assert detect_kind(write(tmp_path, *lines)) == "inventory"


@pytest.mark.parametrize(("lines", "header"), [((*NODES, "elm9 cut"), [1]), (SCONTROL, []), (SMI, [1])])
def test_every_row_is_accounted_for(read, lines, header):
    ledger = read(lines).ledger
    assert sorted([*header, *ledger.used, *(skip.row for skip in ledger.skipped)]) == list(range(1, len(lines) + 1))
    assert bool(ledger.warnings) == ("elm9 cut" in lines)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("PARTITION NODES NODELIST", "gpu 2 a[1-2]"), "%G"),
        (("NODELIST   GRES", "a   gpu:nvidia_h100_80gb"), "row 2.*cut short"),
        (("a gpu:l4:4",), "lacks its header"),
        (("NodeName=a CPUTot=8",), "no Gres="),
        (("NODELIST GRES", "a[1-150000] (null)", "b[1-150000] (null)"), "limit of 200,000 nodes"),
        (('{"items": ' + "[" * 100_000,), "nested"),
    ],
)
def test_refusals_name_the_cause(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(lines)


def test_a_listing_over_the_limit_is_not_read(read, monkeypatch):
    monkeypatch.setattr(listing, "SIZE_LIMIT", 50)
    with pytest.raises(InputError, match="larger than the limit"):
        read(NODES)


def owned(sized):
    groups = [group for group in sized.parts.groups.values() if group.owned]
    return [
        (g.hardware.system.id, sized[g.hardware.nodes], sized[g.hardware.gpus], sized[g.span.first_year])
        for g in groups
    ]


def test_what_the_file_cannot_say_is_asked_for_at_once(read):
    with pytest.raises(InputError, match=r"Group 2 .* fits no system.*--system 2=.*groups 1, 2 and 3 \(--year"):
        read(NODES).adopt()
    with pytest.raises(InputError, match=r"several systems.*h100-sxm-4\|h100-sxm-4-dlc"):
        read(("NODELIST GRES", "a gpu:h100:4"), years={0: "2024"}).adopt()
    with pytest.raises(InputError, match="has GPUs, and cpu-64-256 has none"):
        read(NODES, systems={1: "cpu-64-256"})


def test_groups_keep_their_gpus_and_a_second_import_adds_nothing(read):
    first = read(NODES, systems={2: "l4-4"}, years={0: "2024", 2: "2025"}, prices={1: "250k"}).adopt().sized
    assert owned(first) == [("dgx-h100", 3, 24, 2024), ("l4-4", 2, 4, 2025), ("cpu-64-512", 1, 0, 2024)]
    assert first["owned_a.bill.servers_price"] == 250_000
    assert b"elm" not in plan_bytes(first.plan)
    assert read(NODES, first).adopt().sized.plan == first.plan
    grown = read((*NODES, "elm8 main 96 9 gpu:h100:8"), first).adopt().sized
    assert (owned(grown)[0], len(owned(grown))) == (("dgx-h100", 4, 32, 2024), 3)


def test_groups_typed_by_hand_are_not_doubled_and_another_cluster_can_be_added(read, starter):
    texts = [
        {Column.SYSTEM: "dgx-h100", Column.NODES: n, Column.FIRST_YEAR: y} for n, y in (("1", "2023"), ("2", "2024"))
    ]
    typed = change_groups(starter, [GroupRow(each) for each in texts])[0]
    three, five = (("NODELIST GRES", f"a[1-{count}] gpu:h100:8") for count in (3, 5))
    assert read(three, typed).adopt().sized.plan == typed.plan
    with pytest.raises(InputError, match="several owned groups"):
        read(five, typed).adopt()
    added = read(five, typed, groups={1: "new"}, years={1: "2026"}).adopt().sized
    assert [nodes for _, nodes, _, _ in owned(added)] == [1, 2, 5]
    assert read(five, added).adopt().sized.plan == added.plan


@pytest.mark.parametrize("lines", [NODES, SCONTROL, SMI, KUBE])
def test_junk_gives_a_result_or_a_refusal(tmp_path, starter, lines):
    chance, path, results = random.Random(len(lines)), tmp_path / "junk", 0
    for _ in range(100):
        path.write_bytes(damaged("\n".join(lines).encode(), chance))
        with suppress(InputError):
            json.dumps(IMPORTS["inventory"].preview(path, starter, Answers(), ignore_progress).facts, allow_nan=False)
            results += 1
    assert 0 < results < 100


def test_a_listing_says_when_it_would_change_the_demand(tmp_path):
    def warns(sized):
        notes = preview_inventory(write(tmp_path, *NODES), sized, Answers(), ignore_progress).notes
        return any("can change the demand too: the hours of “Research”" in note for note in notes)

    sized = size(add_workload(blank_plan(2027), "pool", "Research"))
    assert warns(sized) and not warns(edit(sized, {"pool.present_speed": "0.5"}))
