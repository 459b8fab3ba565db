import json

import pytest

from loaders.text import batches


@pytest.fixture
def jsonl(tmp_path):
    """Write documents, given as id=text, to a new file."""

    def write(**texts):
        path = tmp_path / f"documents-{len(list(tmp_path.glob('*.jsonl')))}.jsonl"
        path.write_text("\n".join(json.dumps({"id": k, "text": v}) for k, v in texts.items()))
        return path

    return write


@pytest.fixture
def tiny_shards(monkeypatch):
    """A shard and a checkpoint for every few sentences."""
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 200)
    monkeypatch.setattr("kb.corpus_writer.SMALL_SHARD_WORDS", 0)
    monkeypatch.setattr("kb.corpus_writer.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("kb.corpus_writer.CHECKPOINT_SHARE", float("inf"))


@pytest.fixture
def cases():
    return {f"case{n}": f"Patient {n} had velmar rash. The type {n} cyst grew." for n in range(24)}
