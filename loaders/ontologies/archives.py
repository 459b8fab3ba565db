"""Zip and tar archives, unpacked into a folder that lasts as long as the reading."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kb.errors import InputError
from loaders.files import plain_name
from loaders.ontologies.taxdump import FILES as TAXDUMP_FILES
from loaders.tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES

ONTOLOGY_SUFFIXES = [".obo", ".owl", ".ttl", ".rdf", ".ofn", ".owx", ".omn", ".nt", ".json", ".xml"]
MAX_MEMBERS = 10_000


def is_archive(path: Path) -> bool:
    if re.search(r"(?i)\.(zip|tgz|tar(\.\w+)?)$", path.name):
        return True
    # A download need not have a suffix.
    return path.suffix.lower() not in WORKBOOK_SUFFIXES and zipfile.is_zipfile(path)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The folder with the archive's ontology files. Errors name the archive, not the folder."""
    from loaders.documents.archives import members, scratch
    from loaders.documents.file import File

    with scratch() as temporary:
        folder = top = temporary / "members"
        top.mkdir()
        is_unmarked = path.suffix.lower() != ".zip" and zipfile.is_zipfile(path)
        archive = shutil.copyfile(path, temporary / "archive.zip") if is_unmarked else path
        for number, member in enumerate(members(File(str(path), archive))):
            if isinstance(member, InputError):
                raise member
            if number == MAX_MEMBERS:
                raise InputError(path, f"the archive holds more than {MAX_MEMBERS:,} files")
            # Steps that lead elsewhere are dropped, so nothing lands outside the folder.
            inner = member.name.removeprefix(str(path))
            steps = [step for step in re.split(r"[/\\:]", inner) if step.strip(". ")]
            if steps and _is_wanted(steps[-1]):
                top.joinpath(*steps[:-1]).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(member.path, top.joinpath(*steps))
        while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
            folder = inside[0]
        try:
            yield folder
        except InputError as error:
            source = str(error.source).replace(str(top), str(path))
            raise InputError(source, error.cause, error.place) from error


def _is_wanted(name: str) -> bool:
    plain = plain_name(name.lower())
    return plain.name in TAXDUMP_FILES or plain.suffix in {*ONTOLOGY_SUFFIXES, *TABLE_SUFFIXES}
