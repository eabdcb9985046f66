"""OCDS releases as they were published. dbt compiles them into bids, since a process may span files."""

from warehouse.table import Column, raw_table

OCDS_RELEASES = raw_table(
    "ocds_releases",
    "One row per OCDS release or compiled release, repeats included.",
    Column("ocid", "VARCHAR", "The contracting process."),
    Column("release", "VARCHAR", "The release as JSON, with only the fields that bidaudit reads."),
)
