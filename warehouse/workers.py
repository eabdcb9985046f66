"""Where work is spread: over this machine's cores, or over the workers of a Dask scheduler."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from warehouse.errors import Refused
from warehouse.settings import Settings

T = TypeVar("T")
R = TypeVar("R")


@contextmanager
def workers(settings: Settings) -> Iterator[None]:
    """Points joblib, and with it `spread` and every resampling draw, at the configured workers."""
    from joblib import parallel_config  # imported late, so that a local `add` never pays for it

    if settings.dask_scheduler is None:
        with parallel_config(backend="threading", n_jobs=-1):
            yield
        return
    try:
        from distributed import Client

        client = Client(settings.dask_scheduler, timeout=10)
    except ImportError:
        raise Refused(
            'dask_scheduler is set, but Dask is missing.\nIn the checkout:  pip install ".[dask]"'
        ) from None
    except (OSError, ValueError):
        raise Refused(
            f"No Dask scheduler answers at {settings.dask_scheduler}. Start it, or unset it."
        ) from None
    with client, parallel_config(backend="dask", n_jobs=-1):
        yield


def spread(settings: Settings, work: Callable[[T], R], items: Sequence[T], threads: int = 1) -> Iterator[R]:
    """`work` on each item, in order. Without Dask, so many `threads` suffice to keep this machine busy."""
    if settings.dask_scheduler is not None:
        from joblib import Parallel, delayed

        with workers(settings):
            yield from Parallel(return_as="generator", batch_size=1)(map(delayed(work), items))
    elif min(threads, len(items)) == 1:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, items)
