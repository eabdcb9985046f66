"""A build step's dbt models as assets, and their tests as checks."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from assets.keys import keys_before, model_key, partitions_of, table_key
from assets.outcomes import check_result, materialized, require_reached
from assets.pipeline import Pipeline
from assets.work.build import build
from assets.work.dbt import manifest_json, models_of
from warehouse import declared
from warehouse.steps import Domain, Step


class _Translator(DagsterDbtTranslator):
    """Groups come from the folders: models/<layer>/<domain>/."""

    def __init__(self, domain: Domain, step: Step) -> None:
        super().__init__()
        self._after = keys_before(domain, step)
        self._models = {f"model.bidaudit.{model}" for model in models_of(step)}

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        if dbt_resource_props["resource_type"] == "source":
            return dg.AssetKey([dbt_resource_props["source_name"], dbt_resource_props["name"]])
        return model_key(dbt_resource_props["name"])

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        _, layer, domain, *_ = dbt_resource_props["fqn"]
        return f"{domain}_{layer}"

    def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return f"{dbt_resource_props['description']}\n\n```sql\n{dbt_resource_props.get('raw_code', '')}\n```"

    def get_asset_spec(self, manifest: Mapping[str, Any], unique_id: str, project: Any) -> dg.AssetSpec:
        """A step's first models follow the step before. The runner's own bookkeeping is no lineage."""
        spec = super().get_asset_spec(manifest, unique_id, project)
        deps = {dep.asset_key for dep in spec.deps if dep.asset_key.path[0] not in ("run", "quality")}
        if unique_id in self._models and not self._models.intersection(manifest["parent_map"][unique_id]):
            deps.update(self._after)
        # dbt's own name for a model is in a private database. Only a mart has one that users can query.
        metadata = {name: value for name, value in spec.metadata.items() if name != "dagster/table_name"}
        if (table := ".".join(spec.key.path)) in declared.tables():
            metadata["dagster/table_name"] = table
        return spec.replace_attributes(deps=sorted(deps), metadata=metadata)


def model_assets(domain: Domain, step: Step) -> dg.AssetsDefinition:
    marts = {table_key(table): table for table in step.writes}

    @dbt_assets(
        name=step.name,
        manifest=manifest_json(),
        select=" ".join(models_of(step)),
        dagster_dbt_translator=_Translator(domain, step),
        partitions_def=partitions_of(domain),
    )
    def models(
        context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]
    ) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        plan = pipeline.advance(domain, step, context.partition_keys, build)
        require_reached(plan, step, context.partition_keys)
        for key in _in_order(context):
            yield materialized(context, plan, step, key, marts.get(key))
        for check in sorted(context.selected_asset_check_keys):
            yield check_result(plan, step, check, only=check.name)

    return models


def _in_order(context: dg.AssetExecutionContext) -> list[dg.AssetKey]:
    """Dagster wants an asset reported after those it depends on."""
    graph = {spec.key: [dep.asset_key for dep in spec.deps] for spec in context.assets_def.specs}
    return [key for key in TopologicalSorter(graph).static_order() if key in context.selected_asset_keys]
