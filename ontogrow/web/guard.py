"""Who may talk to the app. It holds the user's documents, and other sites run in their browser."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """Without a token, only this machine is served. `hosts` are further names of the server."""

    token: str | None = None
    hosts: frozenset[str] = frozenset()

    def knows(self, host: str) -> bool:
        """A strange name may be a foreign site that has pointed its DNS at this machine."""
        try:
            return ipaddress.ip_address(host).is_loopback or self.token is not None
        except ValueError:
            return host == "localhost" or host in self.hosts

    def admits(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                # Sentences may hold patient data, which must not stay in a browser's cache.
                is_static = scope["path"].startswith(("/static/", "/vendor/"))
                headers["cache-control"] = "no-cache" if is_static else "no-store"
            await send(message)

        interception = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (interception or self.app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        try:
            address = urlsplit(f"//{host}")
            is_known = address.netloc == host and self.access.knows(address.hostname or "")
            cookie = f"ontogrow-{address.port or 0}"  # cookies are shared between ports
        except ValueError:
            is_known = False
        if not is_known or "@" in host:
            return _refusal(403, "This server does not go by that name. See `serve --allow-host`.")
        is_api = request.scope["path"].startswith("/api/")
        is_cross_site = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, f"http://{host}", f"https://{host}") or (is_api and is_cross_site):
            return _refusal(403, "Requests from other sites are refused.")
        if self.access.token is None:
            return None
        if not is_api and self.access.admits(request.query_params.get("token", "")):
            # The token moves into a cookie, and out of the address bar. Lax lets a colleague's
            # link open a page, and keeps the cookie from any other request of another site.
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.access.token, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.access.admits(bearer) or self.access.admits(request.cookies.get(cookie, "")):
            return None
        return _refusal(401, "Open the address that `ontogrow serve` printed; it holds a token.")


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"detail": message}, status)
