"""The extract of São Paulo's Bolsa Eletrônica de Compras."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ingest.procurement.roles import ROLES
from ingest.source import Batch, Source
from ingest.table import BOOLEAN, Conventions, Role, has_columns, kept_in, read_table
from warehouse.tables.procurement import TENDERS

_COLUMNS = {
    "tender": "Numero da OC",
    "item": "Código Item",
    "firm": "Código Fornecedor",
    "won": "Flag Vencedor",
    "date": "Mês Ano Encerramento",
    "price": "Valor Unitário Proposta",
    "reference_price": "Valor Unitário Referência",
    "modality": "Descrição Procedimento Compra",
}
_DETAILS = ("buyer", "item_code", "item_group", "firm_name", "anchor", "collusive")


def recognises(source: Source) -> bool:
    return has_columns(source.path, (_COLUMNS[role] for role in ("tender", "item", "firm")))


def read(source: Source) -> Iterator[Batch]:
    """An order's number starts with its buyer. An item code's first digits are no product group."""
    roles = [_as_in_the_extract(role) for role in ROLES if role.name in (*_COLUMNS, *_DETAILS)]
    implied = {
        "buyer": pl.coalesce("buyer", pl.col("tender").str.head(11)),
        "item_code": pl.coalesce("item_code", "item"),
        "layout": pl.lit("bec"),
    }
    batches = read_table(source, roles, conventions=Conventions(decimal="comma", names="exact"))
    return kept_in(TENDERS, batches, lambda rows: rows.with_columns(**implied))


def _as_in_the_extract(role: Role) -> Role:
    return replace(
        role,
        type=BOOLEAN if role.name == "won" else role.type,
        required=role.name in ("tender", "firm", "won"),
        aliases=(_COLUMNS[role.name],) if role.name in _COLUMNS else (),
    )
