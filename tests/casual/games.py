"""Makes casual games, and saves them as the page does."""

import secrets
from random import Random

from duels.game.rules import records
from duels.game.rules.board import Board, Direction, Spawn, place

API = "/api/v1/casual"


class Casual:
    def __init__(self, size=records.USUAL, seed=0):
        self.size, self.dice, self.key = size, Random(seed), secrets.token_hex(16)
        self.start = (2, 2, *[0] * (size.rows * size.columns - 2))
        self.boards, self.moves, self.revision, self.kept = [Board(self.start)], "", "", 0
        self.turn = 0

    @property
    def board(self):
        return self.boards[-1]

    def play(self, count=10**6):
        """Round and round, which on 6×6 lasts for thousands of moves."""
        while count and not self.size.is_blocked(self.board.cells):
            way, self.turn = list(Direction)[self.turn % 4], self.turn + 1
            if (slid := self.size.slide(self.board.cells, way).cells) != self.board.cells:
                free = [cell for cell, tile in enumerate(slid) if not tile]
                spawn = Spawn(self.dice.choice(free), self.dice.choice([2, 4]))
                self.boards.append(place(self.board, way, spawn, self.size.slide))
                self.moves += records.written(way, spawn)
                count -= 1
        return self

    def undo(self, count):
        del self.boards[-count:]
        self.moves, self.kept = self.moves[: -3 * count], min(self.kept, self.board.round)
        return self

    def save(self, browser, **changes):
        body = self.size._asdict() | {"start": self.start, "revision": self.revision}
        body |= {"kept": self.kept, "moves": self.moves[3 * self.kept :]} | changes
        reply = browser.client.post(f"{API}/{self.key}", body, "application/json")
        if reply.status_code == 200:
            self.revision, self.kept = reply.json()["revision"], self.board.round
        return reply
