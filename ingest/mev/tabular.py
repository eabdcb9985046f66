"""Tables that people saved, from the table reader to the checks that all MEV rows pass."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from ingest.mev.rows import Conform, Lines
from ingest.source import Batch, Rejected, Source
from ingest.table import Role, read_table


def read_roles(source: Source, roles: Sequence[Role], conform: Conform) -> Iterator[Batch]:
    for batch in read_table(source, roles):
        if isinstance(batch, Rejected):
            yield batch
            continue
        cells = {role.name: batch[role.name].to_arrow().cast(pa.string()) for role in roles}
        yield from conform(cells, Lines.of_table(batch["line"].to_arrow().cast(pa.int64()), pa.table(cells)))
