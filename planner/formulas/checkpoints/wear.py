"""What a job's saves and its offloaded state write to flash, against what the drives are rated for."""

from planner.catalog.storage import DRIVE_WRITES
from planner.formulas.checkpoints.cadence import Cadence
from planner.formulas.checkpoints.first_level import FirstLevel
from planner.formulas.checkpoints.method import BUFFER, FLASH, SaveMethod
from planner.formulas.group.flash import Flash
from planner.formulas.line_group import line_group
from planner.formulas.site.burst_buffers import BurstBuffers
from planner.formulas.training.job import Job
from planner.sheet import Check, Expr, Severity, Topic, any_of, when
from planner.sheet import units as u


@line_group
class Wear:
    local_allowed: Check
    buffer_allowed: Check


def flash_wear(
    job: Job,
    method: SaveMethod,
    level: FirstLevel,
    cadence: Cadence,
    stall: Expr,
    offload_writes: Expr,
    flash: Flash,
    buffers: BurstBuffers,
) -> Wear:
    s, local, offloads = job.s.under("Wear", Topic.CHECKPOINTS), method.saves_to(FLASH), job.layout.offload.is_("nvme")
    written = s.line(
        "checkpoint_writes", "Written while the job runs", u.TB_PER_DAY, method.size / (cadence.interval + stall),
        "To the first level in a two-level strategy, and otherwise to shared storage.",
    )
    rewritten = s.line(
        "offload_writes", "Offloaded state written in a node", u.TB_PER_DAY, when(offloads, offload_writes, 0),
        "An optimizer that is kept on flash is rewritten at every step.",
    )
    wears = any_of(local, offloads)
    wear = s.line(
        "local_wear", "Wear on local flash", DRIVE_WRITES,
        when(wears, (when(local, written / job.layout.nodes, 0) + rewritten) / flash.capacity, 0),
        "Whole-drive writes a day, by saves and offloaded state, while the job runs.",
    )
    local_check = s.checked_while(wears).check(
        "wear_allowed", "Local flash stands the writes", wear <= flash.endurance,
        "The job writes {0} to drives rated for {1}.",
        wear, flash.endurance, severity=Severity.WARNING, fix=flash.extra_drives,
        advice="Use more or tougher drives, save less often, or keep the optimizer off flash.",
    )
    buffer_wear = s.line(
        "buffer_wear", "Wear on burst buffers", DRIVE_WRITES,
        when(method.saves_to(BUFFER), written / (level.buffers * buffers.capacity), 0),
        "Whole-drive writes a day, while the job runs.",
    )
    buffer_check = s.checked_while(method.saves_to(BUFFER)).check(
        "buffer_wear_allowed", "The burst buffers stand the writes", buffer_wear <= buffers.endurance,
        "Saves write {0} to burst buffers rated for {1}.",
        buffer_wear, buffers.endurance, severity=Severity.WARNING, fix=buffers.drives,
        advice="Use more or tougher drives, or save less often.",
    )
    return Wear(local_check, buffer_check)
