"""The checkout's own virtual environment, kept in step with pyproject.toml."""

import hashlib
import importlib.util
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import system_packages
from console import SetupError, say, succeeds

ROOT = Path(__file__).resolve().parent.parent
_UNFINISHED = "unfinished"


def python_in(folder: Path) -> Path:
    return folder / "Scripts" / "python.exe" if sys.platform == "win32" else folder / "bin" / "python"


class Environment:
    def __init__(self, project: Path) -> None:
        self._project = project
        self._folder = project / ".venv"
        # Holds the fingerprint of what was installed, and then the names of the extras.
        self._record = self._folder / "installed.txt"
        self.python = python_in(self._folder)

    def prepare(self, *extras: str) -> None:
        if self._has(extras):
            return
        with _one_at_a_time(self._project / "build" / "environment.lock"):
            if self._has(extras):
                return
            if self._recorded() == [_UNFINISHED] or not self._is_sound():
                self._create()
            self._install(sorted({*extras, *self._recorded()[1:]}))

    def _has(self, extras: tuple[str, ...]) -> bool:
        recorded = self._recorded()
        return self.python.exists() and recorded[:1] == [self._fingerprint()] and set(extras) <= set(recorded[1:])

    def _recorded(self) -> list[str]:
        return self._record.read_text("utf-8", errors="replace").split() if self._record.is_file() else []

    def _fingerprint(self) -> str:
        """The install points at the checkout, so moving the checkout counts as a change."""
        return hashlib.sha256(bytes(self._project) + (self._project / "pyproject.toml").read_bytes()).hexdigest()

    def _is_sound(self) -> bool:
        check = "import pip, sys; sys.exit(sys.prefix == sys.base_prefix or sys.version_info < (3, 11))"
        try:
            return subprocess.run([self.python, "-c", check], capture_output=True, check=False).returncode == 0
        except OSError:
            return False

    def _create(self) -> None:
        if not (importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip")):
            package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
            system_packages.provide([system_packages.Need("Python's venv and ensurepip modules", package)])
        say(f"Making an environment in {self._folder}.")
        # Not sys.executable, which may be inside the folder that is about to be cleared.
        base = getattr(sys, "_base_executable", sys.executable)
        if not succeeds(base, "-m", "venv", "--clear", self._folder):
            raise SetupError(f"The environment could not be made in {self._folder}. The reason is above.")

    def _install(self, extras: list[str]) -> None:
        say("Installing the planner's libraries. This takes a minute or two, once.")
        before = self._recorded()
        # If pip is stopped halfway, its files cannot be trusted, and the next run starts afresh.
        self._record.write_text(_UNFINISHED, "utf-8")
        target = f"{self._project}[{','.join(extras)}]" if extras else str(self._project)
        is_installed = succeeds(self.python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", target)
        self._record.write_text(" ".join([self._fingerprint(), *extras] if is_installed else before), "utf-8")
        if not is_installed:
            raise SetupError("The libraries could not be installed. Check the network and pip's reason above.")


@contextmanager
def _one_at_a_time(path: Path) -> Iterator[None]:
    """Makes a second start wait for the first one's install. The system frees the lock if the process dies."""
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        if sys.platform == "win32":
            import msvcrt

            try:
                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            except OSError:
                raise SetupError("Another start is still installing. Try again when it has finished.") from None
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
