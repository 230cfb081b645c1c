import pytest

from planner.plan.file import EXAMPLES
from planner.plan.structure import blank_plan
from planner.report.headline import unpriced
from planner.report.page import Verdict
from planner.report.pages.overview.concerns import Study, own_concerns
from planner.report.pages.overview.headline import answer, in_view_of, purchases_table
from planner.report.pages.overview.outlook import outlook
from planner.report.studies.risk import chance_text, share_text
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.plan_files import open_plan
from planner.studies.risk import simulate


@pytest.fixture(scope="module")
def growing():
    return open_plan(EXAMPLES / "growing-campus.plan.json")


@pytest.fixture(scope="module")
def unwarned(growing):
    groups = ("", "purchase_a.", "purchase_b.")
    return edit(growing, {f"{group}design.included_flash": "15.36 TB" for group in groups})


def texts(concerns):
    return " ".join(concern.text for concern in concerns)


def test_the_purchases_are_paid_a_year_ahead_and_add_up_to_the_capital(growing, starter):
    rows = [[cell.text for cell in row.cells[1:4]] for row in purchases_table(growing).rows[:3]]
    assert rows == [["16", "2026", "2027–2031"], ["24", "2028", "2029–2033"], ["8", "2030", "2031–2035"]]
    for sized in (growing, starter, edit(starter, {"budget.capital_all_years": "1M"})):
        costs = [row.cells[-1].number for row in purchases_table(sized).rows]
        assert sum(costs) == pytest.approx(sized["budget.capital_all_years"])


def test_a_check_that_fails_on_any_tab_decides_the_verdict(unwarned):
    sized = edit(unwarned, {"site.power_limit": "50 kW"})
    assert (answer(unwarned).verdict, answer(sized).verdict) == (Verdict.GOOD, Verdict.BAD)
    assert any(each.verdict is Verdict.BAD and "50 kW" in each.text for each in own_concerns(sized))


def test_unpriced_servers_show_no_cost_and_no_chances(starter):
    sized = edit(starter, {"design.system": "gh200-4"})
    assert [figure.value for figure in answer(sized).figures[:3]] == ["unpriced"] * 3
    assert purchases_table(sized).rows[0].cells[-1].text == "unknown"
    message = unpriced(sized)[0].message
    assert texts([*own_concerns(sized), *outlook(sized).concerns]).count(message) == 1
    assert Study.RISK not in [concern.leads_to for concern in outlook(sized).concerns]


def test_a_likely_breach_of_the_budget_takes_the_tick_away(unwarned):
    sized = edit(unwarned, {"budget.limit": str(round(unwarned["budget.capital_all_years"]) + 1000)})
    chance, concerns = simulate(sized).budget.chance, outlook(sized).concerns
    (breach,) = (concern for concern in concerns if "budget" in concern.text)
    assert chance > 0.1 and f"{chance:.0%}" in breach.text
    assert (answer(sized).verdict, in_view_of(answer(sized), [breach]).verdict) == (Verdict.GOOD, Verdict.CAUTION)


def test_a_close_call_a_better_design_and_a_later_shortfall_are_told(growing):
    assert "Too close to call" in texts(outlook(growing).concerns)
    once = size(growing.plan, "design_b")
    said = texts(outlook(once).concerns)
    assert "A cheaper option exists: MI355X in three steps" in said and "falls short of the demand in 2029" in said


def test_the_guess_behind_a_load_in_people_is_told_until_it_is_replaced(starter):
    sized = edit(starter, {"serve.people": "5000"})
    assert "20% of 5,000 people" in texts(own_concerns(sized))
    assert "people" not in texts(own_concerns(edit(sized, {"serve.busy_hour_share": "8%"})))


def test_a_blank_plan_says_where_to_start():
    sized = size(blank_plan(2030))
    assert "guide" in answer(sized).sentence and not purchases_table(sized).rows
    assert "no workloads" in texts(outlook(sized).concerns)


def test_a_sampled_chance_is_never_called_zero_but_a_share_may_be():
    assert [chance_text(0), share_text(0), share_text(0.002), chance_text(0.82)] == [
        "under 1%",
        "0%",
        "under 1%",
        "82%",
    ]


def test_shared_equipment_is_a_line_that_can_be_explained(starter):
    servers, storage = 2 * 25_000, 3 * 275_000 + 107_000
    networks = 73_409 + 32 * 1102 + 31 * 100 + 4500 + 30 * 15
    fit_out = 11_598  # $1 a watt
    # Spares, installation and freight come to 3% of the hardware, and contingency to 3% of everything.
    by_hand = ((servers + storage + networks) * 1.03 + fit_out) * 1.03
    row = purchases_table(starter).rows[-1]
    assert row.cells[-1].number == starter[row.id] == pytest.approx(by_hand)
    later = edit(starter, {"budget.shared_capital_2": "100k", "budget.building": "1M"})
    assert later["budget.capital_beyond_groups"] == pytest.approx(by_hand + 1_100_000)


@pytest.mark.parametrize(("typed", "word"), [(1e6, "Less"), (9e6, "More")])
def test_a_total_that_is_typed_over_does_not_pass_for_shared_equipment(starter, typed, word):
    *_, shared, rest = purchases_table(edit(starter, {"budget.capital_all_years": str(typed)})).rows
    assert shared == purchases_table(starter).rows[-1]
    assert rest.cells[0].text.startswith(word)
    assert rest.cells[-1].number == pytest.approx(typed - starter["budget.capital"])


@pytest.mark.parametrize(
    ("now", "later", "expected"),
    [
        ("3.5M", "1.5M", "Your $5M ($3.5M now and $1.5M in 2028) covers the purchases, and leaves $2M."),
        ("1M", "3M", "comes too late for the purchases: you are $2M short in 2026."),
        ("2M", "", "Your $2M does not cover the purchases: you are $1M short in 2026."),
    ],
)
def test_the_answer_says_whether_the_money_covers_the_purchases(starter, now, later, expected):
    money = {"budget.available_0": now, "budget.available_2": later, "budget.limit": "none"}
    assert answer(edit(starter, {"budget.capital": "3M", **money})).detail.endswith(expected)


def test_the_answer_says_what_is_left_of_a_budget_limit(starter):
    for limit, expected in (("4M", "$1M of the budget is left."), ("2M", "It is $1M over the budget.")):
        assert answer(edit(starter, {"budget.capital": "3M", "budget.limit": limit})).detail.endswith(expected)
    assert "budget" not in answer(edit(starter, {"budget.limit": "none"})).detail


def test_the_purchases_say_that_they_include_their_own_networks(starter):
    table = purchases_table(starter)
    assert "its own network" in table.note and "network" not in table.rows[-1].cells[0].text
