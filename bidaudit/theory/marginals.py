"""What one bidder's history can and cannot show: the construction, audit power and the process law."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from numpy.random import Generator
from scipy import stats

from analytics.arrays import Floats
from analytics.dependence.pairs import ALPHA, fisher_critical
from analytics.dependence.scores import correlation_at
from analytics.theory.construction import member_noise
from analytics.theory.power import audit_power
from analytics.theory.process import process_law
from bidaudit.theory import published
from bidaudit.theory.sheet import Row, Sheet, sheet
from warehouse.errors import Refused


def marginal_named(text: str) -> Any:
    """A continuous distribution of scipy.stats, written as `expon` or `beta:2,5`."""
    name, _, arguments = text.partition(":")
    family = getattr(stats, name, None)
    if not isinstance(family, stats.rv_continuous):
        raise Refused(f'"{name}" is not a continuous distribution of scipy.stats. Try expon or beta:2,5.')
    try:
        law = family(*map(float, filter(None, arguments.split(","))))
    except (TypeError, ValueError):
        law = None
    if law is None or math.isnan(law.median()):
        raise Refused(
            f"{name} takes valid numbers for: {family.shapes or 'loc, scale'}. Write them as in beta:2,5."
        )
    return law


def construction(
    law: Any, key: str, couplings: Sequence[float], rounds: int, rng: Generator
) -> tuple[Sheet, dict[float, list[Floats]]]:
    """The table, and two members' series at each coupling."""
    series = {
        coupling: [member_noise(key, range(rounds), coupling, law.ppf, own) for own in rng.spawn(2)]
        for coupling in couplings
    }
    rows = (
        Row(
            {"coupling": coupling},
            {
                "ks_p_first": stats.kstest(first, law.cdf).pvalue,
                "ks_p_second": stats.kstest(second, law.cdf).pvalue,
                "rank_correlation": stats.spearmanr(first, second).statistic,
                "in_theory": 6 / math.pi * math.asin(coupling / 2),
                "mean_bid": (first.mean() + second.mean()) / 2,
                "mean_highest": first.clip(second).mean(),
            },
        )
        for coupling, (first, second) in series.items()
    )
    note = (
        "Each member knows only the key and the round's number. Its own law passes a Kolmogorov-Smirnov "
        "test as often as an honest one, while the higher of the two bids falls with the coupling."
    )
    return sheet("Two members coupled by a key (Lemma 1)", rows, note), series


def power(
    couplings: Sequence[float], lengths: Sequence[int], bidders: int, trials: int, rng: Generator
) -> list[Sheet]:
    critical = fisher_critical(math.comb(bidders, 2)).family
    rates, resolutions = [], []
    for rounds in lengths:
        least = float(correlation_at(critical, rounds))
        found = audit_power([*couplings, least], rounds, threshold=least, size=ALPHA, trials=trials, rng=rng)
        rates += [
            Row(
                {"rounds": rounds, "coupling": coupling},
                {"marginal_battery": marginal, "pairwise_test": pairwise},
                published.POWER.get((rounds, coupling), ()),
            )
            for coupling, marginal, pairwise in zip(couplings, *found, strict=False)
        ]
        values = {"coupling": least, "times_root_rounds": least * rounds**0.5, "power": found.pairwise[-1]}
        resolutions.append(Row({"rounds": rounds}, values, (None, published.RESOLUTION.get(bidders), 0.5)))
    by_chance = stats.binom.ppf(0.99, trials, ALPHA) / trials
    return [
        sheet(
            f"Rejection rates against two conspirators among {bidders} bidders (Figure 2)",
            rates,
            f"Both tests have size {ALPHA}. In {trials:,} trials, a test of that size shows up to "
            f"{by_chance:.3f} in 99 cases of 100.",
        ),
        sheet(
            "The weakest coupling that the pairwise test resolves",
            resolutions,
            "It is the test's threshold, corrected over all pairs; the power there is simulated.",
        ),
    ]


def process(cases: Iterable[tuple[float, float]], rounds: int, rng: Generator) -> Sheet:
    rows = (
        Row(
            {"coupling": coupling, "persistence": persistence},
            process_law(coupling, persistence, rounds=rounds, rng=rng)._asdict(),
            published.PROCESS.get((coupling, persistence), ()),
        )
        for coupling, persistence in cases
    )
    note = (
        f"An honest series keeps its autocorrelations within {1.96 / rounds**0.5:.4f} of 0 in 19 cases of 20, "
        "and its Kolmogorov-Smirnov p is uniform, so those figures match the paper's in law only."
    )
    return sheet("One member's own series, with an exponential marginal (Table 4)", rows, note)
