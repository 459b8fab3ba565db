"""Running one function over many items: on this machine's cores, or on a Dask cluster."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

import polars as pl

from kb.errors import OntogrowError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a shard, so this bounds memory. Polars spreads their work over further cores.
MAX_THREADS = 6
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
    threads = min(pl.thread_pool_size(), MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from _in_order(lambda item: pool.submit(work, item), items, threads)


def _on_cluster(
    work: Callable[[Item], Result], items: Iterable[Item], scheduler: str
) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise OntogrowError("A scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OntogrowError(f"No Dask scheduler answers at {scheduler} ({error}).") from error

    with client, warnings.catch_warnings():
        # Dask advises leaving data where workers can load it, but they may share no disk with us.
        warnings.filterwarnings("ignore", "Sending large graph")
        _check(client, scheduler)
        # `work` may hold a large index, so it goes once. Scattered data would die with its worker;
        # the scheduler can redo a task. Pickling here spares Dask a search through each item.
        shared = client.submit(pickle.loads, pickle.dumps(work), pure=False)

        def submit(item: Item) -> Any:
            return client.submit(_run, shared, pickle.dumps(item), pure=False)

        try:
            yield from _in_order(submit, items, 2 * sum(client.nthreads().values()))
        except (KilledWorker, CancelledError) as error:
            raise OntogrowError(f"The Dask cluster at {scheduler} gave up: {error}") from error


def _check(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise OntogrowError(f"The Dask scheduler at {scheduler} has no workers.") from None
    ours, on_workers = version("ontogrow"), client.run(version, "ontogrow", on_error="return")
    try:
        theirs = {client.run_on_scheduler(version, "ontogrow"), *on_workers.values()}
    except PackageNotFoundError:
        theirs = set()
    if theirs != {ours}:
        raise OntogrowError(f"Install ontogrow {ours} on {scheduler} and on each of its workers.")


def _run(work: Callable[[Item], Result], pickled_item: bytes) -> Result:
    return work(pickle.loads(pickled_item))
