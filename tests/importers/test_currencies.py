import pytest

from planner.importers.currencies import currencies_in, marks_in


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("12 €", "EUR"), ("Prices in euros", "EUR"), ("C$5", "CAD"), ("US $5", "USD"), ("NT$90", "TWD"),
        ("120 zł", "PLN"), ("THB 9", "THB"), ("RMB 40", "CNY"), ("in yen", "JPY"), ("5000CHF", "CHF"),
    ],
)  # fmt: skip
def test_a_price_list_and_a_quote_know_the_same_currencies(text, code):
    assert currencies_in([text]) == [code] and marks_in([text]) == {code}


def test_a_sign_that_several_share_is_left_for_the_rest_of_a_quote_to_settle():
    assert marks_in(["$5", "9 kr", "¥7"]) == {"$", "kr", "¥"}
    assert currencies_in(["$5", "9 kr", "¥7"]) == ["JPY"]


def test_words_are_no_codes():
    assert currencies_in(["price_eur", "Try Ron in Europe", "details"]) == ["EUR"]
    assert marks_in(["cad workstation", "Europe"]) == set()
