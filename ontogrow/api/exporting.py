"""Exports for ontology editors and other tools."""

import json
import tempfile
import textwrap
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kb.decisions import store
from kb.errors import InputError, OntogrowError
from kb.exports.formats import FORMATS, format_for
from kb.folder import MANIFEST, OWN_FILE
from kb.loaded import ontologies_named
from kb.progress import log
from kb.schema.ontology import ONTOLOGIES, SOURCE_FILE, own
from ontogrow.api.base import Base, Source

if TYPE_CHECKING:
    import pandas as pd
    import rdflib

    from kb.exports.selection import Selection

Names = str | Sequence[str]


class Exporting(Base):
    def export(
        self,
        path: Source,
        *,
        format: str | None = None,
        content: str | None = None,
        ontology: Names = (),
        sentences: bool = False,
        check: bool = False,
    ) -> list[Path]:
        """Write a file for another tool, and return the paths written (two for KGX).

        The format comes from the file's name unless it is given. `content` is "ontology" (with
        the accepted changes), "changes" (alone) or "graph" (also the root and the facts).
        `ontology` narrows it to some of the loaded ones. Evidence goes out as document ids, and
        as text only with `sentences`. With `check`, nothing is written if `check_changes` finds
        a fault. What the format could not carry is logged as a warning.
        """
        from kb.exports.output import Output

        target = Path(path).expanduser()
        name = format_for(target, format)
        form = FORMATS[name]
        if (content := content or form.contents[0]) not in form.contents:
            raise OntogrowError(f"The content of {form.title} can be: {', '.join(form.contents)}.")
        is_stored = target.name in (MANIFEST, store.FILE) or OWN_FILE.fullmatch(target.name)
        if is_stored and target.resolve().is_relative_to(self.folder.root.resolve()):
            raise InputError(target, "this file is part of the knowledge base")
        selection = self._selection(content, ontology, sentences=sentences)
        if check:
            _refuse_faults(self._faulty_changes(ontology))
        with Output(target) as output:
            import_module(f"kb.exports.{name}").write(selection, output)
        if lost := +output.lost:  # without the kinds that count 0
            kinds = sorted(lost.items(), key=lambda item: (-item[1], item[0]))
            listed = "; ".join(f"{kind} ({count:,})" for kind, count in kinds)
            log.warning("%s could not carry: %s.", form.title, listed)
        if "changes" in form.contents:
            _report_changes(selection.changes)
        return output.written

    def check_changes(self, *, ontology: Names = ()) -> "pd.DataFrame":
        """The accepted changes that make a class unsatisfiable, each with those classes.

        This runs the HermiT reasoner, which needs Java and the `reasoner` extra.
        """
        return self._faulty_changes(ontology).to_pandas()

    def to_rdflib(self, *, content: str = "ontology", ontology: Names = ()) -> "rdflib.Graph":
        """What `export` would write as OWL, as a graph in memory."""
        import rdflib

        with tempfile.TemporaryDirectory() as folder:
            (path,) = self.export(Path(folder, "graph.ttl"), content=content, ontology=ontology)
            return rdflib.Graph().parse(path)

    def _faulty_changes(self, ontology: Names) -> pl.DataFrame:
        from kb.exports.reasoning import faulty_changes

        return faulty_changes(self._selection("ontology", ontology))

    def _selection(self, content: str, ontology: Names, *, sentences: bool = False) -> "Selection":
        from kb.exports.selection import Selection
        from loaders.ontologies.kept import KeptFile

        snapshot = self._stored()
        loaded = snapshot.table(ONTOLOGIES)
        wanted = [ontology] if isinstance(ontology, str) else ontology
        if wanted and content == "graph":
            raise OntogrowError("The graph holds every ontology. For one, add --content ontology.")
        if loaded.is_empty() and content != "graph":
            raise OntogrowError("No ontology is loaded. Add one with `load`.")
        chosen = sorted(
            {name for word in wanted for name in ontologies_named(snapshot, word)} or loaded["id"]
        )
        files = {
            row["id"]: KeptFile(
                snapshot.path(own(row["id"]) + SOURCE_FILE),
                name=Path(row["source"]).name,
                syntax=row["syntax"],
                is_foundry=not json.loads(row["prefixes"]),
            )
            for row in loaded.rows(named=True)
            if row["syntax"] not in ("taxdump", "table")
        }
        return Selection(snapshot, chosen, files, content, sentences)


def _refuse_faults(faults: pl.DataFrame) -> None:
    lines = [
        f"  {row['id']}: the {row['kind']} {row['name']!r} makes these unsatisfiable: "
        + textwrap.shorten(", ".join(row["unsatisfiable"]), 100, placeholder=" ...")
        for row in faults.rows(named=True)
    ]
    if lines:
        advice = "Nothing was written. Edit or undo these accepted changes with `review`:"
        raise OntogrowError("\n".join([advice, *lines]))
    log.info("The reasoner found no fault in the accepted changes.")


def _report_changes(changes: pl.DataFrame) -> None:
    from kb.decisions.ids import PROVISIONAL

    counts = [f"{kind}s {changes.filter(kind=kind).height}" for kind in ("term", "synonym", "edge")]
    log.info("Accepted changes in this export: %s.", ", ".join(counts))
    if changes["term"].str.contains(PROVISIONAL, literal=True).any():
        log.info("New terms have provisional ids. `review ids FIRST LAST` sets your own range.")
