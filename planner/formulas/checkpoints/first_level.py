"""Where the frequent saves of a two-level strategy go: the node's flash, a burst buffer, or a neighbour's memory."""

from planner.formulas.checkpoints.method import BUFFER, FLASH, NEIGHBOUR, SaveMethod
from planner.formulas.checkpoints.path import WritePath
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.site.burst_buffers import BurstBuffers
from planner.formulas.training.job import Job
from planner.sheet import Check, Expr, Line, Section, Topic, ceil, estimate, smallest, when
from planner.sheet import units as u

_COPIES = 2
"""The last whole save, and the one being written."""


@line_group
class FirstLevel:
    write: Line
    read: Line
    lost: Line
    """The share of failures that it does not survive."""
    buffers: Line
    memory_needed: Line
    flash_needed: Line
    memory_fits: Check
    flash_fits: Check


def first_level(
    job: Job, method: SaveMethod, path: WritePath, hardware: Hardware, buffers: BurstBuffers, in_host_memory: Expr
) -> FirstLevel:
    s, choice, layout = job.s.under("Two-level saves", Topic.CHECKPOINTS), method.first_level, job.layout
    count = s.line(
        "buffers", "Burst buffers of the job", u.COUNT, ceil(layout.nodes / buffers.nodes_each),
        "Those that its nodes are attached to.",
    )
    to_buffer, from_buffer = (
        s.line(
            name, label, u.GB_PER_S, smallest(path.to_host, path.stages["node links"], count * each),
            "The buffers, or the way to them if that is slower.",
        )
        for name, label, each in (
            ("buffer_rate", "Rate to burst buffers", buffers.write),
            ("buffer_restore_rate", "Rate of reading from burst buffers", buffers.read),
        )
    )
    to_neighbour = s.line(
        "neighbour_rate", "Rate to neighbours' memory", u.GB_PER_S,
        smallest(path.to_host, layout.gpus * hardware.links.network * hardware.links.efficiency),
        "Each node sends its part to the next, over the compute fabric.",
    )
    write = s.line(
        "first_level_rate", "Write rate to the first level", u.GB_PER_S,
        choice.select({FLASH: path.local, BUFFER: to_buffer, NEIGHBOUR: to_neighbour}),
        "The rate of the nearby place chosen for frequent saves.",
    )
    read = s.line(
        "first_level_restore_rate", "Rate of reading from the first level", u.GB_PER_S,
        choice.select({FLASH: path.local_read, BUFFER: from_buffer, NEIGHBOUR: to_neighbour}),
        "The rate of reading back from the nearby place chosen for frequent saves.",
    )
    lost = s.line(
        "first_level_failures", "Failures that lose the first level", u.FRACTION, choice.select(_shares_lost(s)),
        "After these failures the nearby copy is gone, so the job restarts from shared storage.",
    )
    in_node = s.line(
        "checkpoint_per_node", "Checkpoint in each node", u.GB, method.size / layout.nodes,
        "An asynchronous save stages this in host memory; a first level keeps two of it.",
    )
    copies = when(method.strategy.is_("async"), 1, when(method.saves_to(NEIGHBOUR), 2 * _COPIES, 0))
    memory = s.line(
        "checkpoint_memory", "Host memory that saves need in a node", u.GB,
        when(copies > 0, copies * in_node + in_host_memory, 0),
        "One copy for an asynchronous save, or two of its own and two of its neighbour's, with any offloaded state.",
    )
    memory_fits = s.check(
        "staging_fits", "Host memory holds the staging copy", when(copies > 0, memory - hardware.host.memory, 0) <= 0,
        "Saves need {0} in a node with {1} of host memory.",
        memory, hardware.host.memory, fix=method.strategy, advice="Add memory, use more nodes, or use a sharded save.",
    )
    flash = s.line(
        "checkpoint_flash", "Flash that saves need in a node", u.TB,
        when(method.saves_to(FLASH), _COPIES * in_node, 0),
        "Two copies, if that is the first level.",
    )
    flash_fits = s.check(
        "local_copies_fit", "Local flash holds two checkpoints", flash <= hardware.flash.capacity,
        "Two-level saves keep two copies of {0} in a node with {1} of flash.",
        in_node, hardware.flash.capacity, fix=hardware.flash.extra_drives, advice="Add drives, or use a sharded save.",
    )
    s.checked_while(method.saves_to(BUFFER)).check(
        "buffer_copies_fit", "The burst buffers hold two checkpoints",
        _COPIES * method.size <= count * buffers.capacity,
        "Two-level saves keep two copies of {0} in {1} burst buffers of {2}.",
        method.size, count, buffers.capacity, fix=buffers.drives, advice="Give each more drives, or fewer nodes.",
    )
    s.checked_while(method.saves_to(NEIGHBOUR)).check(
        "has_neighbour", "Each node has a neighbour", layout.nodes >= 2,
        "The job runs on one node, so no other node of it can keep a copy.",
        fix=choice, advice="Use another first level.",
    )
    return FirstLevel(write, read, lost, count, memory, flash, memory_fits, flash_fits)


def _shares_lost(s: Section) -> dict[str, Line]:
    def share(name: str, what: str, default: float, help: str) -> Line:
        return s.input(
            name, f"Failures that lose {what}", u.FRACTION, default, help,
            minimum=0.001, maximum=0.99, source=estimate(),
        )

    return {
        FLASH: share(
            "shared_failures", "the local copy", 0.2,
            "With saves on the node's flash. Surviving the rest needs local copies mirrored on another node.",
        ),
        BUFFER: share(
            "buffer_failures", "a burst buffer's copy", 0.1,
            "A buffer outlives any of its nodes, but not a fault of its own or of its rack.",
        ),
        NEIGHBOUR: share(
            "neighbour_failures", "a neighbour's copy", 0.3,
            "Memory outlives one node of a pair, but not both, a loss of power, or a new allocation of nodes.",
        ),
    }
