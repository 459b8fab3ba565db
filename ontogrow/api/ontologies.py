"""Loading and removing ontologies."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kb.errors import OntogrowError
from kb.progress import counted, log, track
from kb.schema.ontology import CATEGORIES, ONTOLOGIES
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd


class Ontologies(Base):
    def load(
        self, *sources: Source, categories: int | None = None, min_descendants: int | None = None
    ) -> "pd.DataFrame":
        """Merge ontologies into the knowledge base, and report on each.

        A source is a file, a taxdump folder, a URL or an OBO Foundry name such as `go`. Another
        release of a loaded ontology replaces it. If any source cannot be read, nothing changes.

        Each ontology gives its `categories` most general terms (20) that have one parent and
        `min_descendants` descendants (100, or fewer in a small ontology). Both are remembered.
        """
        return self._load(sources, categories, min_descendants).to_pandas()

    def remove(self, *ontologies: str) -> None:
        """Take ontologies out of the merge. Documents and decisions stay."""
        from kb.merging.sources import discard, merge

        self._stored()
        with self._changing("remove", {"ontologies": ontologies}) as change:
            for name in ontologies:
                discard(change, name)
            merge(change)

    def ontologies(self) -> "pd.DataFrame":
        """The loaded ontologies, with their versions, sources and numbers of live terms."""
        return self._stored().table(ONTOLOGIES).drop("prefixes").to_pandas()

    def _load(
        self, sources: tuple[Source, ...], categories: int | None, min_descendants: int | None
    ) -> pl.DataFrame:
        from kb.merging.sources import clashes, known_prefixes, merge, store
        from kb.workers import spread
        from loaders.downloads import locate
        from loaders.ontologies import read_ontology

        sizes = {"per_ontology": categories, "min_descendants": min_descendants}
        sizes = {name: size for name, size in sizes.items() if size is not None}
        if not sources:
            raise OntogrowError("Name at least one ontology to load.")
        if any(size is not None and size < 1 for size in sizes.values()):
            raise OntogrowError("The number of categories and of descendants must be at least 1.")

        reports = []
        with self._changing("load", {"sources": sources, **sizes}) as change:
            paths = [locate(str(source), self.folder.root / "downloads") for source in sources]
            read = spread(partial(read_ontology, prefixes=known_prefixes(change)), paths)
            read_with = zip(read, sources, paths, strict=True)
            for ontology, source, path in track(read_with, "Reading ontologies", total=len(paths)):
                # Files are read side by side, so two of them may have chosen the same prefix.
                if clashes(ontology.prefixes, known_prefixes(change)):
                    ontology = read_ontology(path, prefixes=known_prefixes(change))
                for warning in ontology.warnings:
                    log.warning("%s: %s", source, warning)
                address = str(path.absolute() if Path(source) == path else source)
                reports.append(store(change, ontology, path, address))
            earlier = change.settings.get("categories", {})
            if earlier | sizes != earlier or any(row.status != "unchanged" for row in reports):
                change.settings["categories"] = earlier | sizes
                merge(change)
        listed, chosen = change.table(ONTOLOGIES), change.table(CATEGORIES)
        log.info(
            "Loaded %s: %s and %s.",
            ", ".join(listed["id"]),
            counted(int(listed["terms"].sum()), "term"),
            counted(chosen.height, "category", "categories"),
        )
        return pl.DataFrame([vars(report) for report in reports])
