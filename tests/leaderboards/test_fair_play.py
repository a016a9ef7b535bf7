"""A copied run, or one too quick for a hand, is held until somebody allows it."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.operations import erasure
from benchmarks import fair_play as simulation
from duels.game.record.fair_play import FREE_CHOICES, free_choices, haste
from duels.game.rules import spawns
from duels.heats import keys
from duels.heats.models import Finish, Opening
from tests.duels.players import Browser, is_playing, on_known_tiles, person
from tests.leaderboards.servers import MOD, PAGE
from tests.standins.discord import GUILD

pytestmark = pytest.mark.usefixtures("dailies_to_8192")


@pytest.fixture(autouse=True)
def known_tiles():
    with on_known_tiles():
        yield


def by_hand(community, player, moves=256, *, ends=True):
    """As the engine would, at 16 moves a second."""
    for _ in range(moves // 16):
        if is_playing(player.duel):
            player.climb(16, "harder")
            community.pass_days(seconds=1)
    if not ends:
        return None
    player.post("resign")
    return player.finish()["verdict"]["text"]


def daily(community, player, *how, **more):
    player.start(daily="today")
    return by_hand(community, player, *how, **more)


def held():
    return dict(Finish.objects.values_list("player__name", "held_for"))


def board(browser, query=""):
    return [row.finish.name for row in browser.client.get(f"/daily{query}").context["board"].rows]


def test_a_copy_is_held_and_its_player_told_until_a_moderator_and_the_host_allow_it(
    community, admin_client
):
    cy = community.cy
    community.enlist()
    assert "1st of 1" in daily(community, Browser(person("Second account")))
    assert "repeat those of an earlier game" in daily(community, cy)
    assert (board(cy), board(cy, f"?server={GUILD}")) == (["Second account"], [])
    assert "Copy your result" not in cy.client.get("/daily").text
    community.type("2048-mod", MOD)
    page = community.mod.client.get(PAGE).text
    assert "its moves repeat" in page
    assert f"<bdi>Second account</bdi>'s: {cy.player.finishes.get()}" in page

    finish = cy.player.finishes.get()
    community.moderate(f"allow {finish.pk}")
    assert (board(cy), board(cy, f"?server={GUILD}")) == (["Second account"], ["Cy"])
    assert "allowed it on their own leaderboard" in cy.look()["verdict"]["text"]
    admin_client.post("/admin/heats/finish/", {"action": "allow", "_selected_action": finish.pk})
    assert board(cy) == ["Second account", "Cy"]
    admin_client.post(f"/admin/heats/finish/{finish.pk}/change/")  # With Allowed unticked.
    assert board(cy) == ["Second account"]


@pytest.mark.django_db(transaction=True)
def test_points_come_when_it_is_allowed_after_its_day_and_never_by_its_own_player(community):
    community.enlist()
    community.type("2048-top", MOD)
    for each in (community.cy, community.mod):
        each.start(daily="today")
        each.is_hasty = True
        each.climb(level="harder")
        assert "It is held" in each.finish()["verdict"]["text"]
    assert held()["Cy"] == "fast"
    community.next_day()
    assert (community.points(), community.posts()) == ([], [])
    assert "Ask another" in community.moderate(f"allow {community.mod.player.finishes.get().pk}")[0]
    community.moderate(f"allow {community.cy.player.finishes.get().pk}")
    assert community.points() == [("Cy", 10)]


def test_the_copy_is_whichever_played_the_line_later(community):
    daily(community, community.ada, 112, ends=False)
    assert "1st of 1" in daily(community, community.bo)
    by_hand(community, community.ada)
    assert held() == {"Ada": "", "bo": "copied"}


def test_a_try_for_fun_by_an_account_since_erased_is_still_known(community):
    second = Browser(person("Second account"))
    daily(community, second, 0)
    daily(community, second)
    erasure.erase(second.player, second.player.discord_id, by="a test")
    daily(community, community.cy)
    assert held() == {"Cy": "copied"}
    community.next_day()
    keys.reveal_ended_heats()
    assert not Opening.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_night_goes_on_past_a_held_run_whose_points_come_once_it_is_allowed(community):
    night = community.night(community.cy, community.bo, heats=2)
    night.begin()
    community.cy.is_hasty = True
    scene = night.play_heat(60, 0)
    assert (scene["phase"], scene["players"][0]["points"]) == ("countdown", 0)
    community.moderate(f"allow {Finish.objects.get().pk}")
    assert night.look()["players"][0]["points"] == 1


def test_people_with_one_habit_make_one_run_and_both_place(community):
    for each in (community.ada, community.bo):
        each.start(daily="today")
        while is_playing(each.duel):
            each.post(
                "moves",
                round=each.duel["you"]["round"],
                directions=["left", "down", "right", "down", "up"] * 3,
            )
            community.pass_days(seconds=1)
        each.finish()
    assert len({*Finish.objects.values_list("moves", "score")}) == 1
    assert held() == {"Ada": "", "bo": ""}


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(simulation.KINDS[:3]), st.sampled_from([1024, 8192]))
def test_no_habit_has_the_free_choices_of_a_copy(number, habit, goal):
    moves = simulation.run(habit(Random(number), goal), goal, spawns.chosen_seed(number))
    assert max(free_choices(moves)) < FREE_CHOICES


@given(st.integers())
def test_a_quick_hand_on_a_line_that_stalls_is_never_too_fast(number):
    assert haste(simulation.arrivals(Random(number))) <= 0


@pytest.mark.parametrize("times", [[0] * 30, [0, *[60] * 136], [n / 450 for n in range(137)]])
def test_a_whole_run_at_once_is_too_fast_even_after_a_pause(times):
    assert haste(times) > 0
