"""Running the default claims over the library of simulated markets."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed

from analytics.calibration.claim import Claim, Said
from analytics.calibration.market import MarketRecipe
from analytics.calibration.rates import Rate
from bidaudit.calibration.quick_run import quick_run


def calibrate(
    claims: Sequence[Claim],
    markets: Sequence[MarketRecipe],
    seeds: Sequence[int],
    *,
    rounds: int | None = None,
    jobs: int = 1,
) -> Iterator[Rate]:
    """The rate of each claim in each market that it is tried on. The claims share each draw and its audits."""
    with Parallel(jobs) as parallel:
        for market in markets:
            if tried := [claim for claim in claims if market.family in claim.families]:
                draws = parallel(delayed(_draw)(tried, market, seed, rounds) for seed in seeds)
                for claim, of_claim in zip(tried, zip(*draws, strict=True), strict=True):
                    yield Rate(claim, market, of_claim)


def _draw(
    claims: Sequence[Claim], market: MarketRecipe, seed: int, rounds: int | None
) -> list[tuple[Said, frozenset[str]]]:
    sample = market.sample(seed, rounds)
    # An audit's random draws follow from the market's name, so each seed has a name of its own.
    with quick_run(f"{market.name}-{seed}", sample) as run:
        return [(claim.read(run.output(claim.steps)), sample.members) for claim in claims]
