"""What an import says is plain, and in the window its numbers are the reader's."""

import pytest

from planner.importers.previews import IMPORTS
from planner.importers.questions import Answers
from planner.progress import ignore_progress
from planner.sheet.number_style import PLAIN, NumberStyle, use_style
from tests.import_samples import FLEET, INCIDENTS, JOBS, NODES, QUOTE, TRACE, write
from tests.report.test_words import assert_plain

HEAD = "Description;Qty;Unit price;Total"


@pytest.fixture
def read(tmp_path, starter):
    def preview(kind, rows, **answers):
        return IMPORTS[kind].preview(write(tmp_path, *rows), starter, Answers(**answers), ignore_progress)

    return preview


@pytest.fixture
def german():
    use_style(NumberStyle(",", "."))
    yield
    use_style(PLAIN)


@pytest.mark.parametrize(
    ("kind", "rows", "answers"),
    [
        ("jobs", JOBS, {}),
        ("inventory", NODES, {}),
        ("quote", QUOTE, {}),
        ("trace", TRACE, {}),
        ("outages", INCIDENTS, FLEET | {"dates": "mdy"}),
        ("catalog", ("Id,Price", "dgx-h200,5000"), {}),
        ("prices", ("GPU,Price,Unit", "H100 SXM,$2.50,per GPU-hour"), {}),
    ],
)
def test_a_headline_is_one_plain_line(read, kind, rows, answers):
    assert_plain(read(kind, rows, **answers).answer)


@pytest.mark.usefixtures("german")
def test_a_quote_is_shown_and_its_rate_is_typed_by_the_locale(read):
    preview = read("quote", (HEAD, "Node, 8x H200;1200;€300,000.50;360000600"), rate="1,125")
    assert [figure.value for figure in preview.answer.figures] == ["€360.000.600", "1.200", "€300.000,50"]
    adopted = preview.adopt().sized
    assert adopted["bill.servers_price"] == pytest.approx(300_000.5 * 1.125)
    assert adopted.plan.quotes[0].remark == "converted from EUR at 1.125"


@pytest.mark.usefixtures("german")
def test_a_listing_is_shown_and_its_price_is_typed_by_the_locale(read):
    rows = ("NODELIST CPUS MEMORY GRES", *(f"g{n} 112 2000000 gpu:h200:8" for n in range(1200)))
    preview = read("inventory", rows, years={0: "2025"}, systems={1: "dgx-h200"}, prices={1: "250.000"})
    assert [figure.value for figure in preview.answer.figures] == ["1.200", "9.600", "1"]
    assert preview.ledger.tally == "Rows: 1.200 used, 0 skipped"
    assert preview.adopt().sized["owned_a.bill.servers_price"] == 250_000
