"""What a player is told when their board at a night stops without their doing."""

import pytest

from tests.leaderboards.evening import Evening

pytestmark = pytest.mark.django_db

ENDED = "The night was ended early, so your board counts as it stood."
REMOVED = "Your board stopped when you were removed from the night."


@pytest.fixture(params=[1, 2], ids=["last heat", "earlier heat"])
def night(request, pass_days):
    night = Evening(pass_days, "Ada", "Bo", heats=request.param)
    night.begin()
    for player in night.players:
        night.enter(player)
    return night


def told(player):
    return player.look()["verdict"]["text"]


def test_an_early_end_is_told_to_those_who_were_still_playing(night):
    ada, bo = night.players
    bo.climb(1)
    bo.post("resign")
    ada.climb(10)
    night.wait(5)
    night.post(night.maker, "end")
    assert told(ada).endswith(ENDED)
    night.wait()
    assert told(ada).endswith(f"That came 1st of 2 in the race. {ENDED}")
    assert "early" not in told(bo)


def test_so_is_an_end_before_anyone_has_moved(night):
    night.post(night.maker, "end")
    assert told(night.players[0]).endswith(ENDED)


def test_a_removal_is_told_even_once_it_is_undone(night):
    ada, bo = night.players
    ada.climb(10)
    night.post(night.maker, "remove", player=ada.member_id)
    assert told(ada).endswith(REMOVED)
    night.wait(5)
    bo.climb(1)
    bo.post("resign")
    night.post(night.maker, "admit", player=ada.member_id)
    night.wait()
    assert told(ada).endswith(f"That came 1st of 2 in the race. {REMOVED}")


def test_one_who_idled_or_left_is_told_neither(night):
    ada, bo = night.players
    ada.climb(10)
    bo.climb(1)
    night.post(bo, "leave")
    night.wait(60)
    assert ada.look()["you"]["left"] == bo.look()["you"]["left"] == "expired"
    assert told(ada).endswith("in the race.")
    assert told(bo).endswith("in the race.")
