"""What the procurement audits start from: the market, and each screen on its candidates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints
from analytics.audits.audit import CannotRun, Finding, Frames, MissingInput, Rows, TooFew
from analytics.screening.market import GRAINS, Entries, Market

BUILT_IN = "frequent_loser"
MIN_CLASS = 5
TOP = 500


@dataclass(frozen=True)
class Screen:
    """A screen on the candidates that it scores, in the order of `firm_id`."""

    name: str
    firms: Ints
    score: Floats
    label: Bools

    def where(self, rows: Bools) -> "Screen":
        return Screen(self.name, self.firms[rows], self.score[rows], self.label[rows])


def market_of(frames: Frames) -> Market:
    return frames.shared(_market)


def anchored_market(frames: Frames) -> Market:
    """The market, provided that an anchor bid in it."""
    market = market_of(frames)
    if market.is_anchor.any():
        return market
    if frames["anchors"].is_empty():
        raise MissingInput("there are no anchors (convicted firms); bring them with `bidaudit add anchors`")
    raise MissingInput("none of the anchors bid in this market; check that both files write firm ids alike")


def screens_of(frames: Frames) -> list[Screen]:
    """Every screen, in the order of their names."""
    return frames.shared(_screens)


def each_screen(
    frames: Frames, metric: str, audit: Callable[[Screen], Iterable[Finding | Rows]]
) -> Iterator[Finding | Rows]:
    """Audit each screen as the subject. One that cannot be judged says why under `metric`."""
    for screen in screens_of(frames):
        try:
            anchored_market(frames)
            for item in audit(screen):
                yield replace(item, subject=screen.name) if isinstance(item, Finding) else item
        except CannotRun as refusal:
            yield refusal.finding(metric, subject=screen.name)


def require_classes(label: Bools, among: str = "candidates") -> None:
    """Refuse a label with too few firms on either side to rank."""
    positives = np.count_nonzero(label)
    if min(positives, len(label) - positives) < MIN_CLASS:
        raise TooFew(
            f"{positives:,} of {len(label):,} {among} are cobidders, "
            f"and it takes at least {MIN_CLASS} that are and {MIN_CLASS} that are not"
        )


def _market(frames: Frames) -> Market:
    entries, items, firms = frames.require("entries"), frames["items"], frames["firms"]
    return Market(
        Entries(entries["item_id"].to_numpy(), entries["firm_id"].to_numpy(), items.height, firms.height),
        tenders_count=firms["tenders_count"].to_numpy(),
        wins=firms["wins"].to_numpy(),
        is_anchor=firms["is_anchor"].to_numpy(),
        is_frequent_loser=firms["is_frequent_loser"].to_numpy(),
        tender=items["tender_id"].to_numpy(),
        bidders=items["bidders"].to_numpy(),
        cells={grain: items[f"cell_{grain}"].to_numpy() for grain in GRAINS},
    )


def _screens(frames: Frames) -> list[Screen]:
    market, screens = market_of(frames), []
    for (name,), rows in frames["scores"].sort("screen", "firm_id").group_by("screen", maintain_order=True):
        scored = rows.filter(pl.col("score").is_finite(), pl.col("firm_id").is_not_null())
        firms = scored["firm_id"].to_numpy()
        screen = Screen(str(name), firms, scored["score"].to_numpy(), market.is_cobidder[firms])
        screens.append(screen.where(market.is_candidate[firms]))
    return screens
