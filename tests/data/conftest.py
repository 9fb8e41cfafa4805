import pytest

from parity.data import read_messages


@pytest.fixture
def read(tmp_path):
    """Save the content under a name, and read it."""

    def save_and_read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_messages(path, **options)

    return save_and_read
