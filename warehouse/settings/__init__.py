"""The optional bidaudit.toml of a workspace."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from warehouse.errors import Refused
from warehouse.settings.auctions import AuctionSettings
from warehouse.settings.llm import LlmSettings
from warehouse.settings.mev import MevSettings
from warehouse.settings.procurement import ProcurementSettings
from warehouse.settings.section import PerMarket, Section
from warehouse.settings.update import UpdateSettings

Model = TypeVar("Model", bound=BaseModel)


class Settings(Section):
    memory_limit: str = Field(default="4GB", pattern=r"^\d+(\.\d+)? ?[MGT]i?B$")
    """What one DuckDB connection may hold before it spills to disk."""
    dask_scheduler: str | None = None
    """Address of a Dask scheduler whose workers share the workspace. Unset, work stays on this machine."""
    max_share_rejected: float = Field(default=0.05, ge=0, le=1)
    """A partition is held back if more than this share of one KIND's rows was rejected."""
    mask_cpfs: bool = True
    """Hide natural persons' tax numbers in reports, exports, logs and the UI."""

    mev: MevSettings = Field(default_factory=MevSettings)
    update: UpdateSettings = Field(default_factory=UpdateSettings)
    procurement: ProcurementSettings = Field(default_factory=ProcurementSettings)
    llm: LlmSettings = Field(default_factory=LlmSettings)
    auctions: AuctionSettings = Field(default_factory=AuctionSettings)

    def params(self, domain: str, market: str) -> dict[str, Any]:
        """A domain's section as it holds for one market."""
        section = getattr(self, domain)
        if isinstance(section, PerMarket):
            section = section.of(market)
        shared = {"max_share_rejected": self.max_share_rejected}
        return shared | section.model_dump(mode="json", exclude={"markets"})


def parse_toml(model: type[Model], content: bytes, path: Path, **defaults: Any) -> Model:
    try:
        return model.model_validate(defaults | tomllib.loads(content.decode("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refused(f"{path} is not valid TOML in UTF-8: {error}") from None
    except ValidationError as error:
        raise Refused(f"{path} cannot be used:\n{_explain(error)}") from None


def _explain(error: ValidationError) -> str:
    """One line per fault, without the offending value, which may hold a key."""
    faults = error.errors()
    unknown = "no such setting"
    return "\n".join(
        f"  {'.'.join(map(str, f['loc']))}: {unknown if f['type'] == 'extra_forbidden' else f['msg']}"
        for f in faults
    )
