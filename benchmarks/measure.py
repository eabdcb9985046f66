"""Timing in fresh processes, so that each side has its own peak memory and warms no cache of the other."""

import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple


class Measured(NamedTuple):
    """`times` has the seconds of each repeat, and `result` is what the last one gave."""

    times: list[float]
    peak_gb: float
    result: Any = None

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


class Row(NamedTuple):
    """`target` is the least ratio of the peer's time to ours. A row without a peer has only a limit on memory."""

    work: str
    peer: str
    ours: Measured
    theirs: Measured | None
    target: float
    agrees: bool
    most_gb: float = float("inf")

    @property
    def ratios(self) -> list[float]:
        """Each of the peer's times over each of ours."""
        return [
            theirs / ours for theirs in (self.theirs.times if self.theirs else ()) for ours in self.ours.times
        ]

    @property
    def verdict(self) -> str:
        """A row is met only if every repeat meets its target."""
        meeting = [ratio >= self.target for ratio in self.ratios]
        if not self.agrees:
            return "DISAGREE"
        if self.ours.peak_gb > self.most_gb or (meeting and not any(meeting)):
            return "missed"
        return "met" if all(meeting) else "straddles"


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """A folder of inputs, which a kept working folder spares making again."""
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        apart(make, folder)
        (folder / "done").touch()
    return folder


def call(prepare: Callable[..., Callable[[], Any]], *arguments: Any, repeats: int = 5) -> Measured:
    """The times of the call that `prepare` returns. Imports, inputs and compilation are left out."""
    return apart(_timed, prepare, arguments, repeats)


def command(*words: object) -> Measured:
    """The time of a whole Python process, from start to exit. Its result is what it printed."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{words} failed")
    return Measured([time.perf_counter() - began], _gb(usage), printed)


def bidaudit(home: Path, *words: object) -> Measured:
    return command("-m", "bidaudit", "--home", home, *words)


def answer(home: Path, query: str) -> list[int]:
    """A query's one row of whole numbers."""
    return list(map(int, bidaudit(home, "sql", query, "--format", "csv").result.split()[-1].split(",")))


def repeated(measure: Callable[[], Measured], repeats: int = 3) -> Measured:
    return pooled([measure() for _ in range(repeats)])


def pooled(runs: Sequence[Measured]) -> Measured:
    return Measured([t for run in runs for t in run.times], max(run.peak_gb for run in runs), runs[-1].result)


def together(*steps: Measured) -> Measured:
    return Measured([sum(step.seconds for step in steps)], max(step.peak_gb for step in steps))


def _timed(prepare: Callable[..., Callable[[], Any]], arguments: tuple[Any, ...], repeats: int) -> Measured:
    work, times, result = prepare(*arguments), [], None
    if repeats > 1:
        work()  # The first call loads kernels and fills caches.
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return Measured(times, _gb(resource.getrusage(resource.RUSAGE_SELF)), result)


def _gb(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
