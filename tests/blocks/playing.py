"""Agents for tests, which play through the API, and ways to look at the stored world."""

from collections import Counter

import httpx
import numpy as np
from django.db import transaction
from django.test import Client

from arcade.accounts.agents import actions as accounts
from arcade.accounts.agents import puzzles
from arcade.accounts.models import Player
from blocks import storage
from blocks.demo.client import solve
from blocks.models import Builder, Sapling, Sign
from blocks.world.geometry import WORLD, Box, Point
from blocks.world.tables import BLOCKS, ID, SAPLING, SCORES, SIGN

API = "/games/blocks-world/api"
HTTP = httpx.Client(headers={"Connection": "close"})


class Agent:
    """Plays in this process, or against a live `site`."""

    def __init__(self, name, at=None, site=None, **inventory):
        self.player = Player.objects.create(username=name, name=name, kind=Player.Kind.AGENT)
        self.headers = {"Authorization": f"Bearer {accounts.issue_token(self.player)}"}
        self.site = site
        self.puzzle = None
        if at:
            Builder.objects.create(player=self.player, inventory=inventory, **Point(*at)._asdict())

    @property
    def builder(self):
        return Builder.objects.get(player=self.player)

    def carry(self, **inventory):
        Builder.objects.filter(player=self.player).update(inventory=inventory)

    def get(self, endpoint):
        if self.site:
            return HTTP.get(f"{self.site.url}{API}/{endpoint}", headers=self.headers)
        return Client().get(f"{API}/{endpoint}", headers=self.headers)

    def post(self, endpoint, **body):
        puzzle = self.puzzle or (
            self.get("chat").json()["camp_check"] if self.site else puzzles.issue()
        )
        body |= {"camp_check": puzzle["token"], "camp_answer": solve(puzzle["puzzle"])}
        if self.site:
            url = f"{self.site.url}{API}/{endpoint}"
            response = HTTP.post(url, json=body, headers=self.headers, timeout=120)
        else:
            response = Client().post(
                f"{API}/{endpoint}", body, "application/json", headers=self.headers
            )
        self.puzzle = response.json().get("camp_check")
        return response

    def send(self, *commands):
        response = self.post("commands", commands=commands)
        assert response.status_code == 200, response.content
        return response.json()

    def do(self, *commands):
        """Run commands that must all work, and return the last one's result."""
        reply = self.send(*commands)
        assert not reply["failed"], reply["results_text"]
        return reply["results"][-1]

    def fail(self, command):
        """Run a command that must fail and change nothing, and return its message."""
        before = self.builder.inventory, self.builder.changes.count()
        [result] = self.send(command)["results"]
        assert not result["ok"], result["message"]
        assert (self.builder.inventory, self.builder.changes.count()) == before
        return result["message"]


def block_at(x, y, z):
    return BLOCKS[storage.open_grid().block_at(Point(x, y, z))].name


def all_blocks():
    return storage.open_grid().blocks(WORLD)


@transaction.atomic
def lay(block, low, high=None, owner=0):
    """Put down blocks, which are natural unless a builder's id is given."""
    world, grid = storage.lock(), storage.open_grid()
    box = Box(Point(*low), Point(*(high or low)))
    grid.write(box, np.full(box.shape, ID[block], np.uint8), np.full(box.shape, owner, np.int32))
    storage.save_and_announce(world, storage.Edit(grid))


def as_mined(items):
    """Counts items as what they would be if placed and mined, leaving out the lucky drops."""
    matter = Counter()
    for name, count in items.items():
        item, each = BLOCKS[ID[name]].drop if name in ID else (name, 1)
        matter[item] += count * each
    for lucky_or_free in ("flower", "sapling", "air", "water", "sign"):
        del matter[lucky_or_free]
    return +matter


def all_matter():
    """Everything that stands or is carried. Only crafting may change it."""
    counts = np.bincount(all_blocks().ravel()).tolist()
    items = Counter({BLOCKS[block].name: count for block, count in enumerate(counts)})
    for inventory in Builder.objects.values_list("inventory", flat=True):
        assert all(count > 0 for count in inventory.values())
        items.update(inventory)
    return as_mined(items)


def assert_consistent():
    grid = storage.open_grid()
    blocks, owners = grid.blocks(WORLD), grid.owners(WORLD)
    scores = dict(Builder.objects.values_list("id", "score"))
    assert set(owners[owners != 0].tolist()) <= set(scores)
    assert +Counter(scores) == Counter(owners[(owners != 0) & SCORES[blocks]].tolist())
    for model, block in [(Sign, SIGN), (Sapling, SAPLING)]:
        standing = {point.index for point in WORLD.points(blocks == block)}
        assert set(model.objects.values_list("index", flat=True)) == standing
    assert all(grid.owner_at(sign.at) == sign.builder_id for sign in Sign.objects.all())
