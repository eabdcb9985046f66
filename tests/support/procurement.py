"""Source-like tender rows as the frames that procurement audits read, without the pipeline."""

import polars as pl

from analytics.audits.audit import Finding, Frames, Rows, run_audit
from analytics.findings.results import Result, Results
from warehouse.settings.procurement import ProcurementSettings

PARAMS = ProcurementSettings().model_dump(mode="json", exclude={"markets"}) | {
    "market": "simulated",
    "period_start": None,
    "period_end": None,
}
OPTIONAL_ROLES = {
    "item": pl.String,
    "date": pl.Date,
    "buyer": pl.String,
    "item_group": pl.String,
    "item_code": pl.String,
    "modality": pl.String,
    "price": pl.Float64,
    "reference_price": pl.Float64,
    "collusive": pl.Boolean,
}
ANCHOR_ROLES = {"firm": pl.String, "case": pl.String, "conduct_start": pl.Date, "conduct_end": pl.Date}


def frames_of(tenders, anchors=None, scores=None, **more):
    """`frames_of(*simulate_market(rng))`. Further frames, or replacements, go in by name."""
    return Frames((tables_of(tenders, anchors, scores) | more).__getitem__)


def tables_of(tenders, anchors=None, scores=None):
    anchors = _with_roles(pl.DataFrame(schema=ANCHOR_ROLES) if anchors is None else anchors, ANCHOR_ROLES)
    rows = _with_roles(tenders, OPTIONAL_ROLES).with_columns(year=pl.col("date").dt.year())
    rows = rows.with_columns(item_id=_id("tender", "item"), firm_id=_id("firm"))
    entries = (
        rows.group_by("item_id", "firm_id")
        .agg(pl.any("won"), pl.min("price"), bid_rows=pl.count("price").cast(pl.Int32))
        .sort("item_id", "firm_id")
    )
    firms = _firms(rows, anchors)
    ids = firms.select("firm", "firm_id")
    all_scores = firms.select(
        screen=pl.lit("frequent_loser"), firm_id="firm_id", score=pl.col("tenders_count").log1p()
    )
    item_scores = pl.DataFrame(schema={"screen": pl.String, "item_id": pl.Int32, "score": pl.Float64})
    if scores is not None and "tender" in scores:
        long = _long(scores, "tender")
        item_scores = long.join(rows.select("tender", "item_id").unique(), on="tender").select(
            item_scores.columns
        )
    elif scores is not None:
        long = _long(scores, "firm")
        long = long.join(ids, on="firm").select("screen", "firm_id", "score")
        all_scores = pl.concat([all_scores, long])
    return {
        "entries": entries,
        "items": _items(rows),
        "firms": firms,
        "anchors": anchors.join(ids, on="firm", how="left")
        .rename({"case": "case_id"})
        .sort("firm", "case_id"),
        "scores": all_scores.sort("screen", "firm_id"),
        "item_scores": item_scores.sort("screen", "item_id"),
    }


def run(audits, frames, seed=0, **params):
    """Findings by (metric, variant, subject), and detail rows by table."""
    findings, tables = {}, {}
    for audit in audits:
        for item in run_audit(audit, frames, PARAMS | params, seed):
            if isinstance(item, Finding):
                key = (item.metric, item.variant, item.subject)
                assert key not in findings, f"{key} is reported twice"
                findings[key] = item
            elif isinstance(item, Rows):
                tables.setdefault(item.table, []).append(item.frame)
    return findings, {name: pl.concat(parts) for name, parts in tables.items()}


def results_of(audits, frames):
    """The findings as sentences read them."""
    about = {"period_start": None, "period_end": None}
    rows = (Result(a.name, **about, **vars(row)) for a in audits for row in run([a], frames)[0].values())
    return Results("simulated", tuple(rows))


def _long(scores, key):
    long = scores.unpivot(index=key).drop_nulls()
    return long.select(key, screen="variable", score=pl.col("value").cast(pl.Float64))


def _with_roles(frame, roles):
    return frame.with_columns(pl.lit(None, t).alias(role) for role, t in roles.items() if role not in frame)


def _id(*columns):
    key = pl.struct(columns) if len(columns) > 1 else pl.col(columns)
    return key.rank("dense").cast(pl.Int32) - 1


def _items(rows):
    margins = ("tender", "date", "year", "buyer", "item_group", "item_code", "modality", "reference_price")
    items = rows.group_by("item_id").agg(
        pl.first(*margins, "collusive"),
        winning_price=pl.col("price").filter("won").min(),
        bidders=pl.n_unique("firm_id").cast(pl.Int32),
        bids=pl.n_unique("firm_id").cast(pl.Int32),
    )
    named = ("tender", "buyer", "item_group", "item_code")
    return (
        items.with_columns(
            *(_id(name).alias(f"{name}_id") for name in named),
            cell_coarse=_id("item_group", "year"),
            cell_medium=_id("item_group", "year", "buyer"),
            cell_strict=_id("item_group", "item_code", "year", "buyer"),
        )
        .drop(named)
        .sort("item_id")
    )


def _firms(rows, anchors):
    volume = pl.col("losses").filter("is_always_loser")
    spread = volume.quantile(0.75, "linear") - volume.quantile(0.25, "linear")
    return (
        rows.with_columns(is_awarded=pl.any("won").over("item_id"))
        .group_by("firm_id", "firm")
        .agg(
            tenders_count=pl.n_unique("item_id"),
            wins=pl.col("item_id").filter("won").n_unique(),
            losses=pl.col("item_id").filter("is_awarded").n_unique()
            - pl.col("item_id").filter("won").n_unique(),
        )
        .cast({"tenders_count": pl.Int32, "wins": pl.Int32, "losses": pl.Int32})
        .with_columns(
            firm_name=pl.lit(None, pl.String), is_always_loser=(pl.col("wins") == 0) & (pl.col("losses") > 0)
        )
        .with_columns(
            is_frequent_loser=pl.col("is_always_loser")
            & (pl.col("losses") >= volume.median() + 1.5 * spread),
            is_anchor=pl.col("firm").is_in(anchors["firm"].implode()),
        )
        .sort("firm_id")
    )


def read_japan(real_data):
    """The tenders and anchors of the Japanese file, whose `Site` is the buyer."""
    rows = pl.read_csv(real_data / "procurement" / "japan.csv", infer_schema_length=None).select(
        tender=pl.col("Tender").cast(pl.String),
        firm=pl.col("Competitors").cast(pl.String),
        won=pl.col("Winner") == 1,
        date=pl.from_epoch("Date").dt.date(),
        buyer=pl.col("Site").cast(pl.String),
        price=pl.col("Bid_value").cast(pl.Float64),
        collusive=pl.col("Collusive_competitor") == 1,
        anchor=pl.col("Collusive_competitor_original") == 1,
    )
    return rows.drop("anchor"), rows.filter("anchor").select("firm").unique()


def read_brazil_items(real_data):
    """The Brazilian item-level bids, which come with no anchors."""
    return pl.read_csv(real_data / "procurement" / "brazil-items.csv.gz", infer_schema=False).select(
        tender="COD_LICITACAO",
        item="ID_ITEM",
        firm="CNPJCPF_FORNECEDORES",
        won=pl.col("VENCEDOR") == "S",
        date=pl.col("DATA_ABERTURA_SESSAO").str.to_date(),
        buyer="DESCR_UGR",
        modality="DESC_MODALIDADE",
        price=pl.col("VALOR_FINAL").cast(pl.Float64),
    )
