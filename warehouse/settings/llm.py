"""The `[llm]` section."""

from pydantic import Field

from warehouse.settings.section import PerMarket


class LlmSettings(PerMarket):
    features: tuple[str, ...] = ()
    """The order features that auditors B, C and D see. Unset, they see all of them."""
    auditor_a_features: tuple[str, ...] = ()
    """The features that auditor A sees. Unset: size and volatility, or else the first two by name."""
    max_failure_rate: float = Field(default=0.05, ge=0, le=1)
    """An agent is left out at a temperature where a larger share of its replies holds no bid."""
    min_overlap: int = Field(default=30, ge=5)
    """Rounds that two agents must share at one temperature before their correlation is scored."""
    log_bids: bool = False
    """The dependence audit correlates the logarithms of bids. The auditor ladder always uses levels."""
