"""Trust and notices that were stored before builds had land. No release's data has any."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.blocks.conftest import meadow  # noqa: F401
from tests.blocks.playing import Agent


def migrate(*targets):
    executor = MigrationExecutor(connection)
    executor.migrate(targets or executor.loader.graph.leaf_nodes())


@pytest.mark.usefixtures("transactional_db", "meadow")
def test_an_older_build_has_land_and_keeps_its_notices_and_helpers():
    ada = Agent("ada", at=(100, 29, 100), planks=99)
    bob, eve = (Agent(name, at=(100, 29, 104), dirt=99) for name in ("bob", "eve"))
    ada.do("fill 102 29 102 106 31 106 planks walls", "trust bob")
    bob.do("fill 102 32 102 106 32 106 dirt")
    ada.do("trust eve", "give eve planks 2")
    try:
        migrate(("blocks", "0004_erased_builder"))
    finally:
        migrate()

    assert eve.send("inv")["notices"] == [
        '"ada" gave you 2 planks.',
        '"ada" now trusts you to change their blocks.',
    ]
    ada.do("place 104 29 104 planks", "untrust eve")  # Under the roof that Bob made.
    assert "a build by" in eve.fail("place 104 30 104 dirt")
