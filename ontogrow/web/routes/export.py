"""Exports as downloads."""

import json
import logging
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from kb.errors import OntogrowError
from kb.exports.formats import FORMATS, Format
from kb.progress import log
from ontogrow.web.routes import Knowledge

router = APIRouter(tags=["Export"])

# A header has room for only so much; the server's terminal shows all.
MAX_WARNINGS, MAX_WARNING_LENGTH = 5, 600


class Order(BaseModel, extra="forbid"):
    format: str = Field(description="A name from `/api/formats`.")
    content: str | None = Field(None, description="One of the format's contents.")
    ontology: list[str] = Field([], description="By default, all that are loaded.")


@router.get("/formats")
def formats() -> dict[str, Format]:
    """The export formats, by name. The first of a format's contents is its default."""
    return dict(FORMATS)


@router.post("/export", response_class=FileResponse)
def export(knowledge: Knowledge, order: Order) -> FileResponse:
    """A file, or a zip of several. The header `ontogrow-warnings` lists what was left out."""
    if order.format not in FORMATS:
        raise OntogrowError(f"The format is one of: {', '.join(FORMATS)}.")
    with ExitStack() as cleanup, _warnings() as warnings:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "export")
        folder.mkdir()
        file, *others = knowledge.export(
            folder / f"{knowledge.folder.root.name}{FORMATS[order.format].suffix}",
            **order.model_dump(),
        )
        if others:
            file = Path(shutil.make_archive(str(folder), "zip", folder))
        return FileResponse(
            file,
            filename=file.name,
            media_type="application/octet-stream",
            headers={"ontogrow-warnings": json.dumps(warnings[:MAX_WARNINGS])},
            background=BackgroundTask(cleanup.pop_all().close),
        )


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Collect what this thread warns of."""
    found: list[str] = []
    thread = threading.get_ident()

    def collect(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            found.append(record.getMessage()[:MAX_WARNING_LENGTH])
        return True

    log.addFilter(collect)
    try:
        yield found
    finally:
        log.removeFilter(collect)
