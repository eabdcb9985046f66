"""The user's operator labels, which any market may have."""

from warehouse.table import Column, raw_table

LABELS = raw_table(
    "labels",
    "One row per label that the user gave a bidder.",
    Column("bidder", "VARCHAR", "The builder key or bidder, matched exactly."),
    Column("operator", "VARCHAR", "Who runs it."),
    Column("valid_from", "DATE", "First day on which the label holds; null for always."),
    Column("valid_to", "DATE", "Last day on which the label holds; null for still."),
)
