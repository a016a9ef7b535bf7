"""The bot's posts stay true, and nobody can crowd out another's."""

import pytest

from arcade.accounts import sanctions
from arcade.discord import posting
from arcade.discord.messages import name_of, public
from arcade.discord.models import Server
from arcade.operations import erasure
from duels.heats.models import Night
from leaderboards.seasons.posts import remind_of_nights
from tests.duels.players import Browser, on_known_tiles, person
from tests.leaderboards.servers import MOD
from tests.standins.discord import ADA, BO, GUILD


@pytest.fixture
def played(community):
    community.enlist()
    community.play_daily(community.bo, community.ada)
    community.next_day()
    return community


def test_asking_not_to_be_named_reaches_earlier_posts_of_any_kind(played, discord, monkeypatch):
    def write(server, subject):
        played.bo.player.refresh_from_db()
        return public(name_of(played.bo.player) if subject == "bo" else "No name")["data"]

    monkeypatch.setitem(posting.WRITERS, "new kind", write)
    for subject in ("bo", "nobody"):
        posting.owe(Server.objects.get(), "new kind", subject)
    assert ["bo" in text for text in played.posts()] == [True, True, False]
    played.send(discord.as_manager(posts=False))
    played.type("2048-settings", BO, name_me=False)
    assert not any("bo" in text for text in played.posts())
    assert [message["edits"] for message in discord.messages] == [1, 1, 0]


@pytest.mark.parametrize("is_locked", [False, True])
def test_an_erased_name_leaves_an_archived_thread(community, discord, is_locked):
    Server.objects.update(posts_to_thread="77")
    community.enlist()
    community.play_daily(community.bo)
    community.next_day()
    assert "bo" in community.posts()[0]
    discord.archived, discord.locked = {"77"}, {"77"} if is_locked else set()
    erasure.erase(community.bo.player, BO["id"], by="a test")
    assert ["A deleted player" in text for text in community.posts()] == [True] * (not is_locked)
    assert Server.objects.get().posts_to_id


def test_a_podium_keeps_all_who_tie_for_a_medal(community, dailies_to_8192):
    with on_known_tiles():
        for number, moves in enumerate((20, 9, 5, 5, 2)):
            user = {"id": str(number), "username": f"P{number}"}
            community.type("2048-top", user)
            player = Browser(person(user["username"], user["id"]))
            player.start(daily="today")
            player.climb(moves)
            player.post("resign")
            player.finish()
    top = community.type("2048-top")["data"]["content"]
    community.next_day()
    for text in (top, *community.posts()):
        assert [line[0] for line in text.splitlines() if "points" in line] == [*"🥇🥈🥉🥉"]


def test_skipping_ones_own_nights_leaves_everyone_elses_reminder(community):
    community.night(community.cy, by=MOD, when="in 30 minutes", title="The real one")
    for _ in range(2):
        community.night(by=BO, when="1h", weekly=True, title="Noise")
    while night := Night.objects.filter(title="Noise", ended_at=None).first():
        assert community.bo.client.post(f"/api/v1/nights/{night.id}/end").status_code == 200
    community.pass_days(minutes=21)
    remind_of_nights()
    *noise, reminder = community.posts()
    assert (len(noise), "**The real one** starts" in reminder) == (5, True)


@pytest.mark.parametrize("is_banned", [False, True])
def test_a_weekly_night_outlives_its_makers_account_unless_they_were_out(community, is_banned):
    night = community.night(when="1h", weekly=True, title="Ours")
    sanctions.ban(community.ada.player, lifted=not is_banned)
    erasure.erase(community.ada.player, ADA["id"], by="a test")
    community.moderate(f"end {night.id}")
    assert [each.title for each in Night.objects.filter(ended_at=None)] == [""] * (not is_banned)


def test_a_season_lists_a_night_by_its_time_and_the_heats_that_were_played(community):
    night = community.night(community.bo, community.cy, heats=3)
    night.begin()
    night.play_heat(9, 2)
    community.moderate(f"end {night.id}")
    page = community.bo.client.get(f"/servers/{GUILD}").text
    assert f'data-local datetime="{Night.objects.get().starts_at.isoformat()}"' in page
    assert (">1 race<" in page, "local-times" in page) == (True, True)
