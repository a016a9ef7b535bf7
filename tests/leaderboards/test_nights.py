"""Game nights through the API."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer, Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels.actions import outages
from duels.heats import nights, running
from duels.heats.models import Finish, Member, Night
from duels.heats.tasks import advance_nights
from duels.models import Duel, Heat
from tests.duels.players import Browser, agent, person
from tests.leaderboards.evening import Evening

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("pass_days")]


def points(scene):
    return [(row["rank"], row["name"], row["points"]) for row in scene["players"]]


@pytest.fixture
def night(pass_days):
    return Evening(pass_days, "Ada", "Bo", "Cy", heats=2)


def test_places_earn_points_heat_by_heat_and_the_night_ends_on_a_podium(night):
    assert night.look()["phase"] == "countdown"
    assert night.post(night.players[0], "play").json()["error"] == "not_now"
    assert night.wait(10)["phase"] == "heat"
    scene = night.play_heat(40, 15, 15)
    assert (scene["phase"], scene["heat"]) == ("countdown", 2)
    assert points(scene) == [(1, "Ada", 3), (2, "Bo", 1), (2, "Cy", 1)]

    night.wait(20)
    scene = night.play_heat(1, 60, 30)
    assert scene["phase"] == "over"
    assert points(scene) == [(1, "Ada", 4), (1, "Bo", 4), (3, "Cy", 3)]
    assert len({duel.seed for duel in Duel.objects.all()}) == 2
    replay = scene["players"][0]["finishes"][0]["replay"]
    assert Client().get(f"/duels/{replay}/replay").status_code == 200
    assert night.post(Browser(), "join", name="Di").json()["message"] == "This night is over."


def test_it_starts_by_itself_at_its_time_once_there_are_two(pass_days):
    starts_at = (timezone.now() + timedelta(hours=3)).isoformat()
    night = Evening(pass_days, "Ada", starts_at=starts_at)
    assert "2 players" in night.look()["message"]
    pass_days(hours=3, minutes=30)
    advance_nights()
    assert not Heat.objects.exists()
    night.join("Bo")
    advance_nights()
    assert not Heat.objects.exists()  # Ada is not on the page.
    night.players[0].client.get(night.path)
    advance_nights()
    assert Heat.objects.count() == 1


def test_a_night_that_nobody_comes_to_ends_by_itself(pass_days):
    night = Evening(pass_days, "Ada")
    assert night.wait(3600 + 300)["phase"] == "over"


def test_a_latecomer_joins_at_the_next_heat(night):
    night.begin()
    night.wait(1)
    late = night.join("Di")
    assert night.post(late, "play").json()["error"] == "missed_heat"
    night.play_heat(5, 5, 5)
    night.wait(20)
    night.enter(late, 3)


def test_nobody_can_stall_a_heat(night):
    ada, bo, _ = night.players
    night.begin()
    night.enter(ada, 40, leaves=True)
    night.enter(bo, 5)  # And walks away. Cy never comes.
    assert night.wait(29)["doors_open"]
    assert not night.wait(1)["doors_open"]
    assert night.wait(29)["heat"] == 1
    scene = night.wait(1)
    assert (scene["heat"], points(scene)) == (2, [(1, "Ada", 2), (2, "Bo", 1), (3, "Cy", 0)])
    night.wait(20)
    assert night.wait(30)["phase"] == "over"  # They have all gone.


def test_an_outage_shuts_nobody_out_and_ends_no_turn(night):
    ada, bo, _ = night.players
    night.begin()
    outages.note_pulse()
    night.enter(ada, 5)
    assert night.wait(90)["doors_open"]
    night.enter(bo)
    assert ada.climb(1)["you"]["round"] == 6


def test_a_reload_gives_the_same_board(night):
    ada = night.players[0]
    night.begin()
    night.enter(ada, 5)
    assert night.post(ada, "play").json()["you"]["round"] == 5
    assert ada.client.get(f"/duels/{ada.duel['id']}/night").url in night.path


def test_nobody_sees_further_than_the_slowest_player_or_one_yet_to_enter(night):
    ada, bo, cy = night.players
    night.begin()
    night.enter(ada, 30, leaves=True)
    night.enter(bo, 12)
    scene = night.wait()
    assert [board["round"] for board in scene["boards"]] == [0, 0]
    assert [row["moves"] for row in scene["players"]] == [30, 12, None]
    assert scene["players"][0]["finishes"][0]["replay"] is None

    night.enter(cy, 7)
    assert [board["round"] for board in night.wait()["boards"]] == [7, 7, 7]
    before = night.look()["boards"]
    bo.climb(9)
    assert night.look()["boards"] == before
    for path in (f"{ada.path}/bundle", f"/duels/{ada.duel['id']}/replay"):
        assert ada.client.get(path).status_code == 403
    assert [each.get(ada.path).status_code for each in (bo.client, Client())] == [404, 404]
    assert not Duel.objects.exclude(revealed_seed="").exists()
    assert not Duel.objects.deletable().exists()


def test_the_maker_removes_someone_who_then_stays_out(night):
    ada, bo, cy = night.players
    night.begin()
    night.enter(ada, 60)
    assert night.post(bo, "remove", player=ada.member_id).status_code == 403
    night.post(night.maker, "remove", player=ada.member_id)
    assert "removed" in night.post(ada, "join", name="Ada again").json()["message"]
    night.enter(bo, 30, leaves=True)
    night.enter(cy, 3, leaves=True)
    assert points(night.wait()) == [(1, "Bo", 2), (2, "Cy", 1)]


def test_the_maker_ends_it_and_the_heat_counts_as_it_stands(night):
    ada, bo, _ = night.players
    night.begin()
    night.enter(ada, 3)
    night.enter(bo, 30)
    assert night.post(ada, "end").status_code == 403
    night.post(night.maker, "end")
    scene = night.wait()
    assert (scene["phase"], points(scene)[:2]) == ("over", [(1, "Bo", 2), (2, "Ada", 1)])


def test_ending_it_in_a_countdown_leaves_no_heat(night):
    night.look()
    assert night.post(night.maker, "end").json()["phase"] == "over"
    assert not Heat.objects.exists()


@pytest.mark.parametrize(
    ("name", "error"),
    [
        (" aDa ", "name_taken"),
        ("A\u200bd\uff41", "name_taken"),
        ("\u0410d\u0430\u3164", "name_taken"),
        ("\u3164", "invalid_request"),
        ("", "invalid_request"),
        ("\u200b", "invalid_request"),
        ("x" * 25, "invalid_request"),
    ],
)
def test_a_guest_needs_a_name_of_their_own(night, name, error):
    guests = Player.objects.count()
    assert night.post(Browser(), "join", name=name).json()["error"] == error
    assert Player.objects.count() == guests


@pytest.mark.parametrize(
    "terms", [{"heats": 0}, {"heats": 11}, {"starts_at": "2020-01-01T00:00Z"}, {"starts_at": "8pm"}]
)
def test_bad_terms_are_refused(terms):
    assert Client().post("/api/v1/nights", terms, "application/json").status_code == 422


def test_agents_stay_out_and_a_full_night_says_so(night, monkeypatch):
    assert night.post(agent(), "join").status_code == 403
    monkeypatch.setattr(nights, "MOST_PLAYERS", 3)
    assert "full" in night.post(Browser(), "join", name="Di").json()["message"]


def test_a_guest_who_signs_in_keeps_their_place(night):
    night.begin()
    night.play_heat(40, 15, 1)
    ada = person("Ada L")
    merge_guest(Member.objects.get(guest_name="Ada").player, ada)
    night.players[0] = Browser(ada)
    night.wait(20)
    assert points(night.play_heat(40, 15, 1))[0] == (1, "Ada", 6)


@pytest.mark.django_db(transaction=True)
def test_hiding_erasure_and_retention(pass_days):
    night = Evening(pass_days, "Guest", heats=1)
    ada, bo = person("Ada"), person("Bo")
    night.players += [night.join("", Browser(each)) for each in (ada, bo)]
    night.begin()
    night.play_heat(60, 30, 5)
    HiddenPlayer.objects.create(player=bo, reason="A test")
    erasure.erase(ada, ada.discord_id, by="a test")
    podium = [(1, "Guest", 2), (2, "A deleted player", 1)]
    assert points(night.look()) == podium

    def clean_up(**days):
        run = RetentionRun.objects.create(started_at=timezone.now(), started_by="a test", days=days)
        retention.work(run.pk)

    pass_days(400)
    clean_up(**retention.days_of(retention.current_policy()))
    assert not Player.objects.filter(kind="guest").exists()
    assert points(Client().get(night.path).json()) == podium
    clean_up(nights=365)
    assert not any(model.objects.exists() for model in (Night, Heat, Member, Finish))


def test_a_guest_goes_by_their_chosen_name_and_has_places_and_no_losses(pass_days):
    night = Evening(pass_days, "Zoe", "Yan", heats=1)
    night.begin()
    night.play_heat(20, 2)
    zoe = night.players[0]
    assert Client().get(zoe.path).json()["verdict"]["text"].startswith("Zoe made")
    profile = zoe.client.get("/players/me")
    assert (profile.context["subject"].name, list(profile.context["records"])) == ("Zoe", [])
    assert "That came 1st of 2 in the race." in profile.text
    assert zoe.post("rematch").status_code == 422


def test_a_player_leaves_comes_back_and_corrects_their_name(night):
    ada, bo, cy = night.players
    night.join("Ada L", ada)
    assert night.post(bo, "join", name="ada l").json()["error"] == "name_taken"
    night.begin()
    night.play_heat(40, 15, 1)
    night.wait(20)
    scene = night.post(cy, "leave").json()
    assert (scene["you"]["id"], points(scene)[::2]) == (None, [(1, "Ada L", 3), (3, "Cy", 1)])
    assert night.post(cy, "play").status_code == 403
    night.enter(ada, 1, leaves=True)
    night.enter(bo, 9)
    assert not night.wait()["doors_open"]  # Nobody waits for Cy.
    assert "It is the last" in night.post(night.join("", cy), "play").json()["message"]
    assert "too late" in night.post(Browser(), "join", name="Di").json()["message"]
    night.post(bo, "leave")
    assert night.wait()["phase"] == "over"


def test_one_who_has_gone_without_a_word_holds_no_heat_open(night):
    ada, bo, _ = night.players
    night.pass_days(minutes=1)
    night.begin()
    for each in (ada, bo):
        night.enter(each, 3, leaves=True)
    assert night.wait()["heat"] == 2


def test_one_who_was_removed_is_told_and_can_be_let_back_in(night):
    ada, bo, _ = night.players
    night.begin()
    night.enter(ada, 5)
    scene = night.post(night.maker, "remove", player=ada.member_id).json()
    assert scene["you"]["may_admit"] == [{"id": ada.member_id, "name": "Ada"}]
    assert night.post(bo, "join").json()["you"]["may_admit"] == []
    night.wait()
    assert "You have been removed" in ada.look()["verdict"]["text"]
    assert night.post(bo, "admit", player=ada.member_id).status_code == 403
    night.post(night.maker, "admit", player=ada.member_id)
    assert ada.client.get(night.path).json()["you"]["id"] == ada.member_id


def test_a_board_is_given_out_in_the_countdown_and_takes_no_move_until_its_end(night):
    ada = night.players[0]
    night.look()
    night.wait(7)
    night.enter(ada)
    assert "not started" in ada.post("moves", round=0, directions=["up", "left"]).json()["message"]
    assert night.look()["boards"] == []
    night.wait(62)
    assert ada.climb(1)["you"]["round"] == 1  # Her minute ran from the start.


def test_empty_lobbies_cost_the_sweep_nothing(night, django_assert_max_num_queries):
    Night.objects.bulk_create(
        Night(takes_guests=True, heat_count=1, starts_at=timezone.now()) for _ in range(500)
    )
    with django_assert_max_num_queries(1):
        advance_nights()
    night.look()
    assert list(map(str, running.due().values_list("pk", flat=True))) == [night.id]


def test_a_scene_has_the_leaders_and_its_viewer_unless_all_are_asked_for(pass_days):
    night = Evening(pass_days, *(f"Guest {chr(65 + n) * 3}" for n in range(18) if n != 11))
    last = night.players[-1]
    scene = last.client.get(night.path).json()
    assert (scene["player_count"], len(scene["players"])) == (17, 15)
    assert scene["players"][-1]["id"] == last.member_id
    assert len(Client().get(f"{night.path}?all=true").json()["players"]) == 17
