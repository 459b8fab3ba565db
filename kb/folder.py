"""The knowledge base on disk: files that never change, and one manifest that names them.

A writer adds files and then replaces the manifest in one step, so a crash at any moment leaves
the state before or the state after.
"""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock, Timeout

from kb.atomic import discard_drafts, flush, replacing, write_parquet
from kb.errors import BusyError, InputError
from kb.schema import Table

FORMAT = 1
MANIFEST = "ontogrow.json"
# Only files named by `Change.new_file` are ever deleted, whatever else the folder holds.
OWN_FILE = re.compile(r".+\.[0-9a-f]{16}(\..+)?")


class Snapshot:
    """The knowledge base as one manifest describes it."""

    def __init__(self, root: Path, manifest: dict[str, Any]) -> None:
        self.root = root
        # Entry name to file name. Files never change, so a file name also serves as a version.
        self.files: dict[str, str] = dict(manifest.get("files", {}))
        self.settings: dict[str, Any] = manifest.get("settings", {})

    def path(self, entry: str) -> Path:
        return self.root / "store" / self.files[entry]

    def entries(self, prefix: str) -> list[str]:
        return sorted(entry for entry in self.files if entry.startswith(prefix))

    def scan(self, table: Table, prefix: str = "") -> pl.LazyFrame:
        """A stored table, which is empty until something is put there."""
        entry = prefix + table.name
        if entry not in self.files:
            return table.empty().lazy()
        return pl.scan_parquet(self.path(entry), glob=False)

    def table(self, table: Table, prefix: str = "") -> pl.DataFrame:
        return self.scan(table, prefix).collect()


class Change(Snapshot):
    """The next state. It reads its own writes; nobody else sees them before `commit`."""

    def __init__(self, root: Path, manifest: dict[str, Any]) -> None:
        super().__init__(root, manifest)
        self._committed = set(self.files.values())
        self._saved = self._manifest()
        self._retired: set[str] = set()
        # Replaced files stay until the next write, for readers that are still at work, unless
        # this asks for them to go as soon as this one ends.
        self.erases = False

    def new_file(self, entry: str, suffix: str) -> Path:
        """A fresh path for `entry`, which the caller must fill before the commit."""
        stem = re.sub(r"[^\w-]", "-", entry, flags=re.ASCII)[:80]
        self.files[entry] = f"{stem}.{secrets.token_hex(8)}{suffix}"
        return self.path(entry)

    def put(self, table: Table, rows: pl.DataFrame, prefix: str = "") -> None:
        path = self.new_file(prefix + table.name, ".parquet")
        write_parquet(table.conform(rows), path, compression_level=1)

    def remove(self, *entries: str) -> None:
        for entry in entries:
            self.files.pop(entry, None)

    def commit(self) -> None:
        """Make everything so far permanent; long jobs call this as a checkpoint."""
        current = set(self.files.values())
        if self._manifest() != self._saved:
            for name in current - self._committed:
                flush(self.root / "store" / name)
            flush(self.root / "store")
            with replacing(self.root / MANIFEST) as draft:
                draft.write_text(self._manifest(), encoding="utf-8")
            self._retired = set() if self.erases else self._committed - current
            self._committed, self._saved = current, self._manifest()

    def sweep(self) -> None:
        """Delete the files of older states and of writes that never finished."""
        discard_drafts(self.root / MANIFEST)
        # From the disk: an interruption may have come just after the manifest was replaced.
        keep = set(Folder(self.root).read().files.values()) | self._retired
        for file in (self.root / "store").iterdir():
            if file.name not in keep and OWN_FILE.fullmatch(file.name):
                with suppress(PermissionError):  # Windows, while a reader has it open
                    file.unlink()

    def _manifest(self) -> str:
        state = {"format": FORMAT, "settings": self.settings, "files": self.files}
        return json.dumps(state, indent=1, sort_keys=True)


class Folder:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(root).expanduser().absolute()

    def exists(self) -> bool:
        return (self.root / MANIFEST).is_file()

    def read(self) -> Snapshot:
        """The last committed state; empty if nothing was ever stored."""
        return Snapshot(self.root, self._manifest())

    @contextmanager
    def write(self, *, wait: float = 5) -> Iterator[Change]:
        """Be the one writer. The change is committed unless the block raises."""
        self._manifest()  # refuses a newer format before anything is created
        is_new = not self.root.exists()
        (self.root / "store").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "write.lock")
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise BusyError(
                f"Another command is writing to {self.root}. Try again when it has finished."
            ) from None
        try:
            change = Change(self.root, self._manifest())
            try:
                yield change
                change.commit()
            finally:
                change.sweep()
        finally:
            lock.release()
            if not self.exists():
                with suppress(OSError):  # something else has been put there since
                    (self.root / "store").rmdir()
                    (self.root / "write.lock").unlink(missing_ok=True)
                    if is_new:
                        self.root.rmdir()

    def _manifest(self) -> dict[str, Any]:
        path = self.root / MANIFEST
        if self.root.is_file():
            raise InputError(self.root, "this is a file, and a knowledge base is a folder")
        if not path.exists():
            return {}
        try:
            manifest: dict[str, Any] = json.loads(path.read_bytes())
            found = int(manifest["format"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(path, f"the manifest is damaged ({error})") from error
        if found > FORMAT:
            raise InputError(
                self.root,
                f"this knowledge base has format {found}, and this ontogrow reads up to "
                f"format {FORMAT}. Upgrade ontogrow.",
            )
        return manifest
