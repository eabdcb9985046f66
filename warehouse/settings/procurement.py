"""The `[procurement]` section."""

from typing import Literal

from warehouse.settings.dependence import DependenceSettings
from warehouse.settings.section import PerMarket


class ProcurementSettings(PerMarket, DependenceSettings):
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
