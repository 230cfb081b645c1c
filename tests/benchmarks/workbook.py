"""How the time to export a workbook grows with the number of workloads, as a ratio within one run.

python tests/benchmarks/workbook.py
"""

import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from planner.export.workbook import write_workbook
from planner.plan.structure import add_workload
from planner.sizing.sized import size
from planner.sizing.storing import open_plan

FEW, MANY = 6, 60
MOST_RATIO = 1.2 * MANY / FEW


def seconds_to_export(workloads, path):
    plan = open_plan().plan.changed(workloads=(), values={})
    for number, kind in enumerate(islice(cycle(("training", "inference", "pool")), workloads)):
        plan = add_workload(plan, kind, f"Workload {number}")
    sized, start = size(plan), time.process_time()
    write_workbook(sized, path)
    return time.process_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # The first export also loads openpyxl.
        _, few, many = (seconds_to_export(count, Path(folder, "plan.xlsx")) for count in (1, FEW, MANY))
    print(f"{FEW} workloads: {few:.1f} s; {MANY}: {many:.1f} s; ratio {many / few:.1f}, at most {MOST_RATIO:.0f}")
    sys.exit(many / few > MOST_RATIO)
