import pytest
from django.utils import timezone

from duels.models import Duel
from duels.viewing.in_play import IDLE_AFTER
from tests.duels.players import Browser


@pytest.mark.django_db
def test_only_duels_that_somebody_is_playing_are_live(admin_client):
    Browser().start()
    Duel.objects.update(played_at=timezone.now() - IDLE_AFTER)
    runner = Browser()
    runner.start("anyone")
    assert runner.post("resign").json()["status"] == "active"  # The engine has yet to play.
    Browser().start("friend")
    played = Browser().start()["id"]

    figures = admin_client.get("/admin/").context["figures"]
    assert (figures.live_duels, figures.idle_duels, figures.waiting_duels) == (1, 2, 1)
    listed = admin_client.get("/admin/duels/duel/?status=live").context["cl"].result_list
    assert [str(duel.pk) for duel in listed] == [played]
    assert "arcade_duels_live 1.0" in admin_client.get("/metrics").text
