"""The rules as a Gymnasium environment. Importing this module registers it as `TileArcade-v0`."""

from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from arcade.base.types import Json
from duels.game.minds import prompt, reading
from duels.game.minds.prompt import Fault
from duels.game.minds.weights import ONE
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, play, slide
from duels.game.rules.formats import BoardStatus

DIRECTIONS = list(Direction)
MOST_WASTED = 100  # Steps in a row. A policy that ignores the mask could otherwise never end.
RANKS = {0: 0} | {2**rank: rank for rank in range(1, 18)}

Ranks = NDArray[np.uint8]
Action = int | np.integer[Any]


class TileArcade(gymnasium.Env[Ranks, Action]):
    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self,
        format: str | None = None,
        goal: int | None = None,
        moves: int | None = None,
        reward: Literal["result", "engine"] = "result",
        render_mode: str | None = None,
    ) -> None:
        if reward not in ("result", "engine"):
            raise ValueError(f"The reward is 'result' or 'engine', not {reward!r}.")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"The only render_mode is 'ansi', not {render_mode!r}.")
        self.format, self.render_mode = formats.chosen(format, goal, moves), render_mode
        self.is_dense = reward == "engine"
        self.observation_space = Box(0, max(RANKS.values()), (4, 4), np.uint8)
        self.action_space = Discrete(len(DIRECTIONS))
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Ranks, Json]:
        super().reset(seed=seed)
        self._seed = self._chosen_seed(seed, options or {})
        self._faults: list[Fault] = []
        self._arrive_at(self.format.starting_board(self._seed))
        return self._observation(), self._info()

    def step(self, action: Action | str) -> tuple[Ranks, float, bool, bool, Json]:
        """An action is a direction's number, or else a language model's answer."""
        if self._is_over:
            raise ResetNeeded("There is no game in progress. Call reset() first.")
        if isinstance(number := self._read(action), Fault):
            # No tile comes, or wasting moves would be a way to choose one's tiles.
            self._faults.append(number)
            most = prompt.TRIES if isinstance(action, str) else MOST_WASTED
            self._is_over = len(self._faults) >= most
            return self._observation(), 0.0, False, self._is_over, self._info()

        before, values, self._faults = self.board, self._values, []
        draw = spawns.after_move(self._seed, before.round)
        status = self._arrive_at(play(before, DIRECTIONS[number], draw)[0])
        # A race pays no points, and pays for the moves to spare, or dawdling would earn more.
        points = 0 if self.format.goal else self.board.score - before.score
        reward = values[number] if values else float(points)
        if status == BoardStatus.SUMMIT:
            reward += 1 + self.format.move_cap - self.board.round
        is_capped = status == BoardStatus.MOVE_CAP
        return self._observation(), reward, self._is_over and not is_capped, is_capped, self._info()

    def render(self) -> Any:
        return prompt.question(self.board, self.format, self._faults) if self.render_mode else None

    def action_masks(self) -> NDArray[np.bool_]:
        """By the name that Stable-Baselines3's `MaskablePPO` looks for."""
        return np.array(self._legal)

    def _chosen_seed(self, number: int | None, options: Json) -> bytes:
        match options:
            case {"bench": int() | np.integer() as own, **rest} if own >= 0 and not rest:
                from duels.game.study import bench

                return bench.seed_number(int(own))
            case {"seed": str(digits), **rest} if len(digits) == 2 * spawns.SEED_BYTES and not rest:
                return bytes.fromhex(digits)
        if options:
            raise ValueError(
                "The options are {'bench': a seed's number} or {'seed': 64 hex digits}."
            )
        if number is None:
            return self.np_random.bytes(spawns.SEED_BYTES)
        return spawns.chosen_seed(number)

    def _read(self, action: Action | str) -> int | Fault:
        if isinstance(action, str):
            if isinstance(named := reading.move_in(action), Fault):
                return named
            action = DIRECTIONS.index(named)
        if getattr(action, "ndim", 0) or action not in range(len(DIRECTIONS)):
            raise InvalidAction(
                f"An action is 0 to 3, for {', '.join(DIRECTIONS)}: not {action!r}."
            )
        return int(action) if self._legal[int(action)] else Fault.ILLEGAL

    def _arrive_at(self, board: Board) -> BoardStatus:
        cells, status = board.cells, self.format.status_of(board)
        self.board, self._is_over = board, status != BoardStatus.PLAYING
        self._legal = [slide(cells, direction).cells != cells for direction in DIRECTIONS]
        self._values = self._engines_values() if self.is_dense else None
        return status

    def _engines_values(self) -> list[float]:
        """From 0 to 1, through one spawn. They are not rounded, so that moves seldom tie."""
        from duels.game.minds import network
        from duels.game.minds.grandmaster import search

        if goal := self.format.goal:
            found = network.evaluate_moves(self.board.cells, goal, 1)
        else:
            found = search.evaluate_moves(self.board.cells, 1)
        return [found.get(direction, 0) / ONE for direction in DIRECTIONS]

    def _observation(self) -> Ranks:
        return np.array([RANKS[tile] for tile in self.board.cells], np.uint8).reshape(4, 4)

    def _info(self) -> Json:
        info = {
            "action_mask": np.array(self._legal, np.int8),
            "score": self.board.score,
            "moves": self.board.round,
            "fault": self._faults[-1].value if self._faults else "",
        }
        return info | {"move_values": np.array(self._values)} if self._values else info


gymnasium.register("TileArcade-v0", entry_point=f"{__name__}:TileArcade")
