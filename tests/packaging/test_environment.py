import os
import shutil

import environment
import pytest
from console import SetupError
from environment import Environment


class Tools:
    """Stands in for venv and pip, and notes what they were asked."""

    def __init__(self, project):
        self.project, self.calls, self.pip = project, [], lambda: True

    def __call__(self, *command):
        if "venv" in command:
            self.calls.append("venv")
            shutil.rmtree(command[-1], ignore_errors=True)
            python = environment.python_in(command[-1])
            python.parent.mkdir(parents=True)
            python.touch()
            return True
        self.calls.append("pip" + command[-1].removeprefix(str(self.project)))
        return self.pip()

    def after(self, *extras):
        self.calls.clear()
        Environment(self.project).prepare(*extras)
        return self.calls


@pytest.fixture
def tools(tmp_path, monkeypatch):
    (project := tmp_path / "checkout").mkdir()
    (project / "pyproject.toml").write_text("one")
    monkeypatch.setattr(environment, "succeeds", tools := Tools(project))
    monkeypatch.setattr(Environment, "_is_sound", lambda self: self.python.exists())
    return tools


def test_it_installs_once_and_again_when_pyproject_changes(tools):
    assert tools.after() == ["venv", "pip"]
    assert tools.after() == []
    (tools.project / "pyproject.toml").write_text("two")
    assert tools.after() == ["pip"]


def test_extras_add_up(tools):
    assert tools.after("test") == ["venv", "pip[test]"]
    assert tools.after() == []
    assert tools.after("bundle") == ["pip[bundle,test]"]
    assert tools.after("test") == []


def test_an_interrupted_install_starts_afresh(tools):
    def interrupt():
        raise KeyboardInterrupt

    tools.pip = interrupt
    with pytest.raises(KeyboardInterrupt):
        tools.after()
    tools.pip = lambda: True
    assert tools.after() == ["venv", "pip"]


def test_failing_to_add_an_extra_leaves_the_planner_usable_offline(tools):
    tools.after()
    tools.pip = lambda: False
    with pytest.raises(SetupError, match="network"):
        tools.after("test")
    assert tools.after() == []


def test_a_failed_first_install_is_tried_again(tools):
    tools.pip = lambda: False
    with pytest.raises(SetupError):
        tools.after()
    tools.pip = lambda: True
    assert tools.after() == ["pip"]


def test_it_recovers_when_its_python_is_gone(tools):
    tools.after()
    Environment(tools.project).python.unlink()
    assert tools.after() == ["venv", "pip"]


def test_a_moved_checkout_is_installed_again(tools):
    tools.after()
    tools.project = tools.project.rename(tools.project.with_name("moved"))
    assert tools.after() == ["pip"]


def test_a_python_that_cannot_run_is_not_sound(tmp_path):
    broken = Environment(tmp_path)
    broken.python.parent.mkdir(parents=True)
    broken.python.write_bytes(b"\0")
    assert not broken._is_sound()


def test_a_missing_venv_module_is_named(tools, monkeypatch):
    monkeypatch.setattr(environment.importlib.util, "find_spec", lambda name: None)
    monkeypatch.setitem(os.environ, "PATH", "")
    with pytest.raises(SetupError, match="venv"):
        tools.after()
