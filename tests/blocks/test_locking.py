"""Nothing is worked out while the lock is held, and yet changes come out as if made in turn."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arcade.accounts.callers import NotSignedIn
from arcade.accounts.models import Player
from blocks import allowances, calls, growth, moderation, showcase, storage
from blocks.models import Builder, Change, ChatLine, Sapling
from blocks.world import batch, trees
from tests.blocks.playing import Agent, assert_consistent, block_at, lay

pytestmark = pytest.mark.django_db(transaction=True)


def send(agent, *commands, **options):
    return calls.commands(agent.player, calls.Commands(commands=list(commands), **options))


def in_thread(pool, work, *arguments):
    def run():
        try:
            return work(*arguments)
        finally:
            connection.close()

    return pool.submit(run)


@pytest.fixture
def after_each(monkeypatch):
    """Does something just after each call of a function. Gives, for each call, whether a
    transaction was open."""

    def follow(module, name, then=lambda: None):
        real, was_locked = getattr(module, name), []

        def followed(*arguments):
            was_locked.append(connection.in_atomic_block)
            result = real(*arguments)
            then()
            return result

        monkeypatch.setattr(module, name, followed)
        return was_locked

    return follow


def once(work):
    waiting = [work]
    return lambda: waiting and waiting.pop()()


@pytest.mark.parametrize("command", ["mine ~1 ~-1 ~", "look"])
def test_no_transaction_is_open_while_a_batch_runs(ada, after_each, command):
    ada.do("look")
    was_locked = after_each(batch, "run_batch")
    assert not send(ada, command)["failed"]
    assert was_locked == [False]


def test_a_newcomers_dry_run_only_reads(meadow):
    ada, _ = Agent("ada"), Agent("bob")
    commands = ["goto 110 110", "place ~1 ~ ~ planks", "trust bob", "say hi"]
    with CaptureQueriesContext(connection) as queries:
        assert send(ada, *commands, dry_run=True)["dry_run"]["would_still_fail"] == []
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_review_finds_its_build_after_it_is_saved(ada, after_each):
    ada.do("mine ~1 ~-2 ~", "place ~2 ~ ~ dirt")
    was_locked = after_each(showcase, "builds")
    assert calls.status(ada.player, calls.StatusReport(rating=5, review="Fine."))["share_url"]
    assert was_locked == [False]


def test_trees_and_rollbacks_are_worked_out_with_no_transaction_open(ada, after_each):
    since = timezone.now()
    ada.carry(sapling=1)
    ada.do("place 105 29 105 sapling", "mine 101 28 100")
    Sapling.objects.update(due_at=since)
    growing, undoing = after_each(trees, "grow_tree"), after_each(moderation, "settled")
    growth.grow_saplings(Random())
    assert moderation.roll_back(ada.builder, since) == (1, 1)
    assert growing == undoing == [False]


def test_a_batch_that_is_overtaken_runs_again_and_counts_once(ada, after_each):
    allowances.CHAT.spend(ada.player.pk, allowances.CHAT.count - 2)
    after_each(batch, "run_batch", once(lambda: lay("sand", (101, 28, 100))))
    assert send(ada, "mine 101 28 100", "say one")["player"]["inventory"] == {"sand": 1}
    assert not send(ada, "say two")["failed"]
    assert (ChatLine.objects.count(), block_at(101, 28, 100)) == (2, "air")


def test_a_batch_that_is_always_overtaken_gets_through(ada, after_each):
    def overtake():
        if not connection.in_atomic_block:
            moderation.follow_visibility(ada.player.pk)

    was_locked = after_each(batch, "run_batch", overtake)
    assert send(ada, "mine 101 27 100")["player"]["inventory"] == {"dirt": 1}
    assert (was_locked[0], was_locked[-1], Change.objects.count()) == (False, True, 1)


def test_a_rival_waits_with_no_connection_and_finds_the_block_gone(ada, bob, after_each):
    is_waiting, kept_connection, rival = Event(), [], []

    def note_waiting():
        kept_connection.append(connection.connection is not None)
        is_waiting.set()

    def begin_rival():
        rival.append(in_thread(pool, send, bob, "mine 102 27 100"))
        assert is_waiting.wait(30)

    after_each(storage, "release_database", note_waiting)
    after_each(batch, "run_batch", once(begin_rival))
    with ThreadPoolExecutor(1) as pool:
        assert (send(ada, "mine 102 27 100")["failed"], rival[0].result()["failed"]) == (0, 1)
    assert kept_connection == [False]
    assert (ada.builder.inventory, bob.builder.inventory) == ({"dirt": 1}, {})


def test_gifts_reach_an_agent_who_has_yet_to_play_unless_it_is_erased(ada, after_each):
    ada.carry(dirt=2)
    new, gone = Agent("new"), Agent("gone")
    after_each(batch, "run_batch", once(gone.player.delete))
    assert not send(ada, "give new dirt", "trust new", "give gone dirt", "trust gone")["failed"]
    assert (new.builder.inventory, ada.builder.trusted.get()) == ({"dirt": 1}, new.builder)


def test_an_agent_who_is_erased_meanwhile_changes_nothing(ada, after_each):
    after_each(batch, "run_batch", once(Player.objects.filter(pk=ada.player.pk).delete))
    with pytest.raises(NotSignedIn):
        send(ada, "mine 101 28 100")
    assert (block_at(101, 28, 100), Builder.objects.count()) == ("grass", 0)


def test_a_rollback_brings_back_no_row_that_was_pruned_meanwhile(ada, bob, after_each):
    since = timezone.now()
    bob.carry(glass=1)
    ada.do("clear 102 28 100 102 28 101")
    bob.do("place 102 28 100 glass")
    after_each(moderation, "settled", once(lambda: moderation.prune_changes(timezone.now())))
    assert moderation.roll_back(ada.builder, since) == (1, 1)
    assert not Change.objects.exists()
    assert_consistent()
