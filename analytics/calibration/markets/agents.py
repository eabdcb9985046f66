"""Language models that bid for the same orders, each under three prompts and at three temperatures."""

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Floats
from analytics.calibration.market import Sample, Truth, market

MODELS, PROMPTS, ROUNDS = 8, 3, 200
TEMPERATURES = np.array([0, 0.5, 1])


class _Experiment:
    """A model's `policy` is what it would bid for each order if it had no noise."""

    def __init__(self, rng: Generator, rounds: int) -> None:
        self.rng = rng
        features = rng.random((3, rounds)).round(3)
        self.orders = pl.DataFrame(features.T, ["size", "urgency", "risk"], orient="row")
        self.size = features[0]
        self.policy = 50 + rng.normal([14, 9, -9], 3, (MODELS, 3)) @ features
        self.noise_sd: Floats = (1.5 + 3 * TEMPERATURES)[:, None, None]

    def by_model(self, low: float, high: float) -> Floats:
        return self.rng.uniform(low, high, (MODELS, 1))

    def bids(self, coupling: tuple[float, float, float] = (0, 0, 0)) -> Floats:
        """By model, temperature, prompt and round. `coupling` correlates one model's noise across prompts."""
        shape = (MODELS, len(TEMPERATURES), PROMPTS, self.orders.height)
        share = np.array(coupling)[:, None, None]
        shared, own = self.rng.standard_normal(shape)[:, :, :1], self.rng.standard_normal(shape)
        return self.policy[:, None, None] + self.noise_sd * (share**0.5 * shared + (1 - share) ** 0.5 * own)

    def sample(self, bids: Floats | None = None) -> Sample:
        bids = self.bids() if bids is None else bids
        model, temperature, prompt, order = np.indices(bids.shape).reshape(4, -1)
        table = self.orders[order].with_columns(
            model=pl.format("developer-{}/model", pl.Series(model)),
            developer=pl.format("developer-{}", pl.Series(model)),
            prompt=pl.format("prompt-{}", pl.Series(prompt)),
            temperature=TEMPERATURES[temperature],
            round=order + 1,
            bid=pl.Series(bids.ravel().round(2), nan_to_null=True),
        )
        return Sample({"llm-bids": table})


@market(rounds=ROUNDS)
def independent_agents(rng: Generator, rounds: int) -> Sample:
    """Eight models each weigh three features in their own way, with independent noise."""
    return _Experiment(rng, rounds).sample()


@market(rounds=ROUNDS)
def kinked_policies(rng: Generator, rounds: int) -> Sample:
    """Each model bids 6 more once an order passes a size of its own."""
    agents = _Experiment(rng, rounds)
    agents.policy += 6 * (agents.size > agents.by_model(0.2, 0.8))
    return agents.sample()


@market(rounds=ROUNDS)
def curved_policies(rng: Generator, rounds: int) -> Sample:
    """Each model follows its own power of a long-tailed feature, which no line fits."""
    agents, volume = _Experiment(rng, rounds), rng.lognormal(0, 1, rounds).round(3)
    agents.orders = agents.orders.with_columns(volume=volume)
    agents.policy += 8 * volume ** agents.by_model(0.1, 0.7)
    return agents.sample()


@market(rounds=ROUNDS)
def interacting_features(rng: Generator, rounds: int) -> Sample:
    """Each model has its own fear of orders that are both large and risky."""
    agents = _Experiment(rng, rounds)
    agents.policy -= agents.by_model(0, 25) * agents.size * agents.orders["risk"].to_numpy()
    return agents.sample()


@market(rounds=ROUNDS)
def named_mechanisms(rng: Generator, rounds: int) -> Sample:
    """Each model shades by its own amount in each kind of auction, which a column of text names."""
    agents, kind = _Experiment(rng, rounds), rng.integers(3, size=rounds)
    agents.orders = agents.orders.with_columns(
        mechanism=np.array(["first price", "second price", "all pay"])[kind]
    )
    agents.policy -= rng.uniform(0, 15, (MODELS, 3))[:, kind]
    return agents.sample()


@market(rounds=ROUNDS)
def round_bids(rng: Generator, rounds: int) -> Sample:
    """Bids are multiples of 5."""
    agents = _Experiment(rng, rounds)
    return agents.sample(5 * np.rint(agents.bids() / 5))


@market(rounds=ROUNDS)
def capped_bids(rng: Generator, rounds: int) -> Sample:
    """Each model never passes a limit of its own, at which its deployments often tie."""
    agents = _Experiment(rng, rounds)
    return agents.sample(np.minimum(agents.bids(), agents.by_model(57, 65)[..., None, None]))


@market(rounds=ROUNDS)
def erratic_agents(rng: Generator, rounds: int) -> Sample:
    """Noise grows with the order, one bid in 200 is ten times too high, and large orders are often refused."""
    agents = _Experiment(rng, rounds)
    agents.noise_sd = agents.noise_sd * (0.3 + 1.5 * agents.size)
    bids = agents.bids()
    bids *= np.where(rng.random(bids.shape) < 0.005, 10, 1)
    return agents.sample(np.where(rng.random(bids.shape) < 0.1 * agents.size, np.nan, bids))


@market(Truth.UNRECORDED_CAUSE, rounds=ROUNDS)
def unlisted_feature(rng: Generator, rounds: int) -> Sample:
    """Each model responds in its own way to something in the order that no column holds."""
    agents = _Experiment(rng, rounds)
    agents.policy += agents.by_model(-0.5, 2.5) * rng.standard_normal(rounds)
    return agents.sample()


@market(Truth.SHARED_NOISE, rounds=ROUNDS)
def coupled_agents(rng: Generator, rounds: int) -> Sample:
    """The noise of one model's deployments correlates at 0.15, at every temperature."""
    agents = _Experiment(rng, rounds)
    return agents.sample(agents.bids((0.15, 0.15, 0.15)))


@market(Truth.SHARED_NOISE | Truth.FADES_WITH_TEMPERATURE, rounds=ROUNDS)
def fading_coupling(rng: Generator, rounds: int) -> Sample:
    """It correlates at 0.6 at temperature 0, at 0.08 at 0.5, and not at all at 1."""
    agents = _Experiment(rng, rounds)
    return agents.sample(agents.bids((0.6, 0.08, 0)))


@market(Truth.ONE_PRICE, rounds=ROUNDS)
def one_price(rng: Generator, rounds: int) -> Sample:
    """Every agent bids 40, whatever the order."""
    agents = _Experiment(rng, rounds)
    return agents.sample(np.full_like(agents.bids(), 40))
