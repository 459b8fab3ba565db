import pytest

from loaders.ontologies import read_ontology


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file as an ontology."""

    def save_and_read(content, name="ex.obo", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ontology(path, **options)

    return save_and_read
