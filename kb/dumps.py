"""A whole knowledge base as plain files that depend on no graph engine."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from kb.atomic import discard_drafts, draft_of, flush, write_parquet
from kb.decisions import DecisionStore
from kb.errors import InputError
from kb.folder import FORMAT, Change, Snapshot

CONTENTS = "dump.json"
DECISIONS_TABLE = "decisions.parquet"


def dump(snapshot: Snapshot, target: Path) -> None:
    """Write every stored file and the decisions to a new folder, which appears only when whole."""
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(target, "it already exists. Name a new or empty folder")
    discard_drafts(target.absolute())
    draft = draft_of(target.absolute())
    draft.mkdir(parents=True)
    try:
        files = {}
        for entry, stored in snapshot.files.items():
            copy = draft / Path(stored).name
            shutil.copyfile(snapshot.path(entry), copy)
            files[entry] = {"file": copy.name, "sha256": _digest(copy)}
        DecisionStore(snapshot.root).copy_to(draft)
        # For other programs to read; `restore` takes the database, which also has the id ranges.
        write_parquet(DecisionStore(draft).history(), draft / DECISIONS_TABLE)
        contents = {
            "format": FORMAT,
            "settings": _portable(snapshot.settings),
            "files": files,
            "revision": DecisionStore(draft).revision(),
        }
        (draft / CONTENTS).write_text(json.dumps(contents, indent=1), encoding="utf-8")
        for written in (*draft.iterdir(), draft):
            flush(written)
        if target.exists():
            target.rmdir()
        draft.rename(target)
        flush(draft.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def restore(change: Change, source: Path) -> None:
    """Fill an empty knowledge base from a dump."""
    contents, dumped, held = _contents(source), DecisionStore(source), DecisionStore(change.root)
    if dumped.revision() != contents["revision"]:
        raise InputError(dumped.path, "the dump's decisions are missing or have been changed")
    # The same decisions may be there from a restore that was cut short.
    if change.files or (held.revision() and not held.history().equals(dumped.history())):
        raise InputError(change.root, "it is not empty. Restore into a new folder, with --kb")
    for entry, listed in contents["files"].items():
        file = source / Path(listed["file"]).name
        if not file.is_file() or _digest(file) != listed["sha256"]:
            raise InputError(file, "this file of the dump is missing or damaged")
        shutil.copyfile(file, change.new_file(entry, "".join(file.suffixes[1:])))
    change.settings |= _portable(contents["settings"])
    dumped.copy_to(change.root)


def _portable(settings: dict[str, Any]) -> dict[str, Any]:
    """A restore must not write to the server that the dumped knowledge base used."""
    return {name: value for name, value in settings.items() if name != "neo4j"}


def _contents(source: Path) -> dict[str, Any]:
    if not (source / CONTENTS).is_file():
        raise InputError(source, f"this is not a dump: it has no {CONTENTS}")
    try:
        contents: dict[str, Any] = json.loads((source / CONTENTS).read_bytes())
        found = int(contents["format"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(source / CONTENTS, f"the file is damaged ({error})") from error
    if found > FORMAT:
        raise InputError(source, f"this dump has format {found}. Upgrade ontogrow to read it")
    return contents


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
