"""Crawls the whole site signed out. A new address is crawled too, or fails the test until
`arguments` can fill it in."""

import html
import re
from collections import Counter, defaultdict, deque
from datetime import timedelta
from itertools import product

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.accounts.models import HiddenPlayer, Player
from arcade.flows import organising
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from duels.heats.models import Finish, Member, Night
from duels.models import today
from duels.solo.actions import review_game
from duels.solo.models import Game
from leaderboards.models import Result
from leaderboards.scores import standings
from tests.blocks.conftest import meadow  # noqa: F401
from tests.blocks.playing import Agent
from tests.casual.games import Casual
from tests.discord.flows import launch_link
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening
from tests.records.files import file_of, upload
from tests.replies import unpacked_body
from tests.standins.discord import ADA, CHANNEL, GUILD

ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
LINK = re.compile(r"""["'\s(](?:http://127.0.0.1:8787)?([/?][\w/?=&;%.-]*)""")
# What an address needs before it answers with a list.
QUERIES = ["", "?after=0&until=1000000&round=0", "?moves=256"]
MOST_VISITS = 60  # To one page, whose filters combine in hundreds of ways.
ACTIONS = {
    *("cancel", "join", "rematch", "resign", "retry", "share", "stop", "switch-to-practice"),
    *("telemetry", "challenge", "imports", "seen", "session", "login", "logout", "password"),
    *("decline", "records", "remove"),
}
# Routes that show this visitor nothing. Any other must open, or take only posts, since one that
# broke would keep every secret.
CLOSED = {
    "/accounts/discord/login/": 302,
    "/accounts/discord/login/callback/": 401,
    "/accounts/language": 302,
    "/accounts/logout/": 302,
    "/analysis/picture.png": 422,
    "/api/v1/activity/night": 401,
    "/api/v1/analysis": 422,
    "/api/v1/casual/<key>": 404,
    "/api/v1/duels": 401,
    "/api/v1/duels/<uuidstr:duel_id>/achievements": 403,
    "/api/v1/duels/<uuidstr:duel_id>/field": 403,
    "/api/v1/jobs/<uuidstr:id>": 404,
    "/api/v1/leaderboards/<kind>/<discord_id>": 404,
    "/api/v1/leaderboards/season": 422,
    "/api/v1/me": 401,
    "/avatars/agents/<int:agent_id>.png": 404,
    "/discord/launch": 410,
    "/discord/open": 302,
    "/results/<int:finish_id>/report": 403,
    "/servers/<discord_id>/mod": 302,
    "/duels/<uuid:duel_id>/board": 404,
    "/duels/<uuid:duel_id>/night": 403,
    "/games/2048/api/state": 401,
    "/healthz/caller": 403,
    "/metrics": 403,
    "/players/me": 404,
    "/players/me/data": 403,
    "/players/me/delete": 403,
    "/records/<uuid:link>": 404,
    "/replays/<uuid:study_id>": 404,
    "/servers/<discord_id>": 404,
    "/solo/games/<int:game_id>": 404,
    "/solo/review": 404,
}


def takes_only_posts(path):
    return path.rpartition("/")[2] in ACTIONS


def routes(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        if not isinstance(entry, URLResolver):
            yield prefix + str(entry.pattern)
        elif entry.app_name != "admin":
            yield from routes(entry, prefix + str(entry.pattern))


def addresses(route, arguments):
    names = ARGUMENT.findall(route)
    for values in product(*(arguments[name] for name in names)):
        filled = iter(values)
        yield ARGUMENT.sub(lambda _, filled=filled: str(next(filled)), route)


def crawl(arguments):
    """Every page's text, by address."""
    starts = {
        path: route for route in routes(get_resolver()) for path in addresses(route, arguments)
    }
    to_visit = deque(path + query for query in QUERIES for path in starts)
    pages, visits, client, statuses = {}, Counter(), Client(), defaultdict(set)
    while to_visit:
        path = to_visit.popleft()
        page = path.partition("?")[0]
        if path in pages or visits[page] == MOST_VISITS:
            continue
        visits[page] += 1
        client.cookies.clear()
        response = client.get(path)
        assert response.status_code in (200, 302, 308, 400, 401, 403, 404, 405, 410, 422), path
        if page in starts:
            statuses[starts[page]].add(response.status_code)
        pages[path] = text = html.unescape(unpacked_body(response).decode(errors="replace"))
        is_file = response.get("Content-Type", "").startswith(("image/", "application/zip"))
        for link in [] if is_file else LINK.findall(text):
            if not link.startswith(("/static/", "/admin", "/accounts/", "//")):
                to_visit.append(page + link if link.startswith("?") else link)
    closed = {route: min(seen) for route, seen in statuses.items() if min(seen) not in (200, 405)}
    assert closed.pop("/n/<code>") in (302, 404)  # It leads to its night for a week.
    assert closed == CLOSED
    return pages


def duel_of(player, opponent="engine", *, finish=False, share=None, friend=None, **terms):
    browser = Browser(player)
    browser.start(opponent, **terms)
    if friend:
        Browser(friend).join(browser.duel)
    if share:
        browser.post("share", visibility=share)
    browser.look()
    browser.move(2)
    if finish:
        browser.finish()
    return browser.duel["id"]


def sprint_of(player, opponent):
    return duel_of(player, opponent, finish=True, level="easy", moves=256)


def everything_of_a_person(name, **who):
    player = person(name, **who)
    duels = [sprint_of(player, "jev"), sprint_of(player, "engine"), duel_of(player, "jev")]
    return player, [name, *duels]


def everything_of_an_agent(name, x):
    agent = Agent(name, at=(x, 29, 100), planks=9)
    words = [f"{name}{kind}" for kind in ("Chat", "Sign", "Review", "Solo")]
    agent.do(f"say {words[0]}", f"sign {x} 29 102 {words[1]}", f"place {x} 29 103 planks")
    agent.post("status", rating=5, review=words[2])
    ended = {"start": [2, 2, *[0] * 14], "cells": [4, *[0] * 15], "score": 4, "moves": 1}
    Game.objects.create(player=agent.player, status="resigned", is_best=True, **ended)
    review_game(agent.player, 5, words[3])
    Game.objects.create(player=agent.player, **ended)
    return agent.player, [name, *words, duel_of(agent.player, share="listed")]


@pytest.mark.full  # `test_crawl.py` opens the pages on SQLite.
@pytest.mark.usefixtures("meadow", "short_lived_jev")
def test_nothing_private_linked_hidden_or_banned_is_found_signed_out(discord, settings, request):
    settings.ARCADE_RATE_LIMITS = False
    Browser(person("Ada", ADA["id"])).client.get(launch_link(discord))
    ada, shown = everything_of_a_person("Ada", discord_id=ADA["id"])
    agent, shown_of_agent = everything_of_an_agent("ShownAgent", 100)

    secrets, yesterday = [], today() - timedelta(days=1)
    for how, x in (("Hidden", 110), ("Banned", 120)):
        for player, theirs in (
            everything_of_a_person(f"{how}Person"),
            everything_of_an_agent(f"{how}Agent", x),
        ):
            past = {"daily": yesterday.isoformat(), "moves": 256}
            duel_of(player, finish=True, **(past if player.is_agent else {"daily": "today"}))
            secrets += theirs
            if how == "Hidden":
                HiddenPlayer.objects.create(player=player, reason="A test")
            else:
                player.is_active = False
                player.save()

    shy = person("Shy")
    private = [
        sprint_of(shy, "engine"),
        duel_of(ada),
        duel_of(ada, "friend", friend=person("PrivateFriend")),
    ]
    Browser(shy).client.post("/players/me/practice")
    private.append(duel_of(ada, share="private", finish=True, level="easy", moves=256))
    closed_later = Browser(ada)
    closed_later.start(level="easy", moves=256)
    private.append(closed_later.finish()["id"])
    closed_later.post("share", visibility="private")
    hidden_result = sprint_of(ada, "jev")
    Result.objects.filter(duel=hidden_result).update(hidden_because="A test")
    standings.refresh(ada)
    secrets += [
        *private,
        hidden_result,
        duel_of(shy, share="link", finish=True, level="easy", moves=256),
        duel_of(shy, share="link"),
        duel_of(ada, "friend", friend=person("UnaskedFriend"), share="listed"),
        *("PrivateFriend", "UnaskedFriend"),
    ]

    pass_days = request.getfixturevalue("pass_days")  # Only now: Jev's pace needs a running clock.
    night = Evening(pass_days, "ShownGuest", "HiddenGuest", "BannedGuest", "RemovedGuest", heats=1)
    night_id = night.path.split("/")[-1]
    for name in ("Ada", "HiddenPerson", "BannedPerson"):
        organising.join(night_id, Player.objects.get(name=name))
    night.begin()
    for guest in night.players:
        night.enter(guest, 5, leaves=True)
    assert night.wait(30)["phase"] == "over"
    sanctions.hide(Member.objects.get(guest_name="HiddenGuest").player, "A test")
    sanctions.ban(Member.objects.get(guest_name="BannedGuest").player)
    organising.remove_as_staff(Member.objects.get(guest_name="RemovedGuest"))
    cache.delete(f"scene:{night_id}")  # Its scene is kept for a moment, which a crawl can beat.
    secrets += ["HiddenGuest", "BannedGuest", "RemovedGuest"]
    (casual := Casual().play(40)).save(Browser(ada))
    secrets += [casual.moves, casual.key]
    opened = upload(Browser(ada).client, file_of(Casual(seed=1).play(40))).json()["id"]
    banned = person("BannedOpener")
    of_the_banned = upload(Browser(banned).client, file_of(casual)).json()["id"]
    sanctions.ban(banned)
    secrets.append(opened)

    arguments = {
        "player_id": [ada.pk, agent.pk, shy.pk],
        "agent_id": [agent.pk],
        "builder_id": [agent.builder.pk],
        "game_id": [
            Game.objects.filter(player=agent).first().pk,
            *ada.solo_games.values_list("pk", flat=True),
        ],
        "link": [of_the_banned],
        "key": [casual.key],
        **{name: [shown[1]] for name in ("duel_id", "id", "study_id", "job_id")},
        "card_id": [1],
        **{"name": ["corner"], "goal": [2048], "moves": [70]},
        "kind": ["duels", "server", "channel"],
        "discord_id": [GUILD, CHANNEL],
        "day": [yesterday],
        "night_id": [night_id],
        "code": [Night.objects.get().code],
        "finish_id": [Finish.objects.first().pk],
        **{"x": [100, 110, 120], "y": [29], "z": [102, 103]},
    }

    def assert_found(*expected):
        pages = crawl(arguments)

        def where(text):
            return sorted(path for path, page in pages.items() if text in page)

        assert [text for text in expected if not where(text)] == []
        assert {text: where(text) for text in secrets if where(text)} == {}

    assert_found(*shown, *shown_of_agent, "ShownGuest")

    # What is private does not open even for someone who has its address.
    by_address = arguments | dict.fromkeys(["duel_id", "id"], private) | {"kind": ["duels"]}
    for route in routes(get_resolver()):
        if {"duel_id", "id"} & set(ARGUMENT.findall(route)):
            for path in addresses(route, by_address):
                status = 405 if takes_only_posts(path) else 404
                assert Client().get(f"{path}?round=0").status_code == status, path

    # Nor does anything come back when the accounts that kept it out of sight are gone.
    pass_days(400)
    days = retention.days_of(retention.current_policy())
    retention.work(RetentionRun.objects.create(started_at=timezone.now(), days=days).pk)
    assert not Player.objects.filter(kind="guest").exists()
    assert_found(*shown[:3], "ShownGuest")

    for player in Player.objects.filter(name__regex="^(Hidden|Banned)"):
        erasure.erase(player, player.account_id, by="a test")
        if player.name == "HiddenPerson":
            secrets.append(sprint_of(person(player.name, player.discord_id), "jev"))
    assert_found(*shown[:3], "ShownGuest")
