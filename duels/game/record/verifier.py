"""Checks a bundle: its hash chain here, and what its events say in `replay`."""

import re
from datetime import datetime

from arcade.base.english import english, english_plural
from arcade.base.types import Json
from duels.game.minds import jev
from duels.game.record import chain
from duels.game.record.bundle import Invalid
from duels.game.record.replay import Contradiction, Replay, require
from duels.game.rules.board import NothingMoved
from duels.game.rules.match import UNFINISHED

EVENT_FIELDS = {
    *("schemaVersion", "duelId", "seq", "type", "occurredAt", "parentSeq", "data"),
    *("prevHash", "hash"),
}
HEX_64 = re.compile(r"[0-9a-f]{64}")


def verify(bundle: Json, trusted_head: str | None = None) -> Replay:
    """Replay a bundle, or raise `Invalid`. Its events may be any iterable."""
    seed = _read_seed(bundle["seed"])
    replay = None
    heads_since_the_end = set()
    for seq, event in enumerate(bundle["events"], start=1):
        try:
            _check_link(event, seq, replay)
            if replay is None:
                replay = Replay(event, seed)
            else:
                replay.apply(event)
        except (Contradiction, NothingMoved, jev.InvalidAnswer) as error:
            raise Invalid(str(error), seq) from None
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise Invalid("a field is missing, or holds what it cannot.", seq) from None
        if replay.ended:
            heads_since_the_end.add(replay.head)
    if replay is None:
        raise Invalid(english("The bundle has no events."))

    _check_cover(bundle, replay)
    # Only verification and publication follow the end, so a head noted before them still holds.
    if trusted_head is not None:
        head = trusted_head.strip().lower()
        if not HEX_64.fullmatch(head):
            raise Invalid(english("A head is 64 hexadecimal digits, and the one given is not."))
        if head not in {replay.head, *heads_since_the_end}:
            raise Invalid(
                english("The bundle is consistent, but does not end at the trusted head.")
            )
    return replay


def report(replay: Replay, trusted_head: str | None = None) -> Json:
    """What a passed verification did and did not show."""
    moves = sum(map(len, replay.moves))
    checked = [
        english_plural(
            "%(count)s event forms an unbroken hash chain.",
            "%(count)s events form an unbroken hash chain.",
            replay.event_count,
        ),
        english_plural(
            "%(count)s move is legal, and gives the recorded scores.",
            "%(count)s moves are legal, and give the recorded scores.",
            moves,
        ),
    ]
    not_checked = []
    if replay.seed is None:
        not_checked.append(english("The new tiles: the seed stays hidden until the duel ends."))
    else:
        checked.append(english("The seed matches the commitment, and gives every new tile."))
    if "chosenSeed" in replay.manifest:
        not_checked.append(english("That the new tiles were unknown: the player chose the seed."))
    if answered := sum(event["data"]["response"] is not None for event in replay.attempts):
        checked.append(
            english_plural(
                "%(count)s choice of Jev's follows from its recorded answers.",
                "%(count)s choices of Jev's follow from its recorded answers.",
                answered,
            )
        )
    if recorded_at := replay.match.seats[-1].recorded_at:
        not_checked.append(
            english(
                "That the rival's moves are a game that was played on %(day)s.",
                day=f"{recorded_at:%F}",
            )
        )
    if replay.match.seats[-1].is_machine:
        not_checked.append(
            english("The engine's search, and the features and lookahead given to Jev.")
        )
    if trusted_head:
        checked.append(english("The chain ends at the trusted head."))
    else:
        not_checked.append(
            english("That this is the original: compare its head with one that you trust.")
        )
    return {
        "ok": True,
        "duel": replay.duel_id,
        **replay.match.ending(),
        "events": replay.event_count,
        "head": replay.ended_head or replay.head,
        "last_hash": replay.head,
        "checked": checked,
        "not_checked": not_checked,
    }


def _read_seed(seed: object) -> bytes | None:
    if seed is None:
        return None
    if not isinstance(seed, str) or not HEX_64.fullmatch(seed):
        raise Invalid(english("The bundle's seed is not 64 hexadecimal digits."))
    return bytes.fromhex(seed)


def _check_link(event: Json, seq: int, replay: Replay | None) -> None:
    require(event.keys() == EVENT_FIELDS, "it does not have an event's fields.")
    require(event["schemaVersion"] == chain.SCHEMA_VERSION, "its schema version is unknown.")
    require(event["seq"] == seq, "it is missing, or out of order.")
    content = event.copy()
    require(content.pop("hash") == chain.digest(content), "it does not match its hash.")
    require(datetime.fromisoformat(event["occurredAt"]).tzinfo, "its time has no zone.")
    if replay is None:
        require(event["prevHash"] == chain.NO_HASH, "it should have nothing before it.")
        require(event["parentSeq"] is None, "it should have no parent.")
        require(re.fullmatch(r"[0-9a-f-]{36}", event["duelId"]), "its duel's id is not a UUID.")
    else:
        require(event["prevHash"] == replay.head, "it does not follow the event before it.")
        require(event["duelId"] == replay.duel_id, "it belongs to another duel.")


def _check_cover(bundle: Json, replay: Replay) -> None:
    """The fields round the events must say what the events do."""
    if (bundle["manifest"], bundle["commitment"]) != (replay.manifest, replay.commitment):
        raise Invalid("it binds another manifest or commitment than the bundle's.", 1)
    if bundle["head"] != replay.head:
        raise Invalid("it is missing, or the bundle's head is wrong.", replay.event_count + 1)
    if not replay.ended and (replay.seed is not None or replay.match.status not in UNFINISHED):
        raise Invalid("it is missing: the journal stops before its end.", replay.event_count + 1)
    if replay.ended and replay.seed is None:
        raise Invalid(english("The duel has ended, but the bundle withholds its seed."))
