"""What several groups share is said once, and what is assumed of a fleet is said at all."""

import pytest

from planner.report.merged_problems import merged
from planner.report.pages import budget
from planner.report.pages import fleet as fleet_page
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.plain_text import answers_text
from planner.sizing.editing import edit
from tests.fleets import SHAPES, fleet


@pytest.fixture(scope="module")
def twice():
    system = "mi355x-8-air"
    first = {"design.system": system, "design.nodes": "2"}
    later = {"purchase_a.design.system": system, "purchase_a.design.nodes": "3", "purchase_a.design.first_year": "2029"}
    return edit(fleet("growing-campus"), first | later)


def test_a_warning_that_groups_share_is_said_once_with_their_names(twice):
    message = twice.finding(twice.line("design.flash_known")).message
    (row,) = [row for row in answers_text(twice).splitlines() if message in row]
    assert row == f"warning: design.flash_known: MI355X server (air), 2027 and 2029: {message}"


@pytest.mark.parametrize("shape", SHAPES)
def test_merging_loses_no_message_and_leaves_a_single_group_alone(shape):
    sized = fleet(shape)
    problems = merged(sized, sized.problems)
    assert {each.finding.message for each in problems} == {finding.message for finding in sized.problems}
    assert sized.is_fleet or not any(each.groups for each in problems)


def test_a_system_that_is_bought_again_is_named_once(twice):
    assert twice.purchases_text == "2 × MI355X server (air) + 3 more in 2029"
    assert "2 × MI355X server (air) for 2027 and 3 more for 2029" in budget.answer(twice).sentence
    assert "2 × MI355X server (air) from 2027 and 3 more from 2029" in fleet_page.answer(twice).sentence
    assert edit(twice, {"design.system": "dgx-b200"}).purchases_text == "2 × DGX B200 + 3 × MI355X server (air) in 2029"


def test_storage_that_is_assumed_is_said_until_it_is_entered(twice):
    assumed = edit(twice, {"storage.fast_owned": "unknown"})
    sentence = assumed_storage(assumed)
    assert sentence and budget.answer(assumed).sentence.endswith(sentence)
    capacity = sentence.partition(" of ")[0].strip()
    entered, none = (edit(twice, {"storage.fast_owned": text}) for text in (capacity, "0"))
    capital = twice.parts.budget.capital.all_years.key
    assert assumed[capital] == entered[capital] < none[capital]
    assert not any(map(assumed_storage, (entered, none, fleet("starter"))))
