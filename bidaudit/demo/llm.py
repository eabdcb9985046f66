"""A simulated experiment of the paper's design, with a planted coupling that falls with the temperature."""

from pathlib import Path

from numpy.random import Generator

from analytics.simulate.agents import Design, simulate_agents
from bidaudit.demo.file import DemoFile


def write(folder: Path, rng: Generator) -> list[DemoFile]:
    path = folder / "simulated-agents.csv"
    simulate_agents(rng, Design()).write_csv(path)
    return [DemoFile("llm-bids", path, market="simulated-agents")]
