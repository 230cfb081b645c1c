"""Building, evaluating and explaining a small sheet whose answers can be worked out on paper."""

import math
import random

import numpy as np
import pytest

from planner.errors import InputError
from planner.sheet import Confidence, Severity, Sheet, Topic, estimate, exp, known_or, smallest, sqrt, when
from planner.sheet import units as u
from planner.sheet.evaluation import CHUNK, downstream, evaluate, lines_between, upstream, upstream_among, vary_again
from planner.sheet.explanation import explain
from planner.sheet.result import Result
from planner.sheet.units import UnitError
from planner.sheet.value_text import read_value


@pytest.fixture
def sheet():
    s = Sheet().section("job", Topic.CHECKPOINTS, "Checkpoints")
    size = s.input("size", "Size", u.GB, 1000, "")
    rate = s.input("rate", "Rate", u.GB_PER_S, 50, "", positive=True, between=(25, 100), source=estimate())
    mtbf = s.input("mtbf", "MTBF", u.HOUR, 10, "")
    s.input("share", "Share", u.FRACTION, 0.5, "", maximum=1)
    s.input("nodes", "Nodes", u.NODES, 4, "")
    price = s.input("price", "Price", u.MONEY, None, "")
    hidden = s.switch("hidden", "Asynchronous", False, "")
    stall = s.line("stall", "Stall", u.SECOND, when(hidden.yes, size / rate / 10, size / rate), "")
    interval = s.line("interval", "Interval", u.MINUTE, sqrt(2 * stall * mtbf), "")
    cost = s.line("cost", "Cost", u.MONEY, 2 * price, "")
    s.line("total", "Total", u.MONEY, known_or(cost, 0), "")
    s.check("brief", "The stall is brief", stall <= interval / 100, "A stall takes {0}.", stall)
    s.check("priced", "The cost is positive", cost > 0, "It is free.")
    return s.sheet


def result_of(sheet, **entered):
    values = {f"job.{name}": value for name, value in entered.items()}
    return Result(sheet, evaluate(sheet, values), values, {})


@pytest.mark.parametrize(
    "mistake",
    [
        lambda size, rate: size + rate,
        lambda size, rate: size + 1,
        lambda size, rate: size > rate,
        lambda size, rate: smallest(size, rate),
        lambda size, rate: when(size > 0, size, rate),
        lambda size, rate: exp(size),
    ],
)
def test_units_that_do_not_go_together_fail_as_the_sheet_is_built(sheet, mistake):
    with pytest.raises(UnitError):
        mistake(sheet["job.size"], sheet["job.rate"])


def test_other_mistakes_of_an_author_fail_at_once(sheet):
    section = sheet.section("job", Topic.FIT, "")
    with pytest.raises(UnitError, match=r"job\.wrong"):
        section.line("wrong", "", u.SECOND, sheet["job.size"], "")
    with pytest.raises(UnitError):
        section.input("listed", "", u.USD, 1, "") + sheet["job.price"]
    with pytest.raises(ValueError, match="defined twice"):
        section.input("size", "", u.GB, 1, "")
    with pytest.raises(TypeError, match="no truth value"):
        bool(sheet["job.size"] > 0)


def test_values_and_overrides(sheet):
    assert result_of(sheet)["job.interval"] == pytest.approx(1200)
    overridden = result_of(sheet, stall=5)
    assert overridden["job.interval"] == pytest.approx(600)
    assert explain(overridden, "job.stall").remark == "Overridden. The formula gives 20 s."


def test_unknown_spreads_and_is_traced_to_its_start(sheet):
    result = result_of(sheet)
    assert (result.plain("job.cost"), result["job.total"]) == (None, 0)
    assert "“Price” is unknown" in explain(result, "job.cost").remark
    assert "dividing by zero" in explain(result_of(sheet, rate=0), "job.interval").remark


def test_findings_quote_figures_and_an_untested_check_is_a_warning(sheet):
    failed, untested = result_of(sheet).problems
    assert (failed.ok, failed.severity, failed.message) == (False, Severity.ERROR, "A stall takes 20 s.")
    assert (untested.ok, untested.severity) == (None, Severity.WARNING)
    assert not result_of(sheet, hidden=1, price=5).problems


def test_an_explanation_shows_only_the_branch_taken(sheet):
    why = explain(result_of(sheet, hidden=1), "job.stall")
    assert (why.in_words, why.in_numbers, why.value) == ("Size ÷ Rate ÷ 10", "1 TB ÷ 50 GB/s ÷ 10", "2 s")
    assert why.conditions == ("Asynchronous is yes",)
    assert why.estimates == (sheet["job.rate"],)


def test_a_condition_that_does_not_hold_is_turned_round(starter):
    assert "Demand met, year 1 ≥ 1" in explain(starter, "demand.runs_out").conditions


def test_an_entered_value_takes_its_range_along_and_is_no_longer_an_estimate(sheet):
    result = result_of(sheet, rate=100e9)
    assert result.range("job.rate") == (50e9, 200e9)
    assert result.source("job.rate").confidence is Confidence.ENTERED
    assert not result.rests_on("job.interval", Confidence.ESTIMATE)


def test_a_sweep_longer_than_one_chunk_matches_the_closed_form(sheet):
    rates = np.linspace(1e9, 1e11, 2 * CHUNK + 3)
    swept = result_of(sheet).vary({"job.rate": rates}, ["job.interval"])
    np.testing.assert_allclose(swept["job.interval"], np.sqrt(2 * 1e12 / rates * 36_000))


def test_an_override_stops_a_sweep(sheet):
    assert [line.key for line in lines_between(sheet, ["job.rate"], ["job.interval"])] == ["job.stall", "job.interval"]
    swept = result_of(sheet, stall=5).vary({"job.rate": [1e9, 2e9]}, ["job.interval"])
    assert list(swept["job.interval"]) == pytest.approx([600, 600])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("rate", "0", "must be above zero"),
        ("size", "-1", "must be at least 0 GB"),
        ("share", "85", "For 85%, write the % sign"),
        ("nodes", "2.5", "must be a whole number"),
        ("size", "unknown", "is not a number"),
        ("hidden", "maybe", "is not one of no, yes"),
        ("brief", "1", "cannot be set"),
    ],
)
def test_a_refusal_names_the_line_and_what_is_allowed(sheet, name, text, cause):
    with pytest.raises(InputError, match=f"job.{name} .*{cause}"):
        read_value(sheet[f"job.{name}"], text, "USD")


def test_words_that_an_input_takes(sheet):
    assert math.isnan(read_value(sheet["job.price"], "Unknown", "USD"))
    assert read_value(sheet["job.hidden"], "TRUE", "USD") == 1


def test_a_repeated_sweep_follows_whatever_it_reads(sheet):
    def stalls(pinned, rates, held=()):
        values = evaluate(sheet, pinned)
        return vary_again(sheet, values, {"job.rate": np.array(rates) * 1e9}, ["job.stall", "job.mtbf"], held)

    first = stalls({}, [50, 100])
    assert first["job.stall"].tolist() == [20, 10]
    assert np.shares_memory(stalls({"job.nodes": 9}, [50, 100])["job.stall"], first["job.stall"])
    moved = stalls({"job.mtbf": 60}, [50, 100])
    assert moved["job.mtbf"].tolist() == [60, 60]
    assert np.shares_memory(moved["job.stall"], first["job.stall"])
    assert stalls({"job.size": 2e12}, [50, 100])["job.stall"].tolist() == [40, 20]
    assert stalls({"job.size": 2e12}, [50, 200])["job.stall"].tolist() == [40, 10]
    assert stalls({"job.size": 2e12, "job.stall": 7}, [50, 200], {"job.stall"})["job.stall"].tolist() == [7, 7]


def test_ancestries_agree_with_walking_the_sheet(starter):
    sheet, rng = starter.sheet, random.Random(5)
    for line in rng.sample(list(sheet), 40):
        behind = upstream([line])
        assert set(upstream_among(sheet, [line], [*sheet.lines, "site.pue.low"])) == behind
        start = sheet[rng.choice(sorted(behind))]
        assert line.key in downstream(sheet, [start])
        between = set()
        for each in sheet:
            if each.key in behind and any(feed is start or feed.key in between for feed in each.feeds):
                between.add(each.key)
        assert {each.key for each in lines_between(sheet, [start.key], [line.key])} == between
