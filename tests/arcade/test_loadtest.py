import json

import pytest

from duels.models import Duel
from tests.site import wait_for


@pytest.mark.once
def test_loadtest_plays_real_duels_and_leaves_none_unfinished(site):
    done = site.run("loadtest", "--players", 3, "--seconds", 2, "--json")
    figures = json.loads(done.stdout)
    assert (done.returncode, figures["errors"]) == (0, {})
    assert figures["duels"] == Duel.objects.count() >= 3  # A player whose duel ends starts another.
    assert (
        0 < figures["moves"] <= sum(duel.match.seats[0].board.round for duel in Duel.objects.all())
    )
    wait_for(lambda: not Duel.objects.unfinished().exists(), what="the engine to finish its boards")

    assert "TYPESAFE_API_KEY" in site.run("loadtest", "--opponent", "jev").stderr
    site.kill("web")
    assert "No Tile Arcade answers" in site.run("loadtest").stderr
