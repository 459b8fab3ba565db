import pytest

from loaders.documents import read_documents


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save a file in the working folder, and read it."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents([name], **options))

    return save_and_read


@pytest.fixture
def blocks():
    return lambda doc: [(b.kind, b.section, doc.text[b.start : b.end]) for b in doc.blocks]
