"""Finding terms in documents."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import polars as pl

from kb.atomic import replacing
from kb.errors import InputError, OntogrowError
from kb.loaded import ontologies_named
from kb.progress import track
from kb.schema.corpus import Document
from kb.schema.facts import FACTS
from kb.schema.ontology import ONTOLOGIES
from kb.workers import spread
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd

    from kb.annotated_text import Batch
    from learners.annotator import Index
    from loaders.documents.frame import Frame


class Annotating(Base):
    def annotate(
        self,
        *sources: "Source | Frame",
        ontologies: Sequence[str] = (),
        lexicon: bool = False,
        longest: bool = True,
        **reading: Any,
    ) -> "pd.DataFrame":
        """Find terms in files, folders, data frames or the hits of a query. Nothing is stored.

        A row has `document`, `field` ("text" or "title"), `start` and `end` in code points within
        that field, `text`, `term`, `name`, `ontology` and `match`.

        `ontologies` picks some of those loaded, and `lexicon` the names that `learn` found, each
        with its category as the `term`. With neither, all ontologies are used, or the lexicon if
        there are none. `longest=False` also keeps the mentions that overlap a longer one.
        `reading` takes the options of `read` that choose columns and limit queries.
        """
        documents = self._documents_in(sources, **reading)
        return _as_frame(self._annotated(documents, ontologies, lexicon, longest))

    def iter_annotations(
        self,
        *sources: "Source | Frame",
        ontologies: Sequence[str] = (),
        lexicon: bool = False,
        longest: bool = True,
        **reading: Any,
    ) -> Iterator["pd.DataFrame"]:
        """`annotate` a few documents at a time, so that a corpus of any size fits in memory."""
        documents = self._documents_in(sources, **reading)
        batches = self._annotated(documents, ontologies, lexicon, longest)
        return (_as_frame([batch]) for batch in batches)

    def annotate_text(
        self,
        texts: str | Iterable[str],
        *,
        ontologies: Sequence[str] = (),
        lexicon: bool = False,
        longest: bool = True,
    ) -> "pd.DataFrame":
        """`annotate` for a string, or for many. `document` is a text's position, from 0.

        A missing value, as in a column of a data frame, counts as an empty text.
        """
        from loaders.documents.sources import storable

        # Going through either of these would give its keys, and not its texts.
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise OntogrowError("Give one column or a list of texts. `annotate` takes a frame.")
        documents = (
            storable(Document(str(position), "", _as_text(text, position)))
            for position, text in enumerate([texts] if isinstance(texts, str | bytes) else texts)
        )
        found = _as_frame(self._annotated(documents, ontologies, lexicon, longest))
        return found.drop(columns="field").astype({"document": "int64"})

    def write_annotations(
        self,
        file: Source | IO[bytes],
        *sources: "Source | Frame",
        format: str = "jsonl",
        ontologies: Sequence[str] = (),
        lexicon: bool = False,
        longest: bool = True,
        **reading: Any,
    ) -> None:
        """`annotate` into a path or an open binary file, a few documents at a time.

        `format` is "jsonl", "tsv", "bioc" (XML) or "pubtator".
        """
        from kb.annotated_text import WRITERS

        if format not in WRITERS:
            raise OntogrowError(f"Annotations are written as {', '.join(WRITERS)}, not {format}.")
        documents = self._documents_in(sources, **reading)
        batches = self._annotated(documents, ontologies, lexicon, longest)
        if isinstance(file, str | os.PathLike):
            with replacing(Path(file)) as draft, draft.open("wb") as stream:
                WRITERS[format](batches, stream)
        else:
            WRITERS[format](batches, file)

    def _annotated(
        self, documents: Iterable[Document], ontologies: Sequence[str], lexicon: bool, longest: bool
    ) -> Iterator["Batch"]:
        from loaders.text.batches import in_batches
        from ontogrow.api.name_index import stored_index

        wanted = self._vocabularies(ontologies, lexicon)
        work = partial(_annotate, stored_index(self._stored()).limited_to(wanted), longest)
        return iter(track(spread(work, in_batches(documents), self.scheduler), "Annotating"))

    def _vocabularies(self, ontologies: Sequence[str], lexicon: bool) -> list[str]:
        """The ontologies to look for, the lexicon counting as one."""
        from ontogrow.api.name_index import LEXICON

        snapshot = self._stored()
        loaded = snapshot.table(ONTOLOGIES)["id"].to_list()
        has_lexicon = not snapshot.scan(FACTS).head(1).collect().is_empty()
        if not loaded and not has_lexicon:
            raise InputError(snapshot.root, "there are no names to find. Run `load` or `learn`.")
        if lexicon and not has_lexicon:
            raise InputError(snapshot.root, "there is no lexicon yet. Run `learn`.")
        names = [ontologies] if isinstance(ontologies, str) else ontologies
        chosen = [found for name in names for found in ontologies_named(snapshot, name)]
        return [*chosen, LEXICON] if lexicon or not loaded else chosen or loaded


def _as_text(value: object, position: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        raise OntogrowError(f"Text {position} is of the type {type(value).__name__}, not str.")
    return ""


def _annotate(index: "Index", longest: bool, documents: list[Document]) -> "Batch":
    from learners.annotator import find_in_documents

    return documents, find_in_documents(index, documents, longest=longest)


def _as_frame(batches: Iterable["Batch"]) -> "pd.DataFrame":
    from kb.annotated_text import MENTIONS

    found = [MENTIONS.empty(), *(MENTIONS.conform(mentions) for _, mentions in batches)]
    return pl.concat(found).to_pandas()
