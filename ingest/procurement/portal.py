"""The monthly tender files of Brazil's Portal da Transparência."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import PurePosixPath

import polars as pl

from ingest.source import Batch, Edition, Source
from ingest.table import BOOLEAN, DATE, IDENTIFIER, TEXT, Conventions, Role, has_columns, kept_in, read_table
from ingest.table.packing import members
from warehouse.errors import Refused
from warehouse.tables.procurement import TENDERS

_KEY = (
    Role("number", IDENTIFIER, aliases=("Número Licitação",)),
    Role("buyer", IDENTIFIER, aliases=("Código UG",)),
    Role("modality_code", IDENTIFIER, aliases=("Código Modalidade Compra", "Código Modalidade de Compra")),
)
_DATES = (*_KEY, Role("date", DATE, aliases=("Data Resultado Compra",)))
_PARTICIPANTS = (
    *_KEY,
    Role("modality", TEXT, required=False, aliases=("Modalidade Compra", "Modalidade de Compra")),
    Role("item", IDENTIFIER, required=False, aliases=("Código Item Compra",)),
    Role("description", TEXT, required=False, aliases=("Descrição Item Compra",)),
    Role("firm", IDENTIFIER, aliases=("Código Participante", "CNPJ Participante")),
    Role("firm_name", TEXT, required=False, aliases=("Nome Participante",)),
    Role("won", BOOLEAN, aliases=("Flag Vencedor",)),
)

# Zip tools garble the accents in the members' names, so only what comes before them is matched.
_MEMBER = re.compile(r"(?:^|/)\d{6}_(ParticipantesLicita|ItemLicita|Licita|Empenhos)[^/]*\.csv$")
_WHOLE_MONTH = re.compile(r"(20\d\d)(0[1-9]|1[0-2])_ParticipantesLicita[^ ._-]*\.csv")

# Pregão with price registration is -99 in older downloads and 9999 in newer ones.
_TENDER = pl.concat_str(
    pl.col("buyer").str.zfill(6),
    pl.when(modality_code="-99").then(pl.lit("9999")).otherwise("modality_code"),
    pl.col("number").str.zfill(9),
    separator="-",
)


def edition_of(month: date) -> str:
    return f"portal:{month:%Y-%m}"


def recognises(source: Source) -> bool:
    if "tender" in source.roles:
        return False
    return bool(_members(source)) or has_columns(source.path, ("Número Licitação", "Código UG"))


def read(source: Source) -> Iterator[Batch]:
    """Only participants that keep their published name are a month's edition: others may be an excerpt."""
    found = _members(source)
    member = found.get("ParticipantesLicita")
    if not member and (found or not has_columns(source.path, ["Flag Vencedor"])):
        raise Refused(
            f"{source.path.name} lists tenders or their winners, but not who else took part, and only losing "
            "bids show which firms always lose.\nAdd the month's whole zip, which holds ParticipantesLicitação."
        )
    named = _WHOLE_MONTH.fullmatch(PurePosixPath(member or source.path.name).name)
    month = date(int(named[1]), int(named[2]), 1) if named else None
    if month:
        yield Edition(edition_of(month))
    conform = partial(_conform, dates=_dates(source, found.get("Licita")), month=month)
    yield from kept_in(TENDERS, read_table(source, _PARTICIPANTS, conventions=_in_zip(member)), conform)


def _members(source: Source) -> dict[str, str]:
    named = [(match[1], name) for name in members(source.path) if (match := _MEMBER.search(name))]
    if len(dict(named)) < len(named):
        raise Refused(f"{source.path.name} holds several months.\nAdd each month's own zip.")
    return dict(named)


def _in_zip(member: str | None) -> Conventions:
    """Latin-1 gives every byte a meaning, so a stray one in a description cannot stop a month."""
    return Conventions(member, "latin-1", ";", dates="day-first") if member else Conventions()


def _dates(source: Source, member: str | None) -> pl.DataFrame:
    """The day of each tender's result, which the participants' file lacks."""
    batches = read_table(source, _DATES, conventions=_in_zip(member)) if member else ()
    dated = [rows.select("date", tender=_TENDER) for rows in batches if isinstance(rows, pl.DataFrame)]
    none = pl.DataFrame(schema={"date": pl.Date, "tender": pl.String})
    return pl.concat([none, *dated]).group_by("tender").agg(pl.min("date"))


def _conform(rows: pl.DataFrame, dates: pl.DataFrame, month: date | None) -> pl.DataFrame:
    """An item without a code is told from the tender's other items by its description."""
    rows = rows.with_columns(
        tender=_TENDER,
        buyer=pl.col("buyer").str.zfill(6),
        item=pl.when(pl.col("item") != "0").then("item").otherwise("description"),
    )
    return (
        rows.drop("number", "modality_code", "description")
        .join(dates, on="tender", how="left", maintain_order="left")
        .with_columns(pl.col("date").fill_null(pl.lit(month, pl.Date)))
    )
