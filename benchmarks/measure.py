"""Timing in fresh processes, so that each side has its own peak memory and warms no cache of the other."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple


class Measured(NamedTuple):
    seconds: float
    peak_gb: float
    result: Any = None


class Row(NamedTuple):
    """`target` is the least ratio of the peer's time to ours."""

    work: str
    peer: str
    ours: Measured
    theirs: Measured
    target: float
    agrees: bool
    most_gb: float = float("inf")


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
    """The best time of the call that `prepare` returns. Imports, inputs and compilation are left out."""
    return apart(_best, prepare, arguments, repeats)


def command(*words: object, repeats: int = 1) -> Measured:
    """The best time of a whole Python process, from start to exit. Its result is what it printed."""
    runs = []
    for _ in range(repeats):
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, *map(str, words)], stdout=subprocess.PIPE, text=True
        ) as process:
            printed = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{words} failed")
        runs.append(Measured(time.perf_counter() - began, _gb(usage), printed))
    return min(runs)


def bidaudit(home: Path, *words: object, repeats: int = 1) -> Measured:
    return command("-m", "bidaudit", "--home", home, *words, repeats=repeats)


def together(*steps: Measured) -> Measured:
    return Measured(sum(step.seconds for step in steps), max(step.peak_gb for step in steps))


def _best(prepare: Callable[..., Callable[[], Any]], arguments: tuple[Any, ...], repeats: int) -> Measured:
    work, times, result = prepare(*arguments), [], None
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return Measured(min(times), _gb(resource.getrusage(resource.RUSAGE_SELF)), result)


def _gb(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
