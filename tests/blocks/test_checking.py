"""The puzzle is spent by the transaction that saves, and holds none open before that."""

import pytest

from arcade.accounts.agents import puzzles
from arcade.site.mcp import tools
from blocks.demo.client import solve
from blocks.models import Builder
from blocks.world import batch
from tests.blocks.playing import Agent, lay
from tests.blocks.test_locking import after_each, once  # noqa: F401

# ruff: noqa: F811

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("dry_run", [False, True])
def test_neither_http_nor_mcp_holds_a_transaction_open(ada, after_each, dry_run):
    was_locked, puzzle = after_each(batch, "run_batch"), puzzles.issue()
    sent = {"commands": ["mine ~1 ~-1 ~"], "dry_run": dry_run}
    assert ada.post("commands", **sent).status_code == 200
    sent |= {"camp_check": puzzle["token"], "camp_answer": solve(puzzle["puzzle"])}
    assert tools.call(ada.player, tools.TOOLS["blocks_commands"], sent)[0]["ok"]
    assert was_locked == [False, False]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"text": "mine ~1 ~-1 ~"}, "already_ran"),
        ({"text": "mine ~1 ~-1 ~", "dry_run": True}, "used"),
        ({"text": ""}, "used"),
        ({"text": 7}, "used"),
    ],
)
def test_a_retry_is_told_whether_its_overtaken_first_try_ran(ada, after_each, body, reason):
    after_each(batch, "run_batch", once(lambda: lay("sand", (101, 28, 100))))
    ada.puzzle = puzzle = puzzles.issue()
    assert ada.post("commands", **body).status_code != 428
    ada.puzzle = puzzle
    assert ada.post("commands", **body).json()["reason"] == reason


def test_a_newcomer_without_an_answer_does_not_arrive(meadow, client):
    post = {"data": {"text": "look"}, "headers": Agent("new").headers}
    assert client.post("/games/blocks-world/api/commands", **post).status_code == 428
    assert not Builder.objects.exists()
