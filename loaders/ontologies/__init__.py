"""Reading an ontology, whatever its syntax.

Each syntax is read into `Statements`: OBO and tables directly, the others by way of triples.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from kb.errors import InputError
from kb.prefixes import Prefixes
from kb.schema.ontology import Ontology
from loaders.files import plain_name
from loaders.ontologies import taxdump
from loaders.ontologies.archives import is_archive, unpacked
from loaders.ontologies.obo import read_obo
from loaders.ontologies.statements import Statements, assemble
from loaders.ontologies.table import read_term_table
from loaders.ontologies.text import as_utf8, read_bytes, syntax_of
from loaders.tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES

__all__ = ["main_file", "read_ontology", "read_statements"]


def read_ontology(path: Path, *, prefixes: Mapping[str, str] | None = None) -> Ontology:
    """Read a file, an archive or a taxdump folder, with the imports that can be found beside it.

    `prefixes` are those of the ontologies loaded before: a namespace keeps its prefix, and
    another namespace does not get it.
    """
    with main_file(path) as main:
        if main.is_dir():
            return taxdump.read_taxdump(main)
        files = _with_imports(main)
    ontology = assemble(files, Prefixes(prefixes), fallback_id=path.name.split(".")[0])
    if ontology.terms.is_empty():
        ontology.warnings.append("the file is valid but holds no terms")
    return ontology


@contextmanager
def main_file(path: Path) -> Iterator[Path]:
    """The ontology file, or the taxdump folder, that `path` is or holds."""
    if plain_name(path).name.lower() in taxdump.FILES and path.exists():
        yield path.parent
    elif path.is_file() and is_archive(path):
        with unpacked(path) as folder:
            yield folder if taxdump.dump_files(folder) else _main_member(folder)
    else:
        yield path


def read_statements(path: Path) -> Statements:
    """What one file says, without its imports."""
    if plain_name(path).suffix.lower() in WORKBOOK_SUFFIXES:
        return read_term_table(path)
    data = as_utf8(read_bytes(path), path)
    match syntax := syntax_of(data, path):
        case "obo":
            return read_obo(data, path)
        case "table":
            return read_term_table(path)
    # Imported here, so that reading OBO does not wait for the OWL libraries.
    from loaders.ontologies.classes import read_graph
    from loaders.ontologies.graphs import parse_graph

    return read_graph(parse_graph(data, syntax, path), syntax)


def _with_imports(main: Path) -> list[Statements]:
    files = {main.resolve(): read_statements(main)}
    warnings = files[main.resolve()].warnings
    waiting = [(iri, main) for iri in files[main.resolve()].imports]
    for iri, importer in waiting:
        from loaders.ontologies.imports import find_import

        path = find_import(iri, importer, main.parent)
        if path is None:
            if not any(iri == file.name for file in files.values()):
                warnings.append(f"did not read the import {iri}: no catalog or file nearby has it")
        elif path.resolve() not in files:
            try:
                imported = files[path.resolve()] = read_statements(path)
            except InputError as error:
                warnings.append(f"did not read the import {iri}: {error}")
            else:
                warnings += [f"{path.name}: {warning}" for warning in imported.warnings]
                waiting += [(further, path) for further in imported.imports]
    return list(files.values())


def _main_member(folder: Path) -> Path:
    """The one ontology in an archive that no other there imports."""
    from loaders.ontologies.imports import CATALOG, find_import

    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != CATALOG]
    paths = [path for path in paths if plain_name(path).suffix not in TABLE_SUFFIXES] or paths
    if len(paths) > 1:
        imports = [(iri, path) for path in paths for iri in read_statements(path).imports]
        imported = [find_import(iri, path, folder) for iri, path in imports]
        paths = [
            path for path in paths if path.resolve() not in {p.resolve() for p in imported if p}
        ]
    if len(paths) != 1:
        held = ", ".join(path.name for path in paths[:5]) or "none"
        raise InputError(folder, f"an archive must hold one ontology, and this holds {held}")
    return paths[0]
