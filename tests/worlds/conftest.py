import pytest

from sarsa_tui.errors import InputError
from sarsa_tui.worlds.load import load_world


@pytest.fixture
def load(tmp_path):
    """Loads text or bytes from a file whose name says nothing of its format."""

    def load(content, **options):
        path = tmp_path / "model.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_world(path, **options)

    return load


@pytest.fixture
def refusal(load, tmp_path):
    """The message that refuses some content, after the file's name."""

    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            load(content, **options)
        name, _, message = str(caught.value).partition("model.txt: ")
        assert name.startswith(str(tmp_path))
        assert message
        return message

    return refusal
