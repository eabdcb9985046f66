"""Who won, from a yes or no, a mark, a rank, the winner's name or the price."""

from collections.abc import Mapping

import polars as pl

from ingest.contests import NEARLY_ALL
from ingest.procurement.roles import RANK, ROLES
from ingest.procurement.table.bids import IS_PART_OF_BID, VOID
from ingest.source import Source
from ingest.table import BOOLEAN, IDENTIFIER
from ingest.table.cells import read_cells
from ingest.table.header import UNSTATED, columns_in_words, listed, locate
from ingest.table.names import party_key
from ingest.table.reader import SHOWN_ROW
from warehouse.errors import Refused

AWARDS = ("lowest", "highest")
_MOST_UNCLEAR = 0.05
_WORDS = {
    **dict.fromkeys(
        ("won", "win", "winner", "awarded", "successful", "vencedor", "ganador", "낙찰", "落札"), True
    ),
    **dict.fromkeys(("lost", "lose", "loss", "loser", "notawarded", "unsuccessful", "perdedor"), False),
}
_WON = pl.col("won")
_STANDS = ~pl.col("status").is_in(VOID).fill_null(False)


def no_column(source: Source) -> Refused:
    grid, _ = locate(source, ROLES, UNSTATED, "firm")
    return source.question(
        f'{source.name} has no column for "won". {columns_in_words(grid)}\n'
        "Name a column, or let the price decide, or name the file or sheet that holds the awards.",
        {"won": "COLUMN"},
        {"award": "lowest"},
        {"awards": "FILE"},
    )


def with_winners(
    source: Source, found: Mapping[str, str], rows: pl.DataFrame, *, is_by_name: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows with `won` as true or false, and as rejected rows those few whose cell says neither."""
    award, wins = source.option("award", AWARDS), source.values("wins")
    if award and (wins or is_by_name or "won" in source.roles):
        raise Refused(
            "--map award= lets the price decide who won.\nLeave it out, or leave out won, wins and awards."
        )
    if award:
        won = _by_price(source, found, rows, award)
    elif is_by_name:
        won = _by_name(source, rows)
    elif "won" not in found:
        if wins:
            raise no_column(source)
        won = _by_rank(source, found["rank"], rows)
    elif wins:
        won = _by_stated_values(source, found["won"], rows["won"], wins)
    else:
        won = _by_content(source, found["won"], rows)
    won = won & rows.select(IS_PART_OF_BID).to_series()
    text = pl.concat_str("tender", "item", "firm", "won", "price", separator=",", ignore_nulls=True)
    reason = (
        pl.lit(f'{found.get("won")}: "')
        + _WON.cast(pl.String).str.head(60)
        + pl.lit(f'" is not {BOOLEAN.expected}')
    )
    unclear = (
        rows.filter(won.is_null()).select("line", reason=reason, text=text.str.head(SHOWN_ROW))
        if won.has_nulls()
        else pl.DataFrame()
    )
    rows = rows.with_columns(won=won).drop_nulls("won")
    if source.option("lines") == "sum":
        rows = rows.with_columns(_WON.any().over("contest", "firm", "bid"))
    return rows, unclear


def _by_price(source: Source, found: Mapping[str, str], rows: pl.DataFrame, award: str) -> pl.Series:
    if "price" not in found:
        raise source.question(f"{source.name} has no column of prices to decide by.", {"price": "COLUMN"})
    source.note(f"Won: the {award} standing price, as you said. Equal prices share the win.")
    stands = pl.col("set_aside").is_null() & _STANDS
    price = pl.when(stands & (pl.col("price") > 0)).then("price")
    if unsure := rows.filter(stands & price.is_null())["contest"].n_unique():
        source.note(f"Tender-items in which a bid without a price may have been better: {unsure:,}.")
    best = price.min() if award == "lowest" else price.max()
    return rows.select((price == best.over("contest")).fill_null(False)).to_series()


def _by_stated_values(source: Source, heading: str, cells: pl.Series, wins: tuple[str, ...]) -> pl.Series:
    def comparable(texts: pl.Series) -> pl.Series:
        return texts.str.to_lowercase().str.replace(r"^(\d+)\.0$", "${1}")

    values, wanted = comparable(cells), comparable(pl.Series(wins).str.strip_chars())
    if len(unmatched := wanted.filter(~wanted.is_in(values.implode()))) == len(wanted):
        raise _which_values(source, f'No cell under "{heading}" is "{wins[0]}".', cells)
    if len(unmatched):
        source.note(f"No cell under {heading} is {listed(unmatched, 5)}.")
    return values.is_in(wanted.implode()).fill_null(False)


def _by_content(source: Source, heading: str, rows: pl.DataFrame) -> pl.Series:
    """Yes or no, else the winner's name, else a rank. A blank is a loss in each case."""
    distinct = rows["won"].drop_nulls().unique()
    reading = read_cells(distinct, BOOLEAN)
    cells = rows["won"].set(rows["won"].is_in(distinct.filter(reading.text.is_null()).implode()), None)

    def meaning(values: pl.Series) -> pl.Series:
        return cells.replace_strict(distinct, values, default=None, return_dtype=values.dtype)

    words = party_key(distinct).replace_strict(_WORDS, default=None, return_dtype=pl.Boolean)
    won = meaning(reading.values().fill_null(words)).set(cells.is_null(), False)
    if won.null_count() <= min(_MOST_UNCLEAR * cells.count(), won.sum()):
        if cells.has_nulls():
            source.note(f"Blank under {heading}, and so not won: {cells.null_count():,}.")
        return won
    # A winner's name may stand once for its whole contest, on any firm's row.
    names = rows.with_columns(won=cells).select(_WON.fill_null(_WON.min().over("contest"))).to_series()
    named = rows.with_columns(won=names.str.split("\n"))
    candidates = rows.with_columns(cell=names, won=_is_named(named)).drop_nulls("cell")
    if _in_most_contests(candidates, _WON.any() & (pl.n_unique("cell") == 1)):
        source.note(f"Won: the firm that {heading} names.")
        return _by_name(source, named)
    ranks = meaning(read_cells(distinct, RANK).values())
    is_first, has_order = ranks.eq_missing(1), _WON.any() & (~_WON.all() | (pl.len() == 1))
    if ranks.count() >= NEARLY_ALL * cells.count() and _in_most_contests(
        rows.with_columns(won=is_first), has_order
    ):
        return _by_rank(source, heading, rows.with_columns(rank=ranks))
    raise _which_values(source, f'{source.name} does not say yes or no under "{heading}".', cells)


def _by_rank(source: Source, heading: str, rows: pl.DataFrame) -> pl.Series:
    """Rank 1, unless that bid is void."""
    rank, stands = pl.col("rank"), rows.filter(IS_PART_OF_BID, _STANDS)
    if stands.height and _in_most_contests(stands, (rank == 0).sum() == 1):
        cause = f'{source.name} counts from 0 under "{heading}". Say which rank won.'
        raise source.question(cause, *({"won": heading, "wins": first} for first in "01"))
    source.note(f"Won: rank 1 under {heading}.")
    return rows.select(rank.eq_missing(1) & _STANDS).to_series()


def _by_name(source: Source, rows: pl.DataFrame) -> pl.Series:
    """`won` lists the names of the contest's winners."""
    won = _is_named(rows)
    contests = (
        rows.with_columns(is_named=won)
        .group_by("contest")
        .agg(pl.first("tender"), _WON.first(), pl.any("is_named"))
    )
    if (strays := contests.filter(_WON.is_not_null() & ~pl.col("is_named")).sort("tender")).height:
        source.note(
            f"Winners that are not among the bidders: {strays.height:,}, as "
            f'"{strays["won"][0][0]}" in {strays["tender"][0]}. Nobody counts as having won there.'
        )
    return won


def _is_named(rows: pl.DataFrame) -> pl.Series:
    named = rows.select("won", "firm", "firm_name").with_row_index().explode("won")
    winner = party_key(read_cells(named["won"], IDENTIFIER).values())
    hits = named["index"].filter(
        (winner == party_key(named["firm"])) | (winner == party_key(named["firm_name"]))
    )
    return pl.int_range(rows.height, dtype=pl.UInt32, eager=True).is_in(hits.implode())


def _in_most_contests(rows: pl.DataFrame, holds: pl.Expr) -> bool:
    return bool(rows.group_by("contest").agg(holds.alias("holds")).select(pl.mean("holds") > 0.5).item())


def _which_values(source: Source, cause: str, cells: pl.Series) -> Refused:
    values = (
        cells.drop_nulls()
        .rename("value")
        .value_counts()
        .sort(-pl.col("count").cast(pl.Int64), "value")["value"]
    )
    cause += f" Its values are: {listed(values, 10)}.\nName each value that marks a winner."
    return source.question(cause, *({"wins": value} for value in values.head(4)), {"won": "COLUMN"})
