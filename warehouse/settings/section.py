"""What all sections of bidaudit.toml have in common."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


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

    @model_validator(mode="after")
    def _overrides_are_valid(self) -> Self:
        for market in self.markets:
            self.of(market)
        return self
