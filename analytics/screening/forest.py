"""The bid-layer benchmark: a random forest on the moments of the bids in a firm's tender-items."""

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints

TREES = 50
MIN_LEAF = 10
MAX_ROWS_PER_TREE = 10_000


def item_moments(entries: pl.DataFrame) -> pl.DataFrame:
    """Six moments of the positive prices of each item that has two or more, in the order of `item_id`.

    Skew and kurtosis are 0 where all bids are equal. numpy does the sums, in one fixed order.
    """
    priced = (
        entries.select("item_id", "price")
        .filter(pl.col("price") > 0)
        .filter(pl.len().over("item_id") >= 2)
        .sort("item_id", "price")
    )
    price = priced["price"].to_numpy()
    items, first, item, n = np.unique_all(priced["item_id"].to_numpy())
    lowest, second, highest = price[first], price[first + 1], price[first + n - 1]
    gap = price - lowest[item]
    mean_gap = np.bincount(item, gap) / n
    centred, mean = gap - mean_gap[item], lowest + mean_gap
    deviation = np.sqrt(np.bincount(item, centred**2) / (n - 1))
    z = centred / np.where(deviation > 0, deviation, 1)[item]
    return pl.DataFrame(
        {
            "item_id": items,
            "cv": deviation / mean,
            "skew": np.bincount(item, z * z * z) / n,
            "kurtosis": np.bincount(item, (z * z) ** 2) / n - 3 * (deviation > 0),
            "spread": (highest - lowest) / mean,
            "log_range": np.log(highest / lowest),
            "log_first_gap": np.log(second / lowest),
        }
    )


def firm_features(moments: pl.DataFrame, item: Ints, firm: Ints) -> tuple[Ints, Floats]:
    """The firms that entered a measured item, and for each its mean moments and the deviation of its CVs."""
    measured = np.isin(item, moments["item_id"].to_numpy())
    values = moments.drop("item_id").to_numpy()[np.searchsorted(moments["item_id"], item[measured])]
    firms, row, n = np.unique(firm[measured], return_inverse=True, return_counts=True)
    means = [np.bincount(row, column) / n for column in values.T]
    cv_variance = np.bincount(row, (values[:, 0] - means[0][row]) ** 2) / np.maximum(n - 1, 1)
    return firms, np.column_stack([*means, np.sqrt(cv_variance)])


def out_of_fold(features: Floats, label: Bools, fold: Ints, rng: Generator) -> Floats:
    """Each row's probability under an untuned forest grown on the other folds, which hold both classes."""
    folds = [fold == code for code in np.unique(fold)]
    seeds = rng.integers(2**32, size=len(folds))
    tasks = (delayed(_predict)(features, label, *task) for task in zip(folds, seeds, strict=True))
    probability = np.empty(len(label))
    for held_out, predicted in zip(folds, Parallel(prefer="threads")(tasks), strict=True):
        probability[held_out] = predicted
    return probability


def _predict(features: Floats, label: Bools, held_out: Bools, seed: int) -> Floats:
    from sklearn.ensemble import RandomForestClassifier

    rows = min(int(np.count_nonzero(~held_out)), MAX_ROWS_PER_TREE)
    forest = RandomForestClassifier(TREES, min_samples_leaf=MIN_LEAF, max_samples=rows, random_state=seed)
    return forest.fit(features[~held_out], label[~held_out]).predict_proba(features[held_out])[:, 1]
