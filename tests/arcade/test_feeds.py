import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from arcade.base.sockets import feeds, topics
from arcade.base.sockets.feeds import MOST_WAITING, Feed, View


@pytest.fixture(autouse=True)
def alone(settings, monkeypatch):
    settings.REDIS_URL = ""
    monkeypatch.setattr(topics, "_deliver", None)  # Put back afterwards, when its loop is closed.


def run(scene):
    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one.
        return thread.submit(asyncio.run, asyncio.wait_for(scene(), 30)).result()


async def until(condition):
    while not condition():
        await asyncio.sleep(0)


class Socket:
    language = "en"

    def __init__(self, kind=Feed):
        self.heard, self.task = [], asyncio.create_task(self.stay_in(kind))

    async def stay_in(self, kind):
        self.feed = kind.join("news", self)
        await asyncio.Future()

    async def send(self, text):
        self.heard.append(json.loads(text))


async def sockets_in(kind, count):
    sockets = [Socket(kind) for _ in range(count)]
    await until(lambda: hasattr(sockets[-1], "feed"))
    return sockets


async def leave(*sockets):
    for socket in sockets:
        socket.task.cancel()
    await until(lambda: not feeds._feeds)


def test_everyone_hears_everything_in_order_and_others_run_meanwhile():
    async def scene():
        sockets = await sockets_in(Feed, 50)
        topics.publish("news", {"number": 1})
        await until(lambda: sockets[0].heard)
        assert (sockets[-1].heard, sockets[0].feed.has_news_coming) == ([], True)
        for number in (2, 3):
            topics.publish("news", {"number": number})
        await until(lambda: len(sockets[-1].heard) == 3)
        await leave(*sockets)
        return [[message["number"] for message in socket.heard] for socket in sockets]

    assert run(scene) == [[1, 2, 3]] * 50


def test_a_flood_loses_its_oldest():
    async def scene():
        [socket] = await sockets_in(Feed, 1)
        for number in range(MOST_WAITING + 5):
            topics.publish("news", {"number": number})
        await until(lambda: socket.heard)
        await leave(socket)
        return [message["number"] for message in socket.heard]

    assert run(scene) == list(range(5, MOST_WAITING + 5))


@pytest.mark.django_db
def test_a_view_is_read_once_for_all_and_sent_only_to_those_who_lack_it():
    readings = []

    class Scores(View):
        def render(self):
            readings.append(len(self.sockets))
            return {"score": 4}

    async def scene():
        early = await sockets_in(Scores, 20)
        await until(lambda: early[-1].heard)
        [late] = await sockets_in(Scores, 1)
        await until(lambda: late.heard)
        await leave(*early, late)
        return [socket.heard for socket in (*early, late)]

    assert run(scene) == [[{"score": 4}]] * 21
    assert readings == [20, 21, 0]
