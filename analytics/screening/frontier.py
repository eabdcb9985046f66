"""The cost-recall frontier: open the bid files of the top of one ranking, then rerank them by another."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.metrics import Ranking
from analytics.screening.shortlist import chance_reached, is_tied, reranked

GATES = (25, 100, 250, 500, 1_000, 1_500, 2_000, 3_000, 5_000, 7_500)
SHORTLISTS = (25, 100, 250, 500, 1_000)


@dataclass(frozen=True)
class Files:
    """What looking into a firm opens: every bid row of each `item` that this `firm` entered."""

    item: Ints
    firm: Ints
    bid_rows: Floats

    def cost(self, in_gate: Floats) -> tuple[float, float]:
        """The expected items and bid rows opened. An item costs the same for one firm as for several."""
        certain, tied = (
            np.bincount(self.item[firms[self.firm]], minlength=len(self.bid_rows))
            for firms in (in_gate == 1, is_tied(in_gate))
        )
        opened = chance_reached(in_gate, certain, tied)
        return float(opened.sum()), float((opened * self.bid_rows).sum())


def frontier(gating: Ranking, label: Bools, files: Files, rerankings: Mapping[str, Ranking]) -> pl.DataFrame:
    """Recall and cost of each gate, as it is (`none`) and cut to each shortlist by each reranking."""
    pool, points = len(label), []
    _, all_bid_rows = files.cost(np.ones(pool))
    for gate in [gate for gate in GATES if gate < pool] + [pool]:
        in_gate = gating.in_top(gate)
        items, bid_rows = files.cost(in_gate)
        shortlists = {("none", gate): in_gate} | {
            (name, k): reranked(in_gate, ranking, k)
            for name, ranking in rerankings.items()
            for k in SHORTLISTS
            if k <= gate
        }
        for (name, k), kept in shortlists.items():
            found = kept[label].sum()
            points.append(
                {
                    "gate": gate,
                    "rerank_by": name,
                    "shortlist": k,
                    "recall": found / label.sum(),
                    "precision": found / k,
                    "items": items,
                    "bid_rows": bid_rows,
                    "firm_reduction": 1 - gate / pool,
                    "bid_row_reduction": 1 - bid_rows / all_bid_rows,
                }
            )
    return pl.DataFrame(points)
