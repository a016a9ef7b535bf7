"""Every list that the admin registers, with every filter, count, search, order and action."""

import re
from html import unescape

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from arcade.accounts.agents.models import Avatar, Claim
from arcade.accounts.models import HiddenPlayer
from arcade.discord.models import Channel, Post, Server
from arcade.operations import retention
from duels.heats.models import Night
from duels.review.models import Climb
from leaderboards.models import RatedDuel
from tests.blocks.conftest import meadow  # noqa: F401
from tests.blocks.playing import Agent as Builder
from tests.duels.players import Browser, agent, person
from tests.leaderboards.rated import establish, rated_duel
from tests.leaderboards.results import add_result
from tests.standins.discord import CHANNEL, GUILD

SEARCHES = ["a", "1", "9" * 30, "ada bo", '"%_\\', "é😀", "\0"]
# A list that is added later need not have rows here. These must, or the test would prove little.
WITH_ROWS = {
    *("avatar", "builder", "channel", "chatline", "claim", "duel", "game", "likemaster", "night"),
    *("player", "post", "result", "retentionrun", "rivalry", "server", "sign", "statusupdate"),
    *("erasedbuilder", "token"),
}


@pytest.fixture
def rows(meadow, jev):  # noqa: F811
    now, ada, bo = timezone.now(), person("Ada"), person("Bo")
    server = Server.objects.create(id=GUILD)
    channel = Channel.objects.create(id=CHANNEL, server=server)
    Post.objects.create(server=server, channel=channel, kind="daily", subject="1", made_at=now)

    add_result(ada, 4, channel=channel)
    rated_duel(Browser(ada), Browser(bo))
    RatedDuel.objects.filter(player=establish(ada, 1500)).update(rival=bo)
    flawless = {"reached_summit": True, "accuracy": 100, "close_calls": 999, "agreed": 999}
    Climb.objects.create(player=ada, ended_at=now, median_move_ms=100, **flawless)
    HiddenPlayer.objects.create(player=person("Cy"))
    Browser().start("friend")
    Browser(bo).send("/api/v1/nights")
    Browser().send(f"/api/v1/nights/{Night.objects.get().pk}/join", name="Di")

    for name, x in (("mason", 100), ("miller", 110)):
        builder = Builder(name, at=(x, 29, 100), planks=1)
        builder.do("place ~2 ~ ~ planks", "sign ~2 ~1 ~ Hello", "say Hello")
        builder.post("status", rating=5, review="Fine.")
    builder.player.delete()
    bot = agent()
    Claim.objects.create(agent=bot.player, model="Big")
    Avatar.objects.create(agent=bot.player, png=b"png")
    for _ in range(2):
        bot.send("/games/2048/api/new")
    retention.start_in_background("admin", {})


def open_page(client, address):
    page = client.get(address, follow=True)
    assert page.status_code == 200, address
    assert not page.redirect_chain or "e=1" not in page.redirect_chain[-1][0], address
    return page


def queries_of(changelist):
    filters = [
        choice["query_string"].removeprefix("?")
        for spec in changelist.filter_specs
        for choice in spec.choices(changelist)
        if "query_string" in choice
    ]
    columns = range(len(changelist.list_display))
    return {*filters, *(f"o={way}{column}" for column in columns for way in ("", "-")), "all="}


def run_action(client, address, action, keys):
    """Asked for, then confirmed, then undone, so that the next one has rows too."""
    for confirmation in ({}, {"post": "yes"}):
        with transaction.atomic():
            chosen = {"action": action, "_selected_action": keys, **confirmation}
            assert client.post(address, chosen, follow=True).status_code == 200, (address, action)
            transaction.set_rollback(True)


def links_under(address, page):
    """Rows' own pages, and the actions that are links."""
    return set(map(unescape, re.findall(rf'href="({re.escape(address)}[^"?]+)"', page.text)))


@pytest.mark.usefixtures("rows")
def test_every_list_opens_with_every_filter_count_search_order_and_action(admin_client):
    with_rows = set()
    for model in filter(admin.site.is_registered, apps.get_models()):
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        page = open_page(admin_client, address)
        links = links_under(address, page)
        further = set().union(*(links_under(address, open_page(admin_client, a)) for a in links))
        for link in further - links:
            open_page(admin_client, link)
        if not (changelist := page.context.get("cl")):  # A singleton shows its form.
            continue

        for query in queries_of(changelist):  # With counts, a page does all that it does without.
            open_page(admin_client, f"{address}?{query}&_facets=True")
        for words in SEARCHES if changelist.search_fields else []:
            searched = admin_client.get(address, {"q": words, "_facets": "True"})
            assert searched.status_code == 200, (address, words)

        if keys := [row.pk for row in changelist.result_list]:
            with_rows.add(model._meta.model_name)
            for action in changelist.model_admin.get_actions(page.wsgi_request):
                run_action(admin_client, address, action, keys)
    assert with_rows >= WITH_ROWS
