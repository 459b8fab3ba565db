"""Notes and progress bars. Both go to stderr, so that stdout holds only data."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("ontogrow")


def counted(count: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "term"), counted(1200, "category", "categories")
    ('1 term', '1,200 categories')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def track(items: Iterable[T], description: str, *, total: float | None = None) -> Iterable[T]:
    """Pass `items` through, with a progress bar if a person is watching."""
    if not sys.stderr.isatty():
        return items
    return _with_bar(items, description, total)


def _with_bar(items: Iterable[T], description: str, total: float | None) -> Iterator[T]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield from bar.track(items, total=total, description=description)
