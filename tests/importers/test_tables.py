import zipfile

import openpyxl
import pytest

from planner.errors import InputError
from planner.importers.questions import Question
from planner.importers.tables import reader, xlsx_guard
from planner.importers.tables.numbers import with_unit
from planner.importers.tables.reader import read_table, split_header
from planner.importers.tables.times import TimeReader, moment_text
from planner.sheet.quantities import parse_quantity
from planner.sheet.units import KW
from tests.import_samples import write

CLEAN = [("Café", 1250.0), ("B", 0.5)]


def powers(path, decimal=""):
    table = read_table(path, lambda cell: split_header(cell)[0].lower() in ("name", "power"))
    unit = split_header(table.header[1])[1]
    texts = [(row.cells[0], with_unit(table.number(row.cells[1], row, decimal), unit)) for row in table.rows]
    return [(name, parse_quantity(text, KW) / 1000) for name, text in texts]


def workbook(path, *rows, number_format="General"):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first", "please"])
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    sheet["B2"].number_format = number_format
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Name,Power\nCafé,1250\nB,0.5",
        'name,POWER\r\nCafé,"1,250"\r\nB,0.5',
        "sep=;\nName;Power\nCafé;1.250\nB;0,5",
        "Power, by room, 2026\n\nName\tPower\n\t\nCafé\t1 250\nName\tPower\nB\t0,5",
        "Name | Power (W)\nCafé | 1,250,000\nB | 0.5 kW",
        "Name,Power\n,W\nCafé,1250000\nB,500",
    ],
)
def test_every_form_gives_the_clean_result(tmp_path, text, encoding):
    assert powers(write(tmp_path, text, encoding=encoding)) == CLEAN


def test_data_on_a_later_sheet_under_a_title(tmp_path):
    assert powers(workbook(tmp_path / "a.xlsx", ["Rooms"], [], ["Name", "Power"], *CLEAN)) == CLEAN


def test_a_stored_number_is_never_read_as_thousands(tmp_path):
    assert powers(workbook(tmp_path / "a.xlsx", ["Name", "Power"], ["A", 1.125], ["B", "0,5"]))[0] == ("A", 1.125)


@pytest.mark.parametrize(
    ("value", "shown_as", "text"), [(0.95, "0%", "95%"), (30, "0 [$€-407]", "30 €"), ("=1+1", "0", "=1+1")]
)
def test_cells_keep_what_their_format_says(tmp_path, value, shown_as, text):
    path = workbook(tmp_path / "a.xlsx", ["Name", "Power"], ["A", value], number_format=shown_as)
    assert read_table(path, lambda cell: cell == "Name").rows[0].cells[1] == text


def test_an_ambiguous_number_is_asked_about(tmp_path):
    path = write(tmp_path, "Name;Power", "A;1.250")
    with pytest.raises(Question, match=r"row 2.*--decimal point.*--decimal comma"):
        powers(path)
    assert (powers(path, "point"), powers(path, "comma")) == ([("A", 1.25)], [("A", 1250)])


def test_an_unclosed_quote_is_refused_rather_than_swallowing_rows(tmp_path):
    with pytest.raises(InputError, match="row 2: a quote is not closed"):
        read_table(write(tmp_path, "Name,Power", '"A,1', "B,2"))


def test_limits(tmp_path, monkeypatch):
    assert openpyxl.DEFUSEDXML
    path = workbook(tmp_path / "a.xlsx", ["Name"], ["A"], ["B"])
    monkeypatch.setattr(xlsx_guard, "ROW_LIMIT", 2)
    monkeypatch.setattr(reader, "ROW_LIMIT", 2)
    for long in (path, write(tmp_path, "Name", "A", "B")):
        with pytest.raises(InputError, match="limit of 2 rows"):
            read_table(long)
    monkeypatch.setattr(xlsx_guard, "UNPACKED_LIMIT", 1_000_000)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2_000_000))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(path)


@pytest.mark.parametrize(
    "text",
    [
        "2026-06-14T18:00:00", "2026-06-14 20:00+02:00", "6/14/2026 6:00 PM", "14/6/26 18:00", "14.06.2026 18:00",
        "14 Jun 2026 18:00", "Sunday, June 14, 2026 6pm", "2026/06/14 18:00:00", "46187.75", "1781460000",
    ],
)  # fmt: skip
def test_ways_to_write_a_moment(text):
    assert moment_text(TimeReader("file").read(text)) == "2026-06-14 18:00"


def test_other_dates_settle_an_ambiguous_one():
    assert moment_text(TimeReader("file", "", lambda: ["25/6/2026"]).read("4/5/2026")) == "2026-05-04"
    with pytest.raises(Question, match="--dates mdy"):
        TimeReader("file", "", lambda: ["25/6/2026", "6/25/2026"]).read("4/5/2026")


def test_a_date_far_down_that_proves_the_other_order_reopens_the_question():
    dates = ["4/5/2026 1:00", *["6/13/2026 1:00"] * 3000, "13/6/2026 1:00"]
    reader = TimeReader("log", all_dates=lambda: dates)
    assert [reader.read(text) for text in dates[:2]] == [
        TimeReader("").read(f"2026-{d} 01:00") for d in ("04-05", "06-13")
    ]
    with pytest.raises(Question, match="4/5/2026 is ambiguous"):
        reader.read(dates[-1])


@pytest.mark.parametrize(("time", "iso"), [("12:05 AM", "00:05"), ("12:05 PM", "12:05"), ("1:05:09 pm", "13:05:09")])
def test_a_twelve_hour_time_reads_the_same_when_it_comes_again(time, iso):
    reader = TimeReader("log")
    assert {reader.read(f"6/13/2026 {time}") for _ in range(2)} == {reader.read(f"2026-06-13 {iso}")}
    assert reader.read("6/13/2026 13:05 PM") is None
