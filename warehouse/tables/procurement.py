"""Raw tables of procurement markets. Identifiers stand as the source wrote them; dbt cleans them."""

from warehouse.table import Column, raw_table

FIRM = Column("firm", "VARCHAR", "The firm's identifier, as written.")
FIRM_NAME = Column("firm_name", "VARCHAR", "The firm's name, as written.")

TENDERS = raw_table(
    "tenders",
    "One row per bid or participation that a source lists, repeats included.",
    Column("tender", "VARCHAR", "The tender's identifier."),
    Column("item", "VARCHAR", "The item or lot within the tender; null where the tender is one whole."),
    FIRM,
    FIRM_NAME,
    Column("won", "BOOLEAN", "The firm won the item."),
    Column("date", "DATE", "Day of the tender; the first of the month where only the month is known."),
    Column("buyer", "VARCHAR", "The purchasing unit."),
    Column("item_code", "VARCHAR", "Catalogue code of what is bought."),
    Column("item_group", "VARCHAR", "Product group of what is bought."),
    Column("modality", "VARCHAR", "The kind of procedure."),
    Column("price", "DOUBLE", "The price bid."),
    Column("reference_price", "DOUBLE", "The buyer's estimate, in the unit of the price."),
    Column("currency", "VARCHAR", "The currency of the prices, where the source names one."),
    Column("bid", "VARCHAR", "The bid's identifier within its item. Firms that share one are a consortium."),
    Column("status", "VARCHAR", "The bid's standing: valid, pending, disqualified or withdrawn."),
    Column("rank", "INTEGER", "The bid's place among those of its item, from 1."),
    Column("opened", "DATE", "First day on which bids were taken."),
    Column("deadline", "DATE", "Last day on which bids were taken."),
    Column("submitted", "DATE", "Day on which the bid came in."),
    Column("covariates", "STRUCT(name VARCHAR, value DOUBLE)[]", "The row's other numbers, by column name."),
    Column("anchor", "BOOLEAN", "The source marks the firm as a cartel member."),
    Column("collusive", "BOOLEAN", "The source marks the tender as rigged."),
    Column("set_aside", "VARCHAR", "Why the row is no evidence of winning or losing; null if it is."),
    Column("layout", "VARCHAR", "The format it was read from: portal, bec, ocds or table."),
)
