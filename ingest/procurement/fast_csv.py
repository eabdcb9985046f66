"""A quick way through a fixed layout's CSV whose columns repeat few values, if none of its rows is bad."""

from collections.abc import Sequence

import polars as pl
import pyarrow as pa
import pyarrow.csv as csv

from ingest.source import Source
from ingest.table import Conventions, Role
from ingest.table.cells import read_cells
from ingest.table.header import locate
from ingest.table.packing import open_bytes
from ingest.table.text import BLOCK


def read_if_clean(source: Source, roles: Sequence[Role], conventions: Conventions) -> pl.DataFrame | None:
    """The rows that `read_table` would give, with text as enums. None leaves the file to `read_table`.

    The bytes stream past, and only each column's distinct cells are decoded and typed.
    """
    grid, places = locate(source, roles, conventions)
    if source.roles or source.constants or not conventions.encoding or len(places) < len(roles):
        return None
    coded = {str(place): pa.dictionary(pa.int32(), pa.binary()) for place, *_ in places.values()}
    names = [str(place) for place in range(len(grid.names))]
    try:
        with open_bytes(source.path, conventions.member) as stream:
            table = csv.read_csv(
                stream,
                csv.ReadOptions(column_names=names, skip_rows=1, use_threads=False, block_size=BLOCK),
                csv.ParseOptions(delimiter=grid.separator, ignore_empty_lines=False),
                csv.ConvertOptions(column_types=coded, include_columns=list(coded)),
            )
    except pa.ArrowInvalid:
        return None
    columns = {"line": pl.int_range(2, table.num_rows + 2, eager=True)}
    for role in roles:
        cells = table[str(places[role.name][0])].combine_chunks()
        distinct = pl.Series(
            [cell.decode(conventions.encoding) for cell in cells.dictionary.to_pylist()], dtype=pl.String
        )
        reading = read_cells(distinct, role.type)
        values = reading.values()
        if values.null_count() > (0 if role.required else reading.text.null_count()):
            return None
        if values.dtype == pl.String:
            values = values.cast(pl.Enum(values.drop_nulls().unique()))
        columns[role.name] = values.gather(pl.Series(cells.indices))
    return pl.DataFrame(columns)
