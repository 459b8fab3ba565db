"""Running the app on a port."""

import ipaddress
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import uvicorn

from kb.errors import OntogrowError
from kb.progress import log
from ontogrow.api import KnowledgeBase
from ontogrow.web.app import create_app
from ontogrow.web.guard import Access

SHORTEST_TOKEN = 16
CATCH_UP_SECONDS = 5


def serve(
    knowledge: KnowledgeBase,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Iterable[str] = (),
    open_browser: bool = False,
) -> None:
    """Serve the app until Ctrl-C. Port 0 takes any free port.

    On any address but loopback, or behind a proxy named in `allow_hosts`, each request needs a
    token: the environment's ONTOGROW_TOKEN, or else a new one.
    """
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        access = access_for(address, host, allow_hosts)
        knowledge.overview()  # a wrong folder must stop the command, not each page
        threading.Thread(target=_build_indexes, args=[knowledge]).start()
        name = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else host
        url = _url(name, port, access.token)
        app = create_app(knowledge, access)
        log.info("Serving %s at %s (Ctrl-C stops it).", knowledge.folder.root, url)
        if open_browser:
            webbrowser.open(url)
        # An access log would hold the token and what the curator searched for.
        settings = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
        with suppress(KeyboardInterrupt), _graph_following(knowledge):
            uvicorn.Server(settings).run([listener])


def access_for(address: str, host: str, allow_hosts: Iterable[str]) -> Access:
    """The rules for a server that listens on `address`, which the user called `host`."""
    token, others = os.environ.get("ONTOGROW_TOKEN") or None, set(allow_hosts)
    if token and len(token) < SHORTEST_TOKEN:
        raise OntogrowError(f"ONTOGROW_TOKEN needs at least {SHORTEST_TOKEN} characters.")
    if others or not ipaddress.ip_address(address).is_loopback:
        token = token or secrets.token_urlsafe()
        others.add(socket.gethostname())
    return Access(token, frozenset(name.lower() for name in (host, *others)))


def _url(host: str, port: int, token: str | None) -> str:
    """
    >>> _url("::1", 8000, "secret")
    'http://[::1]:8000/?token=secret'
    """
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/" + (f"?{urlencode({'token': token})}" if token else "")


def _build_indexes(knowledge: KnowledgeBase) -> None:
    # The request that needs an index meets the same fault, and reports it.
    with suppress(OntogrowError, OSError):
        knowledge.build_indexes()


@contextmanager
def _graph_following(knowledge: KnowledgeBase) -> Iterator[None]:
    """Other programs read a Neo4j server, so decisions reach it without waiting for a query."""
    stopped = threading.Event()

    def follow() -> None:
        while not stopped.wait(CATCH_UP_SECONDS):
            # While the server is away, reviewing goes on; the console reports the fault.
            with suppress(OntogrowError):
                knowledge.publish_decisions()

    threading.Thread(target=follow, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        knowledge.graph_reader().close()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0].lower()
        raise OntogrowError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from error
    # Without this, a reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
