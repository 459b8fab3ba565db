"""Asking a web service politely: at its rate, again after a passing fault, and never twice."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import httpx

from kb.atomic import replacing
from kb.errors import InputError
from kb.progress import log
from kb.schema.corpus import Document
from loaders.documents import jats
from loaders.documents.archives import scratch
from loaders.documents.file import File
from loaders.files import MAX_WHOLE_BYTES

T = TypeVar("T")

RETRY_SECONDS = (1, 2, 4, 8, 16, 30)
MAX_RETRY_AFTER_SECONDS = 120
TIMEOUT_SECONDS = 60


class PassingError(Exception):
    """A reply that is worth asking for again, perhaps after a time that the server names."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class RefusedError(InputError):
    """The service says that it does not have this, or will not do it."""


@dataclass
class Service:
    source: str  # as the user named it
    address: str
    requests_per_second: float
    replies: Path
    # Sent in the body of each request, which keeps them out of logs.
    credentials: Mapping[str, str] | None = None
    _client: httpx.Client = field(init=False)
    _next_request: float = 0
    _has_answered: bool = False  # if it never has, the machine is offline: waiting is no use

    def __enter__(self) -> "Service":
        self._client = httpx.Client(
            timeout=TIMEOUT_SECONDS, follow_redirects=True, headers={"User-Agent": "ontogrow"}
        )
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def ask(
        self,
        path: str,
        parameters: Mapping[str, str | int],
        understand: Callable[[File], T],
        *,
        refusals: tuple[int, ...] = (),
    ) -> T:
        """The reply as `understand` reads it. Only a reply that was understood is kept."""
        kept = self.replies / hashlib.sha256(repr((path, parameters)).encode()).hexdigest()[:24]
        if kept.exists():
            return understand(File(self.source, kept))
        for pause in (*RETRY_SECONDS, None):
            try:
                with scratch() as folder:
                    self._download(path, parameters, folder / "reply", refusals)
                    understood = understand(File(self.source, folder / "reply"))
                    self.replies.mkdir(parents=True, exist_ok=True)
                    with replacing(kept) as draft:
                        shutil.copyfile(folder / "reply", draft)
                return understood
            except RefusedError:
                raise
            except (PassingError, httpx.HTTPError, InputError) as error:
                cause = getattr(error, "cause", str(error))
                if isinstance(error, httpx.ConnectError) and not self._has_answered:
                    raise InputError(
                        self.source, f"the service cannot be reached ({cause})"
                    ) from error
                if pause is not None:
                    log.info("%s: %s. Trying again.", self.source, cause)
                    time.sleep(max(pause, getattr(error, "wait", 0)))
        raise InputError(self.source, f"the search failed ({cause}). Run it again to carry on.")

    def _download(
        self, path: str, parameters: Mapping[str, str | int], to: Path, refusals: tuple[int, ...]
    ) -> None:
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + 1 / self.requests_per_second
        url = f"{self.address.rstrip('/')}/{path}"
        if self.credentials is None:
            request = self._client.stream("GET", url, params=parameters)
        else:
            request = self._client.stream("POST", url, data={**parameters, **self.credentials})
        with request as reply, to.open("wb") as file:
            status, self._has_answered = reply.status_code, True
            cause = f"the server answered {status} {reply.reason_phrase}"
            if status in refusals or (reply.is_client_error and status not in (408, 429)):
                raise RefusedError(self.source, cause)
            if not reply.is_success:
                wait = reply.headers.get("Retry-After", "")
                seconds = int(wait) if wait.isdecimal() else 0
                raise PassingError(cause, min(seconds, MAX_RETRY_AFTER_SECONDS))
            for chunk in reply.iter_bytes():
                file.write(chunk)
                if file.tell() > MAX_WHOLE_BYTES:
                    raise RefusedError(self.source, f"a reply is over {MAX_WHOLE_BYTES >> 20} MB")


def json_object(reply: File) -> dict[str, Any]:
    try:
        value = json.loads(reply.content(), strict=False)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise PassingError("the reply is not a JSON object")
    return value


def full_texts(reply: File) -> list[Document]:
    try:
        return list(jats.read(reply))
    except InputError as error:
        # One article's broken XML must not stop the search for good.
        raise RefusedError(reply.name, error.cause) from error


def report_hits(source: str, hits: int, limit: int) -> None:
    if hits > limit:
        log.warning("%s has %s hits; reading %d. --limit takes more.", source, f"{hits:,}", limit)
    else:
        log.info("%s has %d hits.", source, hits)
