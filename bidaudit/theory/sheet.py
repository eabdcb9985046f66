"""A simulation's table: its parameters, our values and the paper's."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

PAPER = "_paper"


class Sheet(NamedTuple):
    """`rows` holds the `parameters`, then each value, followed by `<value>_paper` where there is one."""

    title: str
    rows: pl.DataFrame
    parameters: tuple[str, ...]
    note: str

    def cells(self) -> list[list[str]]:
        """The header and the rows as text."""
        header = ["paper" if name.endswith(PAPER) else name.replace("_", " ") for name in self.rows.columns]
        return [header, *([self._text(*cell) for cell in row.items()] for row in self.rows.to_dicts())]

    def _text(self, column: str, value: Any) -> str:
        if isinstance(value, float):
            return f"{value:g}" if column in self.parameters else f"{value:z.4f}"
        return "" if value is None else str(value)


class Row(NamedTuple):
    """`paper` lists the published values in the order of `values`, as far as there are any."""

    parameters: Mapping[str, Any]
    values: Mapping[str, float]
    paper: Sequence[float | None] = ()


def sheet(title: str, rows: Iterable[Row], note: str) -> Sheet:
    records = []
    for row in rows:
        record, paper = dict(row.parameters), iter(row.paper)
        for name, value in row.values.items():
            record |= {name: float(value), name + PAPER: next(paper, None)}
        records.append(record)
    frame = pl.DataFrame(records, infer_schema_length=None)
    return Sheet(title, frame.drop(pl.selectors.by_dtype(pl.Null)), tuple(row.parameters), note)
