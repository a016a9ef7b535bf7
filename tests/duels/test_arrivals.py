"""Sockets that open together share their queries, and nothing else."""

from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from arcade.accounts.callers import NotSignedIn
from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from duels.live import arrivals
from duels.live.arrivals import Arrival
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


def playing(player=None):
    browser = Browser(player)
    browser.start()
    browser.key = browser.client.cookies["sessionid"].value
    browser.player = Player.objects.get(seats__duel=browser.duel["id"])
    return browser


def scope(**headers):
    return {"path": "/", "headers": [(name.encode(), headers[name].encode()) for name in headers]}


def arrival_of(browser, **headers):
    return Arrival(
        scope(**{"cookie": f"sessionid={browser.key}"} | headers),
        UUID(browser.duel["id"]),
        lambda duel, player: (str(duel.id), player, duel.seat_of(player)),
    )


def test_a_crowd_costs_the_queries_of_one(django_assert_num_queries):
    crowd = [playing() for _ in range(5)] + [playing(person())]
    with django_assert_num_queries(4):
        found = arrivals.receive_all(list(map(arrival_of, crowd)))
    assert found == [(each.duel["id"], each.player, 0) for each in crowd]


def test_each_arrival_is_judged_alone():
    good, banned, expired, signed_out, new_password, forged = (playing() for _ in range(6))
    Player.objects.filter(pk=banned.player.pk).update(is_active=False)
    Player.objects.filter(pk=new_password.player.pk).update(password="another")
    Session.objects.filter(pk=expired.key).update(expire_date=timezone.now() - timedelta(seconds=1))
    Session.objects.filter(pk=signed_out.key).delete()
    Session.objects.filter(pk=forged.key).update(session_data="e30:1:unsigned")
    lapsed = [banned, expired, signed_out, new_password, forged]
    nobodies = [*map(arrival_of, lapsed), arrival_of(good, cookie='sessionid="a\\000bcdefghij"')]
    bad_token = arrival_of(good, authorization="Bearer nhs_wrong")
    lost = arrival_of(good)
    lost.duel_id = uuid4()

    *others, refused, missing, admitted = arrivals.receive_all(
        [*nobodies, bad_token, lost, arrival_of(good)]
    )
    assert [found[1:] for found in others] == [(None, None)] * 6
    assert (type(refused), type(missing)) == (NotSignedIn, NotFound)
    assert admitted == (good.duel["id"], good.player, 0)

    claims = [(arrival_of(each).scope, each.player) for each in (good, *lapsed)]
    claims.append((bad_token.scope, good.player))
    assert arrivals.are_still(claims) == [True] + [False] * 6
