"""The ways to keep a service's idle conversations, each evaluated as the plan that it would make."""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

import numpy as np

from planner.catalog.storage import Drive
from planner.formulas.group import fabric_memory
from planner.formulas.group.dimms import DIMM_SETTING, DIMM_SIZES
from planner.formulas.group.flash import DRIVE_SETTING, STOCK_DRIVE
from planner.formulas.serving.offload import CONTEXT_MEMORY, POOLED, SHARED_STORAGE
from planner.formulas.serving.tiers import CXL, FABRIC, HOST_MEMORY
from planner.records import record
from planner.sheet import Severity, Topic
from planner.sheet import units as u
from planner.sheet.evaluation import Array, vary
from planner.sheet.result import Finding
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts

_DEFAULT = "default"
_MODULE_GB = 256
"""CXL and fabric-attached memory are tried in steps of this."""
_MOST_EXTRA_DRIVES = 24
_UNLIMITED = "1e9"

Changes = dict[str, str]


class Way(StrEnum):
    NONE = "none"
    HOST = "host"
    MORE_HOST = "more-host"
    CXL = "cxl"
    FABRIC = "fabric-attached"
    FLASH = "flash"
    DRIVES = "drives"
    DRIVES_IF_THEY_FIT = "drives-if-they-fit"
    POOLED = "pooled"
    STORAGE = "shared-storage"
    CONTEXT = "context-memory"
    AS_PLANNED = "as-planned"


@record
class CacheOption:
    way: Way
    changes: Mapping[str, str]
    sized: EvaluatedDesign | None
    """None until the figures of a quote are entered."""
    in_force: bool
    failing: Sequence[Finding]
    """What it fails and some other option passes."""
    burdens_others: bool
    """Another service then takes more GPUs."""


def cache_options(sized: EvaluatedDesign, w: str) -> list[CacheOption]:
    """Empty for a service that cannot be sized, or has no nodes to run on. The count of nodes is left as it is."""
    group, replicas = sized.parts.group_of(w), sized.parts.deployments[w].replicas
    if (
        group is None
        or not sized[group.hardware.nodes]
        or not math.isfinite(sized[replicas.count] * sized[replicas.fewest])
    ):
        return []
    now = _setup(sized, w)
    tried = [
        (way, changes, sized if plan is not None and _setup(plan, w) == now else plan)
        for way, changes, plan in _Trials(sized, w, group).all()
    ]
    if not any(plan is sized for _, _, plan in tried):
        tried.append((Way.AS_PLANNED, {}, sized))
    faults = {way: _faults(plan, w) for way, _, plan in tried if plan is not None}
    shared = set.intersection(*({finding.check.key for finding in found} for found in faults.values()))
    return [
        CacheOption(
            way,
            changes,
            plan,
            plan is sized,
            [finding for finding in faults.get(way, ()) if finding.check.key not in shared],
            plan is not None and _burdens_others(sized, plan, w),
        )
        for way, changes, plan in tried
    ]


def _setup(sized: EvaluatedDesign, w: str) -> object:
    """What tells one option from another."""
    parts = sized.parts
    offload, hardware, tiers = parts.serving[w].offload, parts.hardware_of(w), parts.deployments[w].tiers
    if not sized.value_of(tiers.host.in_use):
        return None
    attached, flash = hardware.fabric_memory, hardware.flash
    memory = {
        HOST_MEMORY: (sized[hardware.dimms.bought], hardware.dimms.kind),
        CXL: sized[hardware.host.cxl_memory],
        FABRIC: attached and sized[attached.memory],
    }[medium := str(sized.plain(tiers.medium))]
    drives = sized.value_of(tiers.flash.in_use) and (flash.drive.id, sized[flash.extra_drives])
    shared = sized.value_of(tiers.shared.in_use) and sized.plain(offload.shared_kind)
    return offload.is_pooled, medium, memory, drives, shared


def _faults(sized: EvaluatedDesign, w: str) -> list[Finding]:
    """A tier that keeps only part of the cache, or a group that is too small, already shows in the nodes needed."""
    deployment = sized.parts.deployments[w]
    counted = (deployment.drives.enough, deployment.drives.has_iops, deployment.replicas.enough_nodes)

    def rules_out(finding: Finding) -> bool:
        check = finding.check
        of_cache = check.topic is Topic.KV_CACHE and check.owner == w and check.severity is Severity.WARNING
        is_grave = check.severity is Severity.ERROR or check is sized.parts.site.load.all_known
        return is_grave or (of_cache and not any(check is each for each in counted))

    return [finding for finding in sized.problems if rules_out(finding)]


def _burdens_others(before: EvaluatedDesign, after: EvaluatedDesign, w: str) -> bool:
    others = (each.replicas.gpus.key for name, each in before.parts.deployments.items() if name != w)
    return any(after[key] > before[key] for key in others)


class _Trials:
    def __init__(self, sized: EvaluatedDesign, w: str, group: GroupParts) -> None:
        self.sized, self.w, self.group = sized, w, group
        self.serving, self.hardware = sized.parts.serving[w], sized.parts.hardware_of(w)
        self.deployment, self.net = sized.parts.deployments[w], sized.parts.offload_costs[w].saves
        self.pooled = self.serving.service.s.key(POOLED)
        self.plain = {self.pooled: _DEFAULT, self.deployment.tiers.medium.key: _DEFAULT} | self._unfitted()

    def all(self) -> Iterator[tuple[Way, Changes, EvaluatedDesign | None]]:
        """What is added to nodes that are owned would take no cash, so they are tried only as they are."""
        offload, can_fit = self.serving.offload, not self.group.owned
        yield Way.NONE, *self._plan("none")
        yield Way.HOST, *(host := self._plan("host"))
        if can_fit and (larger := [self._plan("host", changes) for changes in self._more_memory()]):
            yield Way.MORE_HOST, *max(larger, key=self._net)
        yield Way.FLASH, *self._plan("flash")
        if can_fit:
            yield from self._drives()
        yield Way.POOLED, *self._plan("flash", {self.pooled: "yes"})
        yield Way.STORAGE, *self._plan("shared", {offload.shared_kind.key: SHARED_STORAGE})
        changes, plan = self._plan("shared", {offload.shared_kind.key: CONTEXT_MEMORY})
        yield Way.CONTEXT, changes, plan if plan[self.deployment.tiers.quote_entered.key] else None
        if can_fit:
            yield from self._other_media(host[1])

    def _plan(self, depth: str, more: Mapping[str, str] | None = None) -> tuple[Changes, EvaluatedDesign]:
        changes = {**self.plain, self.serving.offload.depth.key: depth, **(more or {})}
        return changes, edit(self.sized, changes)

    def _net(self, trial: tuple[Changes, EvaluatedDesign]) -> float:
        return float(np.nan_to_num(trial[1][self.net.key], nan=-math.inf))

    def _unfitted(self) -> Changes:
        """Takes out what is bought for the tiers now in use. The rest is there for some other purpose, and stays."""
        sized, hardware, tiers, s = self.sized, self.hardware, self.deployment.tiers, self.group.s
        if self.group.owned or not sized.value_of(tiers.host.in_use):
            return {}
        dimms, medium, changes = hardware.dimms, sized.plain(tiers.medium), Changes()
        if medium == HOST_MEMORY and sized[dimms.bought]:
            shipped = _in_gb(sized[dimms.included]) if dimms.included.key in sized.entered else _DEFAULT
            changes = {dimms.memory.key: shipped, s.key(DIMM_SETTING): _DEFAULT}
        elif medium == CXL:
            changes = {hardware.host.cxl_memory.key: _DEFAULT}
        elif medium == FABRIC and hardware.fabric_memory is not None:
            changes = {hardware.fabric_memory.memory.key: _DEFAULT}
        if sized.value_of(tiers.flash.in_use) and sized[hardware.flash.chosen]:
            changes |= {s.key(DRIVE_SETTING): _DEFAULT, hardware.flash.extra_drives.key: _DEFAULT}
        return changes

    def _more_memory(self) -> list[Changes]:
        """Every slot filled, with each size of DIMM that gives more than is shipped."""
        dimms = self.hardware.dimms
        most, shipped = self.sized[dimms.most], self.sized[dimms.included]
        amounts = [most * size / DIMM_SIZES[-1] for size in DIMM_SIZES] if most > shipped else []
        return [{dimms.memory.key: _in_gb(amount)} for amount in amounts if amount > shipped]

    def _other_media(self, on_host: EvaluatedDesign) -> Iterator[tuple[Way, Changes, EvaluatedDesign | None]]:
        """As much as keeps every conversation on the nodes that the work takes, if any node could have that much."""
        tiers, attached, step = self.deployment.tiers, self.hardware.fabric_memory, _MODULE_GB * u.GB.scale
        needed = on_host.value_of(self.serving.offload.footprint / (self.deployment.replicas.fewest * tiers.nodes))
        if not 0 < needed < u.PB.scale:
            return
        amount = _in_gb(math.ceil(needed / step) * step)
        yield Way.CXL, *self._plan("host", {tiers.medium.key: CXL, self.hardware.host.cxl_memory.key: amount})
        s = self.group.s
        more = {tiers.medium.key: FABRIC, s.key(fabric_memory.SETTING): "yes", s.key(fabric_memory.AMOUNT): amount}
        if attached is None:
            yield Way.FABRIC, {**self.plain, self.serving.offload.depth.key: "host", **more}, None
        else:
            changes, plan = self._plan("host", more)
            yield Way.FABRIC, changes, plan if math.isfinite(plan[attached.rate.key]) else None

    def _drives(self) -> Iterator[tuple[Way, Changes, EvaluatedDesign]]:
        """The best of the catalog's drives in any number that fits, and a better one if only the bays are unknown."""
        flash, setting = self.hardware.flash, self.group.s.key(DRIVE_SETTING)
        drives = [d for d in self.sized.catalog.all(Drive) if d.id == flash.drive.id or d.endurance_dwpd]
        net, fits = self._drive_grid(drives)
        best = -math.inf
        for way, allowed in ((Way.DRIVES, fits == 1), (Way.DRIVES_IF_THEY_FIT, np.isnan(fits))):
            nets = np.where(allowed & np.isfinite(net), net, -math.inf)
            if nets.max() > best:
                best, (drive, extra) = nets.max(), np.unravel_index(nets.argmax(), nets.shape)
                yield way, *self._plan("flash", {setting: drives[drive].id, flash.extra_drives.key: str(extra)})

    def _drive_grid(self, drives: Sequence[Drive]) -> tuple[Array, Array]:
        """The net saving and the check of the bays, by drive and by count of extra drives.

        The layout is the one that suits flash with no limits. Drives too slow to beat recomputing have no figure.
        The drive in the plan keeps its entered figures.
        """
        flash, item, held = self.hardware.flash, self.group.capital.fittings.drives, self.deployment.tiers.flash.held
        assert item.listed is not None
        on_flash = {key: text for key, text in self.plain.items() if key != self.group.s.key(DRIVE_SETTING)}
        base = edit(self.sized, on_flash | {self.serving.offload.depth.key: "flash", held.key: _UNLIMITED})
        fields = {
            flash.drive_capacity: "capacity_tb",
            flash.drive_read: "read_gb_s",
            flash.drive_write: "write_gb_s",
            flash.drive_iops: "read_kiops",
            flash.endurance: "endurance_dwpd",
            item.listed: "price_usd",
        }
        is_planned = np.array([[drive.id == flash.drive.id] for drive in drives])
        is_stock = np.array([[drive.id == STOCK_DRIVE] for drive in drives])
        extra = np.arange(_MOST_EXTRA_DRIVES + 1.0)
        changes = {flash.extra_drives.key: extra} | {
            line.key: np.where(is_planned, base[line.key], np.array([[d.base_value(field)] for d in drives], float))
            for line, field in fields.items()
        }
        entered = base.entered.keys() - {held.key, item.price.key}
        first = vary(base.sheet, base.values, changes, [flash.drives.key, flash.stand_ins.key, item.price.key], entered)
        chosen = np.where(is_stock, extra, first[flash.drives.key])
        bought = chosen + np.where(is_stock, first[flash.stand_ins.key], 0)
        price = np.where(is_planned, base[item.price.key], first[item.price.key])
        changes |= {flash.chosen.key: chosen, flash.bought.key: bought, item.price.key: price}
        pays = next(rung.pays for rung in self.deployment.ladder.rungs if rung.tier is self.deployment.tiers.flash)
        found = vary(base.sheet, base.values, changes, [self.net.key, pays.key, flash.fits.key], entered)
        return np.where((chosen > 0) & (found[pays.key] != 0), found[self.net.key], np.nan), found[flash.fits.key]


def _in_gb(amount: float) -> str:
    return f"{amount / u.GB.scale:.10g} GB"
