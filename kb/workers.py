"""Running one function over many items: on this machine's cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a shard, so this bounds memory. Polars spreads their work over further cores.
MAX_THREADS = 8
CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60


def spread(
    work: Callable[[Item], Result], items: Iterable[Item], scheduler: str | None = None
) -> Iterator[Result]:
    """Yield `work(item)` for each item in order, taking only a few items ahead.

    >>> list(spread(len, ["a", "bb"]))
    [1, 2]
    """
    return _on_cluster(work, items, scheduler) if scheduler else _on_threads(work, items)


def _in_order(submit: Callable[[Item], Any], items: Iterable[Item], ahead: int) -> Iterator[Any]:
    running: deque[Any] = deque()
    try:
        for item in items:
            running.append(submit(item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _on_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    # Polars and NumPy release the interpreter's lock, and threads share one copy of an index.
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(partial(pool.submit, work), items, threads)


def _on_cluster(
    work: Callable[[Item], Result], items: Iterable[Item], scheduler: str
) -> Iterator[Result]:
    from distributed import Client

    with Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        yield from _in_order(partial(client.submit, work, pure=False), items, 8)
