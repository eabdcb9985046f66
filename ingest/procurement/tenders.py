"""The `tenders` KIND: who entered each tender, and who won."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import polars as pl

from ingest.procurement import portal
from ingest.procurement.ocds import layout as ocds
from ingest.source import Batch, Kept, Layout, Source
from ingest.table import (
    BOOLEAN,
    DATE,
    IDENTIFIER,
    INTEGER,
    NUMBER,
    TEXT,
    Auction,
    Conventions,
    Role,
    has_columns,
    kept_in,
    read_table,
)
from warehouse.errors import Refused
from warehouse.tables.procurement import TENDERS

ROLES = (
    Role("tender", IDENTIFIER),
    Role("firm", IDENTIFIER, aliases=("cnpj",)),
    Role("won", BOOLEAN),
    Role("item", IDENTIFIER, required=False),
    Role("date", DATE, required=False),
    Role("buyer", IDENTIFIER, required=False),
    Role("item_code", IDENTIFIER, required=False),
    Role("item_group", IDENTIFIER, required=False),
    Role("price", NUMBER, required=False),
    Role("reference_price", NUMBER, required=False),
    Role("modality", replace(IDENTIFIER, merges=True), required=False),
    Role("firm_name", TEXT, required=False),
    Role("currency", TEXT, required=False),
    Role("bid", IDENTIFIER, required=False, aliases=("bid_id",), by_own_name=False),
    Role("status", TEXT, required=False),
    Role("rank", INTEGER, required=False, lenient=True),
    Role("opened", DATE, required=False, lenient=True),
    Role("deadline", DATE, required=False, lenient=True),
    Role("submitted", DATE, required=False, lenient=True),
    Role("anchor", BOOLEAN, required=False),
    Role("collusive", BOOLEAN, required=False),
)

_BEC_COLUMNS = {
    "tender": "Numero da OC",
    "item": "Código Item",
    "firm": "Código Fornecedor",
    "won": "Flag Vencedor",
    "date": "Mês Ano Encerramento",
    "price": "Valor Unitário Proposta",
    "reference_price": "Valor Unitário Referência",
    "modality": "Descrição Procedimento Compra",
}


def _read_table(source: Source) -> Iterator[Batch]:
    if "won" not in source.roles and has_columns(source.path, ["niFornecedor"]):
        raise _winners_only(source)
    return kept_in(
        TENDERS, read_table(source, ROLES, others="covariates", auction=Auction(("tender", "item"), "price"))
    )


def _is_bec(source: Source) -> bool:
    return has_columns(source.path, (_BEC_COLUMNS[role] for role in ("tender", "item", "firm")))


def _read_bec(source: Source) -> Iterator[Batch]:
    """An order's number starts with its buyer. An item code's first digits are no product group."""
    roles = [replace(r, aliases=(_BEC_COLUMNS[r.name],)) if r.name in _BEC_COLUMNS else r for r in ROLES]
    implied = {
        "buyer": pl.coalesce("buyer", pl.col("tender").str.head(11)),
        "item_code": pl.coalesce("item_code", "item"),
    }
    batches = read_table(source, roles, conventions=Conventions(decimal="comma", names="exact"))
    return kept_in(TENDERS, batches, lambda rows: rows.with_columns(**implied))


def _layout(
    name: str, recognises: Callable[[Source], bool], read: Callable[[Source], Iterable[Batch]]
) -> Layout:
    """A layout whose rows carry its name, and whose files must show someone losing."""

    def read_contests(source: Source) -> Iterator[Batch]:
        outcomes: set[bool] = set()
        for batch in read(source):
            if isinstance(batch, Kept) and batch.table is TENDERS:
                outcomes.update(batch.rows["won"].unique())
                batch = Kept(TENDERS, batch.rows.with_columns(layout=pl.lit(name)))
            yield batch
        if outcomes == {True}:
            raise _winners_only(source)

    return Layout(name, recognises, read_contests)


def _winners_only(source: Source) -> Refused:
    return Refused(
        f"{source.path.name} lists winners only, and only losing bids show which firms always lose.\n"
        "Add a file with every firm that entered. PNCP and compras.gov.br publish none."
    )


LAYOUTS = (
    _layout("ocds", ocds.recognises, ocds.read),
    _layout("portal", portal.recognises, portal.read),
    _layout("bec", _is_bec, _read_bec),
    _layout("table", lambda source: True, _read_table),
)
