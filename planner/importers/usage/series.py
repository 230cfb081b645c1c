"""One run of readings, and what its labels say: which GPU, which gauge, which MIG instance."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from planner.errors import InputError
from planner.importers.questions import Skipped
from planner.sheet.formatting import grouped

GPU_UTIL, ENGINE_ACTIVE = "DCGM_FI_DEV_GPU_UTIL", "DCGM_FI_PROF_GR_ENGINE_ACTIVE"
FULL_SCALE = {GPU_UTIL: 100.0, ENGINE_ACTIVE: 1.0}
OTHER_GAUGE = "another gauge"
READING_LIMIT = 20_000_000

_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')
_HOSTS = ("hostname", "host", "node", "kubernetes_node", "nodename", "instance")


@dataclass(eq=False)
class Series:
    gauge: str
    """Empty where a query or a legend has dropped the name."""
    labels: Mapping[str, str]
    """With their names in lower case."""
    times: NDArray[np.float64]
    values: NDArray[np.float64]
    """As written. NaN is a gap."""
    rows: Sequence[int] = ()
    """The rows of the file that it alone came from."""
    is_percent: bool = False
    """The file itself says so."""

    @property
    def uuid(self) -> str:
        uuid = self.labels.get("uuid", "").lower()
        return "" if uuid.startswith("mig-") and self.place else uuid

    @property
    def place(self) -> tuple[str, str] | None:
        """Its host and its number there."""
        number = self.labels.get("gpu") or self.labels.get("device", "").removeprefix("nvidia")
        host = next((self.labels[name] for name in _HOSTS if self.labels.get(name)), "")
        return (host.lower(), number) if number else None

    @property
    def instance(self) -> str:
        """Its MIG instance, if the GPU is divided."""
        return self.labels.get("gpu_i_id") or self.labels.get("gpu_i_profile", "")

    @property
    def slices(self) -> int:
        match = re.search(r"\b([1-9])g\.", self.labels.get("gpu_i_profile", ""))
        return int(match[1]) if match else 1


@dataclass
class Monitoring:
    series: list[Series]
    skipped: list[Skipped]
    used: Sequence[int] = ()
    """Rows that belong to every series."""
    is_timed: bool = True
    """If not, the times only tell one scrape from the next."""
    warnings: list[str] = field(default_factory=list)


def labels_in(text: str) -> dict[str, str]:
    return {name.lower(): value for name, value in _LABEL.findall(text[:5000])}


def check_count(path: Path, readings: int) -> None:
    if readings > READING_LIMIT:
        raise InputError(
            f"{path}: is over the limit of {grouped(READING_LIMIT)} readings. Export it with a longer step."
        )
