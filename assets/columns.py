"""Column schemas and column lineage on the dbt assets. Only the UI needs them, so only it pays for them."""

import dagster as dg

from assets.keys import model_key
from assets.work.columns import model_columns
from warehouse import declared


def column_metadata() -> dict[dg.AssetKey, dict[str, object]]:
    comments = {
        (t.model, column.name): column.comment for t in declared.tables().values() for column in t.columns
    }
    metadata: dict[dg.AssetKey, dict[str, object]] = {}
    for model, columns in model_columns().items():
        schema, lineage = [], {}
        for column in columns:
            name, sources = column["name"], column["sources"]
            lineage[name] = [dg.TableColumnDep(model_key(table), source) for table, source in sources]
            # Dagster's open-source UI draws no column graph, so each column also says where it comes from.
            origin = ", ".join(f"`{table}.{source}`" for table, source in sources)
            description = f"{comments.get((model, name), '')} {f'From {origin}.' if origin else ''}".strip()
            schema.append(dg.TableColumn(name, column["type"], description))
        metadata[model_key(model)] = {
            "dagster/column_schema": dg.TableSchema(schema),
            "dagster/column_lineage": dg.TableColumnLineage(lineage),
        }
    return metadata
