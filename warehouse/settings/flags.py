"""Settings of the red flags, with Cardinal's defaults. A fence that is unset comes from the market's quartiles."""

from pydantic import Field

from warehouse.settings.section import Section


class FlagSettings(Section):
    unflagged_procedures: tuple[str, ...] = ()
    """Procedures that no red flag looks at: values of OCDS's `procurementMethodDetails`, or modalities."""
    unpriced_procedures: tuple[str, ...] = ()
    """Procedures in which price does not decide, and which R024, R028, R036 and R058 leave out."""
    r003_days: int = Field(default=15, ge=1)
    """R003: a submission period of fewer days is short."""
    r003_days_by_procedure: dict[str, int] = Field(default={})
    """R003: other minimums for single procedures, as in `{emergency = 5}`."""
    r003_modalities: tuple[str, ...] = ()
    """R003: the modalities to check. Empty checks all."""
    r018_modalities: tuple[str, ...] = ()
    """R018: the modalities in which one bid is too few. Empty takes those that are competitive."""
    r024_fence: float | None = Field(default=None, ge=0)
    """R024: the runner-up is close if it is at most this share above the winner."""
    r025_percentile: int = Field(default=75, ge=0, le=100)
    """R025: a firm is busy from this percentile of the firms' numbers of valid bids."""
    r025_fence: float | None = Field(default=None, ge=0, le=1)
    """R025: a busy firm is flagged if it wins at most this share of its bids."""
    r035_min_disqualified: int = Field(default=1, ge=1)
    """R035: how many rivals of the only valid bidder must be disqualified."""
    r038_fence: float | None = Field(default=None, gt=0, le=1)
    """R038: a firm or buyer is flagged if at least this share of its bids is disqualified."""
    r038_min_firm_bids: int = Field(default=2, ge=1)
    """R038: firms that submitted fewer bids are left out."""
    r038_min_buyer_bids: int = Field(default=2, ge=1)
    """R038: buyers that received fewer bids are left out."""
    r048_digits: int = Field(default=2, ge=1)
    """R048: how many leading characters of an item's code make its group."""
    r048_fence: int | None = Field(default=None, ge=2)
    """R048: a firm is flagged if it supplies at least this many groups."""
    r048_min_tenders: int = Field(default=20, ge=1)
    """R048: firms that won fewer tenders are left out."""
    r058_fence: float | None = Field(default=None, gt=0)
    """R058: the winner is heavily discounted if the runner-up is at least this share above it."""
