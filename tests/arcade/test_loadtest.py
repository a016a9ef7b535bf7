import json

from duels.models import Duel


def test_loadtest_plays_real_duels_and_leaves_none_unfinished(site):
    done = site.run("loadtest", "--players", 3, "--seconds", 2, "--json")
    figures = json.loads(done.stdout)
    assert (done.returncode, figures["duels"], figures["errors"]) == (0, 3, {})
    assert (
        0 < figures["moves"] <= sum(duel.match.seats[0].board.round for duel in Duel.objects.all())
    )
    assert not Duel.objects.unfinished().exists()

    assert "TYPESAFE_API_KEY" in site.run("loadtest", "--opponent", "jev").stderr
    site.kill("web")
    assert "No Tile Arcade answers" in site.run("loadtest").stderr
