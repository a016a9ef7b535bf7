"""What an agent can do on the island. Commands run with no transaction open, and are then saved."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from arcade.accounts.callers import SEND_A_TOKEN, NotSignedIn
from arcade.accounts.models import Player
from arcade.base.errors import Refusal
from blocks import allowances, news, notices, storage
from blocks.models import Builder, ChatLine, Island, Notice, Sign, StatusUpdate
from blocks.society import StoredSociety, builder_of
from blocks.storage import Atomic, Edit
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
    changes: Changes


@dataclass
class Tried(Played):
    """`results` are what would really happen. `turn` is as if no materials were lacking."""

    with_materials: list[batch.Result]
    before: Turn


class _Plan(NamedTuple):
    builder: Builder
    turn: Turn
    results: list[batch.Result]
    edit: Edit


def begin_turn(builder: Builder, world: Island) -> Turn:
    grid = storage.open_grid()
    # While they were away, their ground may have been mined or built on.
    me = Figure(builder.pk, builder.player.name, settled(grid, builder.at))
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


def try_commands(player: Player, lines: list[str], stop_on_error: bool = False) -> Tried:
    """A dry run. It is made with any missing materials lent, so that all of its needs show, and
    then if need be without, so that no command is said to work which would not."""
    _check_count(lines)

    def attempt(lends: bool) -> tuple[Turn, list[batch.Result]]:
        turn = begin_turn(builder, world)
        turn.is_trial, turn.lent = True, Counter() if lends else None
        return turn, batch.run_batch(turn, lines, stop_on_error)

    with storage.in_line():
        world = storage.island()
        builder = builder_of(player, world.spawn)
        turn, hoped = attempt(lends=True)
        results = attempt(lends=False)[1] if turn.lent else hoped
        waiting, before = notices.peek(builder), begin_turn(builder, world)
    return Tried(builder, turn, results, [], waiting, turn.grid.changes(), hoped, before)


def run_commands(
    player: Player,
    lines: list[str],
    stop_on_error: bool = False,
    atomic: Atomic = transaction.atomic,
) -> Played:
    _check_count(lines)

    def work_out(world: Island) -> _Plan:
        builder = _builder(player, world)
        turn = begin_turn(builder, world)
        results = batch.run_batch(turn, lines, stop_on_error)
        return _Plan(builder, turn, results, Edit(turn.grid))

    world = storage.island()
    if _arrive(player, world).is_online and batch.only_reads(lines):
        with storage.in_line():  # Nothing will change for anyone else, so no lock is needed.
            plan = work_out(world)
            with atomic():
                return _finish(plan, [])
    return storage.change(work_out, _save, atomic)


def _save(world: Island, plan: _Plan) -> Played:
    """The caller holds the lock, and the island is as the plan found it."""
    builder, turn = plan.builder, plan.turn
    for limit, uses in [
        (allowances.CHANGES, turn.changed),
        (allowances.GIFTS, len(turn.gifts)),
        (allowances.CHAT, len(turn.said)),
    ]:
        if uses:
            limit.spend(builder.player_id, uses)

    changes = storage.save_blocks(world, plan.edit, by=builder)
    if len(changes):
        builder.refresh_from_db(fields=["score"])
    fallen, signs = _save_falls(turn), _save_signs(builder, turn)
    ids = _stored_ids(world, {*turn.trust, *(gift.receiver.id for gift in turn.gifts)})
    _save_gifts(builder, turn, ids)
    _save_alterations(builder, turn)
    _save_trust(builder, turn, ids)  # Last of these: a reader locks their row, then their notices.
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
    return _finish(plan, ["x", "y", "z", "inventory", "mined", "placed", "crafted"])


def _arrive(player: Player, world: Island) -> Builder:
    """A newcomer's builder is saved first, since the blocks that it places will hold its id."""
    if (builder := builder_of(player, world.spawn)).pk > 0:
        return builder
    return Builder.objects.get_or_create(player=player, defaults=world.spawn._asdict())[0]


def _builder(player: Player, world: Island) -> Builder:
    if (builder := builder_of(player, world.spawn)).pk < 0:  # Erased since it arrived.
        raise NotSignedIn(SEND_A_TOKEN)
    return builder


def _stored_ids(world: Island, named: set[int]) -> dict[int, int]:
    """Saves a builder for each who has yet to play. One who was erased meanwhile is left out."""
    ids = {who: who for who in named if who > 0}
    if new := [-who for who in named if who < 0]:
        players = Player.objects.filter(pk__in=new).values_list("pk", flat=True)
        Builder.objects.bulk_create(
            [Builder(player_id=player, **world.spawn._asdict()) for player in players],
            ignore_conflicts=True,
        )
        stored = Builder.objects.filter(player__in=new).values_list("player", "pk")
        ids |= {-player: builder for player, builder in stored}
    return ids


def _announce(by: Builder, world: Island, changes: Changes | None = None, **who: Any) -> None:
    """A hidden builder's blocks are part of the world, but nothing else of theirs is told."""
    is_listed = Builder.objects.listed().filter(pk=by.pk).exists()
    storage.announce(world, changes, **(who if is_listed else {}))


def _finish(plan: _Plan, fields: list[str]) -> Played:
    """Save the builder, and hand over the chat and notices that were waiting."""
    builder, turn, results, edit = plan
    lines = ChatLine.objects.listed().filter(id__gt=builder.chat_read).exclude(builder=builder)
    new_chat = list(lines.order_by("-id")[:NEW_CHAT])[::-1]
    builder.chat_read = new_chat[-1].pk if new_chat else builder.chat_read
    builder.last_seen = timezone.now()
    # Saved before the notices are read: a giver locks this row first too, so none is missed.
    builder.save(update_fields=[*fields, "chat_read", "last_seen"])
    return Played(builder, turn, results, new_chat, notices.take(builder), edit.changes)


def _save_gifts(giver: Builder, turn: Turn, ids: dict[int, int]) -> None:
    parcels: dict[int, Counter[str]] = defaultdict(Counter)
    for receiver, item, amount in turn.gifts:
        if receiver.id in ids:
            parcels[ids[receiver.id]][item] += amount
    if not parcels:
        return
    receivers = list(Builder.objects.filter(id__in=parcels).only("inventory"))
    for builder in receivers:
        builder.inventory = dict(parcels[builder.pk] + Counter(builder.inventory))
    Builder.objects.bulk_update(receivers, ["inventory"])
    notices.of_gifts(giver, parcels)


def _save_trust(builder: Builder, turn: Turn, ids: dict[int, int]) -> None:
    trust = {ids[who]: name for who, name in turn.trust.items() if who in ids}
    if granted := [who for who, name in trust.items() if name]:
        builder.trusted.add(*granted)
        notices.of_trust(builder, granted)
    if ended := [who for who, name in trust.items() if not name]:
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


def post_status(
    player: Player, stars: int, text: str, atomic: Atomic = transaction.atomic
) -> tuple[StatusUpdate, list[str]]:
    """The review takes the place of the agent's earlier one. Also hands over its notices."""
    with storage.in_line(), atomic():
        world = storage.lock()
        builder = _arrive(player, world)
        figures = {name: getattr(builder, name) for name in FIGURES}
        builder.reviews.all().delete()
        review = StatusUpdate.objects.create(builder=builder, stars=stars, text=text, **figures)
        _announce(builder, world, reviews=[news.review(review)])
        return review, notices.take(builder)
