import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.support.bid_screens import bid_screens


def random_entries(rows, items):
    rng = np.random.default_rng(0)
    return pl.DataFrame({"item_id": rng.integers(items, size=rows), "price": rng.lognormal(10, 0.3, rows)})


def test_the_screens_equal_scipy():
    entries = random_entries(200, 15)
    for row in bid_screens(entries).iter_rows(named=True):
        b = np.sort(entries.filter(item_id=row["item_id"])["price"])
        assert row == pytest.approx(
            {
                "item_id": row["item_id"],
                "bids": len(b),
                "cv": stats.variation(b, ddof=1),
                "spread": b[-1] / b[0] - 1,
                "diffp": b[1] / b[0] - 1,
                "rd": (b[1] - b[0]) / b[1:].std(ddof=1),
                "rdnor": (b[1] - b[0]) / np.diff(b).mean(),
                "skewness": stats.skew(b, bias=False),
                "kurtosis": stats.kurtosis(b, bias=False),
                "ks": stats.kstest(b, stats.uniform(b[0], np.ptp(b)).cdf).statistic,
            }
        )


@pytest.mark.parametrize(
    ("prices", "defined"),
    [
        ([5.0, None, 0.0], ""),
        ([0.1, 0.3], "cv spread diffp rdnor ks"),
        ([0.1, 0.1, 0.1, 0.1, 0.1], "cv spread diffp"),
        ([0.1, 0.7, 0.7], "cv spread diffp rdnor skewness ks"),
        ([0.1, 0.7, 0.7, 0.7], "cv spread diffp rdnor skewness kurtosis ks"),
    ],
)
def test_an_undefined_screen_is_null(prices, defined):
    row = (
        bid_screens(pl.DataFrame({"item_id": 0, "price": prices})).drop("item_id", "bids").row(0, named=True)
    )
    assert [name for name, value in row.items() if value is not None] == defined.split()


def test_neither_row_order_nor_threads_change_a_bit():
    entries = random_entries(150_000, 2_000)
    shuffled = entries.sample(fraction=1, shuffle=True, seed=1)
    assert bid_screens(entries).equals(bid_screens(shuffled, threads=4))


def test_the_screens_match_the_japanese_file_where_no_firm_bid_twice(real_data):
    rows = pl.read_csv(real_data / "procurement" / "japan.csv", infer_schema_length=None)
    rows = rows.rename({"Tender": "item_id"})
    entries = rows.group_by("item_id", "Competitors").agg(price=pl.min("Bid_value").cast(pl.Float64))
    shipped = {"cv": "CV", "spread": "SPD", "skewness": "SKEW", "kurtosis": "KURT", "ks": "KSTEST"}
    tenders = rows.group_by("item_id").agg(pl.first(*shipped.values()), pl.len())
    both = bid_screens(entries).join(tenders, on="item_id").filter(pl.col("bids") == pl.col("len"))
    assert both.height == 1_075
    for ours, theirs in shipped.items():
        np.testing.assert_allclose(both[ours], both[theirs], atol=1e-4, rtol=0)
