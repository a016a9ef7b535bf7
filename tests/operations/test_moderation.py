"""Each job of moderation, done in the admin by someone who has only the Moderators group."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.db import connection
from django.test import Client

from arcade.accounts import sanctions
from arcade.accounts.models import HiddenPlayer, Player, Sanction
from arcade.accounts.visibility import is_withheld
from arcade.discord.models import Channel
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure, moderators
from duels.heats import planning
from duels.heats.models import Finish, Member
from duels.models import Duel
from duels.review import climbs
from leaderboards.scores import standings
from leaderboards.seasons.tasks import recount
from tests.agents.client import Agent
from tests.discord.flows import send
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening
from tests.leaderboards.rated import rated_duel
from tests.leaderboards.results import add_result
from tests.leaderboards.test_nights import points
from tests.leaderboards.test_seasons import Club
from tests.operations.test_erasure import whole_database
from tests.site import wait_for
from tests.standins.discord import ADA

pytestmark = pytest.mark.django_db


class Moderator:
    def __init__(self):
        self.player = Player.objects.create(username="mod", name="mod", kind="staff", is_staff=True)
        self.player.groups.add(Group.objects.get(name="Moderators"))

    @property
    def client(self):
        return Browser(self.player).client  # Afresh, since tests let weeks pass.

    def page_of(self, player):
        return self.client.get(f"/admin/accounts/player/{player.pk}/change/").text

    def take(self, measure, player, **answers):
        done = self.client.post(f"/admin/accounts/player/{player.pk}/{measure}/", answers)
        assert done.status_code == 302, done.text

    def act(self, action, *rows):
        chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
        path = f"/admin/heats/{rows[0]._meta.model_name}/"
        return self.client.post(path, chosen, follow=True).text


@pytest.fixture
def mod():
    return Moderator()


@pytest.fixture
def club(discord, pass_days):
    return Club(discord, pass_days)


def said(discord):
    texts = (message["content"] for message in discord.messages)
    return [text.translate({0x2068: None, 0x2069: None}) for text in texts]


def server_night(club, heats=1):
    send(club.discord, club.discord.command("2048-top", user={"id": "77", "username": "Cy"}))
    night = Evening(club.pass_days)
    made = planning.make(club.ada.player, planning.Plan(heats=heats), channel=Channel.objects.get())
    night.maker, night.path = club.ada, f"/api/v1/nights/{made.id}"
    night.players = [
        night.join("", each) for each in (Browser(person("Cy", "77")), club.bo, club.ada)
    ]
    night.begin()
    return night


class TestThePlayersPage:
    def test_shows_their_record_and_offers_what_applies(self, mod):
        ada, bo = Browser(person("Ada")), Browser(person("Bo"))
        rated_duel(ada, bo)
        page = mod.page_of(ada.player)
        for text in ("1675?", bo.player.discord_id, "Win", "Hide…", "Ban…", "Erase…", "refunded"):
            assert text in page
        mod.take("hide", ada.player, reason="A script plays")
        mod.take("ban", ada.player)
        page = mod.page_of(ada.player)
        assert [text in page for text in ("Hide…", "Ban…")] == [False, False]
        assert [text in page for text in ("A script plays", "Unhide…", "Lift the ban…")] == [
            True
        ] * 3
        mod.take("unhide", ada.player)
        mod.take("unban", ada.player)
        assert not is_withheld(Player.objects.get(pk=ada.player.pk))

    def test_left_open_it_lifts_no_later_ban(self, admin_client):
        sanctions.ban(ada := person())
        admin_client.post(f"/admin/accounts/player/{ada.pk}/change/", {"is_active": "on"})
        assert not Player.objects.get(pk=ada.pk).is_active

    def test_is_found_by_a_name_used_at_a_night_and_namesakes_differ(self, mod, pass_days):
        Evening(pass_days, "Zaphod")
        guest, twins = Member.objects.get().player, [person("Ada"), person("Ada")]
        found = mod.client.get("/admin/accounts/player/", {"q": "zaph"})
        assert (list(found.context["cl"].result_list), "Zaphod" in found.text) == ([guest], True)
        assert "Zaphod" in mod.page_of(guest)
        for twin in twins:
            sanctions.hide(twin, "A test")
        for path in ("/admin/accounts/player/?q=ada", "/admin/accounts/hiddenplayer/"):
            assert [twin.discord_id in mod.client.get(path).text for twin in twins] == [True] * 2

    def test_gives_a_moderator_no_power_over_staff_or_the_site(self, mod, admin_user):
        for staff in (admin_user, mod.player):
            mod.take("ban", staff)
        assert not Player.objects.filter(is_active=False).exists()
        for path in ("auth/group", "operations/retentionpolicy", "accounts/siteoptions"):
            assert mod.client.get(f"/admin/{path}/", follow=True).status_code == 403
        mod.player.groups.clear()
        assert mod.client.post(f"/admin/accounts/player/{person().pk}/ban/").status_code == 403


class TestTheGroup:
    def test_has_every_permission_that_it_names(self):
        named = sum(len(verbs.split()) for verbs in moderators.POWERS.values())
        assert Group.objects.get(name="Moderators").permissions.count() == named

    def test_stays_as_the_host_left_it_through_upgrades_and_moves(self, tmp_path):
        Group.objects.get().delete()
        Group.objects.create(name="Moderators", pk=70)
        moderators.make_group()
        call_command("dumpdata", "auth.group", output=tmp_path / "dump.json", verbosity=0)
        Group.objects.get().delete()
        moderators.make_group()
        call_command("loaddata", tmp_path / "dump.json", verbosity=0)
        assert list(Group.objects.values_list("pk", "permissions")) == [(70, None)]


class TestErasure:
    @pytest.mark.parametrize("measure", ["hide", "ban"])
    def test_ends_no_hiding_or_ban_and_keeps_no_id(self, mod, measure):
        mod.take(measure, ada := person("Ada", ADA["id"]), reason="Ada cheats")
        mod.take("erase", ada, typed_id=ADA["id"])
        assert [text in whole_database() for text in (ADA["id"], "Ada")] == [False, False]
        assert not is_withheld(person("Ada"))

        again = person("Someone new", ADA["id"])
        assert (HiddenPlayer.objects.exists(), again.is_active) == (measure == "hide",) * 2
        mod.take(f"un{measure}", again)
        mod.take("erase", again, typed_id=ADA["id"])
        assert not is_withheld(person("Ada", ADA["id"]))
        assert not Sanction.objects.exists()

    def test_frees_no_banned_agents_name(self, mod):
        Agent("Vandal")
        mod.take("ban", vandal := Player.objects.get(name="Vandal"))
        mod.take("erase", vandal, typed_id="vandal")
        details = {"username": "VANDAL", "password": "a-long-password"}
        refused = Client().post("/api/v1/agents", details, "application/json")
        assert "cannot be used again" in refused.json()["message"]

    def test_lists_no_duel_that_hiding_kept_off_the_lists(self, mod):
        ada, bo = Browser(person("Ada")), Browser(person("Bo"))
        bo.join(ada.start("friend"))
        for friend in (ada, bo):
            friend.post("share", visibility="listed")
        mod.take("hide", ada.player, reason="A test")
        mod.take("erase", ada.player, typed_id=ada.player.discord_id)
        assert (Duel.objects.count(), Duel.objects.listed().count()) == (1, 0)

    def test_takes_a_guest_one_tick_and_never_another_account(self):
        guest = Browser()
        guest.start()
        page = guest.client.get("/players/me/delete").text
        assert 'type="text"' not in page
        ticked = {"typed_id": Player.objects.get().username}
        assert f'type="checkbox" name="typed_id" value="{ticked["typed_id"]}"' in page
        assert Browser(person()).client.post("/players/me/delete", ticked).status_code == 400
        guest.client.post("/players/me/delete", ticked)
        assert Player.objects.get().is_person

    @pytest.mark.django_db(transaction=True)
    def test_and_a_ban_at_once_do_not_deadlock(self, jev, monkeypatch):
        ada = add_result(person("Ada", ADA["id"]), 4).player
        refresh, with_the_players_lock = standings.refresh, Event()

        def refresh_once_erasure_waits(player):
            with_the_players_lock.set()
            if connection.vendor == "postgresql":
                waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
                wait_for(lambda: connection.cursor().execute(waiting).fetchone())
            refresh(player)

        def ban():
            sanctions.ban(ada)
            connection.close()

        monkeypatch.setattr(standings, "refresh", refresh_once_erasure_waits)
        with ThreadPoolExecutor() as pool:
            banning = pool.submit(ban)
            assert with_the_players_lock.wait(30)
            erasure.erase(ada, ADA["id"], by="a test")
            banning.result()
        assert Sanction.objects.get().is_banned


class TestSigningIn:
    def test_takes_all_of_a_guests_past_or_none(self, pass_days, monkeypatch):
        Evening(pass_days, "Guest").players[0].start()
        guest, ada = Member.objects.get().player, person()
        with monkeypatch.context() as patch:
            patch.setattr(climbs, "_trim", Mock(side_effect=OSError))
            with pytest.raises(OSError):  # noqa: PT011
                merge_guest(guest, ada)
        assert (ada.seats.count(), ada.nights.count()) == (0, 0)
        merge_guest(guest, ada)
        assert (ada.seats.count(), ada.nights.count()) == (1, 1)

    def test_brings_no_hidden_guests_name_back(self, pass_days, mod):
        night = Evening(pass_days, "Rude", "Bo", "Cy")
        mod.take("hide", guest := Member.objects.get(guest_name="Rude").player, reason="A test")
        merge_guest(guest, person())
        assert [name for _, name, _ in points(night.look())] == ["Bo", "Cy"]

    def test_to_a_hidden_account_takes_the_guests_results_out_of_the_count(self, pass_days):
        night = Evening(pass_days, "Ada", "Bo", heats=1)
        night.begin()
        night.play_heat(40, 1)
        sanctions.hide(hidden := person(), "A test")
        merge_guest(Member.objects.get(guest_name="Bo").player, hidden)
        recount()
        assert points(night.look()) == [(1, "Ada", 1)]


@pytest.mark.django_db(transaction=True)
class TestStriking:
    def test_a_daily_moves_its_board_points_and_posts_and_can_be_undone(self, club, mod):
        club.next_day()
        club.play_daily(club.ada, club.bo)
        club.next_day()
        before, finish = said(club.discord), club.ada.player.finishes.get()
        assert "🥇 Ada: 10 points" in before[-1]

        club.pass_days(3)
        mod.client.post(f"/admin/heats/finish/{finish.pk}/change/", {"struck_because": "Copied"})
        assert (club.hear(), club.points()) == ([], [("Bo", 10)])
        assert [("Ada" in text, "🥇 Bo" in text) for text in said(club.discord)] == [
            (False, True)
        ] * 2
        assert "Ada" not in Client().get("/daily/2027-01-31").text
        assert not Duel.objects.listed().filter(finish=finish).exists()
        assert "hosts have disqualified" in club.ada.client.get("/daily/2027-01-31").text

        mod.act("restore", finish)
        club.hear()
        assert (said(club.discord), club.points()) == (before, [("Ada", 10), ("Bo", 8)])

    def test_before_the_day_ends_gives_no_points_until_it_is_undone(self, club, mod):
        club.play_daily(club.ada, club.bo)
        mod.act("strike", finish := club.ada.player.finishes.get())
        [podium] = club.next_day()
        assert ("Ada" in podium, club.points()) == (False, [("Bo", 10)])
        mod.act("restore", finish)
        assert club.points() == [("Ada", 10), ("Bo", 8)]

    def test_the_only_result_withdraws_the_post(self, club, mod):
        club.play_daily(club.ada)
        club.next_day()
        mod.act("strike", Finish.objects.get())
        club.hear()
        assert said(club.discord) == ["These results were withdrawn."]

    def test_a_heat_scores_it_again(self, club, mod):
        night = server_night(club, heats=2)
        night.play_heat(20, 40, 5)
        night.wait(20)
        before = points(night.play_heat(40, 20, 5))
        assert before == [(1, "Cy", 5), (1, "Bo", 5), (3, "Ada", 2)]
        finish = Finish.objects.filter(player__name="Cy").earliest("pk")
        mod.act("strike", finish)
        assert points(scene := night.look()) == [(1, "Bo", 4), (2, "Cy", 3), (3, "Ada", 2)]
        assert [len(row["finishes"]) for row in scene["players"]] == [2, 1, 2]
        assert dict(club.points()) == {"Bo": 20, "Cy": 16, "Ada": 12}
        mod.act("restore", finish)
        assert points(night.look()) == before
        assert dict(club.points()) == {"Bo": 20, "Cy": 20, "Ada": 12}


class TestTakingSomeoneOffANight:
    def test_stops_their_board(self, club, mod):
        night = server_night(club)
        night.enter(cy := night.players[0], 5)
        mod.act("take_off", Member.objects.get(player=cy.player))
        assert cy.look()["you"]["left"] == "expired"

    def test_afterwards_takes_their_points_and_medal_until_they_are_put_back(self, club, mod):
        server_night(club).play_heat(40, 20, 5)
        club.hear()
        before, members = said(club.discord), list(Member.objects.order_by("-points"))
        club.pass_days(hours=13)
        mod.act("take_off", members[0])
        assert (club.hear(), club.points()) == ([], [("Bo", 20), ("Ada", 16)])
        assert said(club.discord) == [
            "**Game night: the podium**\n🥇 Bo: 2 points\n🥈 Ada: 1 point"
        ]
        mod.act("take_off", members[1])
        assert club.points() == []  # A night needs two.
        mod.act("put_back", *members)
        club.hear()
        assert (said(club.discord), club.points()) == (
            before,
            [("Cy", 20), ("Bo", 16), ("Ada", 12)],
        )

    def test_is_not_undone_by_an_old_form_nor_into_a_taken_name(self, pass_days, mod):
        night = Evening(pass_days, "Ada")
        member = Member.objects.get()
        night.post(night.maker, "remove", player=member.pk)
        for page in (f"night/{member.night_id}", f"member/{member.pk}"):
            assert mod.client.post(f"/admin/heats/{page}/change/").status_code == 302
        night.join("ada")
        assert "has that name" in mod.act("put_back", member)
        assert Member.objects.get(pk=member.pk).removed


@pytest.mark.parametrize("measure", ["hide", "ban", "erase"])
def test_posts_that_named_someone_are_written_again(club, mod, measure):
    club.pass_days(1)
    server_night(club).play_heat(5, 20, 40)
    club.hear()
    club.play_daily(club.ada, club.bo)
    club.next_day()
    assert club.points()[0] == ("Ada", 30)
    assert ["Ada" in text for text in said(club.discord)] == [True] * 3
    mod.take(measure, club.ada.player, reason="A test", typed_id=ADA["id"])
    recount()
    club.hear()
    first = "🥇 A deleted player" if measure == "erase" else "🥇 Bo"
    assert [("Ada" in text, first in text) for text in said(club.discord)] == [(False, True)] * 3
