"""Full parses from Stanza's biomedical and clinical packages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import Any

import polars as pl

from kb.errors import OntogrowError
from loaders.text.full_parses import PARSE_COLUMNS

# Trained on full-text articles, on abstracts, and on clinical notes.
PACKAGES = ("craft", "genia", "mimic")
# Stanza is slow, and neither a checkpoint nor Ctrl-C can come in the middle of a batch.
SLOW_BATCH_CHARACTERS = 30_000
# A pipeline keeps state while it works, and it uses every core by itself.
_one_at_a_time = Lock()


@dataclass(frozen=True)
class StanzaParser:
    package: str

    def __call__(self, sentences: list[str]) -> pl.DataFrame:
        # Stanza would end a sentence at an empty line.
        texts = [re.sub(r"\s", " ", sentence) for sentence in sentences]
        with _one_at_a_time:
            return as_table(_pipeline(self.package).bulk_process(texts) if texts else [])


def choose_parser(name: str) -> StanzaParser | None:
    """The full parser for "stanza" or "stanza:PACKAGE", and none for "builtin"."""
    choices = {"builtin": None, "stanza": StanzaParser(PACKAGES[0])}
    choices |= {f"stanza:{package}": StanzaParser(package) for package in PACKAGES}
    if name.lower() not in choices:
        raise OntogrowError(f"There is no parser {name!r}. Choose from: {', '.join(choices)}.")
    return choices[name.lower()]


def as_table(documents: Iterable[Any]) -> pl.DataFrame:
    """The parse of Stanza documents, of which each holds one of our sentences."""
    rows = []
    for number, document in enumerate(documents):
        earlier = 0
        for sentence in document.sentences:
            for word in sentence.words:
                head = word.head and word.head + earlier
                # Only tokens have offsets; "cannot" is one token of two words.
                token = word.parent
                rows.append(
                    (number, token.start_char, token.end_char, word.upos, head, word.deprel)
                )
            earlier += len(sentence.words)
    return pl.DataFrame(rows, PARSE_COLUMNS, orient="row")


@cache
def _pipeline(package: str) -> Any:
    if not find_spec("stanza"):
        raise OntogrowError("This parser needs Stanza: pip install stanza")
    import stanza

    try:
        return stanza.Pipeline(
            "en",
            package=package,
            processors="tokenize,pos,lemma,depparse",
            tokenize_no_ssplit=True,
            download_method=stanza.DownloadMethod.REUSE_RESOURCES,
            logging_level="WARN",
        )
    except OSError as error:
        raise OntogrowError(
            f"Stanza's {package} models are not on this machine and could not be fetched ({error})."
        ) from error
