"""Finding the file that a path, a URL or an OBO Foundry name stands for."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from kb.atomic import replacing
from kb.errors import InputError
from kb.prefixes import OBO
from kb.progress import log, track

TAXDUMP = "https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz"
# Tried in order. The same content in a fraction of the size, where that is published.
FOUNDRY_FILES = {"ncbitaxon": [TAXDUMP], "chebi": [OBO + "chebi.obo.gz", OBO + "chebi.obo"]}
MAX_DOWNLOAD_BYTES = 8 * 2**30
CHUNK_BYTES = 2**18


class _NotFoundError(InputError):
    pass


def locate(source: str, cache: Path) -> Path:
    """The local file for `source`. A download is kept in `cache` and not repeated."""
    if re.match(r"(?i)https?://", source):
        return _fetch([source], cache)
    path = Path(source).expanduser()
    if path.exists():
        return path
    # A Foundry name is one short word; anything with a dot, slash or hyphen was meant as a path.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{1,11}", source):
        raise InputError(source, "no such file")
    name = source.lower()
    try:
        return _fetch(FOUNDRY_FILES.get(name, [f"{OBO}{name}.obo", f"{OBO}{name}.owl"]), cache)
    except _NotFoundError:
        raise InputError(source, "no such file, nor an OBO Foundry ontology") from None
    except InputError as error:
        raise InputError(source, f"no such file, and as an OBO Foundry name: {error}") from error


def _fetch(urls: list[str], cache: Path) -> Path:
    """The first of `urls` that is in the cache or, failing that, exists."""
    paths = {url: _place(url, cache) for url in urls}
    for url, path in paths.items():
        if path.exists():
            log.info("Using the earlier download of %s. Delete %s for a new one.", url, path)
            return path
    for url, path in paths.items():
        if _download(url, path):
            return path
    raise _NotFoundError(urls[0], "the server has no such file (404)")


def _place(url: str, cache: Path) -> Path:
    # A folder for each URL, so that downloads are never taken for each other's imports.
    name = re.sub(r"[^\w.-]", "_", unquote(urlsplit(url).path).rpartition("/")[2])[-100:]
    return cache / hashlib.sha256(url.encode()).hexdigest()[:16] / (name.strip(".") or "ontology")


def _download(url: str, path: Path) -> bool:
    import httpx

    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=60) as reply:
            if reply.status_code == httpx.codes.NOT_FOUND:
                return False
            if not reply.is_success:
                cause = f"the server answered {reply.status_code} {reply.reason_phrase}"
                raise InputError(url, cause)
            log.info("Downloading %s", url)
            size = int(reply.headers.get("content-length", 0))
            chunks = reply.iter_bytes(CHUNK_BYTES)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft, draft.open("wb") as file:
                for chunk in track(chunks, path.name, total=size / CHUNK_BYTES or None):
                    # A login or error page must not be kept in the ontology's place.
                    if not file.tell() and re.match(rb"(?i)\s*<(!doctype )?html", chunk):
                        raise InputError(url, "this is a web page, not an ontology file")
                    file.write(chunk)
                    if max(size, file.tell()) > MAX_DOWNLOAD_BYTES:
                        raise InputError(url, f"it is over {MAX_DOWNLOAD_BYTES // 2**30} GB")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(url, f"the download failed ({error})") from error
    return True
