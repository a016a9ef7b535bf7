"""Finds any game of the site's as a game record, as far as its viewer may see it."""

import re
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from duels.game.rules import records
from duels.game.rules.board import Spawn
from duels.game.rules.records import USUAL, GameRecord
from duels.models import Duel
from duels.review.models import Study
from duels.review.records import DuelRecord, ImportRecord, Record
from duels.solo.models import Game
from duels.viewing.secrecy import sight_of

NUMBER = re.compile("[0-9]{1,18}")
CASUAL_KEY = re.compile("[0-9a-f]{32}")


class Found(NamedTuple):
    record: GameRecord
    score: int
    source: Game | Record
    seat: int = 0


def find_record(id: str, viewer: Player | None, seat: int | None = None) -> Found:
    """`id` is the last part of a replay's address, or a casual game's key. The `seat` of a duel
    is by default the viewer's own, or else the first. This may be slow, so hold no lock."""
    source = source_of(id, viewer)
    if not isinstance(source, Game):
        return _of_seat(source, seat)
    if seat:
        raise NotFound(_("This game has no such board."))
    return Found(source.game_record, source.score, source)


def source_of(id: str, viewer: Player | None) -> Game | Record:
    """What `find_record` would read."""
    own, found = Game.objects.casual_of(viewer), None
    if NUMBER.fullmatch(id):
        found = Game.objects.public().filter(pk=id).first() or own.filter(pk=id).first()
    elif CASUAL_KEY.fullmatch(id):
        found = own.filter(key=id).first()
    else:
        return _by_uuid(id, viewer)
    if found is None:
        raise NotFound
    return found


def _by_uuid(id: str, viewer: Player | None) -> Game | Record:
    try:
        uuid = UUID(id)
    except ValueError:
        raise NotFound from None
    if game := Game.objects.linked().filter(link=uuid).first():
        return game
    if Study.objects.bundles().filter(pk=uuid).exists():
        return ImportRecord(uuid)
    duel = Duel.objects.with_players().select_related("study").find(uuid)
    return DuelRecord(sight_of(duel, viewer))


def _of_seat(source: Record, seat: int | None) -> Found:
    sight = source.sight if isinstance(source, DuelRecord) else None
    if seat is None:
        seat = (sight and sight.seat) or 0
    story = source.story()
    ends, timeline = story["summary"]["seats"], story["timeline"]
    if not 0 <= seat < len(ends):
        raise NotFound(_("This game has no such board."))
    moves, score = timeline["moves"][seat], ends[seat]["score"]
    if sight and len(moves) > sight.horizon:  # An ended duel's journal keeps a machine's lead.
        moves, score = moves[: sight.horizon], sight.boards()[seat].score
    text = "".join(records.written(way, Spawn(cell, value)) for way, cell, value in moves)
    return Found(GameRecord(USUAL, tuple(timeline["start"]), text), score, source, seat)
