"""A simulated procurement market as the Portal da Transparência's monthly zips."""

import zipfile
from pathlib import Path

import polars as pl

_CHECK_WEIGHTS = (6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2)


def with_cnpjs(rows: pl.DataFrame) -> pl.DataFrame:
    """Any frame of a simulated market, with a made-up CNPJ that passes the check in place of each firm."""
    firms = rows["firm"].unique()
    return rows.with_columns(pl.col("firm").replace_strict(firms, [_cnpj(int(firm[1:])) for firm in firms]))


def _cnpj(number: int) -> str:
    cnpj = f"{number * 7_654_321 % 10**8:08d}0001"
    for weights in (_CHECK_WEIGHTS[1:], _CHECK_WEIGHTS):
        cnpj += str(
            sum(weight * int(digit) for weight, digit in zip(weights, cnpj, strict=True)) * 10 % 11 % 10
        )
    return cnpj


def write_months(folder: Path, tenders: pl.DataFrame, *, srp_code: str = "9999") -> list[Path]:
    """One zip per month of `with_cnpjs(market.tenders)`. Older downloads have -99 as the `srp_code`."""
    unit = (pl.col("buyer").str.slice(1).cast(pl.Int32) + 150_000).cast(pl.String)
    year, is_auction = pl.col("date").dt.year(), pl.col("modality") == "auction"
    serial = pl.col("tender").rank("dense").over("buyer", year).cast(pl.String).str.zfill(5)
    number = serial + year.cast(pl.String)
    rows = tenders.with_columns(unit=unit, number=number, month=pl.col("date").dt.strftime("%Y%m"))
    key = {
        "Número Licitação": pl.col("number"),
        "Código UG": pl.col("unit"),
        "Nome UG": "UNIDADE GESTORA SIMULADA " + pl.col("unit"),
        "Código Modalidade Compra": pl.when(is_auction).then(pl.lit(srp_code)).otherwise(pl.lit("5")),
        "Modalidade Compra": pl.when(is_auction)
        .then(pl.lit("Pregão - Registro de Preço"))
        .otherwise(pl.lit("Pregão")),
        "Número Processo": pl.concat_str("unit", pl.lit("00"), "number"),
    }
    organ = {"Código Órgão": pl.lit("26000"), "Nome Órgão": pl.lit("Órgão Federal Simulado")}
    results = key | {"Objeto": pl.lit("Objeto: aquisição simulada; entrega única")} | organ
    results["Data Resultado Compra"] = pl.col("date").dt.strftime("%d/%m/%Y")
    participants = {
        **key,
        **organ,
        "Código Item Compra": pl.concat_str("unit", pl.lit("05"), "number", pl.col("item").str.zfill(5)),
        "Descrição Item Compra": "MATERIAL SIMULADO " + pl.col("item_code"),
        "Código Participante": pl.col("firm"),
        "Nome Participante": pl.format("COMÉRCIO SIMULADO {} LTDA", pl.col("firm").str.head(8)),
        "Flag Vencedor": pl.when("won").then(pl.lit("SIM")).otherwise(pl.lit("NÃO")),
    }
    paths = []
    for (month,), of_month in sorted(rows.partition_by("month", as_dict=True).items()):
        paths.append(folder / f"{month}_Licitacoes.zip")
        with zipfile.ZipFile(paths[-1], "w") as archive:
            _write(archive, f"{month}_Licitação.csv", of_month.select(**results).unique(maintain_order=True))
            _write(archive, f"{month}_ParticipantesLicitação.csv", of_month.select(**participants))
    return paths


def _write(archive: zipfile.ZipFile, name: str, rows: pl.DataFrame) -> None:
    text = rows.write_csv(separator=";", quote_style="always", line_terminator="\r\n")
    archive.writestr(zipfile.ZipInfo(name), text.encode("latin-1"), zipfile.ZIP_DEFLATED)
