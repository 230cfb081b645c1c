"""Keys and catalog ids are file format: once released, each stays."""

import runpy

import planner
from planner.paths import DOCS

SCRIPT = runpy.run_path(str(DOCS.parent / "packaging" / "key_reference.py"))


def test_no_key_or_catalog_id_is_lost_and_new_ones_are_recorded():
    promised = set(SCRIPT["PROMISED"].read_text(encoding="utf-8").split())
    assert SCRIPT["names_in_use"](SCRIPT["every_kind_of_workload"]()) == promised


def test_the_reference_of_keys_is_current():
    assert (DOCS / "keys.md").read_text(encoding="utf-8") == SCRIPT["reference"](SCRIPT["every_kind_of_workload"]())


def test_the_python_api_keeps_its_names():
    assert {"InputError", "__version__", "calculate"} <= set(planner.__all__)
