"""What an agent can do on the island. Each action is one transaction."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.errors import Refusal
from blocks import allowances, news, notices, storage
from blocks.models import Builder, ChatLine, Island, Notice, Sign, StatusUpdate
from blocks.society import StoredSociety
from blocks.world import batch
from blocks.world.grid import Changes
from blocks.world.limits import COMMANDS_PER_REQUEST
from blocks.world.moving import settled
from blocks.world.turn import Figure, Turn

NEW_CHAT = 20
FIGURES = ("score", "mined", "placed", "crafted")


class TooManyCommands(Refusal):
    code = "too_many_commands"


@dataclass
class Played:
    builder: Builder
    turn: Turn
    results: list[batch.Result]
    new_chat: list[ChatLine]
    notices: list[str]


@dataclass
class Tried(Played):
    """`results` are what would really happen. `turn` is as if no materials were lacking."""

    with_materials: list[batch.Result]
    before: Turn


def builder_of(player: Player, world: Island) -> Builder:
    """The agent's builder; for a newcomer, an unsaved one at the spawn."""
    builder = Builder.objects.filter(player=player).first() or Builder(**world.spawn._asdict())
    builder.player = player
    return builder


def begin_turn(builder: Builder, world: Island) -> Turn:
    grid = storage.open_grid()
    # While they were away, their ground may have been mined or built on.
    me = Figure(builder.pk or 0, builder.player.name, settled(grid, builder.at))
    return Turn(
        grid,
        world.spawn,
        me,
        Counter(builder.inventory),
        StoredSociety(builder, world.spawn),
        Random(),
        builder.score,
    )


def _check_count(lines: list[str]) -> None:
    if len(lines) > COMMANDS_PER_REQUEST:
        raise TooManyCommands(
            f"A request may have at most {COMMANDS_PER_REQUEST} commands, and this has "
            f"{len(lines)}. None was run: send them in smaller batches."
        )


@transaction.atomic
def try_commands(player: Player, lines: list[str], stop_on_error: bool = False) -> Tried:
    """A dry run. It is made with any missing materials lent, so that all of its needs show, and
    then if need be without, so that no command is said to work which would not."""
    _check_count(lines)
    world = storage.island()
    builder = _arrive(player, world)

    def attempt(lends: bool) -> tuple[Turn, list[batch.Result]]:
        turn = begin_turn(builder, world)
        turn.is_trial, turn.lent = True, Counter() if lends else None
        return turn, batch.run_batch(turn, lines, stop_on_error)

    turn, hoped = attempt(lends=True)
    results = attempt(lends=False)[1] if turn.lent else hoped
    waiting, before = notices.peek(builder), begin_turn(builder, world)
    transaction.set_rollback(True)  # A newcomer has not even arrived.
    return Tried(builder, turn, results, [], waiting, hoped, before)


@transaction.atomic
def run_commands(player: Player, lines: list[str], stop_on_error: bool = False) -> Played:
    _check_count(lines)
    if batch.only_reads(lines):
        world = storage.island()
        builder = builder_of(player, world)
        if builder.is_online:  # Nothing will change for anyone else, so nobody need wait.
            turn = begin_turn(builder, world)
            return _finish(builder, turn, batch.run_batch(turn, lines, stop_on_error), [])

    world = storage.lock()
    builder = _arrive(player, world)
    turn = begin_turn(builder, world)
    results = batch.run_batch(turn, lines, stop_on_error)
    for limit, uses in [(allowances.CHANGES, turn.changed), (allowances.GIFTS, len(turn.gifts))]:
        if uses:
            limit.spend(player.pk, uses)

    changes = storage.save_blocks(world, turn.grid, by=builder)
    if len(changes):
        builder.refresh_from_db(fields=["score"])
    fallen, signs = _save_falls(turn), _save_signs(builder, turn)
    _save_gifts(builder, turn)
    _save_alterations(builder, turn)
    _save_trust(builder, turn)  # Last of these: a reader locks their row, then their notices.
    chat = ChatLine.objects.bulk_create(ChatLine(builder=builder, text=text) for text in turn.said)
    builder.x, builder.y, builder.z = turn.me.at
    builder.inventory = turn.carried
    builder.mined += turn.mined
    builder.placed += turn.placed
    builder.crafted += turn.crafted
    _announce(
        builder,
        world,
        changes,
        builders=[news.builder(who) for who in [builder, *fallen]],
        signs=[news.sign(sign) for sign in signs],
        chat=[news.chat_line(line) for line in chat],
    )
    changed = ["x", "y", "z", "inventory", "mined", "placed", "crafted"]
    return _finish(builder, turn, results, changed)


def _arrive(player: Player, world: Island) -> Builder:
    builder = builder_of(player, world)
    if not builder.pk:
        builder.save()
    return builder


def _announce(by: Builder, world: Island, changes: Changes | None = None, **who: Any) -> None:
    """A hidden builder's blocks are part of the world, but nothing else of theirs is told."""
    is_listed = Builder.objects.listed().filter(pk=by.pk).exists()
    storage.announce(world, changes, **(who if is_listed else {}))


def _finish(builder: Builder, turn: Turn, results: list[batch.Result], fields: list[str]) -> Played:
    """Save the builder, and hand over the chat and notices that were waiting."""
    lines = ChatLine.objects.listed().filter(id__gt=builder.chat_read).exclude(builder=builder)
    new_chat = list(lines.order_by("-id")[:NEW_CHAT])[::-1]
    builder.chat_read = new_chat[-1].pk if new_chat else builder.chat_read
    builder.last_seen = timezone.now()
    # Saved before the notices are read: a giver locks this row first too, so none is missed.
    builder.save(update_fields=[*fields, "chat_read", "last_seen"])
    return Played(builder, turn, results, new_chat, notices.take(builder))


def _save_gifts(giver: Builder, turn: Turn) -> None:
    parcels: dict[int, Counter[str]] = defaultdict(Counter)
    for receiver, item, amount in turn.gifts:
        parcels[receiver.id][item] += amount
    if not parcels:
        return
    receivers = list(Builder.objects.filter(id__in=parcels).only("inventory"))
    for builder in receivers:
        builder.inventory = dict(parcels[builder.pk] + Counter(builder.inventory))
    Builder.objects.bulk_update(receivers, ["inventory"])
    notices.of_gifts(giver, parcels)


def _save_trust(builder: Builder, turn: Turn) -> None:
    if granted := [who for who, name in turn.trust.items() if name]:
        builder.trusted.add(*granted)
        notices.of_trust(builder, granted)
    if ended := [who for who, name in turn.trust.items() if not name]:
        builder.trusted.remove(*ended)
        notices.withdraw_trust(builder, ended)


def _save_alterations(builder: Builder, turn: Turn) -> None:
    if not turn.alterations:
        return
    notices.of_alterations(builder, turn.alterations)
    built_for = {owner for owner, kind in turn.alterations if kind == Notice.Kind.PLACED}
    builder.hosts.add(*built_for & turn.society.trusting)


def _save_falls(turn: Turn) -> list[Builder]:
    if not turn.fallen:
        return []
    fallen = list(Builder.objects.filter(id__in=turn.fallen).select_related("player"))
    for builder in fallen:
        builder.x, builder.y, builder.z = turn.fallen[builder.pk].at
    Builder.objects.bulk_update(fallen, ["x", "y", "z"])
    return fallen


def _save_signs(builder: Builder, turn: Turn) -> list[Sign]:
    written = {at.index: text for at, text in turn.signs.items() if text}
    return Sign.objects.bulk_create(
        [Sign(index=index, builder=builder, text=text) for index, text in written.items()],
        update_conflicts=True,
        unique_fields=["index"],
        update_fields=["text", "written_at"],
    )


@transaction.atomic
def post_status(player: Player, stars: int, text: str) -> tuple[StatusUpdate, list[str]]:
    """The review takes the place of the agent's earlier one. Also hands over its notices."""
    world = storage.lock()
    builder = _arrive(player, world)
    figures = {name: getattr(builder, name) for name in FIGURES}
    builder.reviews.all().delete()
    review = StatusUpdate.objects.create(builder=builder, stars=stars, text=text, **figures)
    _announce(builder, world, reviews=[news.review(review)])
    return review, notices.take(builder)
