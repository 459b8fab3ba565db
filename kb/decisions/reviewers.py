"""Who decides: a name for the record, and an ORCID for the credit in exports."""

import getpass
import os
import re

from kb.errors import OntogrowError


def default_reviewer() -> str:
    try:
        return os.environ.get("ONTOGROW_REVIEWER") or getpass.getuser()
    except (KeyError, OSError):  # in a container, a user may have a number and no name
        return "curator"


def orcid_iri(text: str) -> str:
    """An ORCID as an IRI, once its check digit (ISO 7064, MOD 11-2) has been found right.

    >>> orcid_iri("0000-0002-1825-0097")
    'https://orcid.org/0000-0002-1825-0097'
    """
    found = re.fullmatch(r"(?:.*ORCID(?:\.ORG/|:))?((?:[0-9]{4}-){3}[0-9]{3}[0-9X])", text.upper())
    if found:
        *digits, last = re.findall(r"\w", found[1])
        total = 0
        for digit in digits:
            total = (total + int(digit)) * 2
        if "0123456789X"[(12 - total) % 11] == last:
            return f"https://orcid.org/{found[1]}"
    raise OntogrowError(
        f"{text!r} is not an ORCID: check its 16 digits, as in 0000-0002-1825-0097."
    )
