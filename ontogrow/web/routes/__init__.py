"""The JSON API. A route's docstring is its entry in the reference at /docs."""

from typing import Annotated, Any

import pandas as pd
import polars as pl
from fastapi import Depends, Query, Request

from ontogrow.api import KnowledgeBase

MAX_PAGE = 1000


async def _knowledge(request: Request) -> KnowledgeBase:
    knowledge: KnowledgeBase = request.app.state.knowledge
    return knowledge


Knowledge = Annotated[KnowledgeBase, Depends(_knowledge)]
Offset = Annotated[int, Query(ge=0, lt=2**31, description="How many to leave out at the start.")]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="How many to return at most.")]
Text = Annotated[str, Query(max_length=500)]


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows with None, not NaN, for what is missing."""
    return pl.from_pandas(frame).to_dicts()
