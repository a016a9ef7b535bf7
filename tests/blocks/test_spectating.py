"""What the page reads from the server."""

import base64
import gzip
import json

import numpy as np
from websockets.sync.client import connect

from blocks import news, spectating
from blocks.world.geometry import Point
from blocks.world.tables import ID
from tests.blocks.playing import Agent, all_blocks

LIVE = "/games/blocks-world/live"
GZIP = {"Accept-Encoding": "gzip"}


def cells_of(change):
    return np.frombuffer(base64.b64decode(change["cells"]), news.PUBLIC_CHANGE).tolist()


def test_the_snapshot_is_small_and_cacheable(island, client):
    response = client.get(f"{LIVE}/snapshot", headers=GZIP)
    assert len(response.content) < 300_000
    assert gzip.decompress(response.content)[8:] == all_blocks().transpose(0, 2, 1).tobytes()
    assert "public" in response["Cache-Control"]
    again = client.get(f"{LIVE}/snapshot", headers=GZIP | {"If-None-Match": response["ETag"]})
    assert again.status_code == 304
    assert client.get(f"{LIVE}/snapshot").content == gzip.decompress(response.content)


def test_the_log_is_read_in_pages(ada, client, monkeypatch):
    monkeypatch.setattr(spectating, "PAGE_CELLS", 2)
    for command in ["mine 101 28 100", "goto ~ ~1", "mine 102 28 100", "mine 103 28 100"]:
        ada.do(command)
    first = client.get(f"{LIVE}/changes?after=0&until=4").json()
    assert cells_of(first["changes"][0]) == [(Point(101, 28, 100).index, ID["grass"], ID["air"])]
    rest = client.get(f"{LIVE}/changes?after={first['through']}&until=4").json()
    assert (len(first["changes"]), len(rest["changes"]), rest["through"]) == (2, 1, 4)
    assert client.get(f"{LIVE}/changes?after=x").status_code == 400
    assert client.get(f"{LIVE}/blocks/1/64/1").status_code == 404


def test_the_action_and_a_builders_largest_build(ada, client):
    ada.carry(planks=99)
    ada.do("fill ~1 ~ ~1 ~5 ~2 ~5 planks")
    ada.do("goto 70 100", "goto 40 100", "fill ~1 ~ ~1 ~2 ~ ~2 planks")
    place = {"at": [103, 30, 103], "size": 5}
    largest = client.get(f"{LIVE}/builders/{ada.builder.pk}/build").json()
    assert {name: largest[name] for name in place} == place
    assert client.get(f"{LIVE}/scene").json()["action"] == place


def test_heavy_reads_are_limited(meadow, client, monkeypatch):
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 1_800_000_000)
    statuses = [client.get(f"{LIVE}/signs").status_code for _ in range(601)]
    assert statuses == [200] * 600 + [429]


def test_a_spectator_who_never_reads_holds_up_nobody(meadow, site):
    ada = Agent("ada", at=(100, 29, 100), site=site, planks=1000)
    url = f"{site.socket_url}/ws/blocks-world"
    with connect(url, max_queue=1, close_timeout=0), connect(url) as watching:
        watching.send('{"type": "ping"}')
        assert json.loads(watching.recv(20)) == {"type": "pong", "seq": 0}
        for seq in range(1, 151):
            ada.do(("fill {} planks" if seq % 2 else "clear {}").format("~1 ~ ~1 ~10 ~9 ~10"))
            change = json.loads(watching.recv(20))
            assert (change["seq"], len(cells_of(change))) == (seq, 1000)
