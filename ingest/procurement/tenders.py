"""The `tenders` KIND: who entered each tender, and who won."""

from ingest.procurement import bec, portal
from ingest.procurement.ocds import layout as ocds
from ingest.procurement.table import awards, layout
from ingest.source import Layout

LAYOUTS = (
    Layout("ocds", ocds.recognises, ocds.read),
    Layout("portal", portal.recognises, portal.read),
    Layout("bec", bec.recognises, bec.read),
    Layout("table", lambda source: True, layout.read, compares=True, also_reads=awards.checksum),
)
