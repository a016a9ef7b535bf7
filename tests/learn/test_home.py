"""The one thing that Home puts first, and what is explained before a clock can run."""

import re

import pytest
from django.test import Client

from arcade.discord import launches
from arcade.discord.models import Channel, Server
from duels.heats import planning
from duels.learn.models import Ascent
from duels.review import coaching
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


def main_buttons(client):
    main = client.get("/").text.split('class="ways"')[1].split("</main>")[0]
    return re.findall(r'class="button[^"]*primary[^>]*>([^<]+)<', main)


def test_a_newcomer_gets_one_button_and_no_empty_list_or_link_for_experts():
    assert main_buttons(Client()) == main_buttons(Browser(person()).client) == ["Play 2048"]
    page = Client().get("/").text
    assert all(link in page for link in ('href="/solo"', 'href="/play"', "/play#friend"))
    assert not re.search("High scores|Recent results|llms|openapi|bundle|[Rr]anked", page)


def test_someone_returning_gets_the_one_thing_that_is_next():
    ada = Browser(person())
    ada.start(goal=8192, guide=True)
    assert main_buttons(ada.client) == ["Carry on"]
    ada.finish()
    coaching.coach_waiting()
    assert main_buttons(ada.client) == ["Try for 1024"]
    Ascent.objects.create(player=ada.player, goal=1024, stars=1)
    assert main_buttons(ada.client) == ["Play the lesson"]
    ada.player.ascents.update(stars=1)
    assert main_buttons(ada.client) == [f"Try {ada.player.cards.count()} positions again"]
    ada.player.cards.all().delete()
    assert main_buttons(ada.client) == ["Play anyone"]
    Browser(person("Bo")).client.post(f"/api/v1/players/{ada.player.pk}/challenge")
    assert main_buttons(ada.client) == ["Open"]
    planning.make(ada.player)
    assert main_buttons(ada.client) == ["Go"]


def test_a_first_rated_race_and_a_first_daily_are_explained_before_they_start():
    ada = Browser(person())
    starts_at_once = ('value="anyone"', 'value="today"')
    assert not any(start in ada.client.get("/").text for start in starts_at_once)
    for page in ("/play", "/daily", planning.make(ada.player).get_absolute_url()):
        assert "You have <strong>5 minutes" in ada.client.get(page).text
    ada.start("anyone")
    assert "You have <strong>" not in ada.client.get(f"/duels/{ada.duel['id']}").text
    ada.finish()
    assert starts_at_once[0] in ada.client.get("/").text


def test_a_launch_offers_jev_and_says_what_that_is(jev):
    ada = Browser(person())
    channel = Channel.objects.create(id="2", server=Server.objects.create(id="1"), name="games")
    launches.grant(ada.player, channel)
    assert "Play Jev" not in ada.client.get("/").text
    Channel.objects.update(approved=True)
    page = ada.client.get("/").text
    assert page.index("TypeSafe's AI model") < page.index("Play Jev") < page.index('id="daily"')
    assert main_buttons(ada.client) == ["Play 2048"]


def test_the_line_above_the_board_names_only_what_cannot_wait():
    def urgent():
        return ada.client.get("/").text.split('id="urgent"')[1].split("</div>")[0]

    ada, bo = Browser(person()), Browser(person("Bo"))
    ada.start_counted()
    ada.move()
    assert main_buttons(ada.client) == ["Try for 1024"]
    ada.start()
    assert "<a " not in urgent()
    bo.join(ada.start("friend"))
    assert f'href="/duels/{ada.duel["id"]}">It is your move in a race' in urgent()
    ada.post("resign")
    assert "You have a new result" in urgent()
