"""Simulated language-model agents, with a planted coupling between the deployments of each model."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.dependence.copula import coupled_normals

FEATURES = ("size", "volatility", "urgency", "complexity", "competing_bidders", "quoted_spread")
DECLINING = {0.0: 0.07, 0.3: 0.05, 0.6: 0.02, 1.0: 0.0, 1.4: 0.0}


@dataclass(frozen=True)
class Design:
    """The defaults are the paper's design. Models beyond the number of developers share a developer."""

    models: int = 20
    developers: int = 19
    prompts: int = 3
    rounds: int = 200
    coupling: Mapping[float, float] = field(default_factory=DECLINING.copy)
    """Correlation between the unexplained bids of one model's deployments, at each temperature."""


def simulate_agents(rng: Generator, design: Design) -> pl.DataFrame:
    """One row per model, prompt, temperature and round, with the order's features and the bid.

    All agents see the same orders. A bid is linear in the features, with loadings that are partly common
    and partly the model's, plus one curve that all models share: auditors A and B each mistake some of this
    for coupling, and C does not. The noise grows with the temperature.
    """
    orders = rng.uniform(0, 1, (design.rounds, len(FEATURES))).round(3)
    scaled = (orders - 0.5) * np.sqrt(12)
    common = 60 + 1.2 * scaled[:, 0] * scaled[:, 1]
    index, bids = [], []
    for model in range(design.models):
        developer = f"developer-{model % design.developers + 1:02}"
        loadings = np.array([4, -3, 0.8, -0.8, 0.5, -0.5]) + rng.normal(0, 0.7, len(FEATURES))
        explained = (common + scaled @ loadings)[:, None] + rng.normal(0, 2, design.prompts)
        for temperature, coupling in design.coupling.items():
            shared, own = rng.standard_normal(design.rounds), rng.standard_normal(explained.shape)
            bids.append((explained + (6 + 3 * temperature) * coupled_normals(shared, own, coupling)).T)
            index += [
                (f"{developer}/model-{model + 1:02}", developer, f"prompt-{prompt + 1}", float(temperature))
                for prompt in range(design.prompts)
            ]

    series = pl.DataFrame(index, schema=["model", "developer", "prompt", "temperature"], orient="row")
    rounds = pl.DataFrame(orders, schema=FEATURES).with_row_index("round", 1).cast({"round": pl.Int64})
    bid = pl.Series("bid", np.concatenate(bids).ravel().clip(0).round(2))
    return series.join(rounds, how="cross", maintain_order="left_right").with_columns(bid)
