import gzip

import pytest

from kb.errors import InputError
from loaders import files


def read(path):
    with files.open_lines(path) as lines:
        return list(lines)


def test_truncated_archive_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"velmar rash\n" * 100)[:-12])
    with pytest.raises(InputError, match=r"a\.txt\.gz: the file is cut short"):
        read(tmp_path / "a.txt.gz")


def test_decompression_bomb_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"\n" * 2**20) * 10_000)
    with (
        pytest.raises(InputError, match="unpacks to over 250 times"),
        files.open_bytes(tmp_path / "a.txt.gz") as stream,
    ):
        while stream.read(2**24):
            pass


def test_endless_line_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one\n" + b"a" * (files.MAX_LINE_LENGTH + 1))
    with pytest.raises(InputError, match="line 2: the line is longer than"):
        read(tmp_path / "a.txt")


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        read(tmp_path / "gone.txt")
