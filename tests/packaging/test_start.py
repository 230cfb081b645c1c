import ast
import io
import json
import shutil
import subprocess
import sys

import launching
import pytest
import system_packages
from console import SetupError
from system_packages import Need

from tests.packaging.shipped import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems need no packages.")
START = ROOT / "packaging/start.py"
EGL, CALC = Need("libEGL.so.1", "libegl1"), Need("LibreOffice Calc", "libreoffice-calc", is_essential=False)


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, **options)


def test_an_old_python_gets_a_message():
    ast.parse(START.read_text("utf-8"), feature_version=(3, 4))
    ran = run_python(f"import runpy, sys; sys.version_info = (3, 9); runpy.run_path({str(START)!r}, None, '__main__')")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "needs Python 3.11" in ran.stderr


@pytest.mark.parametrize(("words", "status"), [(["calc", "--json"], 0), (["calc", "--set", "no.such=1"], 2)])
def test_only_the_planner_writes_to_standard_output_and_its_status_comes_through(words, status, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    code = f"""
import pathlib, sys, console, environment, launching
def prepare(self):
    self.python = pathlib.Path(sys.executable)
    console.succeeds(sys.executable, "-c", "print('chatter')")
environment.Environment.prepare = prepare
sys.exit(launching.main({words!r}))
"""
    ran = run_python(code, cwd=START.parent)
    assert ran.returncode == status
    assert "chatter" in ran.stderr
    assert ran.stdout == "" if status else json.loads(ran.stdout)["values"]


@pytest.mark.parametrize(("options", "is_parallel"), [([], True), (["-n", "0"], False)])
def test_the_tests_run_in_parallel_unless_told_otherwise(options, is_parallel, tmp_path):
    (tmp_path / "pytest.ini").touch()
    (tmp_path / "test_a.py").write_text(f"def test_a(worker_id): assert (worker_id != 'master') is {is_parallel}")
    code = f"""
import pathlib, sys, environment, launching, system_packages
system_packages.missing_for_tests = list
environment.Environment.prepare = lambda self, extra: setattr(self, "python", pathlib.Path(sys.executable))
sys.exit(launching.main({["--test", "--maxprocesses=2", *options, str(tmp_path)]!r}))
"""
    ran = run_python(code, cwd=START.parent)
    assert "1 passed" in ran.stdout, ran.stdout + ran.stderr


def test_it_knows_the_planners_commands():
    assert launching._commands() == ["calc", "export", "search", "risk", "queue", "import"]


@on_linux
@pytest.mark.parametrize(
    ("words", "display", "packages"),
    [
        ("calc --json", ":0", set()),
        ("export -o a.xlsx", ":0", set()),
        ("--help", ":0", set()),
        ("export --output=A.PDF", "", {"libegl1"}),
        ("a.plan.json", ":0", {"libegl1", "libxcb-cursor0"}),
        ("", "", set()),
    ],
)
def test_a_command_asks_only_for_what_it_uses(words, display, packages, monkeypatch):
    monkeypatch.setattr(system_packages, "_loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    monkeypatch.setattr(system_packages, "_has_font", lambda: True)
    monkeypatch.setenv("DISPLAY", display)
    for name in ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert {need.package for need in launching.missing_for(words.split())} == packages


@pytest.fixture
def apt(monkeypatch):
    """A Debian machine whose commands are noted and not run, used by someone who is not root."""
    commands = []
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(system_packages, "succeeds", lambda *command: commands.append(command) is None)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    return commands


def answer(monkeypatch, text, *, is_terminal=True):
    keyboard = type("Keyboard", (io.StringIO,), {"isatty": lambda self: is_terminal})
    monkeypatch.setattr(sys, "stdin", keyboard(text))


@on_linux
def test_root_installs_without_asking(apt, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 0)
    system_packages.provide([EGL, CALC])
    assert apt[-1][-2:] == ("libegl1", "libreoffice-calc")
    assert "sudo" not in apt[-1]


@on_linux
def test_a_user_who_agrees_installs_through_sudo(apt, monkeypatch):
    answer(monkeypatch, "y\n")
    system_packages.provide([EGL])
    assert (apt[-1][0], apt[-1][-1]) == ("sudo", "libegl1")


@on_linux
@pytest.mark.parametrize(("text", "is_terminal"), [("\n", True), ("no\n", True), ("y\n", False)])
def test_without_consent_it_only_gives_the_command(apt, monkeypatch, capsys, text, is_terminal):
    answer(monkeypatch, text, is_terminal=is_terminal)
    system_packages.provide([CALC])
    with pytest.raises(SetupError, match="libEGL"):
        system_packages.provide([EGL])
    assert apt == []
    assert "sudo apt-get install libegl1" in capsys.readouterr().err


@on_linux
def test_calc_without_impress_is_noticed(tmp_path, monkeypatch):
    for name in ("soffice", "soffice.bin", "scalc"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert {"libreoffice-impress", "poppler-utils", "fontconfig", "fonts-wqy-microhei"} == {
        need.package for need in set(system_packages.missing_for_tests()) - set(system_packages.missing_for_drawing())
    }
