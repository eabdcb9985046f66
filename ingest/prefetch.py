"""Running the stages of a stream side by side."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
DEPTH = 2


def prefetch(items: Iterator[T]) -> Iterator[T]:
    """The same items, none of them None, made on a thread of their own while earlier ones are being used."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(lambda: next(items, None)) for _ in range(DEPTH))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(lambda: next(items, None)))
            yield item
