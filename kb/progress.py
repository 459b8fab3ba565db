"""Notes and progress bars. Both go to stderr, so that stdout holds only data."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("ontogrow")


def track(items: Iterable[T], description: str, *, total: float | None = None) -> Iterable[T]:
    """Pass `items` through, with a progress bar if a person is watching."""
    if not sys.stderr.isatty():
        return items
    from rich import console, markup, progress

    return progress.track(
        items,
        markup.escape(description),
        total=total,
        console=console.Console(stderr=True),
        transient=True,
    )
