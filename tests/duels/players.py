"""Plays duels through the API in this process. Machines move only when a test lets them."""

import json
import uuid
from datetime import datetime, timedelta
from math import ceil
from unittest import mock

from asgiref.sync import async_to_sync
from django.contrib.auth.models import update_last_login
from django.db import transaction
from django.test import Client
from django.utils import timezone

from arcade.accounts.agents.actions import issue_token
from arcade.accounts.callers import SESSION_BACKEND
from arcade.accounts.models import Player
from arcade.discord import launches
from arcade.discord.models import Channel, Server
from arcade.discord.people import DiscordUser, player_for
from duels import tasks
from duels.actions.settling import settle
from duels.game.minds import engine
from duels.game.record import chain
from duels.game.record.chain import EventType
from duels.game.record.fair_play import MOVES_A_MESSAGE, MOVES_A_SECOND
from duels.game.rules import spawns
from duels.game.rules.board import legal_moves, play
from duels.game.rules.match import UNFINISHED
from duels.models import Duel
from duels.storage.saving import lock_duel
from tests.clocks import let_pass


def person(name="Ada", discord_id=None):
    discord_id = discord_id or str(uuid.uuid4().int >> 66)
    player = player_for(DiscordUser(id=discord_id, username=name))
    update_last_login(None, player)
    return player


def join_server(server_id, *players):
    server = Server.objects.create(id=server_id)
    channel = Channel.objects.create(id=server_id, server=server, name="games", approved=True)
    for player in players:
        launches.grant(player, channel)


def on_known_tiles():
    """New seeds are one on which `master` makes 8192 in 129 moves with 17,672 points, `expert` in
    as many with 17,656, and `harder` in 132. `normal` is blocked after 67 with 540, and `easy`
    after 81 with 724."""
    return mock.patch("duels.seeds.new_seed", return_value=spawns.chosen_seed(34))


def is_playing(snapshot):
    you = snapshot["you"]
    return snapshot["status"] in UNFINISHED and you["status"] == "playing" and not you["left"]


def short_lived_move(snapshot):
    """A legal move from a cycle that blocks a board in about 120."""
    legal = legal_moves(tuple(snapshot["you"]["cells"]))
    return legal[snapshot["you"]["round"] % len(legal)].value


def body_of(response):
    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    return async_to_sync(read)()


def run_machine(duel_id):
    """Do the machine's tasks that are due now, as a worker would."""
    seq = None
    while (duel := Duel.objects.get(pk=duel_id)).machine_due_at and duel.seq != seq:
        seq = duel.seq
        getattr(tasks, f"play_{duel.machine}")(str(duel_id))


def run_out_of_time(seat):
    """In every unfinished duel."""
    for duel in Duel.objects.unfinished():
        duel.expires_at = timezone.now()
        duel.state["deadlines"][seat] = duel.expires_at.isoformat()
        duel.save()


def run_down_clock(duel_id, seconds_left=0):
    """Let time pass in a duel: its events move into the past, and its chain is sealed anew."""
    with transaction.atomic():
        duel = lock_duel(duel_id)
        flag_at = min(
            seat.flag_at
            for number, seat in enumerate(duel.match.seats)
            if seat.flag_at and duel.match.is_playing(number)
        )
        passed = timedelta(seconds=ceil((flag_at - timezone.now()).total_seconds() - seconds_left))
        duel.head = chain.NO_HASH
        for row in duel.events.order_by("seq"):
            event = json.loads(row.line)
            event = chain.seal(
                *(event["duelId"], event["seq"], EventType(event["type"]), event["data"]),
                parent_seq=event["parentSeq"],
                prev_hash=duel.head,
                at=datetime.fromisoformat(event["occurredAt"]) - passed,
            )
            row.line, duel.head = json.dumps(event, separators=(",", ":")), event["hash"]
            row.save()
        for seat in duel.match.seats:
            seat.flag_at = seat.flag_at and seat.flag_at - passed
        settle(duel)


def agent(name="bot"):
    """A `Browser` that sends an agent's token."""
    bot = Browser()
    bot.player = Player.objects.create(username=name, name=name, kind=Player.Kind.AGENT)
    bot.client = Client(headers={"Authorization": f"Bearer {issue_token(bot.player)}"})
    return bot


class Browser:
    """A visitor with cookies of their own, and the duel that they last started or joined."""

    def __init__(self, player=None):
        self.client = Client()
        self.player = player
        self.duel = None
        self.is_hasty = False
        if player:
            self.client.force_login(player, SESSION_BACKEND)

    @property
    def path(self):
        return f"/api/v1/duels/{self.duel['id']}"

    def send(self, path, **body):
        response = self.client.post(path, body, "application/json")
        if response.status_code < 300:
            self.duel = response.json()
        return response

    def start(self, opponent="engine", **terms):
        response = self.send("/api/v1/duels", opponent=opponent, **terms)
        assert response.status_code == 201, response.json()
        return self.duel

    def start_counted(self):
        response = self.send("/api/v1/duels", format="endless")
        assert response.status_code == 201, response.json()
        return self.duel

    def post(self, action, **body):
        return self.send(f"{self.path}/{action}", **body)

    def join(self, challenge):
        return self.send(f"/api/v1/duels/{challenge['id']}/join", invite=challenge["invite"])

    def look(self):
        self.duel = self.client.get(self.path).json()
        return self.duel

    def move(self, count=1):
        for _ in range(count):
            if is_playing(self.duel):
                direction = short_lived_move(self.duel)
                response = self.post("moves", round=self.duel["you"]["round"], direction=direction)
                assert response.status_code == 200, response.json()
        return self.duel

    def climb(self, count=2048, level="master"):
        """Play as one of the engine's levels would."""
        stored = Duel.objects.get(pk=self.duel["id"])
        board, directions = stored.match.seats[self.duel["seat"]].board, []
        self.duel["you"]["round"] = board.round
        while len(directions) < min(count, 256) and stored.format.status_of(board) == "playing":
            directions.append(engine.choose(board, level, stored.rules))
            board, _ = play(board, directions[-1], spawns.after_move(stored.seed, board.round))
        return self.slide(directions)

    def slide(self, directions):
        """Where fair play watches, no faster than a hand."""
        is_watched = self.duel["counts_on"] in ("daily", "night", "endless") and not self.is_hasty
        size = MOVES_A_MESSAGE if is_watched else len(directions)
        for first in range(0, len(directions), size):
            round_, batch = self.duel["you"]["round"], directions[first : first + size]
            if first and not is_playing(self.duel):
                break
            if is_watched and round_ + len(batch) > MOVES_A_MESSAGE:
                let_pass(len(batch) / MOVES_A_SECOND)
            response = self.post("moves", round=round_, directions=batch)
            assert response.status_code == 200, response.json()
        return self.duel

    def finish(self, verify=True):
        """Play to the end, let the machine do so too, and have the duel verified."""
        self.look()
        while is_playing(self.duel):
            self.slide(["up", "right", "down", "left"] * 64)
        run_machine(self.duel["id"])
        if verify:
            tasks.verify_duel(self.duel["id"])
        return self.look()

    def bundle(self):
        return json.loads(body_of(self.client.get(f"{self.path}/bundle")))
