"""The web app: a JSON API over the Python API, and the pages that call it."""

from ontogrow.web.app import create_app
from ontogrow.web.server import serve

__all__ = ["create_app", "serve"]
