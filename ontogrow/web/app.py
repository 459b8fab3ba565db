"""The routes, the pages and the guard, put together."""

import mimetypes
from importlib.metadata import distribution, version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from kb.browsing.terms import UnknownTermError
from kb.decisions.session import ConflictError, UnknownItemError
from kb.errors import BusyError, OntogrowError
from ontogrow.api import KnowledgeBase
from ontogrow.web.guard import Access, Guard
from ontogrow.web.routes import cypher, explore, export, review

STATIC = Path(__file__).parent / "static"
# Each is the same HTML; the script reads the address.
PAGES = ["", "review", "explore", "term", "graph", "categories", "methods", "cypher", "docs"]
MAX_REQUEST_BYTES = 2**20
STATUSES: dict[type, int] = {
    UnknownItemError: 404,
    UnknownTermError: 404,
    ConflictError: 409,
    BusyError: 503,
}

# Windows may map .js to text/plain, which a browser refuses to run as a module.
mimetypes.add_type("text/javascript", ".js")


def create_app(knowledge: KnowledgeBase, access: Access | None = None) -> FastAPI:
    """The ASGI app. By default it answers only requests addressed to this machine."""
    app = FastAPI(
        title="ontogrow",
        version=version("ontogrow"),
        openapi_url="/api/openapi.json",
        # FastAPI's own pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_REQUEST_BYTES,
    )
    app.state.knowledge = knowledge
    app.add_middleware(Guard, access or Access())
    for fault in (OntogrowError, OSError, RequestValidationError):
        app.add_exception_handler(fault, _plain_message)
    for routes in (review, explore, cypher, export):
        app.include_router(routes.router, prefix="/api")
    for page in PAGES:
        app.get(f"/{page}", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    vis_network = _vis_network()
    app.get("/vendor/vis-network.js", include_in_schema=False)(lambda: FileResponse(vis_network))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _vis_network() -> Path:
    """The newest copy that pyvis ships. Importing pyvis would import IPython."""
    return max(Path(str(distribution("pyvis").locate_file("pyvis/lib"))).glob("vis-*/*.min.js"))


def _plain_message(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc'][1:]))}: {e['msg']}" for e in error.errors())
        return JSONResponse({"detail": "; ".join(faults)}, 422)
    status = 500 if isinstance(error, OSError) else STATUSES.get(type(error), 400)
    return JSONResponse({"detail": str(error)}, status)
