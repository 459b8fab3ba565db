"""The accepted changes in the Knowledge Graph Change Language, as commands or as YAML."""

import re
from collections.abc import Iterator
from typing import IO, Any

import yaml

from kb.exports.output import Output
from kb.exports.selection import Selection
from kb.progress import log
from kb.rdf import PART_OF

Change = dict[str, Any]
PREDICATES = {"is_a": "rdfs:subClassOf", "part_of": PART_OF}
COMMANDS = {
    "NodeCreation": "create node {about_node} '{name}'",
    "NewTextDefinition": "add definition '{new_value}' to {about_node}",
    "NewSynonym": "create {qualifier} synonym '{new_value}' for {about_node}",
    "EdgeCreation": "create edge {subject} {predicate} {object}",
}


def write(selection: Selection, output: Output) -> None:
    changes = [change for row in selection.changes.rows(named=True) for change in _changes(row)]
    # A node is created before any edge points at it.
    changes.sort(key=lambda change: change["type"] != "NodeCreation")
    if output.path.suffix.lower() in (".yaml", ".yml"):
        _write_yaml(changes, output.open())
        return
    written, postponed = _by_form(changes)
    # The parser takes even a last line break for an empty command.
    output.open().write("\n".join(COMMANDS[c["type"]].format_map(c) for c in written))
    output.lost["contributor, date and sources of a change"] += len(written)
    if postponed:
        path = output.path.with_name(output.path.name + ".yaml")
        _write_yaml(postponed, output.open(path))
        log.warning(
            "KGCL's text form cannot hold an apostrophe, so %s of the %s changes went to %s "
            "in KGCL's YAML form. Apply that file second.",
            *(len(postponed), len(changes), path.name),
        )


def _by_form(changes: list[Change]) -> tuple[list[Change], list[Change]]:
    """The changes that the text form can hold; and the others, with all that depend on them."""
    written, postponed = [], []
    uncreated: set[str] = set()
    for change in changes:
        ids = {change[end] for end in ("about_node", "subject", "object") if end in change}
        has_plain_ids = all(re.fullmatch(r"\w+:[^\s']+", name, flags=re.ASCII) for name in ids)
        has_apostrophe = "'" in change.get("name", "") + change.get("new_value", "")
        if has_plain_ids and not has_apostrophe and not ids & uncreated:
            written.append(change)
        else:
            postponed.append(change)
            if change["type"] == "NodeCreation":
                uncreated |= ids
    return written, postponed


def _changes(row: dict[str, Any]) -> Iterator[Change]:
    credit = {"creator": row["contributor"] or row["reviewer"], "change_date": row["decided_at"]}
    node = {"about_node": row["term"], "about_node_representation": "curie", **credit}
    if row["kind"] == "term":
        yield {"type": "NodeCreation", "name": row["name"], **node}
    if row["definition"]:
        yield {"type": "NewTextDefinition", "new_value": row["definition"], **node}
    if row["kind"] == "synonym":
        yield {"type": "NewSynonym", "new_value": row["name"], "qualifier": row["scope"], **node}
    for parent in row["parents"]:
        predicate = PREDICATES.get(row["relation"], row["relation"])
        ends = {"subject": row["term"], "predicate": predicate, "object": parent}
        yield {"type": "EdgeCreation", **ends, **{f"{end}_type": "curie" for end in ends}, **credit}


def _write_yaml(changes: list[Change], file: IO[str]) -> None:
    numbered = [{"id": f"change:{number}"} | change for number, change in enumerate(changes, 1)]
    yaml.safe_dump({"change_set": numbered}, file, allow_unicode=True, sort_keys=False)
