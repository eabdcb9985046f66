"""One conclusion per screen: signal beyond opportunity, none, or too little data (with section 14.3)."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Bools, Floats
from analytics.audits.audit import Audit, CannotRun, Finding, Frames, Params, Rows, TooFew
from analytics.audits.procurement.inputs import (
    EXPOSED,
    Screen,
    anchored_market,
    market_of,
    null_finding,
    require_classes,
    screens_of,
)
from analytics.audits.procurement.opportunity import within_finding
from analytics.screening.chance import Chance, Power, detectable_auc, habits_of
from analytics.screening.market import Market
from analytics.screening.shuffle import Shuffle, shuffle_of

SHUFFLES = 1_999
MIN_MOVABLE = 10
PLANTED_AUCS = (0.5, 0.52, 0.55, 0.6, 0.65, 0.7, 0.8, 0.9)
MAIN_PLANTED_AUC = 0.6
PLANTED_SCREENS = 100
POWER_SHUFFLES = 399


class Trial:
    """A market's shuffles, drawn once, and its power curve for each set of firms that a screen scores."""

    def __init__(self, market: Market, rng: Generator) -> None:
        self._market = market
        self._shuffling, self._planting = rng.spawn(2)
        self._curves: dict[bytes, list[Power]] = {}

    @cached_property
    def shuffle(self) -> Shuffle:
        return shuffle_of(self._market)

    @cached_property
    def _labels(self) -> Bools:
        return self.shuffle.labels(SHUFFLES, self._shuffling)

    @cached_property
    def _habits(self) -> Floats:
        return habits_of(self._market)

    def chance(self, screen: Screen) -> Chance:
        """What chance gives among the exposed firms that the screen scores."""
        exposed, stratum = screen.exposed(self._market)
        if self.shuffle.movable < MIN_MOVABLE:
            raise TooFew(
                f"anchors can be moved to a like tender (same cell, about as many bidders) "
                f"from only {self.shuffle.movable} of theirs, and it takes {MIN_MOVABLE}"
            )
        shuffled = self._labels.take(np.searchsorted(self.shuffle.firms, exposed.firms), axis=1)
        return Chance(exposed.label, shuffled, stratum, self._habits[:, exposed.firms])

    def power(self, screen: Screen, chance: Chance) -> list[Power]:
        key = screen.firms.tobytes()
        if key not in self._curves:
            rng = deepcopy(self._planting)
            self._curves[key] = [
                chance.power(auc, screens=PLANTED_SCREENS, draws=POWER_SHUFFLES, rng=rng)
                for auc in PLANTED_AUCS
            ]
        return self._curves[key]


def _conclusions(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    trial = Trial(market_of(frames), rng)
    for screen in screens_of(frames):
        try:
            items = list(_conclude(anchored_market(frames), screen, trial))
        except CannotRun as refusal:
            items = [refusal.finding("within_stratum_auc"), refusal.finding("conclusion")]
        for item in items:
            yield replace(item, subject=screen.name) if isinstance(item, Finding) else item


def _conclude(market: Market, screen: Screen, trial: Trial) -> Iterator[Finding | Rows]:
    exposed, stratum = screen.exposed(market)
    require_classes(exposed.label, EXPOSED)
    if np.intersect1d(stratum[exposed.label], stratum[~exposed.label]).size == 0:
        raise TooFew("no cobidder has a firm of like exposure to be compared with")
    within = within_finding("within_stratum_auc", screen.score, screen.label, market.exposure[screen.firms])
    try:
        chance = trial.chance(screen)
    except TooFew as refusal:
        yield from (within, refusal.finding("conclusion"))
        return

    (verdict,) = chance.judge(exposed.score[None, :])
    test = verdict.test
    yield replace(within, p_value=test.p_value)
    yield null_finding("chance_auc", test.null)
    yield Finding("crowding_allowance", verdict.allowance)
    yield Finding("null_widening", chance.widening)
    yield Finding("movable_lots", trial.shuffle.movable)
    draws = pl.DataFrame({"screen": screen.name, "draw": np.arange(1, SHUFFLES + 1), "auc": test.null})
    yield Rows("audits.screen_nulls", draws)

    curve = trial.power(screen, chance)
    yield from _power_findings(curve)
    detectable = detectable_auc(curve)
    blind = TooFew(f"even a screen with an AUC of {PLANTED_AUCS[-1]} among like firms would often be missed")
    yield blind.finding("detectable_auc") if detectable is None else Finding("detectable_auc", detectable)
    if verdict.has_signal or detectable is not None:
        yield Finding("conclusion", float(verdict.has_signal), p_value=test.p_value, n=within.n)
    else:
        yield blind.finding("conclusion")


def _power_findings(curve: list[Power]) -> Iterator[Finding]:
    yield Finding("test_size", curve[0].found, n=PLANTED_SCREENS)
    for point in curve[1:]:
        variant = "default" if point.planted == MAIN_PLANTED_AUC else f"auc={point.planted}"
        yield Finding("test_power", point.found, variant, n=PLANTED_SCREENS)
        yield Finding("realised_auc", point.realised, variant, n=PLANTED_SCREENS)


CONCLUSION = Audit("conclusion", "conclusion", {"entries": ()}, _conclusions)
