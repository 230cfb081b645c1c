"""Installs from a wheel, an sdist and a git URL, outside the checkout.

It downloads the libraries, so pytest runs it only when it is named. It needs the `bundle` extra.
"""

import sys
from pathlib import Path

import openpyxl
import pytest
from environment import python_in

from tests.packaging.shipped import ROOT, assert_calculates, assert_has_all_data, output_of


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("distributions")
    output_of(folder, sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return {"wheel": next(folder.glob("*.whl")), "sdist": next(folder.glob("*.tar.gz")), "git": f"git+{ROOT.as_uri()}"}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    output_of(folder, sys.executable, "-m", "venv", folder)
    return python_in(folder)


@pytest.fixture(params=["wheel", "sdist", "git"])
def program(request, sources, python, tmp_path):
    output_of(tmp_path, python, "-m", "pip", "install", sources[request.param])
    yield python.with_name("planner")
    output_of(tmp_path, python, "-m", "pip", "uninstall", "-y", "ai-center-planner")


def test_an_install_finds_its_data_and_exports_a_workbook(program, python, starter, tmp_path):
    data = Path(output_of(tmp_path, python, "-c", "from planner.paths import DOCS; print(DOCS.parent)").strip())
    assert data.is_relative_to(python.parents[1].resolve())
    assert_has_all_data(data)
    assert_calculates(program, tmp_path, starter)
    output_of(tmp_path, program, "export", "-o", "plan.xlsx")
    assert "Summary" in openpyxl.load_workbook(tmp_path / "plan.xlsx").sheetnames
