import re

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import reverse

from arcade.accounts.models import Player
from duels.models import Duel
from tests.agents.client import Agent
from tests.duels.players import Browser, body_of, person, run_machine
from tests.leaderboards.results import add_result

pytestmark = pytest.mark.django_db


def test_the_front_page_shows_live_and_paused_duels_jevs_use_and_storage(jev, admin_client):
    run_machine(Browser().start("jev")["id"])
    jev.mode = 401
    run_machine(Browser(person()).start("jev")["id"])
    Browser().start()
    page = admin_client.get("/admin/")
    figures = page.context["figures"]
    assert (figures.active_duels, figures.paused_duels) == (3, 1)
    assert (figures.jev_requests, figures.jev_unmetered_requests) == (len(jev.requests), 1)
    assert figures.jev_cost == pytest.approx(figures.jev_input_tokens * 0.042e-6) != 0
    assert figures.queue_delay["engine"] > figures.queue_delay["jev"] == 0
    assert "did not accept the API key" in page.text
    assert page.context["storage_total"] > 0


def test_no_admin_page_shows_a_secret_or_runs_ahead(jev, discord, admin_client, settings):
    agent = Agent()
    add_result(person("<b>Bo</b>"), 4)
    ada = Browser()
    invite = ada.start("friend")["invite"]
    run_machine(ada.start()["id"])
    duel = Duel.objects.get(pk=ada.duel["id"])
    secrets = [
        *(duel.seed.hex(), duel.sealed_seed, duel.head, invite, agent.token, jev.key, "<b>Bo"),
        *(settings.SECRET_KEY, settings.ARCADE_SEED_KEY, settings.DISCORD_CLIENT_SECRET, "md5$"),
    ]
    paths = ["/admin/"]
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        paths += [reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()]
        paths += [reverse(f"{name}_changelist"), reverse(f"{name}_changelist") + "?q=a"]
    on_site = []
    for path in paths:
        page = admin_client.get(path, follow=True)
        assert page.status_code == 200, path
        for address in re.findall(
            r'href="([^"]+)"[^>]*>\s*(?:<span.*?</span>)?\s*View on site', page.text, re.S
        ):
            on_site.append(admin_client.get(address, follow=True).status_code)
        assert [secret for secret in secrets if secret in page.text] == [], path
    assert set(on_site) == {200}

    duels = "/admin/duels/duel/"
    assert "0 to 0" in admin_client.get(f"{duels}{duel.pk}/change/").text
    assert b"move_made" not in body_of(admin_client.get(f"{duels}{duel.pk}/bundle/"))
    assert admin_client.get(f"{duels}?state__seats__1__score__gt=0").status_code == 400


def test_staff_can_change_nothing_of_a_duel_but_keep(admin_client):
    duel_id = Browser().start()["id"]
    admin_client.post(f"/admin/duels/duel/{duel_id}/change/", {"keep": "on", "status": "finished"})
    assert Duel.objects.values_list("keep", "status").get() == (True, "active")


def test_a_ban_ends_a_persons_play_and_standing_until_it_is_lifted(jev, admin_client):
    ada = Browser(person())
    add_result(ada.player, 4)
    ada.start()

    def apply(action):
        admin_client.post(
            "/admin/accounts/player/", {"action": action, "_selected_action": ada.player.pk}
        )
        rows = Client().get("/api/v1/leaderboards/world").json()["rows"]
        return len(rows), ada.client.get(ada.path).status_code

    assert apply("ban") == (0, 404)
    assert apply("unban") == (1, 200)


def test_a_superuser_adds_staff_who_cannot_raise_themselves(admin_client, admin_user):
    password = dict.fromkeys(["password1", "password2"], "a-long-staff-password")
    admin_client.post("/admin/accounts/player/add/", {"username": "mod", **password})
    moderator = Player.objects.get(username="mod", kind="staff", is_staff=True)
    moderator.user_permissions.set(Permission.objects.filter(codename="change_player"))
    client, guest = Browser(moderator).client, person()

    client.post(
        f"/admin/accounts/player/{guest.pk}/change/", {"is_active": "on", "is_superuser": "on"}
    )
    assert (
        client.post(f"/admin/accounts/player/{admin_user.pk}/password/", password).status_code
        == 403
    )
    assert Player.objects.get(is_superuser=True) == admin_user


def test_the_login_is_rate_limited(client, admin_user, settings):
    def log_in(password):
        return client.post("/admin/login/", {"username": "admin", "password": password}).status_code

    assert [log_in("guess") for _ in range(settings.AXES_FAILURE_LIMIT)][-2:] == [200, 429]
    assert log_in("password") == 429


def test_a_superuser_cannot_demote_or_ban_themselves(admin_client, admin_user):
    assert admin_client.post(f"/admin/accounts/player/{admin_user.pk}/change/").status_code == 302
    assert Player.objects.filter(is_superuser=True, is_staff=True, is_active=True).exists()


def test_a_superuser_sets_a_new_password_for_those_who_have_one(admin_client):
    password = dict.fromkeys(["password1", "password2"], "a-long-staff-password")
    Agent()
    staff, agent = Player.objects.create_superuser("second"), Player.objects.get(name="my-agent")
    for player, is_allowed in ((staff, True), (agent, True), (person(), False)):
        page = f"/admin/accounts/player/{player.pk}"
        assert ("Set a new password" in admin_client.get(f"{page}/change/").text) == is_allowed
        admin_client.post(f"{page}/password/", password | {"usable_password": "true"})
        player.refresh_from_db()
        assert player.check_password(password["password1"]) == is_allowed
    form = admin_client.get(f"/admin/accounts/player/{staff.pk}/new-password/", follow=True)
    assert 'name="password1"' in form.text


def test_a_player_to_hide_is_found_by_name(admin_client):
    ada = person("Ada")
    field = {"app_label": "accounts", "model_name": "hiddenplayer", "field_name": "player"}
    found = admin_client.get("/admin/autocomplete/", field | {"term": "ad"}).json()["results"]
    assert {"id": str(ada.pk), "text": "Ada"} in found


def test_the_erase_page_counts_what_an_agent_played_and_wrote(admin_client):
    agent = Agent()
    agent.post("/games/2048/api/new")
    agent.post("/games/2048/api/act", {"command": "resign"})
    agent.post("/games/2048/api/finish", {"rating": 5, "review": "Fine."})
    agent.post("/games/blocks-world/api/commands", {"command": "say hello"})
    erase = f"/admin/accounts/player/{Player.objects.get(kind='agent').pk}/erase/"
    assert "solo games: 1, reviews: 1, chat lines: 1" in admin_client.get(erase).text


def test_an_agents_page_leads_to_what_it_made_as_far_as_staff_may_see(admin_client):
    for name in ("rude", "polite"):
        agent = Agent(name)
        agent.post("/games/blocks-world/api/commands", {"commands": [f"say I am {name}"]})
        agent.post("/games/2048/api/new")
    address = reverse("admin:accounts_player_change", args=[Player.objects.get(name="rude").pk])

    def links_for(client):
        panel = client.get(address).text.partition("What this agent made")[2]
        found = re.findall(r'href="(.*?)">(.*?)<', panel.partition("</section>")[0])
        return {words: client.get(link) for link, words in found}

    pages = links_for(admin_client)
    assert [page.status_code for page in pages.values()] == [200] * 5
    assert [line.text for line in pages["Their chat"].context["cl"].result_list] == ["I am rude"]
    assert pages["Their solo games and reviews"].context["cl"].result_count == 1
    assert "Roll back rude’s changes" in pages["Roll back their changes to the island"].text

    helper = Player.objects.create(username="helper", is_staff=True)
    helper.user_permissions.set(
        Permission.objects.filter(codename__in=["view_player", "view_sign"])
    )
    (client := Client()).force_login(helper, "django.contrib.auth.backends.ModelBackend")
    assert list(links_for(client)) == ["Their signs"]
