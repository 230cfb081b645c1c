"""Puts the formula modules together, in order, into the sheet of one design.

What is bought depends on what the workloads ask for, never on their solved layouts. So the budget
can price a GPU-hour before any job needs that price, and stays right when a workbook is edited.
"""

from planner.formulas.budget.bill import Bill, Item
from planner.formulas.budget.capital import OWN, STORAGE, Capital, buy_equipment, buy_room, capital, own_line
from planner.formulas.budget.running import Cash, cash_flow, money_basis
from planner.formulas.budget.unit_costs import UnitCosts, service_costs, unit_costs
from planner.formulas.bundle import bundle
from planner.formulas.center.demand import Demand, demand
from planner.formulas.center.gear import Load, it_load
from planner.formulas.center.headroom import Headroom, headroom
from planner.formulas.center.networks import Networks, networks
from planner.formulas.center.pools import Pool, gpu_pool
from planner.formulas.center.racks import Racks, pack_racks
from planner.formulas.center.room import Room, room
from planner.formulas.center.storage import SharedStorage, shared_storage
from planner.formulas.center.storage_needs import storage_needs
from planner.formulas.checkpoints.cadence import Cadence, checkpoint_cadence
from planner.formulas.checkpoints.contents import Contents, checkpoint_contents
from planner.formulas.checkpoints.cost import CheckpointCosts, checkpoint_costs
from planner.formulas.checkpoints.path import WritePath, write_path
from planner.formulas.checkpoints.strategies import Strategy, checkpoint_strategy
from planner.formulas.hardware import Hardware, design_hardware
from planner.formulas.picker import Picker
from planner.formulas.serving.cache import CacheSize, cache_size
from planner.formulas.serving.ladder import Ladder
from planner.formulas.serving.memory import ServingMemory, serving_memory
from planner.formulas.serving.offload import Offload, cache_offload
from planner.formulas.serving.replicas import Replicas, service_replicas
from planner.formulas.serving.service import Service, inference_service
from planner.formulas.serving.speed import ServingSpeed, serving_speed
from planner.formulas.serving.tiers import Tiers
from planner.formulas.serving.weights import Weights, served_weights
from planner.formulas.training.activations import activations
from planner.formulas.training.job import Job, training_job
from planner.formulas.training.memory import Memory, training_memory
from planner.formulas.training.speed import Speed, training_speed
from planner.formulas.training.stages import Stages
from planner.formulas.training.state import State, model_state
from planner.plan.document import Plan, WorkloadKind
from planner.sheet import (
    Expr,
    Line,
    Section,
    Sheet,
    Topic,
    when,
)
from planner.sheet import units as u
from planner.sheet.evaluation import Evaluator


@bundle
class Training:
    job: Job
    state: State
    memory: Memory
    speed: Speed
    contents: Contents


@bundle
class Checkpoints:
    path: WritePath
    strategy: Strategy
    cadence: Cadence
    costs: CheckpointCosts


@bundle
class Serving:
    service: Service
    weights: Weights
    cache: CacheSize
    memory: ServingMemory
    speed: ServingSpeed
    offload: Offload


@bundle
class Deployment:
    replicas: Replicas
    ladder: Ladder


@bundle
class Parts:
    """The sheet's lines, by name and with their types. The dictionaries are by workload id."""

    sheet: Sheet
    evaluate: Evaluator
    picker: Picker
    hardware: Hardware
    training: dict[str, Training]
    checkpoints: dict[str, Checkpoints]
    serving: dict[str, Serving]
    deployments: dict[str, Deployment]
    pools: dict[str, Pool]
    demand: Demand
    storage: SharedStorage
    networks: Networks
    load: Load
    racks: Racks
    room: Room
    headroom: Headroom
    bill: Bill
    capital: Capital
    cash: Cash
    costs: UnitCosts


def training_lines(s: Section, picker: Picker, hardware: Hardware) -> Training:
    job = training_job(s, picker, hardware)
    state = model_state(job)
    kept = activations(job, state)
    memory = training_memory(job, state, Stages(job, state, kept), hardware)
    return Training(
        job, state, memory, training_speed(job, state, kept, memory, hardware), checkpoint_contents(job, state)
    )


def serving_lines(s: Section, picker: Picker, hardware: Hardware) -> Serving:
    service = inference_service(s, picker, hardware.links.domain)
    weights = served_weights(service)
    cache = cache_size(service, weights)
    memory = serving_memory(service, weights, cache, hardware)
    speed = serving_speed(service, weights, cache, memory, hardware)
    return Serving(service, weights, cache, memory, speed, cache_offload(service, cache))


def assemble(plan: Plan, picker: Picker) -> Parts:
    sheet = Sheet()

    def sections(kind: WorkloadKind, topic: Topic, group: str) -> dict[str, Section]:
        return {w.id: sheet.section(w.id, topic, group) for w in plan.workloads if w.kind == kind}

    site, disks, budget = (
        sheet.section("site", Topic.CENTER, ""),
        sheet.section("storage", Topic.CENTER, ""),
        sheet.section("budget", Topic.BUDGET, ""),
    )
    basis = money_basis(budget, picker)
    hardware = design_hardware(sheet, picker)
    training = {w: training_lines(s, picker, hardware) for w, s in sections("training", Topic.FIT, "The job").items()}
    serving = {
        w: serving_lines(s, picker, hardware) for w, s in sections("inference", Topic.FIT, "The service").items()
    }
    pools = {
        w: gpu_pool(s, hardware.gpus, hardware.gpu.relative_speed)
        for w, s in sections("pool", Topic.CENTER, "GPU pool").items()
    }

    needs = storage_needs(
        disks,
        hardware,
        [t.contents for t in training.values()],
        [s.offload for s in serving.values()],
        list(pools.values()),
    )
    storage = shared_storage(disks, picker, needs, hardware)
    nets = networks(sheet.section("fabric", Topic.CENTER, ""), picker, hardware, storage)
    load = it_load(site, hardware, nets, storage)
    racks = pack_racks(site, hardware, load)
    hall = room(site, picker, hardware, load, racks)

    bill = Bill(sheet, basis.exchange_rate)
    servers = buy_equipment(bill, picker, hardware, nets, storage)
    buy_room(bill, picker, hardware, load, racks, hall)
    yearly_items = _own_items(plan, sheet, bill, serving)
    spent = capital(budget, bill, servers)
    cash = cash_flow(budget, picker, basis, spent, hall, racks.total, hardware.gpus, yearly_items)
    costs = unit_costs(budget, picker, basis, cash, hardware, needs.capacity * needs.fill_limit, servers.cost)

    checkpoints = {w: _checkpoints(t, hardware, storage, nets, costs, basis.years) for w, t in training.items()}
    node_price = servers.price / hardware.nodes_per_unit
    deployments = {w: _deployment(s, hardware, storage, costs, node_price) for w, s in serving.items()}
    busy = [t.job.layout.gpus * checkpoints[w].cadence.run_time * t.job.runs_per_year for w, t in training.items()]
    held = [deployment.replicas.gpus for deployment in deployments.values()]
    wanted = demand(
        sheet.section("demand", Topic.CENTER, "Demand"),
        hardware,
        costs.utilisation,
        basis.years,
        held,
        [*busy, *(pool.busy_gpus for pool in pools.values())],
    )
    allowed = headroom(site.under("Nodes allowed"), hall, racks, cash)
    return Parts(
        sheet,
        Evaluator(sheet),
        picker,
        hardware,
        training,
        checkpoints,
        serving,
        deployments,
        pools,
        wanted,
        storage,
        nets,
        load,
        racks,
        hall,
        allowed,
        bill,
        spent,
        cash,
        costs,
    )


def _own_items(plan: Plan, sheet: Sheet, bill: Bill, serving: dict[str, Serving]) -> list[Item]:
    """Puts what only the user can price on the bill, and returns the lines that recur each year."""
    for lines in serving.values():
        s, price = lines.service.s.under("Prices: storage", Topic.BUDGET), lines.offload.context_memory_price
        count = s.line(
            "context_memory_quantity",
            "Context-memory tier: quantity",
            u.COUNT,
            when(lines.offload.uses_context_memory, 1, 0),
            "One, if the cache is offloaded to such a tier.",
        )
        bill.add(s, "context_memory", Item("Context-memory tier", STORAGE, count, price, price))
    s, yearly = sheet.section("own", Topic.BUDGET, OWN), []
    for line in plan.own_lines:
        item = own_line(s, line.id, line.name)
        if line.yearly:
            yearly.append(item)
        else:
            bill.add(s, line.id, item)
    return yearly


def _checkpoints(
    training: Training, hardware: Hardware, storage: SharedStorage, nets: Networks, costs: UnitCosts, years: Line
) -> Checkpoints:
    job, contents = training.job, training.contents
    path = write_path(job, contents, hardware, storage, nets.storage_oversubscription)
    strategy = checkpoint_strategy(job, contents, path, hardware, training.speed.in_host_memory)
    cadence = checkpoint_cadence(
        job, training.speed.compute_time, contents, strategy, hardware, storage.needs.stall_allowed
    )
    return Checkpoints(path, strategy, cadence, checkpoint_costs(job, strategy, cadence, costs.gpu_hour, years))


def _deployment(
    lines: Serving, hardware: Hardware, storage: SharedStorage, costs: UnitCosts, node_price: Expr
) -> Deployment:
    service, offload = lines.service, lines.offload
    tiers = Tiers(service, lines.cache, offload, hardware, storage.read)
    replicas = service_replicas(service, lines.memory, lines.speed, offload, tiers, hardware)
    ladder = Ladder(service, lines.cache, lines.memory, lines.speed.prefill, offload, tiers, replicas, hardware)
    service_costs(service, replicas, costs, node_price)
    return Deployment(replicas, ladder)
