import json
import shutil

import polars as pl
import pytest

from kb.errors import BusyError, InputError
from kb.folder import Folder
from kb.schema import Table

NOTES = Table("notes", {"text": pl.String})


def put(change, text):
    change.put(NOTES, pl.DataFrame({"text": [text]}))


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path / "kb [1]")
    with folder.write() as change:
        put(change, "first")
    return folder


def test_an_interrupted_write_keeps_only_its_checkpoints(folder):
    with pytest.raises(KeyboardInterrupt), folder.write() as change:
        put(change, "checkpoint")
        change.commit()
        put(change, "lost")
        unfinished = change.path("notes")
        raise KeyboardInterrupt
    assert folder.read().table(NOTES).item() == "checkpoint"
    assert not unfinished.exists()


def test_a_failed_first_write_leaves_no_folder(tmp_path):
    with pytest.raises(RuntimeError), Folder(tmp_path / "kb").write() as change:
        put(change, "lost")
        raise RuntimeError
    assert list(tmp_path.iterdir()) == []


def test_a_reader_at_work_outlives_a_write(folder):
    reader = folder.read()
    with folder.write() as change:
        put(change, "second")
    assert reader.table(NOTES).item() == "first"


def test_erase_leaves_no_replaced_file_and_spares_the_users_own(folder):
    (folder.root / "store" / "mine.txt").write_text("mine")
    with folder.write() as change:
        change.remove("notes")
        change.erases = True
    assert [file.name for file in (folder.root / "store").iterdir()] == ["mine.txt"]


def test_a_second_writer_is_refused(folder):
    with folder.write(), pytest.raises(BusyError), Folder(folder.root).write(wait=0):
        pass


def test_a_moved_folder_opens(folder, tmp_path):
    assert Folder(shutil.move(folder.root, tmp_path / "moved")).read().table(NOTES).height == 1


def test_a_newer_format_is_refused_by_name(folder):
    (folder.root / "ontogrow.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match=r"kb \[1\]: this knowledge base has format 99"):
        folder.read()
