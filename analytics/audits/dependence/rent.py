"""The rent table: what coalitions could take unseen, and what the strongest bloc's coupling is worth."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, MissingInput, Params, TooFew
from analytics.audits.dependence.concentration import ranked_operators, rounds_led
from analytics.audits.dependence.floors import strongest_bloc
from analytics.audits.dependence.inputs import BIDS, bids_of, reference_of
from analytics.audits.dependence.operators import coalition_name, floors_of, operators_of
from analytics.dependence.rent import Auctions

COALITION_SIZES = (2, 3, 5)


def _rent(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    floors = floors_of(frames, params)
    names, panel = bids_of(frames, params)
    residuals = reference_of(frames, params).own_residuals()
    auctions = Auctions(panel, residuals, params["log_bids"], params["lowest_wins"])
    operator = operators_of(frames, names)["operator"]

    def priced(metric: str, coalition: list[str], couplings: dict[str, float]) -> Iterator[Finding]:
        subject = coalition_name(coalition)
        members = [np.flatnonzero((operator == name).to_numpy()) for name in sorted(coalition)]
        rent = auctions.rent(members, [max(coupling, 0) for coupling in couplings.values()], rng)
        if not rent.rounds:
            yield TooFew("these operators never bid in the same round").finding(metric, subject=subject)
            return
        for variant, share in zip(couplings, rent.shares, strict=True):
            yield Finding(metric, share, variant, subject, n=len(coalition))

    at_the_floor = {"default": floors.cleaned, "uncleaned": floors.uncleaned}
    if named := sorted(set(params["coalition"])):
        if unknown := [name for name in named if name not in operator]:
            absent = MissingInput(f'the coalition setting names "{unknown[0]}", which did not bid')
            yield absent.finding("coalition_rent_share", subject=coalition_name(named))
        else:
            yield from priced("coalition_rent_share", named, at_the_floor)
    if bloc := strongest_bloc(frames):
        yield from priced("bloc_rent_share", bloc.operators, {"default": bloc.correlation})

    led = rounds_led(frames)
    leading = ranked_operators(led.with_columns(operators_of(frames, led["bidder"])["operator"]))["operator"]
    if len(leading) < COALITION_SIZES[0]:
        raise TooFew("one operator leads every round")
    for size in COALITION_SIZES:
        if size <= len(leading):
            yield from priced("rent_share", leading.head(size).to_list(), at_the_floor)


RENT = Audit("rent", "rent_share", BIDS, _rent)
