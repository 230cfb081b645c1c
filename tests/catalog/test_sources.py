"""Addresses, and the difference between a figure that is unknown and one that does not exist."""

import math
from pathlib import Path

import openpyxl
import pytest

from planner.catalog.compute import Accelerator, System
from planner.catalog.entry import ADDRESSES
from planner.catalog.entry_editing import changed_fields, revise, text_of
from planner.catalog.library import KINDS, Catalog
from planner.errors import InputError
from planner.export.catalog_table import write_catalog
from planner.importers.catalog_rows import read_catalog_rows
from planner.importers.questions import Answers
from planner.report.pages.catalog import attributes, catalog_table
from planner.sheet import Confidence
from planner.sheet.sources import web_links
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.plan_files import catalog_updates, open_plan

CATALOG = Catalog()
B200, H200 = CATALOG.get(System, "dgx-b200"), CATALOG.get(Accelerator, "h200-sxm")


@pytest.mark.parametrize(
    "text",
    [
        "file:///quote.pdf",
        "javascript:alert(1)",
        "line:budget.capital",
        r"\\server\share",
        "www.example.org",
        "https://",
        "https://example.org@example.net/",
        'https://example.org/"><b>',
        "https://ex\u0430mple.org",
        "=HYPERLINK(https://example.org)",
        "https://example.org/" + "a" * 3000,
    ],
    ids=lambda text: text[:30],
)
def test_only_a_plain_web_address_is_a_link(text):
    assert web_links(f"{text} http://example.org/a?b=1#c") == ["http://example.org/a?b=1#c"]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_shipped_address_is_a_link(kind):
    for entry in CATALOG.all(kind):
        assert set(entry.addresses) <= set(entry.sources)
        for text in (entry.source_address, getattr(entry, "price_address", ""), *entry.addresses.values()):
            assert web_links(text) == text.split(), entry.id


def test_each_figure_links_to_its_own_source_and_an_estimate_to_none():
    assert B200.source_of("max_kw").links == [
        "https://docs.nvidia.com/dgx/dgxb200-user-guide/introduction-to-dgxb200.html"
    ]
    assert B200.price().source.links == ["https://mercatus-ai.com/blog/b200-server-price"]
    assert H200.usable_memory().source.links == ["https://github.com/sgl-project/sglang/issues/3196"]
    assert H200.source_of("fp64_vector_tflops").links == []


def test_a_changed_figure_loses_the_address_of_the_old_one_and_the_others_keep_theirs():
    quoted = revise(System, B200, {"price_usd": "400000"}, CATALOG)
    assert (quoted.price().source.links, quoted.source_address) == ([], B200.source_address)
    measured = revise(System, B200, {"max_kw": "13", "source": "Our meter"}, CATALOG)
    assert measured.source_of("max_kw").links == []
    assert measured.source_of("height_u").links == B200.source_of("height_u").links != []
    cited = revise(System, B200, {"price_usd": "400000", "price_address": "https://example.org/q"}, CATALOG)
    assert cited.price().source.links == ["https://example.org/q"]
    seen = revise(Accelerator, H200, {"visible_memory_gib": "130", "source": "Our log"}, CATALOG)
    assert seen.usable_memory().source.links == []


def test_a_new_address_is_no_catalog_update_but_a_new_figure_is():
    plan = open_plan().plan
    bare = System.checked({name: value for name, value in B200 if name not in ADDRESSES}, "")
    assert bare != B200 and catalog_updates(size(plan.with_entries([bare]))) == []
    assert len(catalog_updates(size(plan.with_entries([bare.changed(height_u=9)])))) == 1


def test_a_released_plans_models_are_not_offered_for_review():
    sized = open_plan(Path(__file__).parents[1] / "fixtures" / "format-1" / "campus.plan.json")
    assert sized.plan.catalog["models"]
    assert [update for update in catalog_updates(sized) if update.in_plan.kind == "models"] == []


def test_a_lacking_format_is_none_and_an_unpublished_rate_is_unknown():
    cells = {each.id: each for each in attributes(Accelerator)}
    assert cells["fp4_tflops"].cell(H200).text == "none"
    assert cells["fp64_matrix_tflops"].cell(CATALOG.get(Accelerator, "rubin")).text == "unknown"
    sized = open_plan()
    assert (sized.text("design.fp4_peak"), sized.plain("design.fp4_peak")) == ("none", None)
    assert sized.source("design.fp4_peak").confidence is Confidence.LACKING
    assert edit(sized, {"design.fp4_peak": "4000"}).number("design.fp4_peak") == "4,000"
    assert edit(sized, {"design.fp8_peak": "unknown"}).text("design.fp8_peak") == "unknown"


def test_none_and_unknown_are_typed_apart():
    assert text_of(H200, "fp4_tflops") == "none"
    unknown = revise(Accelerator, H200, {"fp4_tflops": ""}, CATALOG)
    assert (unknown.lacks, changed_fields(H200, unknown)) == ((), ["fp4_tflops"])
    both = revise(Accelerator, H200, {"fp8_tflops": "None", "power_w": "none"}, CATALOG)
    assert (both.lacks, both.fp8_tflops, both.power_w) == (("fp8_tflops", "fp4_tflops"), None, None)
    assert revise(Accelerator, H200, {"fp4_tflops": "4000"}, CATALOG).lacks == ()
    with pytest.raises(InputError, match="may name only"):
        H200.changed(lacks=("power_w",))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_none_and_addresses_survive_an_export(tmp_path, suffix):
    own, path = H200.changed(id="own", name="Own", price_address="file:///quote.pdf"), tmp_path / f"a{suffix}"
    write_catalog(Accelerator, [own], path)
    (added,) = read_catalog_rows(path, CATALOG, Answers()).changes
    assert added.new.model_dump() == own.model_dump()
    if suffix == ".xlsx":
        links = [cell.hyperlink.target for cell in openpyxl.load_workbook(path).active[2] if cell.hyperlink]
        assert links == H200.source_of().links[:1]


def test_the_label_and_the_memory_that_software_sees_are_reconciled_where_both_are_shown():
    sized = open_plan()
    reason = "The label says 141 GB, and software sees 150 GB: it is the same memory"
    assert reason in catalog_table(Accelerator, [H200], sized).note and reason in sized.line("design.gpu_memory").help
    assert "128 GB, and software sees 103 GB: the rest is held back" in (
        CATALOG.get(Accelerator, "mi300a").why_memory_differs()
    )
    unmeasured = CATALOG.get(Accelerator, "mi325x")
    assert math.isclose(unmeasured.usable_memory().value, 256e9) and unmeasured.why_memory_differs() == ""
