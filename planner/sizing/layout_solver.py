"""Solves the layouts of all jobs and services on one sheet."""

from collections.abc import Callable, Sequence
from functools import partial

from planner.sheet import Line, Sheet
from planner.sheet.result import Result
from planner.sizing.layouts import Layouts
from planner.sizing.serving_search import solve_serving
from planner.sizing.solver_cache import Answer, Solution, SolverCache, entered_behind
from planner.sizing.training_search import solve_training
from planner.sizing.workload_lines import Workloads


def solve_layouts(
    sheet: Sheet, workloads: Workloads, cache: SolverCache, entered: Solution, unsolved: Callable[[], Result]
) -> Solution:
    """`unsolved` evaluates the sheet, and is called only if some answer is out of date."""
    solved = Solution()

    def remembered(name: str, judged_on: Sequence[Line], search: Callable[[Result], Answer]) -> Answer:
        return cache.answer(name, entered_behind(sheet, judged_on, entered), lambda: search(unsolved()))

    for name, training in workloads.training.items():
        layout, speed, hardware = training.job.layout, training.speed, training.hardware
        lines = [
            layout.valid,
            layout.batch_kept,
            training.memory.verdict,
            training.state.total,
            speed.per_gpu,
            speed.offload_fits,
        ]
        # The layouts of each job size outlast a change in the group's own size.
        tried = remembered(f"{name} sizes", lines, lambda _: dict[int, Layouts]())
        search = partial(solve_training, training=training, hardware=hardware, tried=tried)
        solved |= remembered(name, [*lines, training.job.scale, hardware.gpus], search)
    for name, serving in workloads.serving.items():
        deployment, hardware = workloads.deployments[name], serving.hardware
        lines = [serving.service.layout_valid, serving.memory.verdict, deployment.ladder.meets_target, hardware.gpus]
        solved |= remembered(
            name, lines, partial(solve_serving, serving=serving, hardware=hardware, deployment=deployment)
        )
    return solved
