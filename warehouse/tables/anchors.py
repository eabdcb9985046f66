"""Raw tables of what a user knows or suspects about firms and tenders: convictions and scores."""

from warehouse.table import Column, raw_table
from warehouse.tables.procurement import FIRM, FIRM_NAME

ANCHORS = raw_table(
    "anchors",
    "One row per firm and case in a list of adjudicated firms.",
    FIRM,
    FIRM_NAME,
    Column("case_id", "VARCHAR", "The case in which the firm was a defendant."),
    Column("conduct_start", "DATE", "First day of the conduct."),
    Column("conduct_end", "DATE", "Last day of the conduct."),
)

SCORES = raw_table(
    "scores",
    "One row per screen and firm, or screen and tender, in a user's table of scores.",
    Column("screen", "VARCHAR", "The screen, named after its column."),
    FIRM,
    Column("score", "DOUBLE", "Higher is more suspect; null where the cell is empty."),
    Column("tender", "VARCHAR", "The tender that is scored; null in a screen of firms."),
    Column("item", "VARCHAR", "Its item; null where the score is for the whole tender."),
)
