import pytest

from tests.blocks import islands
from tests.blocks.playing import Agent


@pytest.fixture
def meadow(db):
    """Ask for this before `site`, which would make a real island."""
    return islands.make_island(islands.plain())


@pytest.fixture
def island(db):
    return islands.make_usual_island()


@pytest.fixture
def ada(meadow):
    return Agent("ada", at=(100, 29, 100))


@pytest.fixture
def bob(meadow):
    return Agent("Bob", at=(104, 29, 100))
