import re
from io import BytesIO

import pytest
from pptx import Presentation

from planner.cli import main
from planner.export.slides import deck_bytes
from planner.plan.document import Design
from planner.plan.file import plan_bytes, write_plan
from planner.plan.structure import add_funder, add_workload, blank_plan, remove_design, remove_workload
from planner.report.pages.chart_names import named_charts
from planner.report.story.meeting import USUAL_SLIDES, running_order, tell, with_slides
from planner.report.story.pages import has_something, title_of
from planner.report.wording import said as worded
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.studies.risk import simulate
from tests.fleets import SHAPES, fleet

MONEY_SLIDES = ("decision", "options", "purchases", "cost", "risk")
EUROS = {"budget.currency": "EUR", "budget.exchange_rate": "0.92"}


def slides(sized):
    pages = {stop.name: stop.told(sized) for stop in running_order(sized)}
    return {name: page for name, page in pages.items() if has_something(page.content)}


def rows(page):
    table = getattr(page.content, "table", page.content)
    return {row.cells[0].text: [cell.text for cell in row.cells[1:]] for row in table.rows}


def shown_on(slide):
    return " ".join(slide.element.xpath(".//a:t/text()"))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_plan_is_told_in_plain_words_with_notes(shape):
    sized = fleet(shape)
    told = slides(sized)
    assert {"cover", "decision", "limits"} <= set(told)
    assert list(told) == [stop.name for stop in running_order(sized) if stop.may_apply(sized)]
    deck = Presentation(BytesIO(deck_bytes(sized, list(told.values()))))
    assert len(deck.slides) == len(told) <= 12
    for slide, page in zip(deck.slides, told.values(), strict=True):
        assert page.notes[0] in slide.notes_slide.notes_text_frame.text
        assert all(caveat.text in shown_on(slide) for caveat in page.caveats)
        assert not re.search(r"\b(nan|inf|ZeRO|TP|KV|goodput|prefill|P[159]0)\b", shown_on(slide))


def test_the_request_says_what_when_how_much_and_from_whom(starter):
    typed = {"design.nodes": "5", "budget.capital_all_years": "3M", "budget.total": "5M", "demand.growth": "0%"}
    page = slides(edit(starter, typed))["decision"]
    assert title_of(page.content) == "We ask for $3M to buy 40 GPUs"
    said = rows(page)
    assert said["What"][0].startswith("5 × NVIDIA DGX H200") and "assumed not to grow" in said["Why"][0]
    assert said["When"] == ["Paid in 2026, and in service from 2027."]
    assert "within the $5.5M capital budget" in said["Who pays"][0]
    assert "Entered in place of the computed figure" in page.caveat


def test_the_demand_chart_adds_up_to_the_fleets_capacity():
    sized = fleet("growing-campus")
    chart, demand = slides(sized)["need"].content, sized.parts.demand
    owned, bought = (series.values for series in chart.series)
    assert list(map(sum, zip(owned, bought, strict=True))) == pytest.approx(
        [sized[x] for x in demand.capacity.provided]
    )
    alone = fleet("owned nodes alone")
    assert owned == pytest.approx([alone[line] for line in alone.parts.demand.capacity.provided])
    assert chart.lines[0].values == pytest.approx([sized[line] for line in demand.needs.needed])


def test_buying_nothing_is_an_option_even_if_no_design_does_it():
    sized = fleet("growing-campus")
    options = rows(slides(size(remove_design(sized.plan, "design_c")))["options"])
    assert options["Buy nothing"][2] == fleet("owned nodes alone").text("budget.demand_cost")
    assert options["Rent everything"][2] == sized.text("budget.rent_demand_cost")


def test_a_likely_overspend_is_beside_every_sum(starter):
    sized = edit(starter, {"budget.limit": str(round(starter["budget.capital"] * 1.001))})
    chance, told = simulate(sized).budget.chance, slides(sized)
    assert 0.3 < chance < 0.99
    for name in MONEY_SLIDES:
        [caveat] = [caveat for caveat in told[name].caveats if "chance of breaking" in caveat.text]
        assert caveat.grave and caveat.text.endswith(f"capital budget is {chance:.0%}.")


def test_an_unpriced_item_and_the_exchange_rate_are_beside_every_sum(starter):
    told = slides(edit(edit(starter, EUROS), {"bill.racks_usd": "unknown"}))
    assert "at least €" in title_of(told["decision"].content)
    for name in MONEY_SLIDES:
        assert "left out of the totals: Racks" in told[name].caveat and "€0.92 to the dollar" in told[name].caveat


def with_a_close_rival():
    sized = fleet("campus")
    twin = Design(id="twin", name="Twin", values=sized.plan.designs[-1].values | {"design.speed_factor.low": "0.3"})
    return size(sized.plan.changed(designs=[sized.design, twin]), "twin")


def test_a_close_call_is_on_the_request_and_the_options():
    told = slides(with_a_close_rival())
    assert title_of(told["options"].content).endswith("too close to call")
    assert all(
        "Too close to call: 8 × DGX H200 is cheapest if" in told[name].caveat for name in ("decision", "options")
    )


def test_a_cheaper_option_is_not_kept_from_the_board(starter):
    told = slides(edit(starter, {"budget.demand_cost": "7M", "budget.rent_demand_cost": "6M"}))
    assert title_of(told["options"].content) == "The proposal is not the cheapest: renting everything costs $1M less"
    assert "renting everything, at $6M against $7M" in told["decision"].caveat


def test_a_shortfall_goes_with_the_cost(starter):
    told = slides(edit(starter, {"design.nodes": "3"}))
    assert title_of(told["cost"].content).endswith("of rent")
    assert all(
        "falls short of the demand in 2027" in told[name].caveat for name in ("decision", "need", "options", "cost")
    )


def test_a_failed_check_is_on_every_slide(starter):
    sized = edit(starter, {"design.nodes": "11"})
    _, *pages, last = tell(sized)
    assert title_of(pages[0].content).startswith("Not ready to approve")
    assert all(page.caveats[0].grave and "the budget is $5.5M" in page.caveats[0].text for page in pages)
    assert "the budget is $5.5M" in rows(last)["Failed check"][0]


def test_a_limit_that_is_not_given_is_not_passed(starter):
    site = slides(edit(starter, {"site.power_limit": "unknown"}))["site"]
    assert rows(site)["Power for the equipment"][1:] == ["not given", "Not tested"]
    assert "not yet known" in title_of(site.content)


def test_a_crowded_plan_still_has_twelve_slides():
    plan, long = fleet("three purchases").plan, "A name that goes on " * 10
    for _ in range(9):
        plan = add_workload(plan, "pool", long)
    designs = [plan.designs[0].changed(id=f"copy_{letter}", name=long) for letter in "abcdefg"]
    sized = size(plan.changed(name=long, designs=[*plan.designs, *designs]))
    sized = edit(edit(sized, EUROS), {"budget.sale_price": "3", "design.nodes": "40", "budget.limit": "1M"})
    deck = Presentation(BytesIO(deck_bytes(sized, tell(sized))))
    assert len(deck.slides) == 12
    assert all(shape.top + shape.height <= deck.slide_height for slide in deck.slides for shape in slide.shapes)


def test_the_appendix_has_every_chart_of_the_plans_tabs(starter):
    names = [stop.name for stop in running_order(starter, appendix=True)]
    assert tuple(names[:12]) == USUAL_SLIDES
    assert {name for name in named_charts(starter) if "." in name} | {"capital", "cash", "designs", "tornado"} <= set(
        names
    )


def test_a_choice_outlives_a_workload_and_the_usual_one_is_not_saved(starter):
    plan = with_slides(starter.plan, ["serve.memory", "decision", "decision"])
    assert [stop.name for stop in running_order(size(remove_workload(plan, "serve")))] == ["decision"]
    assert [stop.name for stop in running_order(size(plan), appendix=True)].count("serve.memory") == 1
    assert b'"slides"' not in plan_bytes(with_slides(plan, USUAL_SLIDES))


def test_risk_prints_the_caveats_of_its_figures(capsys):
    typed = EUROS | {"design.nodes": "11", "bill.racks_usd": "unknown"}
    assert main(["risk", "--samples", "200", *(f"--set={key}={value}" for key, value in typed.items())]) == 0
    text = capsys.readouterr().out
    assert all(words in text for words in ("Failed check", "totals: Racks", "€0.92 to the dollar", "The work needs"))


def test_risk_says_when_the_winner_is_too_close_to_call(capsys, tmp_path):
    write_plan(with_a_close_rival().plan, path := tmp_path / "a.plan.json")
    assert main(["risk", str(path), "--samples", "200"]) == 0
    assert "Too close to call" in capsys.readouterr().out


def test_search_prints_the_caveats_of_its_advice(capsys, monkeypatch):
    from planner.catalog.compute import System
    from planner.studies.recommendation import recommend

    def among_one(maker):
        return recommend(maker, [maker.current.catalog.get(System, "dgx-b200")])

    monkeypatch.setattr("planner.commands.search.recommend", among_one)
    assert main(["search", *(f"--set={key}={value}" for key, value in EUROS.items())]) == 0
    text = capsys.readouterr().out
    assert all(words in text for words in ("chance of breaking", "€0.92 to the dollar", "The work needs", "estimates"))


def test_a_service_given_in_people_is_told_with_the_conversations_that_it_is_sized_for():
    sized = edit(size(add_workload(blank_plan(2027), "inference", "Chat")), {"serve.people": "3000"})
    assert "for 150 conversations at once" in rows(slides(sized)["workloads"])["Chat"][0]  # 3,000 × 20% × 15 min


def test_a_shortfall_gives_its_years_share_apart_from_the_whole_plans():
    """80 GPUs against 10, 20, 40, 80 and 160: half of the last year's work is rented, and 80 of 310 in all."""
    values = {"design.system": "dgx-h100", "design.nodes": "10", "demand.repair_time": "0", "demand.growth": "100%"}
    values |= {"pool.gpu_time": str(7.5 * 8760)}
    sized = edit(size(add_workload(blank_plan(2027), "pool", "Research")), values)
    assert "in 2031: 50% of that year's work is rented, and 26% over 5 years." in slides(sized)["decision"].caveat


def test_the_request_names_three_purchases_in_full_and_the_money_left(starter):
    name = "1 × MI355X server (air) + 3 more in 2030 + 1 more in 2032"
    named = size(starter.plan.changed(designs=(starter.plan.designs[0].changed(name=name),)))
    told = slides(edit(named, {"budget.limit": "none", "budget.available_0": "6M"}))
    assert f"{name} (proposed)" in rows(told["options"])
    assert name in shown_on(Presentation(BytesIO(deck_bytes(named, [told["decision"]]))).slides[0])
    left = 6 - starter["budget.capital_all_years"] / 1e6
    assert rows(told["decision"])["Who pays"][0].endswith(f"covers every purchase, with ${left:.3g}M left.")


def test_an_option_that_exceeds_an_award_is_not_said_to_pass(starter):
    funded = edit(size(add_funder(starter.plan, "Grant")), {"design.paid_by_funder_a": "50%"})
    for award, said in (("3M", "yes"), ("1M", "funding fails")):
        options = rows(slides(edit(funded, {"funder_a.limit": award}))["options"])
        assert options[f"{funded.title} (proposed)"][0] == said


def test_the_request_names_only_the_equipment_that_it_pays_for(starter):
    assert "with racks, networks and storage." in rows(slides(starter)["decision"])["What"][0]
    assert "with racks and networks." in rows(slides(fleet("three purchases"))["decision"])["What"][0]


def test_a_purchase_that_replaces_another_does_not_add_to_its_work():
    sized = edit(fleet("three purchases"), {"design.last_year": "2028", "purchase_a.design.last_year": "2030"})
    each = slides(fleet("three purchases"))["need"].content.series[1].values[0] / 2
    assert f"the work of {3 * each:.0f} H100 GPUs" in rows(slides(sized)["decision"])["What"][0]


def test_the_request_carries_its_range_and_the_age_of_its_rent():
    told = slides(fleet("three purchases"))
    assert f"{title_of(told['risk'].content)}." in told["decision"].caveat
    assert fleet("three purchases").finding(fleet("three purchases").line("budget.rents_fresh")).ok is False
    cause = fleet("three purchases").finding(fleet("three purchases").line("budget.rents_fresh")).cause
    assert cause in told["options"].caveat
    assert all(cause in " ".join(told[name].notes) for name in ("decision", "charge"))


def test_a_funders_part_of_each_purchase_is_shown():
    told = slides(fleet("three purchases"))
    paid = rows(told["purchases"])
    cost = paid["2028"][-2]
    assert [row[-1] for row in paid.values()] == ["$0", cost, "$0", cost]
    assert f"{cost} comes from Equipment grant" in rows(told["decision"])["Who pays"][0]
    assert "machines that we own" in told["cost"].caveat and "machines that we own" in told["site"].content.note


def two_pools():
    """They keep 30 and 15 H100s busy, so at 75% they need 40 and 20."""
    plan = add_workload(add_workload(blank_plan(2027), "pool", "Physics"), "pool", "Biology")
    hours = {f"{w.id}.gpu_time": str(busy * 8760) for w, busy in zip(plan.workloads, (30, 15), strict=True)}
    return edit(size(plan), {"design.system": "dgx-h100", "design.nodes": "8", "demand.growth": "0%"} | hours)


def test_the_workloads_add_up_to_the_demand():
    told = slides(two_pools())
    assert "60 H100 GPUs in 2027" in told["need"].lead
    assert "Physics, 40 H100s; Biology, 20 H100s" in " ".join(told["need"].notes)
    assert [row[-1] for row in rows(told["workloads"]).values()] == ["67%", "33%"]


def test_a_thin_margin_is_told_as_a_chance_of_falling_short():
    """64 GPUs fall short below 45 / 64 = 70.3% busy. Of a triangle from 55% by 75% to 90%, 15.3² / 700 = 33% is."""
    sized = edit(two_pools(), {"demand.repair_time": "0"})
    assert "fall short at some point in about 3 cases of 10" in slides(sized)["need"].caveat
    assert "fall short" not in slides(edit(sized, {"design.nodes": "11"}))["need"].caveat


def test_the_demand_slide_says_what_the_owned_gpus_do_and_when_they_retire():
    lead = slides(fleet("three purchases"))["need"].lead
    assert "Our own 88 GPUs" in lead and "retire after 2029" in lead


def test_the_net_cost_is_added_up_unless_it_is_overridden(starter):
    [sentence] = [note for note in slides(fleet("three purchases"))["decision"].notes if "today's money" in note]
    sentence = sentence[sentence.index("In today's money") :]
    sums = [float(n.replace(",", "")) * (1e6 if m else 1) for n, m in re.findall(r"\$([\d.,]*\d)(M?)", sentence)]
    assert sums[0] == pytest.approx(sums[1] + sums[2] - sums[3], rel=0.005)
    assert "today's money" not in " ".join(slides(edit(starter, {"budget.demand_cost": "7M"}))["decision"].notes)


def test_renting_takes_its_place_among_the_options_and_the_title_gives_the_margin(starter):
    def options(rent):
        return slides(edit(starter, {"budget.demand_cost": "7M", "budget.rent_demand_cost": rent}))["options"]

    assert next(iter(rows(options("6M")))) == list(rows(options("9M")))[-1] == "Buy nothing, and rent everything"
    assert title_of(options("9M").content) == "The proposal costs least, by $2M"


def test_cooling_is_what_the_servers_need_and_a_rack_too_hot_does_not_pass(starter):
    assert rows(slides(edit(starter, {"site.cooling": "liquid"}))["site"])["Cooling"] == [
        "air, at 20.4 kW a rack",
        "liquid",
        "Yes",
    ]
    site = slides(edit(starter, {"site.rack_power_limit": "60 kW"}))["site"]
    assert rows(site)["Cooling"][1:] == ["air", "No"] and "with a warning" in title_of(site.content)


def test_the_assumption_behind_a_load_in_people_goes_with_it():
    sized = edit(size(add_workload(blank_plan(2027), "inference", "Chat")), {"serve.people": "3000"})
    told, words = slides(sized), "20% of 3,000 people are assumed"
    assert words in told["workloads"].caveat and words in " ".join(told["need"].notes)


def test_the_last_slide_counts_failed_checks_apart_from_warnings(starter):
    assert title_of(slides(fleet("national-lab"))["limits"].content).startswith("No check fails;")
    assert "cheaper option" in rows(slides(starter)["limits"])["Major point"][0]
    sized = edit(starter, {"budget.limit": "1M", "bill.racks_usd": "unknown"})
    last = slides(sized)["limits"].content
    assert title_of(last) == "One check fails and 3 major points could change the decision"
    points = [row.cells[1].text for row in last.rows if row.cells[0].text == "Major point"]
    assert all(map(str.startswith, points, ("Unpriced", "The chance of breaking", "A cheaper option")))


def test_a_long_name_of_a_design_is_whole_among_the_options(starter):
    name = "2 × MI355X server (air) + 3 × DGX B200 in 2029 + 4 × RTX PRO 6000 server (8 GPUs) in 2030"
    named = size(starter.plan.changed(designs=(starter.plan.designs[0].changed(name=name),)))
    assert f"{name} (proposed)" in rows(slides(named)["options"])


def test_tax_is_not_said_to_be_included_when_it_is_nothing(starter):
    untaxed, taxed = (slides(edit(starter, {"budget.tax_share": tax}))["purchases"] for tax in ("0%", "7%"))
    assert "tax" not in untaxed.lead and "The cost includes no tax." in untaxed.caveat
    assert "freight, tax and contingency" in taxed.lead and "includes no" not in taxed.caveat


def test_an_average_running_cost_comes_with_its_first_and_last_year(starter):
    first, last = (worded(starter, starter[starter.parts.budget.cash.by_year[year]], "budget.total") for year in (1, 5))
    assert first != last and slides(starter)["cost"].lead.endswith(f"{first} in 2027, and {last} in 2031.")


def test_a_request_with_no_budget_says_so(starter):
    assert "sets no budget" in rows(slides(edit(starter, {"budget.limit": "none"}))["decision"])["Who pays"][0]


def test_a_lone_workload_has_its_figures_and_no_share():
    lone = slides(fleet("national-lab"))["workloads"].content
    assert lone.figures[0].value == "576 GPUs" and lone.table.columns[-1] == "Runs"
