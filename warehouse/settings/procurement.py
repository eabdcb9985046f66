"""The `[procurement]` section."""

from typing import Literal

from pydantic import Field, SecretStr

from warehouse.settings.dependence import DependenceSettings
from warehouse.settings.flags import FlagSettings
from warehouse.settings.ocds import OcdsSettings
from warehouse.settings.section import PerMarket
from warehouse.settings.update import Url

_PORTAL = "https://dadosabertos-download.cgu.gov.br/PortalDaTransparencia/saida/licitacoes"


class ProcurementSettings(PerMarket, DependenceSettings, FlagSettings, OcdsSettings):
    lowest_wins: bool = True
    """The lowest bid wins, as in a tender."""
    cnpj_rules: bool | None = None
    """Clean firm ids as CNPJs and CPFs. Unset, this holds for Brazilian layouts and where most ids are CNPJs."""
    firm_grain: Literal["establishment", "raiz"] = "establishment"
    """Count each establishment as a firm, or each legal entity (the CNPJ's first 8 characters)."""
    modalities: tuple[str, ...] = ()
    """Keep only the tenders of these modalities, spelt as in the data. Empty keeps all."""
    cut_year: int | None = None
    """Last year of the training window in the timing audits. Unset, it falls at 70% of the years."""
    excluded_cases: tuple[str, ...] = ()
    """Cases whose firms are not taken as anchors."""

    # Left out of the parameters, so that changing them makes no audit stale.
    portal_url: Url = Field(default=SecretStr(_PORTAL), exclude=True)
    """The folder of the Portal da Transparência's monthly zips."""
    portal_pause_s: float = Field(default=35, ge=0, exclude=True)
    """The least time between two requests to the Portal, which blocks bursts."""
