"""Plays games side by side, within limits on their calls, and waits out a server's troubles."""

import math
import random
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from tqdm import tqdm

from duels.game.minds.prompt import Fault
from duels.game.rules.board import Board
from duels.measuring.answers import Answer, Ask, Saved
from duels.measuring.errors import Stopped, Unavailable

FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
PATIENCE = 30 * 60.0  # With one call that keeps failing.
PATIENCE_AT_FIRST = 10.0  # Until a server has answered, its address may well be wrong.


@dataclass
class Budget:
    """Of requests, whether they succeed or not: one that times out may still be charged for."""

    left: int
    when_spent: str


@dataclass
class Service:
    """What the games that call one server share."""

    budgets: list[Budget]
    per_minute: float = math.inf
    not_before: float = 0.0
    is_known: bool = False  # It has answered as the right kind of server would.


class Player(NamedTuple):
    saved: Saved
    ask: Ask
    service: Service


@dataclass
class Calls:
    """One run's. After the first failure, the calls under way are saved, and no more are made."""

    bar: tqdm
    made: int = 0
    bad: int = 0
    tokens: int = 0
    failure: BaseException | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _stopping: threading.Event = field(default_factory=threading.Event)

    def play(self, players: list[Player], seeds: int, parallel: int) -> None:
        # Seed by seed, so that a run that stops early has the same games for every player.
        games = product(range(seeds), players)
        # Unlike an executor's, this pool's threads let a second Ctrl-C leave at once.
        with ThreadPool(parallel) as pool:
            playing = pool.starmap_async(self._play, games, chunksize=1)
            try:
                playing.wait()
            except KeyboardInterrupt as interruption:
                self._stop(interruption)
                self._say("Saving the calls that are under way. Press Ctrl-C again to drop them.")
                playing.wait()
        if self.failure:
            raise self.failure

    def _play(self, number: int, player: Player) -> None:
        try:
            if not self._stopping.is_set():
                player.saved.game(number, partial(self._ask, player))
                with self._lock:
                    self.bar.update()
        except Exception as failure:
            self._stop(failure)

    def _stop(self, failure: BaseException) -> None:
        with self._lock:
            self.failure = self.failure or failure
        self._stopping.set()

    def _ask(self, player: Player, number: int, board: Board, faults: Sequence[Fault]) -> Answer:
        service, wait, waited = player.service, FIRST_WAIT, 0.0
        while True:
            self._wait_for_turn(service)
            started = time.monotonic()
            try:
                answer = player.ask(number, board, faults)
            except Unavailable as trouble:
                pause = trouble.wait or wait * random.uniform(0.75, 1)
                waited += time.monotonic() - started + pause
                self._hold_back(service, trouble, pause, waited)
                wait = min(2 * wait, LONGEST_WAIT)
            else:
                answer.seconds, service.is_known = round(time.monotonic() - started, 4), True
                self._count(answer)
                return answer

    def _wait_for_turn(self, service: Service) -> None:
        while not self._stopping.wait(service.not_before - time.monotonic()):
            with self._lock:
                if spent := next((each for each in service.budgets if each.left <= 0), None):
                    raise Stopped(spent.when_spent)
                if (now := time.monotonic()) >= service.not_before:
                    service.not_before = now + 60 / service.per_minute
                    for budget in service.budgets:
                        budget.left -= 1
                    return
        raise Stopped  # The failure that stopped the run is the one that is told.

    def _hold_back(self, service: Service, why: Unavailable, pause: float, waited: float) -> None:
        """Every game waits, since a limit or an outage is the whole server's."""
        service.is_known |= not why.may_be_wrong_address
        if not service.is_known and waited > PATIENCE_AT_FIRST:
            raise Stopped(f"{why} Check the address, and that the server is running.")
        if waited > PATIENCE:
            raise Stopped(f"{why} Waiting would take more than {PATIENCE / 60:g} minutes.")
        with self._lock:
            is_news = service.not_before < (now := time.monotonic()) + 60 / service.per_minute
            service.not_before = max(service.not_before, now + pause)
        if is_news:
            self._say(f"{why} Trying again in {pause:.1f} s.")

    def _count(self, answer: Answer) -> None:
        with self._lock:
            self.made += 1
            self.bad += bool(answer.fault)
            self.tokens += (answer.input_tokens or 0) + (answer.output_tokens or 0)
            spent = f"{self.made:,} answers, {self.bad:,} bad, {self.tokens:,} tokens"
            self.bar.set_postfix_str(spent, refresh=False)
            self.bar.update(0)

    def _say(self, news: str) -> None:
        self.bar.write(news, file=self.bar.fp)
