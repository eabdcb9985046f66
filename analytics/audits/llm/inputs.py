"""An experiment's bids as arrays, and the pair correlations that each auditor finds in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.agents.ladder import Auditor, ladder, residuals
from analytics.arrays import Floats
from analytics.audits.audit import Finding, Frames, MissingInput, Params, TooFew
from analytics.dependence.correlation import pair_correlations

IS_SAME_MODEL = pl.col("model_a") == pl.col("model_b")


class Panel(NamedTuple):
    """The agents that bid at one temperature. Bids are rounds x agents; features add a third axis."""

    temperature: float | None
    agents: pl.DataFrame
    bids: Floats
    features: Floats


class Experiment(NamedTuple):
    """`developers` are the names behind the integer codes in `Panel.agents`."""

    panels: list[Panel]
    features: list[str]
    developers: list[str]


@dataclass(frozen=True)
class Rung:
    """What one auditor sees: residuals for each panel, and a row for each scored pair and temperature."""

    auditor: Auditor
    residuals: list[Floats]
    pairs: pl.DataFrame
    is_default: bool

    def label(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        for finding in findings:
            yield replace(finding, variant=self.auditor.name)
            if self.is_default:
                yield finding


def subject_of(temperature: float) -> str:
    return f"temperature={temperature}"


def experiment_of(frames: Frames) -> Experiment:
    return frames.shared(_experiment)


def rungs_of(frames: Frames, params: Params) -> list[Rung]:
    """Auditors A, B and C. With a single feature or none, B is the default; otherwise C."""
    known = experiment_of(frames).features
    features, weak = params["features"] or known, params["auditor_a_features"]
    if unknown := sorted({*features, *weak} - set(known)):
        raise MissingInput(
            f"the settings name the feature {unknown[0]}, but the bids have {', '.join(known) or 'none'}"
        )
    default = "C" if len(features) > 1 else "B"
    return [
        frames.shared(_rung, auditor, auditor.name == default, params["min_overlap"])
        for auditor in ladder(features, weak)
    ]


def _experiment(frames: Frames) -> Experiment:
    bids = frames["bids"].filter("is_audited")
    if bids.is_empty():
        raise TooFew("every agent was left out; llm.roster gives the reasons")
    developers = bids["developer"].unique().sort().to_list()
    features = bids["features"].explode().struct.field("name").drop_nulls().unique().sort().to_list()
    bids = bids.with_columns(pl.col("developer", "model").rank("dense").cast(pl.Int64) - 1)
    groups = bids.sort("temperature").partition_by("temperature", maintain_order=True)
    return Experiment([_panel(group, features) for group in groups], features, developers)


def _panel(bids: pl.DataFrame, names: list[str]) -> Panel:
    agents = bids.select("agent", "model", "developer").unique().sort("agent")
    cells = bids.select("bid", "features", pl.col("round_number", "agent").rank("dense") - 1)
    matrix = np.full((cells["round_number"].n_unique(), agents.height), np.nan)
    matrix[cells["round_number"], cells["agent"]] = cells["bid"]

    seen = cells.explode("features").unnest("features").drop_nulls("value")
    features = np.full((*matrix.shape, len(names)), np.nan)
    features[seen["round_number"], seen["agent"], seen["name"].cast(pl.Enum(names)).to_physical()] = seen[
        "value"
    ]
    return Panel(bids["temperature"][0], agents, matrix, features)


def _rung(frames: Frames, auditor: Auditor, is_default: bool, min_overlap: int) -> Rung:
    experiment = experiment_of(frames)
    seen = [experiment.features.index(name) for name in auditor.features]
    left, pairs = [], []
    for panel in experiment.panels:
        series = zip(panel.bids.T, panel.features[:, :, seen].swapaxes(0, 1), strict=True)
        left.append(np.column_stack([residuals(bids, features, auditor) for bids, features in series]))
        pairs.append(_pairs(panel, left[-1], min_overlap))
    return Rung(auditor, left, pl.concat(pairs), is_default)


def _pairs(panel: Panel, left: Floats, min_overlap: int) -> pl.DataFrame:
    correlation = pair_correlations(left, min_overlap).correlation
    first, second = np.nonzero(np.triu(np.isfinite(correlation), 1))
    return pl.DataFrame([
        *panel.agents[first].select(pl.all().name.suffix("_a")),
        *panel.agents[second].select(pl.all().name.suffix("_b")),
        pl.Series("correlation", correlation[first, second]),
    ]).with_columns(temperature=pl.lit(panel.temperature, pl.Float64))  # fmt: skip
