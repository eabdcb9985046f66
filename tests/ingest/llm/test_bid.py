import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.llm.bid import MAX_ANSWER, parse_bid

seeded = settings(derandomize=True, deadline=None, database=None)
amounts = st.decimals(0, 10**6, places=2)
FORMS = [
    "{}",
    "${}",
    "{} credits",
    "**{}**",
    "BID: {}",
    "bid={}",
    "**Bid:** ${}.",
    "Final bid:\n{}",
    '```json\n{{"bid": {}}}\n```',
    '{{\n  "bid": {},\n  "confidence": 0.9\n}}',
    "I would bid {} for this order.",
    "My bid is {}.",
    "With 7 rivals and a size of 120, I shade by 15%.\nBID: {}",
    "<think>BID: 99 is too high</think>{}",
]


@seeded
@given(amounts, st.sampled_from(FORMS))
def test_a_stated_bid_is_read_exactly(amount, form):
    assert parse_bid(form.format(amount)) == (float(amount), None)


@seeded
@given(
    amounts, amounts, st.sampled_from(["{} {}", "BID: {} or {}", "BID: {}-{}", "BID: {}\nBID: {}", "{}\n{}"])
)
def test_two_different_numbers_are_never_a_bid(first, second, form):
    assert first == second or parse_bid(form.format(first, second)) == (None, "ambiguous")


@seeded
@given(st.text() | st.lists(st.sampled_from([*"0129.,-$*`{ \n", "BID:", "bid", "e", "\u0663"])).map("".join))
def test_any_text_gives_a_failure_or_a_number_that_stands_in_it(text):
    bid, failure = parse_bid(text)
    assert (bid is None) != (failure is None)
    assert bid is None or (0 <= bid < math.inf and (bid < 1 or f"{bid:f}"[0] in text))


@pytest.mark.parametrize(
    ("answer", "bid"), [("$1,250", 1250), ("1,250.5", 1250.5), ("1,250,000", 1.25e6), (".5", 0.5), ("0", 0)]
)
def test_separators_that_can_mean_one_thing(answer, bid):
    assert parse_bid(answer).bid == bid


@pytest.mark.parametrize(
    "answer",
    [
        *("1,250", "12,5", "1.250,5", "1 250", "1e3", "3/4", "6*7", "4`2", "-5", "BID: -$5", "9" * 400),
        *(
            "42k",
            "42%",
            "42 cents",
            "BID: 2 thousand",
            "BID: 42\u00bd",
            "BID: 42?",
            "BID: about 42",
            "BID: <42",
        ),
        *(
            "I cannot bid on order 17.",
            "I would not bid 50.",
            "The minimum bid is 10.",
            "Size: 120",
            "120 lots",
        ),
        *(
            "1. Look at the order",
            "I bid 5 less than its value",
            "BID: 42\nBID: none",
            "7" + " " * MAX_ANSWER,
        ),
    ],
    ids=lambda answer: ascii(answer[:30]),
)
def test_a_doubtful_number_is_a_failure(answer):
    assert parse_bid(answer) == (None, "ambiguous")


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (" \n", "empty"),
        ("I pass.", "no_number"),
        ("BID: <number>", "no_number"),
        ("<think>BID: 4", "truncated"),
    ],
)
def test_other_failures_are_named(answer, failure):
    assert parse_bid(answer) == (None, failure)
