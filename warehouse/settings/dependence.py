"""Settings of the dependence audit, which every repeated auction shares."""

from typing import Literal

from pydantic import Field

from warehouse.settings.section import Section


class DependenceSettings(Section):
    min_overlap: int = Field(default=30, ge=5)
    """Rounds that two bidders must share before their correlation is scored."""
    timing_gap_s: Literal[0, 1, 2, 4] = 1
    """Two bidders co-submit when the median gap between their bids is at most this many seconds."""
    coalition: tuple[str, ...] = ()
    """Operators whose rent is priced, besides the 2, 3 and 5 that lead most often."""
    log_bids: bool = True
    """Correlate the logarithms of bids rather than their levels."""
    lowest_wins: bool = False
    """The lowest bid wins, as in a tender."""
