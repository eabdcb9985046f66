"""What all sections of bidaudit.toml have in common."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator


class Section(BaseModel):
    """A misspelt name is an error, and each field's docstring is its documentation."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class PerMarket(Section):
    """A section whose values single markets may override."""

    markets: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Overrides for one market, as in `[procurement.markets.japan]`."""

    def of(self, market: str) -> Self:
        shared = self.model_dump(exclude={"markets"})
        return self.model_validate(shared | self.markets.get(market, {}))

    @field_validator("markets")
    @classmethod
    def _names_in_lower_case(cls, markets: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """`--market Timber` names the market timber, and so must a section."""
        lowered = {name.lower(): values for name, values in markets.items()}
        if len(lowered) < len(markets):
            raise ValueError("two sections name one market, since case does not count in its name")
        return lowered

    @model_validator(mode="after")
    def _overrides_are_valid(self) -> Self:
        for market in self.markets:
            self.of(market)
        return self
