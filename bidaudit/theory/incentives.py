"""What a coupling earns, and what it leaves on the table: surplus, best responses and regret."""

from collections.abc import Iterable, Iterator, Sequence

from numpy.random import Generator

from analytics.theory.auction import Auction
from analytics.theory.regret import INTERIOR_VALUES, best_response, iterated_loadings, swap_regret
from analytics.theory.surplus import against_fixed_bid, coalition_surplus
from bidaudit.theory import published
from bidaudit.theory.sheet import Row, Sheet, sheet

STEPS = 6
BIDDING = "With M bidders, each bids v (M - 1) / M + sigma * eps, where eps is standard normal."


def surplus(auctions: Iterable[Auction], coupling: float, draws: int, rng: Generator) -> Sheet:
    def row(auction: Auction) -> Row:
        before, after = coalition_surplus(auction, coupling, draws=draws, rng=rng)
        values = {
            "coalition_gain": after.surplus - before.surplus,
            "seller_gain": after.revenue - before.revenue,
            "wins_before": before.win_rate,
            "wins_after": after.win_rate,
        }
        paper = published.SURPLUS.get(auction, ()) if coupling == published.SURPLUS_COUPLING else ()
        return Row(
            {name: getattr(auction, name) for name in ("members", "outsiders", "sigma")}, values, paper
        )

    title = f"Coupling at {coupling:g} against none, on the same draws (Table 3)"
    return sheet(title, map(row, auctions), f"Values are uniform. {BIDDING}")


def counter_example(outside_bid: float, coupling: float, draws: int, rng: Generator) -> Sheet:
    outcomes = against_fixed_bid(outside_bid, coupling, draws=draws, rng=rng)
    rows = (
        Row({"coupling": rho}, outcome._asdict(), published.FIXED_BID.get((outside_bid, rho), ()))
        for rho, outcome in zip((0.0, coupling), outcomes, strict=True)
    )
    title = f"The counter-example: an outsider who always bids {outside_bid:g} (Appendix B)"
    return sheet(title, rows, "Two members of value 1 bid uniformly on 0 to 1.")


def best_responses(sigma: float, couplings: Sequence[float], draws: int, rng: Generator) -> list[Sheet]:
    drawn = Auction(2, 0, sigma).draw(draws, rng)
    responses, iterates = [], []
    for coupling in couplings:
        values = best_response(drawn, sigma, coupling)._asdict() | {"loading_in_theory": coupling / 2}
        responses.append(
            Row({"coupling": coupling}, values, published.BEST_RESPONSE.get((sigma, coupling), ()))
        )
        loadings = iterated_loadings(drawn, sigma, coupling, STEPS)
        steps = {f"step_{step}": loading for step, loading in enumerate(loadings, 1)}
        iterates.append(Row({"coupling": coupling}, steps, published.ITERATES.get((sigma, coupling), ())))
    low, high = INTERIOR_VALUES
    assumed = (
        f"Two bidders bid v / 2 + loading * sigma * eps, with sigma {sigma:g}; the construction loads 1. The "
        f"responder's value lies between {low} and {high}. The paper gives neither sigma nor that range."
    )
    return [
        sheet("The best response to a coupled rival (Appendix D.1)", responses, assumed),
        sheet("Best responses in turn (Appendix D.2)", iterates, "A loading of 0 is competitive bidding."),
    ]


def regret(
    cases: Iterable[tuple[Auction, int | None]], couplings: Sequence[float], draws: int, rng: Generator
) -> Sheet:
    def rows(auction: Auction, bins: int | None) -> Iterator[Row]:
        drawn = auction.draw(draws, rng)
        competitive = swap_regret(auction, drawn, 0, bins).held_out
        paper = dict(
            zip(published.REGRET_COUPLINGS, published.EXCESS_REGRET.get((auction, bins), ()), strict=False)
        )
        for coupling in couplings:
            excess = swap_regret(auction, drawn, coupling, bins).held_out - competitive
            yield Row(
                {**auction._asdict(), "bins": str(bins or "kNN"), "coupling": coupling},
                {"competitive": competitive, "excess": excess},
                (published.COMPETITIVE_REGRET.get((auction, bins)), paper.get(coupling)),
            )

    note = (
        f"{BIDDING} Values are Beta(shape, shape), uniform at 1. A swap sees the bidder's own bid alone. "
        "Where the paper gives no sigma or bins, ours are assumptions."
    )
    title = "Held-out swap regret of competitive bidding, and the excess under coupling (Table 5)"
    return sheet(title, (row for case in cases for row in rows(*case)), note)


def bin_sweep(draws: int, rng: Generator) -> Sheet:
    auction, coupling = published.SWEEP_AUCTION, published.SWEEP_COUPLING
    drawn = auction.draw(draws, rng)

    def row(bins: int) -> Row:
        competitive = swap_regret(auction, drawn, 0, bins)
        excess = swap_regret(auction, drawn, coupling, bins).held_out - competitive.held_out
        return Row({"bins": bins}, competitive._asdict() | {"excess": excess}, published.BIN_SWEEP[bins])

    note = f"Two bidders with sigma {auction.sigma}. We assume a coupling of {coupling} for the excess."
    return sheet("Regret in sample grows with the bins (Appendix D.3)", map(row, published.BIN_SWEEP), note)
