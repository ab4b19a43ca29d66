import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sarsa_tui import InputError, Settings, numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (numbers.apart(0.04624, 0.04616), "0.04624"),
        (numbers.fit(0.712, 3, 2), ".71"),
        (numbers.fit(-0.712, 3, 2), "−.7"),
        (numbers.fit(-120.7, 4), "−121"),
        (numbers.fit(-1e-9, 6), "0.000"),
        (numbers.fit(1.5e20, 6), "1.5e20"),
        (numbers.short(1234.5), "1234"),
        (numbers.small(0.000012), "1.2e−5"),
        (numbers.count(999_999), "1.00 M"),
        (numbers.count(12_400), "12.4 k"),
        (numbers.percent(0.073), "7.3 %"),
        (numbers.percent(0.996), "99.6 %"),
        (numbers.short(math.nan), "–"),
    ],
)
def test_examples(text, expected):
    assert text == expected


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(), st.integers(3, 12))
def test_a_number_never_outgrows_its_width(value, width):
    assert len(numbers.fit(value, width)) <= width
    assert len(numbers.small(value, width)) <= width


@pytest.mark.parametrize(
    "bad",
    [
        {"eta": 0},
        {"eta": "nan"},
        {"q0": "inf"},
        {"epsilon": 1.1},
        {"seed": 1.5},
        {"seed": "0e9999999999999999999"},
        {"etta": 1},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Settings().changed(bad)


def test_counts_may_be_typed_briefly():
    assert [Settings(max_steps=text).max_steps for text in ("1e7", "10M", "10,000,000")] == [
        10**7
    ] * 3


def test_a_round_change_is_shown_whole():
    changes = (-0.5 - -0.025, 1.775, 0.123456, 2e-7)
    assert list(map(numbers.signed, changes)) == ["−0.475", "+1.775", "+0.12", "+2e−7"]
