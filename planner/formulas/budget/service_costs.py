"""What a service costs for each token, and what its offload saves, net of what that takes to buy."""

from planner.formulas.budget.bill import Item
from planner.formulas.budget.unit_costs import UnitCosts
from planner.formulas.group.bill import GroupCapital
from planner.formulas.line_group import line_group
from planner.formulas.serving.offload import Offload
from planner.formulas.serving.replicas import Replicas
from planner.formulas.serving.service import Service
from planner.formulas.serving.tiers import CXL, FABRIC, HOST_MEMORY, Tiers
from planner.formulas.site.storage_tiers import BLOCKS
from planner.sheet import Expr, Line, Topic, all_of, constant, largest, total, unknown, when
from planner.sheet import units as u


@line_group
class OffloadCosts:
    nodes: Line
    nodes_without_offload: Line
    frees: Line
    fitted_nodes: Line
    blocks: Line
    price: Line
    saves: Line


@line_group
class TokenCosts:
    own: Line
    api: Line
    api_prices: tuple[Line, ...]


def service_costs(service: Service, replicas: Replicas, costs: UnitCosts) -> TokenCosts:
    s, traffic = service.s.under("Cost of work", Topic.BUDGET), service.traffic
    load = s.input(
        "mean_load", "Mean load, as a share of the peak", u.FRACTION, 0.4,
        "How busy the service is on average, nights and weekends included.",
        positive=True, maximum=1,
    )
    output = s.line(
        "mean_output", "Mean output of the service", u.TOKENS_PER_S,
        traffic.requests * traffic.output_tokens * load,
        "Tokens of answers, averaged over the whole year.",
    )
    own = s.line(
        "token_cost", "Cost of a million output tokens", u.MONEY,
        replicas.gpus * costs.held_gpu_hour / output * 1e6,
        "The service holds its GPUs all year.",
    )
    s = s.under("Against a hosted API", Topic.KV_CACHE)
    prompts, answers = (
        s.input(
            f"api_{kind}_price", f"API: a million {kind} tokens", u.MONEY, None,
            "What a hosted API charges for this model, to compare with running it yourself.",
        )
        for kind in ("input", "output")
    )
    cached = s.linked_input(
        "api_cached_price", "API: a million cached input tokens", u.MONEY, prompts,
        "For the reused prefix, which many APIs sell for less.",
    )
    per_input = traffic.reuse * cached + (1 - traffic.reuse) * prompts
    api = s.line(
        "api_token_cost", "API's cost of a million output tokens", u.MONEY,
        answers + per_input * traffic.prompt / traffic.output_tokens,
        "With the prompts that go with them, as the service's own cost is.",
    )
    return TokenCosts(own, api, (prompts, cached, answers))


def offload_costs(
    service: Service,
    offload: Offload,
    tiers: Tiers,
    replicas: Replicas,
    bought: GroupCapital | None,
    blocks_added: Expr,
    block_price: Line,
) -> OffloadCosts:
    """`bought` is the group that it runs on, if it has one. `blocks_added` are those of the fast file system."""
    s = service.s.under("What offload saves", Topic.KV_CACHE)
    node_price = unknown(u.MONEY) if bought is None else bought.servers.price / bought.group.hardware.nodes_per_unit
    with_offload = s.line(
        "nodes_cost", "Price of the service's nodes", u.MONEY, replicas.nodes * node_price,
        "The servers alone, without networks, racks or storage.",
    )
    without = s.line(
        "nodes_cost_without_offload", "Price of the service's nodes without offload", u.MONEY,
        replicas.nodes_without_offload * node_price,
        "The servers alone, if the cache had to stay in GPU memory.",
    )
    frees = s.line(
        "offload_frees", "Price of the servers that offload frees", u.MONEY, without - with_offload,
        "Servers not needed once idle conversations leave GPU memory, before the price of doing so.",
        signed=True,
    )
    fitted = s.line(
        "fitted_nodes", "Nodes to fit out", u.NODES,
        replicas.nodes if bought is None else largest(bought.group.hardware.nodes, replicas.nodes),
        "A group's nodes are all alike, so all of them; or the service's, if it needs more.",
    )
    blocks = s.line(
        "storage_blocks", "Storage blocks for the cache", BLOCKS, when(offload.uses_storage, blocks_added, 0),
        "Those that the fast file system would not need without it.",
    )
    shared = when(offload.uses_context_memory, offload.context_memory_price, when(blocks > 0, blocks * block_price, 0))
    price = s.line(
        "offload_price", "Price of offload", u.MONEY,
        unknown(u.MONEY) if bought is None else _fittings(bought, tiers, fitted) + shared,
        "The added memory, drives and shared tier of the tiers in use, at the bill's prices. What is owned is free.",
    )
    saves = s.line(
        "offload_saves", "Net saving from offload", u.MONEY, frees - price,
        "Net, in hardware. Networks, racks and power are left out of both sides.",
        signed=True,
    )
    return OffloadCosts(with_offload, without, frees, fitted, blocks, price, saves)


def _fittings(bought: GroupCapital, tiers: Tiers, fitted: Line) -> Expr:
    if bought.group.owned:
        return constant(0, u.MONEY)
    items, nodes = bought.fittings, bought.group.hardware.nodes
    media: dict[str, Item | None] = {HOST_MEMORY: items.memory, CXL: items.cxl_memory, FABRIC: items.fabric_memory}
    memory = (
        when(all_of(tiers.host.in_use, tiers.medium.is_(medium)), item.cost, 0)
        for medium, item in media.items()
        if item is not None
    )
    # Drives that stand in for unknown flash are bought with or without offload.
    flash = bought.group.hardware.flash
    drives = when(flash.bought > 0, items.drives.cost * flash.chosen / flash.bought, items.drives.cost)
    # A group with no nodes has no bill to scale, so the price is then unknown.
    return when(tiers.host.in_use, total([*memory, when(tiers.flash.in_use, drives, 0)]) * fitted / nodes, 0)
