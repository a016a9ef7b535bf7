"""Replays a journal event by event, and objects to whatever could not have happened."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from arcade.base.types import Json
from duels.game.minds import jev
from duels.game.record import chain
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent, levels_of
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, Draw, Spawn, legal_moves, place, play
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import UNFINISHED, Match, Source, Status, move_record

PLAYERS = (Source.PERSON, Source.AGENT)


class Contradiction(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Contradiction(otherwise)


def _format_of(manifest: Json) -> formats.Format:
    require(
        manifest["rules"] in formats.FORMATS and manifest["spawns"] == spawns.VERSION,
        "this release does not know the manifest's rules or spawns.",
    )
    longest = formats.FORMATS[manifest["rules"]].move_cap
    require(
        type(manifest["moveCap"]) is int and 0 < manifest["moveCap"] <= longest,
        f"the move cap is not from 1 to {longest}.",
    )
    return formats.named(manifest["rules"], manifest["moveCap"], "guide" in manifest)


def _time_of(event: Json) -> datetime:
    return datetime.fromisoformat(event["occurredAt"])


@dataclass(frozen=True, slots=True)
class Move:
    seq: int
    at: datetime
    direction: Direction
    source: Source
    spawn: Spawn
    before: Board
    after: Board


class Replay:
    """A duel as its journal tells it. Each event's `on_…` method checks it, then applies it."""

    def __init__(self, first_event: Json, seed: bytes | None) -> None:
        require(
            first_event["type"] == EventType.DUEL_STARTED, "a journal begins with duel_started."
        )
        data = first_event["data"]
        self.duel_id: str = first_event["duelId"]
        self.started_at = _time_of(first_event)
        self.manifest: Json = data["manifest"]
        self.commitment: str = data["commitment"]
        self.seed = seed
        self.start = Board(tuple(map(int, data["cells"])))
        format_, first = _format_of(self.manifest), Source(data["source"])
        opponent = self.manifest["opponent"]
        self.match = Match.begin(format_, self.start, first, opponent, self.started_at)
        self.moves: tuple[list[Move], ...] = tuple([] for _ in self.match.seats)
        self.attempts: list[Json] = []  # The `jev_attempt` events.
        self.ranked: bool = self.manifest["ranked"]
        self.level: str | None = self.manifest["level"]  # The engine's, once it has the seat.
        self.ended = self.verified = self.published = self.paused = False
        self.head: str = first_event["hash"]
        self.ended_head: str | None = None  # The one to keep, since later events move `head` on.
        self.event_count = 1
        self._failed_attempts = 0
        self._jev_chose: Direction | None = None
        self._draws: dict[int, Draw] = {}
        self._check_manifest()
        self._check_start()

    def apply(self, event: Json) -> None:
        type_, data = EventType(event["type"]), event["data"]
        require(
            self._jev_chose is None or (type_ == EventType.MOVE_MADE and data["seat"] == 1),
            "Jev's answer is not followed by its move.",
        )
        if "seat" in data:
            seat = data["seat"]
            require(type(seat) is int and seat in self.match.numbers, "there is no such seat.")
            require(self.match.status in UNFINISHED, "the duel was already over.")
        require(
            not self._is_mid_recording or (type_ == EventType.MOVE_MADE and data["seat"] == 1),
            "the recording stops before its board's end.",
        )
        parent = self.match.parent_of(event["seq"], data.get("seat"))
        require(event["parentSeq"] == parent, f"its parent should be event {parent}.")
        getattr(self, f"on_{type_}")(event, data)
        self.head, self.event_count = event["hash"], self.event_count + 1

    def _check_manifest(self) -> None:
        manifest = self.manifest
        opponent = None if self.match.is_alone else Opponent(manifest["opponent"])
        require(not (self._is_endless and opponent), "an endless game is played alone.")
        level, levels = manifest["level"], opponent and levels_of(opponent, manifest["rules"])
        require(level in levels if levels else level is None, "the opponent has no such level.")
        if opponent == Opponent.JEV:
            require(manifest["policy"] == jev.VERSION, "this release does not know Jev's policy.")
            require(manifest["rubrics"] == jev.rubrics(level), "the rubrics are not the policy's.")
        first = self.match.seats[0].source
        require(first in (*PLAYERS, Source.SCRIPTED), "a machine cannot start a duel.")
        require(
            self.ranked is False or (opponent == Opponent.JEV and first == Source.PERSON),
            "only a person's duel against Jev can be ranked.",
        )
        require(not self.ranked or self._is_classic, "only a classic duel can be ranked.")
        require(
            "guide" not in manifest
            or (manifest["guide"] is True and opponent == Opponent.ENGINE and not self._is_classic),
            "only a Summit against the engine can have the guide.",
        )

    @property
    def _is_classic(self) -> bool:
        return self.match.format.rules == formats.CLASSIC

    @property
    def _is_endless(self) -> bool:
        return self.match.format.rules == formats.ENDLESS

    @property
    def _is_mid_recording(self) -> bool:
        return self.match.seats[-1].source == Source.RECORDING and self.match.is_playing(1)

    def _check_start(self) -> None:
        cells = zip(self.start.cells, self.match.format.start, strict=False)
        tiles = [tile for tile, given in cells if tile != given]
        require(
            len(self.start.cells) == 16 and len(tiles) == 2 and set(tiles) <= {2, 4},
            "a board starts with two small tiles.",
        )
        if self.seed is not None:
            require(
                self.commitment == chain.commitment(self.manifest, self.seed),
                "the commitment is not that of this manifest and seed.",
            )
            require(
                self.start == self.match.format.starting_board(self.seed),
                "the seed starts differently.",
            )
            if (chosen := self.manifest.get("chosenSeed")) is not None:
                require(self.seed == spawns.chosen_seed(chosen), "it is not the chosen seed.")

    def on_duel_started(self, event: Json, data: Json) -> None:
        raise Contradiction("the duel had already started.")

    def on_seat_taken(self, event: Json, data: Json) -> None:
        require(self.match.has_free_seat and data["seat"] == 1, "no seat was free.")
        if self.match.paired and data["source"] == Source.ENGINE:
            self._seat_engine(data["level"])
        elif self.match.paired and data["source"] == Source.RECORDING:
            played_at = datetime.fromisoformat(data["playedAt"])
            require(played_at <= _time_of(event), "the recording had yet to be played.")
            self.match.seats[1].source = Source.RECORDING
            self.match.seats[1].recorded_at = played_at
        else:
            require(data["source"] in PLAYERS, "only a person or an agent can take a seat.")
            self.match.seat(1, Source(data["source"]), _time_of(event))

    def _seat_engine(self, level: str) -> None:
        levels = levels_of(Opponent.ENGINE, self.match.format.rules)
        require(level in levels, "the engine has no such level.")
        self.match.seats[1].source, self.level = Source.ENGINE, level

    def on_move_made(self, event: Json, data: Json) -> None:
        number = data["seat"]
        seat = self.match.seats[number]
        self._check_turn(data)
        at = _time_of(event)
        require(not self.match.is_out_of_time(number, at), f"seat {number} was out of time.")
        self.match.start_clock(number, at)
        before, direction = seat.board, Direction(data["direction"])
        source = self._source_of_move(number, direction)
        if self.seed is None:
            spawn = Spawn(int(data["spawn"]["cell"]), int(data["spawn"]["value"]))
            after = place(before, direction, spawn)
            rivals = (m for moves in self.moves for m in moves[before.round : before.round + 1])
            require(all(m.spawn.value == spawn.value for m in rivals), "the seats' spawns differ.")
        else:
            after, spawn = play(before, direction, self._draw(self.seed, before.round))
        self._compare(data, move_record(number, direction, source, spawn, after))
        seat.board = after
        self.moves[number].append(Move(event["seq"], at, direction, source, spawn, before, after))

    def _draw(self, seed: bytes, round_: int) -> Draw:
        if round_ not in self._draws:
            self._draws[round_] = spawns.after_move(seed, round_)
        return self._draws[round_]

    def _check_turn(self, data: Json) -> None:
        number = data["seat"]
        round_ = self.match.seats[number].board.round
        require(self.match.seats[number].source, "the second seat was still free.")
        require(self.match.is_playing(number), f"seat {number} had no move left.")
        require(not (self.paused and number == 1), "the seat was paused.")
        require(data["round"] == round_, f"seat {number} was in round {round_}.")

    def _source_of_move(self, number: int, direction: Direction) -> Source:
        seat = self.match.seats[number]
        assert seat.source is not None
        if seat.source != Source.JEV:
            return seat.source
        if len(legal_moves(seat.board.cells)) == 1:
            return Source.FORCED
        chosen, self._jev_chose, self._failed_attempts = self._jev_chose, None, 0
        require(chosen, "Jev's move has no recorded answer.")
        require(direction == chosen, f"Jev's recorded answers choose {chosen}, not {direction}.")
        return Source.JEV

    def on_jev_attempt(self, event: Json, data: Json) -> None:
        self._check_jev_seat(data)
        self._check_turn(data)
        board, state = self.match.seats[1].board, data["state"]
        require(len(legal_moves(board.cells)) > 1, "a forced move needs no request.")
        require(data["attempt"] == self._failed_attempts + 1, "an attempt is missing before it.")
        require(
            jev.state_matches(state, board, self.match.format.move_cap),
            "Jev was told another board.",
        )
        require(type(data["latencyMs"]) is int and data["latencyMs"] >= 0, "its timing is not one.")
        require((data["response"] is None) != (data["error"] is None), "it failed and succeeded.")
        if data["response"] is None:
            self._failed_attempts += 1
        else:
            require(200 <= data["status"] < 300, "an error carries no answers.")
            rubrics, payload = self.manifest["rubrics"], data["response"] | {"usage": data["usage"]}
            response = jev.read_response(payload, self.manifest["model"], state, rubrics)
            self._jev_chose = jev.choose(state, response, rubrics)
        self.attempts.append(event)

    def _check_jev_seat(self, data: Json) -> None:
        require(self.match.seats[data["seat"]].source == Source.JEV, "that seat was not Jev's.")

    def on_seat_paused(self, event: Json, data: Json) -> None:
        self._check_jev_seat(data)
        self._check_turn(data)
        self.paused = True

    def on_seat_resumed(self, event: Json, data: Json) -> None:
        require(self.paused and data["seat"] == 1, "the seat was not paused.")
        self.paused, self._failed_attempts = False, 0

    def on_switched_to_practice(self, event: Json, data: Json) -> None:
        self._check_jev_seat(data)
        self._seat_engine(data["level"])
        self.paused = self.ranked = False

    def on_seat_resigned(self, event: Json, data: Json) -> None:
        require(not self.match.seats[data["seat"]].is_machine, "a machine does not resign.")
        self._leave(data["seat"], Status.RESIGNED)

    def on_seat_expired(self, event: Json, data: Json) -> None:
        machine = self.match.seats[data["seat"]].is_machine
        require(self.paused or not machine, "a machine's seat expires only when paused.")
        if is_void := "void" in data:  # Without it, as in older journals, the player loses.
            is_picked = self.manifest["opponent"] in (Opponent.ENGINE, Opponent.JEV)
            require(is_picked, "only a duel against a chosen machine ends with no winner.")
            self._compare(data, {"seat": 0, "void": True})
        self._leave(data["seat"], Status.EXPIRED, is_void=is_void)

    def _leave(self, number: int, how: Status, *, is_void: bool = False) -> None:
        is_taken = self.match.seats[number].source
        require(is_taken and self.match.may_leave(number), f"seat {number} was not playing.")
        self.match.leave(number, how, is_void=is_void)

    def on_seat_frozen(self, event: Json, data: Json) -> None:
        number = data["seat"]
        seat = self.match.seats[number]
        if self.match.is_out_of_time(number, _time_of(event)):
            status = BoardStatus.OUT_OF_TIME
        else:
            require(data["status"] == BoardStatus.STOPPED, f"seat {number} was not out of time.")
            require(not seat.is_machine, "a machine does not stop.")
            require(self.match.may_stop(number), f"seat {number} could not see that it had won.")
            status = BoardStatus.STOPPED
        self._compare(data, {"seat": number, "status": status.value})
        seat.frozen = status

    def on_duel_ended(self, event: Json, data: Json) -> None:
        require(not self.ended, "the duel had already ended.")
        require(self.match.status not in UNFINISHED, "a board was still playing.")
        self._compare(data, self.match.ending())
        self.ended, self.ended_head = True, event["hash"]

    def on_duel_verified(self, event: Json, data: Json) -> None:
        require(self.ended and not self.verified, "a duel is verified once, after its end.")
        self._compare(data, {})
        self.verified = True

    def on_duel_published(self, event: Json, data: Json) -> None:
        require(self.verified and not self.published, "a duel is published once, when verified.")
        keeps_its_score = self.match.status == Status.FINISHED or self._is_endless
        require(keeps_its_score, "only a finished duel is published.")
        require("chosenSeed" not in self.manifest, "a chosen seed counts on no board.")
        against_engine = self.manifest["opponent"] == Opponent.ENGINE
        allowed = {
            "ranked": self.ranked,
            "daily": against_engine and self.manifest["daily"],
            "practice": against_engine and not self.manifest["daily"],
        }
        if data["ladder"] == "endless":
            may_count = self._is_endless and self.match.seats[0].source == Source.PERSON
        else:
            may_count = self._is_classic and allowed[data["ladder"]]
        require(may_count, "the duel cannot count on that board.")
        self.published = True

    @staticmethod
    def _compare(recorded: Json, replayed: dict[str, Any]) -> None:
        if recorded != replayed:
            for name, value in replayed.items():
                require(recorded.get(name) == value, f"its {name} should be {value}.")
            raise Contradiction("it has fields that do not belong.")
