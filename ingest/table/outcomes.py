"""Tells the columns that follow from the bids, which as controls would explain away what is being audited."""

import re
import unicodedata

import polars as pl

FEWEST_CONTESTS = 3
_NEARLY_ALL = 0.95
_OUTCOME_WORD = re.compile(
    r"rank(ing|ed)?|rang|position|posicao|classificacao|won|wins?|winners?|winning|lost|losers?|award(ed)?"
    r"|vencedora?|ganador|gewinner|zuschlag|lowest|highest|best|clearing|paid|payment|revenue|profits?|payoffs?"
    r"|surplus|margin|markup|discount|desconto|rebate|ribasso|diff(erence|p)?|spread|spd|cv|rd|rdnor|kurt(osis)?"
    r"|skew(ness)?|ks(test)?|collu\w+|cartel\w*|rigged|convicted|suspect\w*|outcome|result"
)

_BID, _VALUE = pl.col("bid"), pl.col("value")


def words_of(name: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", unaccented)]


def is_named_as_outcome(name: str) -> bool:
    return any(_OUTCOME_WORD.fullmatch(word) for word in words_of(name))


def follows_from_bids(contest: pl.Series, bid: pl.Series, value: pl.Series) -> bool:
    """Whether, in nearly all contests, a column is a rank, marks the best bid, sums up the bids or rescales them."""
    rows = pl.DataFrame({"contest": contest, "bid": bid, "value": value}).drop_nulls()
    rows = rows.filter(_BID.n_unique().over("contest") > 1)
    if rows["contest"].n_unique() < FEWEST_CONTESTS:
        return False
    summaries = (
        _BID.min(),
        _BID.max(),
        _BID.mean(),
        _BID.median(),
        _BID.top_k(2).min(),
        _BID.bottom_k(2).max(),
    )
    formulas = (
        *summaries,
        *(rank for bid in (_BID, -_BID) for rank in (bid.rank("min"), bid.rank("dense"))),
        *(_BID.eq(best) for best in summaries[:2]),
        _BID.log(),
    )
    tests = [_VALUE.is_close(formula.cast(pl.Float64), rel_tol=1e-4).all() for formula in formulas]
    # Any two points lie on a line, so a straight line counts only among three or more.
    is_linear = pl.when(_BID.n_unique() > 2).then(pl.corr(_BID, _VALUE).abs().fill_nan(0) > 1 - 1e-5)
    is_proportional = (_VALUE / _BID).is_close((_VALUE / _BID).mean(), rel_tol=1e-6).all() & (
        _VALUE != 0
    ).all()
    tests.append(is_proportional | is_linear)
    passed = rows.group_by("contest").agg(test.alias(str(n)) for n, test in enumerate(tests)).drop("contest")
    return any(
        each.count() >= FEWEST_CONTESTS and each.sum() >= _NEARLY_ALL * each.count() for each in passed
    )
