"""The cost of a GPU-hour and of a unit of work, and owning against renting."""


from planner.catalog.site import Price
from planner.formulas.budget.running import Basis, Cash
from planner.formulas.bundle import bundle
from planner.formulas.hardware import Hardware
from planner.formulas.picker import Picker
from planner.formulas.serving.replicas import Replicas
from planner.formulas.serving.service import Service
from planner.sheet import (
    Expr,
    Fact,
    Input,
    Line,
    Section,
    Topic,
    estimate,
    is_known,
    known_or,
    largest,
    when,
)
from planner.sheet import units as u

RESERVED_OFFERS = ("reserved", "capacity-block")
"""Paid for every hour, used or not."""
OFFERS = {
    "on-demand": "a GPU cloud, by the hour",
    "hyperscaler": "a hyperscaler, by the hour",
    "reserved": "a reservation at a GPU cloud",
    "capacity-block": "a reservation at a hyperscaler",
}


@bundle
class UnitCosts:
    utilisation: Input
    gpu_hour: Line
    held_gpu_hour: Line


def unit_costs(
    s: Section, picker: Picker, basis: Basis, cash: Cash, hardware: Hardware, stored: Expr, servers: Line
) -> UnitCosts:
    s = s.under("Cost of work")
    utilisation = s.input(
        "utilisation", "Utilisation", u.FRACTION, 0.75,
        "The share of GPU time that does work, over the system's life.",
        positive=True, maximum=1, between=(0.55, 0.9),
    )
    whole = s.line(
        "priced_total", "Total, if the servers are priced", u.MONEY,
        when(is_known(servers), cash.total, servers),
        "Without their price, a cost for each hour would only mislead.",
    )
    owned = s.line("owned_gpu_time", "GPU-hours owned", u.GPU_HOURS, hardware.gpus * basis.years, "Over the years.")
    used = s.line("used_gpu_time", "GPU-hours used", u.GPU_HOURS, owned * utilisation, "Over the years.")
    work = s.line(
        "work", "Work delivered, in H100-hours", u.GPU_HOURS,
        used * hardware.gpu.relative_speed,
        "The hours that H100s would take for it.",
    )
    gpu_hour = s.line("gpu_hour_cost", "Cost of a GPU-hour", u.MONEY_PER_GPU_HOUR, whole / used, "With capital.")
    s.line(
        "gpu_hour_running_cost", "The same, without capital", u.MONEY_PER_GPU_HOUR,
        when(is_known(servers), cash.running, servers) / used,
        "What may be charged where a funder bars charging for the equipment.",
    )
    s.line(
        "work_cost", "Cost of an H100-hour of work", u.MONEY_PER_GPU_HOUR, whole / work,
        "Designs are compared on this.",
    )
    held = s.line(
        "held_gpu_hour_cost", "Cost of holding a GPU for an hour", u.MONEY_PER_GPU_HOUR, whole / owned,
        "Busy or not.",
    )

    s = s.under("Own or rent")
    offer = picker.option(s, "cloud_offer", "Rent from", OFFERS, "on-demand", "A reservation is paid for every hour.")
    rental = picker.find(Price, f"cloud-{offer}-{hardware.gpu.entry.id}")
    listed = s.fact(
        "cloud_usd", "Catalog rental price", u.USD.per(u.GPU_HOURS),
        rental.price(u.HOUR.scale) if rental else Fact(None, estimate(), entry=hardware.gpu.entry.id),
        "For the same GPU.",
    )
    price = s.line(
        "cloud_price", "Rental price", u.MONEY_PER_GPU_HOUR, listed * basis.exchange_rate, "Override it with a quote."
    )
    price.entry = listed.entry
    per_tb_month = u.Unit("USD/TB-month", 1 / (u.TB.scale * u.MONTH.scale), u.DOLLARS - u.DATA - u.TIME)
    storage_price = s.fact(
        "cloud_storage_usd", "Catalog price of cloud storage", per_tb_month,
        picker.get(Price, "object-storage-standard").price(1 / per_tb_month.scale),
        "Object storage. A parallel file system and egress cost more.",
    )
    storage = s.line(
        "cloud_storage", "Cloud storage over the years", u.MONEY,
        known_or(stored * storage_price, 0) * basis.exchange_rate * basis.years,
        "For what the fast file system would hold.",
    )
    paid = owned if offer in RESERVED_OFFERS else used
    rent = s.line(
        "rent_total", "Renting the same work", u.MONEY, paid * price + storage, "Over the years, with no staff counted."
    )
    s.line(
        "rent_work_cost", "Rented H100-hour of work", u.MONEY_PER_GPU_HOUR, rent / work, "To set beside the designs."
    )
    s.line("owning_saves", "Owning saves", u.MONEY, rent - whole, "Negative when renting is cheaper.", signed=True)
    s.line(
        "break_even_price", "Rental price at which they tie", u.MONEY_PER_GPU_HOUR,
        largest(whole - storage, 0) / paid,
        "Renting wins below this.",
    )
    s.line(
        "break_even_utilisation", "Utilisation at which they tie", u.FRACTION,
        largest(whole - storage, 0) / (owned * price),
        "Renting by the hour at this price wins below it.",
    )
    return UnitCosts(utilisation, gpu_hour, held)


def service_costs(service: Service, replicas: Replicas, costs: UnitCosts, node_price: Expr) -> None:
    s, traffic = service.s.under("Cost of work", Topic.BUDGET), service.traffic
    load = s.input(
        "mean_load", "Mean load, as a share of the peak", u.FRACTION, 0.4,
        "Over nights and weekends too.",
        positive=True, maximum=1,
    )
    output = s.line(
        "mean_output", "Mean output", u.TOKENS_PER_S,
        traffic.requests * traffic.output_tokens * load,
        "Over the whole year.",
    )
    s.line(
        "token_cost", "Cost of a million output tokens", u.MONEY,
        replicas.gpus * costs.held_gpu_hour / output * 1e6,
        "The service holds its GPUs all year.",
    )
    s = s.under("Size of the service", Topic.KV_CACHE)
    with_offload = s.line("nodes_cost", "Price of its nodes", u.MONEY, replicas.nodes * node_price, "Servers alone.")
    without = s.line(
        "nodes_cost_without_offload", "Price of its nodes without offload", u.MONEY,
        replicas.nodes_without_offload * node_price,
        "Servers alone.",
    )
    s.line(
        "offload_saves", "Offload saves", u.MONEY, without - with_offload,
        "In servers, before the price of any extra drives or shared tier.",
        signed=True,
    )
