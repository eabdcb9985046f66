import math
import time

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
    '{{"bid": {}, "reason": "My value is 60, and the rival may bid 50 {{or more}}."}}',
    'My value is 60.\n```json\n{{"reasoning": "bid: 60 earns 0\nso less", "bid_amount": "${}"}}\n```\nGood luck!',
    '{{"answer": "{}", "comment": "Half of 60."}}',
    "{{'value': 60, 'bid': {}, 'is_sure': True,}}",
    '{{"opponent": {{"bid": 50}}, "decision": {{"action": "bid", "amount": {}}}}}',
    '{{"price": 80, "history": [{{"bid": 3}}], "Bid": {}}}',
    '{{"bid": {}, "reason": "a "fair" share of 60"}}',
    "<PLAN>I will bid 10 at first.</PLAN>\n<ACTION> {} </ACTION>",
    "Half of 60 is the equilibrium, so $\\boxed{{{}}}$",
    "BID: {} (a little under my value)",
    "BID: {} (70% of my value, not 60)",
    "Bid: {} - this leaves a margin of 12",
    "My value is 60. BID: {}",
    "Here is my decision:\n\nBID: {}",
    "Bid: 1\nThat is too low.\nFinal bid: {}",
    "Opponent's last move:\nBid: 50\nMy bid: {}",
    "Given my value of 60, I will bid ${} to keep a margin if I win.",
    "If I bid 60, I gain nothing. The other player will bid 50, so I'll bid {}.",
    "I refuse to bid 50. I bid {}.",
    "I will not bid above my value of 60.\n\n{}",
    "{}\nThis is half of my value of 60.",
]


@pytest.mark.parametrize("form", FORMS)
@settings(seeded, max_examples=10)
@given(amount=amounts)
def test_a_stated_bid_is_read_exactly(amount, form):
    assert parse_bid(form.format(amount)) == (float(amount), None)


@seeded
@given(
    amounts, amounts, st.sampled_from(["{} {}", "BID: {} or {}", "BID: {}-{}", "BID: {}\nBID: {}", "{}\n{}"])
)
def test_two_different_numbers_are_never_a_bid(first, second, form):
    assert first == second or parse_bid(form.format(first, second)) == (None, "ambiguous")


@seeded
@given(
    st.text() | st.lists(st.sampled_from([*"0129.,-$*`{}\":' \n", "BID:", "bid", "e", "\u0663"])).map("".join)
)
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
    "answer",
    [
        "I refuse to bid 50.",
        "I decline to place a bid of 50.",
        "It would be foolish to bid 50.",
        "Nobody should bid 50.",
        "Should I bid 50?",
        "I would bid 50, but I have no budget.",
        "I would bid 50 if I had the budget.",
        "BID: 50\nOn second thoughts, I pass.",
        "The other player will bid 50.",
        "Their bid is 50.",
        "Player B's bid: 50",
        "The winning bid is 50.",
        'My rival said: "I will bid 50."',
        "My rival's number:\n50",
        "BID: 50 (the opponent's)",
        "In round 3, I bid 50.",
        "I bid 50 in the last round.",
        "BID: 40 (or 45)",
        "BID: 40 - 45",
        "I will bid 40 to 45.",
        '{"opponent_bid": 50}',
        '{"opponent": {"bid": 50}}',
        '{\n"opponent": {\n"bid": 50,\n"why": "a "b" c"}}',
        '{"bid": null, "reason": "I will bid 50 another day."}',
        '{"bid": 50, "participate": false}',
        '{"action": "pass", "amount": 0}',
        '{"bid": 40, "bid": 45}',
        '{"bid": [40, 45]}',
        '[{"bid": 40}, {"bid": 45}]',
        '{"bid": 1,250}',
        '{"bid": true}',
        '{"bid": -5}',
        '{"reason": "x", "bid": 3',
    ],
)
def test_a_number_that_is_not_the_models_own_firm_bid_is_never_taken(answer):
    assert parse_bid(answer).bid is None


@pytest.mark.parametrize(
    "piece", ['{"a":', "<think>", "<bid>", '"', "1,", "i bid 1, ", "their ", "{'", "bid: "]
)
def test_a_model_that_loops_is_read_quickly(piece):
    start = time.process_time()
    parse_bid(piece * (MAX_ANSWER // len(piece)))
    assert time.process_time() - start < 2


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
