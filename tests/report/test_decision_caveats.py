"""Where the deck's caveats stand, and what it says of vendors, rent and the money set aside."""

import math
from io import BytesIO

import pytest
from pptx import Presentation

from planner.export.slides import deck_bytes
from planner.plan.structure import add_workload, blank_plan
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.story.evidence import evidence
from planner.report.story.exclusions import plant_text
from planner.report.story.meeting import with_slides
from planner.report.story.pages import footer, title_of
from planner.report.wording import cut_short
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.studies.risk import DEFAULT_SAMPLES, DEFAULT_SEED, chances_of_winning
from tests.fleets import SHAPES, fleet
from tests.report.test_decision import MONEY_SLIDES, rows, slides

DRIVES = "drives for each node"


@pytest.fixture(scope="module")
def campus():
    """It owns NVIDIA GPUs, and buys AMD ones in three steps."""
    return fleet("three purchases")


@pytest.fixture(scope="module")
def told(campus):
    return slides(campus)


def table_text(page):
    return " ".join(cell.text for row in page.content.rows for cell in row.cells)


def growing(nodes, growth):
    """H100s against a need for 80 in 2027."""
    values = {"design.system": "dgx-h100", "design.nodes": nodes, "demand.repair_time": "0", "demand.growth": growth}
    return edit(size(add_workload(blank_plan(2027), "pool", "Research")), values | {"pool.gpu_time": str(60 * 8760)})


def test_a_change_of_vendor_is_on_the_request(told):
    [caveat] = [caveat for caveat in told["decision"].caveats if "another vendor is not costed" in caveat.text]
    assert caveat.grave and caveat.text.startswith("This buys AMD GPUs, and those already owned are NVIDIA.")
    assert "× AMD MI355X" in rows(told["decision"])["What"][0] and "× AMD MI355X" in table_text(told["purchases"])
    assert "(48 × NVIDIA A100 SXM 80 GB and 40 × NVIDIA L40S)" in told["need"].lead


def test_a_vendor_is_new_only_beside_others_that_are_owned(campus, starter):
    mixed = edit(campus, {"owned_a.design.system": "mi355x-8-air"})
    for sized in (mixed, edit(starter, {"design.system": "mi355x-8-air"})):
        assert "another vendor" not in slides(sized)["decision"].caveat


def test_a_small_caveat_is_shown_once_and_last_and_is_in_the_notes_of_every_sum(campus, told):
    deck = dict(zip(told, Presentation(BytesIO(deck_bytes(campus, list(told.values())))).slides, strict=True))
    for words in (DRIVES, "Prices are estimates", "includes no tax"):
        assert [name for name, page in told.items() if words in page.caveat] == ["purchases"]
        assert table_text(told["limits"]).count(words) == 1
        assert all(words in deck[name].notes_slide.notes_text_frame.text for name in MONEY_SLIDES)


def test_a_small_caveat_stays_on_the_face_when_its_own_slide_is_taken_out(campus):
    assert DRIVES in slides(size(with_slides(campus.plan, ["decision", "risk"])))["decision"].caveat


def test_assumed_storage_has_its_own_bullet_beside_every_sum(campus, told):
    storage = assumed_storage(campus).strip()
    assert storage and all(storage in [caveat.text for caveat in told[name].caveats] for name in MONEY_SLIDES)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_last_slide_has_all_that_is_in_red_and_counts_it(shape):
    *pages, last = slides(fleet(shape)).values()
    red = {caveat.text for page in pages for caveat in page.caveats if caveat.grave}
    red = {text for text in red if not text.startswith("Failed check")}
    assert all(text in table_text(last) + " ".join(last.notes) for text in red)
    count = f"{len(red)} major points" if len(red) > 1 else "one major point"
    assert count in title_of(last.content) if red else "major" not in title_of(last.content)
    assert all([c.weight for c in page.caveats] == sorted(c.weight for c in page.caveats) for page in pages)


def test_a_little_rent_is_told_without_alarm():
    """88 GPUs against 80 that grow by 3%: only the 90.04 of 2031 is short, by 2%."""
    sized = growing("11", "3%")
    told, rent = slides(sized), sized.text(sized.parts.budget.demand_cost.rented[5])
    words = f"In 2031, 2% of the work is rented, for {rent}. The net cost includes that rent."
    assert [name for name, page in told.items() if words in page.caveat] == ["need"]
    assert words in table_text(told["limits"]) and words in " ".join(told["decision"].notes)
    assert title_of(told["need"].content) == "With the purchase, we meet over 99% of the demand and rent the rest"
    assert not any("falls short" in page.caveat for page in told.values())


def test_a_large_shortfall_or_one_with_no_rent_is_a_warning():
    small = growing("11", "3%")
    unrented = edit(small, {"budget.rent_usd": "unknown"})
    for sized in (growing("11", "10%"), unrented):
        assert any(c.grave and "falls short" in c.text for c in slides(sized)["decision"].caveats)
    assert "No rent is known" in slides(unrented)["decision"].caveat


def test_the_money_set_aside_is_stated_even_beside_a_budget_or_if_it_is_too_little(starter):
    for now, verb in (("6M", "covers every purchase"), ("1M", "There is $2.5M")):
        told = slides(edit(starter, {"budget.available_0": now, "budget.available_2": "1.5M"}))
        sums = f"set aside (${now} in 2026 and $1.5M in 2028)"
        said = rows(told["decision"])["Who pays"][0]
        assert sums in said and verb in said and "capital budget" in said and sums in told["purchases"].lead


def test_the_years_of_payment_are_told_from_those_of_service(campus, told):
    steps = [(paid, row[0], row[3]) for paid, row in rows(told["purchases"]).items()][:-1]
    when = rows(told["decision"])["When"][0]
    assert all(f"{cost} in {paid}" in when for paid, _, cost in steps)
    assert when.endswith("for service from {}, {} and {}.".format(*(serves for _, serves, _ in steps)))
    unnamed = size(campus.plan.changed(designs=[design.changed(name="") for design in campus.plan.designs]))
    assert "first year of service" in slides(unnamed)["options"].content.note
    assert "first year of service" not in told["options"].content.note


def test_the_footer_has_the_whole_design_or_none_of_it(starter):
    def named(name):
        return footer(size(starter.plan.changed(name="Plan", designs=(starter.plan.designs[0].changed(name=name),))))

    name = "1 × MI355X server (air) + 2 more in 2029 + 2 more in 2031"
    assert named(name) == f"Plan · {name} · A planning estimate, not a quote"
    assert named(name * 2) == "Plan · A planning estimate, not a quote"


@pytest.mark.parametrize(
    ("most", "text"), [(23, "4 × B200 + 2 more in…"), (24, "4 × B200 + 2 more in…"), (11, "4 × B200…"), (25, None)]
)
def test_a_name_is_cut_between_words(most, text):
    name = "4 × B200 + 2 more in 2029"
    assert cut_short(name, most) == (text or name)


def test_the_plant_is_said_to_be_in_the_cost_or_not(starter):
    assert rows(slides(starter)["limits"])["Plant"][0].startswith("No power or cooling plant is in the cost")
    assert "hall's rent" in plant_text(fleet("colocation")) and "building" in plant_text(fleet("new building"))
    lacking = plant_text(edit(starter, {starter.parts.site.plant.kinds[0].existing.key: "0"}))
    assert "to the capital" in lacking and "assumed to be enough" in lacking and "No power" not in lacking


def test_the_options_say_what_is_checked(starter):
    page = slides(edit(starter, {"budget.limit": "1M"}))["options"]
    assert page.content.columns[1] == "Fits the room and the money"
    assert rows(page)[f"{starter.title} (proposed)"][0] == "no"


def test_the_share_of_cases_won_is_the_risk_studys(campus, told):
    share = chances_of_winning(evidence(campus).options, DEFAULT_SAMPLES, DEFAULT_SEED)[campus]
    assert evidence(campus).share_cheapest == pytest.approx(share, abs=0.03)
    assert f"cheapest in about {round(10 * share)} cases of 10" in told["options"].lead
    assert math.isnan(evidence(edit(campus, {"budget.limit": "1"})).share_cheapest)


def test_workloads_that_fit_only_one_at_a_time_are_said_to():
    sized = edit(fleet("three purchases"), {"design.nodes": "1"})
    table = slides(sized)["workloads"].content
    assert table.note.startswith("Each is tested alone.") and "at once: they would take" in table.note
    assert "and there are 8." in table.note
    assert sum("Worked out on the MI355X server (air)" in row.cells[2].text for row in table.rows) == 2
    assert "at once" not in slides(edit(sized, {"design.nodes": "4"}))["workloads"].content.note
