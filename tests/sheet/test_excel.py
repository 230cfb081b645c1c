"""Printed formulas against LibreOffice, which is an independent calculator."""

import math
import random

import numpy as np
import openpyxl
import pytest

from planner import sheet as s
from planner.sheet import Check, Formula, Sheet, Topic, constant
from planner.sheet import operators as op
from planner.sheet import units as u
from planner.sheet.evaluation import evaluate
from planner.sheet.excel import excel_formula, excel_text
from planner.sheet.expressions import Call
from planner.sheet.lines import Worded
from tests.libreoffice import recalculate


class RandomExpressions:
    """Well-formed expressions over inputs in mixed units, with every operator."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sheet = Sheet()
        self.section = self.sheet.section("given", Topic.FIT, "")
        self.units = {"size": (u.GB, u.GIB, u.TB), "time": (u.SECOND, u.MINUTE, u.HOUR), "plain": (u.RATIO, u.FRACTION)}
        self.inputs = {
            kind: [self.input(unit, round(self.random.uniform(-3, 9), 3)) for unit in units * 3]
            for kind, units in self.units.items()
        }
        self.inputs["plain"] += [self.input(u.COUNT, count) for count in (0, 1, 2, 2, 7)]
        self.rate = self.input(u.GBIT_PER_S, 400)
        self.choice = self.section.choice("stage", "", ("none", 'the "half"', "full"), 'the "half"', "")
        self.check = self.section.check("holds", "", self.inputs["plain"][-1] > 3, "")

    def input(self, unit, value):
        return self.section.input(f"n_{len(self.sheet.lines)}", "", unit, value, "")

    def quantity(self, kind, depth):
        if depth == 0:
            if self.random.random() < 0.2:
                return constant(self.random.choice((-2, 0.5, 3)), self.random.choice(self.units[kind]))
            return self.random.choice(self.inputs[kind])

        def of(wanted=kind):
            return self.quantity(wanted, self.random.randrange(depth))

        forms = [
            lambda: of() + of(),
            lambda: of() - of(),
            lambda: -of(),
            lambda: of() * of("plain"),
            lambda: of() / of("plain"),
            lambda: s.absolute(of()),
            lambda: s.sqrt(of() * of()),
            lambda: s.smallest(of(), of(), of()),
            lambda: s.largest(of(), 0),
            lambda: s.when(self.condition(depth - 1), of(), of()),
            lambda: s.known_or(of() / of("plain"), of()),
            lambda: self.choice.select({option: of() for option in self.choice.options}),
        ]
        forms += {
            "size": [lambda: self.rate * of("time")],
            "time": [lambda: of("size") / self.rate],
            "plain": [
                lambda: of("size") / of("size"),
                lambda: s.power(s.absolute(of()) + 0.5, s.smallest(s.absolute(of()), 3)),
                lambda: s.exp(s.smallest(s.absolute(of()), 5)),
                lambda: s.expm1(s.smallest(of(), 5)),
                lambda: s.chance_of_any(s.largest(of(), -5)),
                lambda: s.log(of()),
                lambda: s.ceil(of()),
                lambda: s.floor(of()),
                lambda: s.largest(self.choice, self.check, of()),
                lambda: self.condition(depth - 1),
            ],
        }[kind]
        return self.random.choice(forms)()

    def condition(self, depth):
        kind = self.random.choice(list(self.units))
        a, b = self.quantity(kind, depth), self.quantity(kind, depth)
        forms = [a < b, a <= b, a > b, a >= b, s.equal(a, b), s.is_known(a), self.choice >= 1, self.check]
        if depth:
            first, second = self.condition(depth - 1), self.condition(depth - 1)
            forms += [s.all_of(first, second), s.any_of(first, second), s.negate(first)]
        return self.random.choice(forms)


def in_libreoffice(sheet, path):
    """What each line's cell gives, in base units, with NaN for an error."""
    book, rows = openpyxl.Workbook(), {line.key: row for row, line in enumerate(sheet, 1)}
    for line in sheet:
        if isinstance(line, Formula):
            content = "=" + excel_formula(line.expression, line.unit, lambda feed: f"A{rows[feed.key]}", type(line))
        else:
            content = line.options[line.default] if isinstance(line, Worded) else line.default / line.unit.scale
        book.active.append([content])
    book.save(path)
    cells = [row[0] for row in openpyxl.load_workbook(recalculate(path)[0], data_only=True).active.rows]

    def read(line, cell):
        if cell.data_type == "e":
            return math.nan
        assert isinstance(cell.value, bool) == isinstance(line, Check), line.key
        return line.options.index(cell.value) if isinstance(line, Worded) else cell.value * line.unit.scale

    return {line.key: read(line, cell) for line, cell in zip(sheet, cells, strict=True)}


def operators_in(expression):
    if isinstance(expression, Call):
        yield expression.operator
        for argument in expression.arguments:
            yield from operators_in(argument)


@pytest.fixture(scope="module")
def random_sheet():
    maker = RandomExpressions(seed=1)
    for number in range(2400):
        kind = maker.random.choice(list(maker.units))
        maker.section.line(f"f_{number}", "", maker.random.choice(maker.units[kind]), maker.quantity(kind, 3), "")
    for number in range(300):
        maker.section.check(f"c_{number}", "", maker.condition(2), "")
        maker.section.outcome(f"o_{number}", "", {"one": maker.condition(1), "two": maker.condition(1)}, "three", "")
    return maker.sheet


def test_the_random_expressions_use_every_operator(random_sheet):
    used = {found for line in random_sheet if isinstance(line, Formula) for found in operators_in(line.expression)}
    assert used == {value for value in vars(op).values() if isinstance(value, op.Operator)}


def test_random_expressions_agree_with_libreoffice(random_sheet, tmp_path):
    ours, theirs = evaluate(random_sheet), in_libreoffice(random_sheet, tmp_path / "random.xlsx")
    wrong = {
        line.key: (ours[line.key], theirs[line.key], excel_formula(line.expression, line.unit, kind=type(line)))
        for line in random_sheet
        if theirs[line.key] != pytest.approx(ours[line.key], rel=1e-9, abs=1e-11 * line.unit.scale, nan_ok=True)
    }
    assert not wrong
    assert 50 < sum(map(math.isnan, ours.values())) < 600


def test_arrays_give_what_scalars_give(random_sheet):
    keys = [line.key for line in random_sheet if isinstance(line, s.Input)]
    factors = np.random.default_rng(2).choice([0, 0.5, 1, 3, -1, math.nan], size=(len(keys), 5))
    pinned = {key: random_sheet[key].default * row for key, row in zip(keys, factors, strict=True)}
    pinned["given.stage"] = np.array([0, 1, 2, 1, 0])
    together = evaluate(random_sheet, pinned)
    for position in range(5):
        alone = evaluate(random_sheet, {key: values[position] for key, values in pinned.items()})
        elements = [np.broadcast_to(together[key], 5)[position] for key in alone]
        np.testing.assert_allclose(elements, list(alone.values()), rtol=1e-12)


def test_where_python_and_spreadsheets_differ_both_give_the_expected_answer(tmp_path):
    one = constant(1)
    traps = [
        (s.ceil(constant(100) * 1.1), 110),
        (s.ceil(constant(0.1) * 3 * 10), 3),
        (s.ceil(constant(-2.5)), -2),
        (s.floor(constant(4.35) * 100), 435),
        (s.floor(constant(-2.5)), -3),
        (constant(0.1) + 0.2 <= 0.3, 1),
        (constant(0.1) + 0.2 > 0.3, 0),
        (s.equal(constant(0.1) + 0.2, 0.3), 1),
        (-s.power(2, 2), -4),
        (s.power(2, s.power(3, 2)), 512),
        (s.smallest(one / 0, 5), math.nan),
        (s.when(one > 0, 5, one / 0), 5),
        (s.known_or(s.sqrt(-one), 7), 7),
        (s.expm1(1e-15), 1e-15),
        (s.chance_of_any(1e-15), 1e-15),
        (s.chance_of_any(5000), 1),
        (one - (one - 3), 3),
        (one / (one * 4), 0.25),
        ((one > 0) < 5, 1),
    ]
    sheet = Sheet()
    for number, (expression, _) in enumerate(traps):
        sheet.section("trap", Topic.FIT, "").line(f"n_{number}", "", u.RATIO, expression, "")
    expected = pytest.approx([answer for _, answer in traps], rel=1e-12, abs=0, nan_ok=True)
    assert list(evaluate(sheet).values()) == expected
    assert list(in_libreoffice(sheet, tmp_path / "traps.xlsx").values()) == expected


def test_a_conversion_is_printed_only_where_units_differ():
    section = Sheet().section("train", Topic.FIT, "")
    size, rate = section.input("size", "", u.GB, 1, ""), section.input("rate", "", u.GB_PER_S, 1, "")
    assert excel_formula(size / rate, u.SECOND) == "train.size/train.rate"
    assert excel_formula(size / rate, u.MINUTE) == "train.size/train.rate/60"
    assert excel_formula(size + constant(2, u.TB), u.GB) == "train.size+2000"


def test_text_is_quoted_in_pieces_that_excel_accepts():
    assert excel_text('a "b"') == '"a ""b"""'
    pieces = excel_text("x" * 600).split("&")
    assert max(map(len, pieces)) < 255
    assert "".join(piece.strip('"') for piece in pieces) == "x" * 600
