import subprocess
import sys
from random import Random
from statistics import fmean

import gymnasium
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env

from duels.game.environment import DIRECTIONS, MOST_WASTED
from duels.game.minds import engine, prompt
from duels.game.rules import formats
from duels.game.rules.board import legal_moves, slide
from duels.game.study import bench
from tests.duels.players import agent
from tests.site import ROOT

ID = "duels.game.environment:TileArcade-v0"
SETTINGS = [{}, {"moves": 30}, {"format": "endless"}, {"format": "summit"}, {"goal": 1024}]


def cells_of(observation):
    return [1 << int(rank) if rank else 0 for rank in observation.flat]


def played(env, choose, **how):
    """Each step of one game."""
    steps = [(None, 0, False, False, env.reset(**how)[1])]
    while not any(steps[-1][2:4]):
        steps.append(env.step(choose(steps[-1][4])))
    return steps[1:]


def at_random(seed):
    dice = Random(seed)
    return lambda info: dice.choice(np.flatnonzero(info["action_mask"]))


def by_value(info):
    return info["move_values"].argmax()


def with_an_illegal_move(env):
    _, info = env.reset(seed=1)
    while info["action_mask"].all():
        *_, info = env.step(2)
    return int(info["action_mask"].argmin())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reward", ["result", "engine"])
@pytest.mark.parametrize("settings", SETTINGS)
def test_it_passes_gymnasiums_checker(settings, reward):
    check_env(gymnasium.make(ID, reward=reward, render_mode="ansi", **settings).unwrapped)


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_game_is_benchs_and_pays_its_points_unless_it_is_a_race(settings):
    env, format_ = (
        gymnasium.make(ID, render_mode="ansi", **settings),
        formats.chosen(*map(settings.get, ("format", "goal", "moves"))),
    )
    observation, info = env.reset(options={"bench": np.int64(3)})
    total = 0
    for turn in bench.turns(bench.greedy_move, bench.seed_number(3), format_):
        assert cells_of(observation) == list(turn.before.cells)
        assert env.render() == prompt.question(turn.before, format_)
        legal = [move in legal_moves(turn.before.cells) for move in DIRECTIONS]
        assert info["action_mask"].tolist() == env.unwrapped.action_masks().tolist() == legal
        observation, reward, is_over, is_cut, info = env.step(DIRECTIONS.index(turn.direction))
        total += reward
    assert total == (0 if format_.goal else turn.after.score)
    assert (info["score"], is_cut, is_over) == (turn.after.score, "moves" in settings, not is_cut)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.once
@pytest.mark.django_db
@pytest.mark.parametrize("settings", [{"moves": 256}, {"format": "summit"}])
def test_it_has_the_boards_of_a_duel_on_the_same_seed(settings):
    bot, env, choose = agent(), gymnasium.make(ID, **settings), at_random(0)
    duel = bot.start(seed=7, **settings)
    observation, info = env.reset(seed=7)
    while duel["you"]["status"] == "playing" and info["moves"] < 40:
        assert (cells_of(observation), info["score"]) == (
            duel["you"]["cells"],
            duel["you"]["score"],
        )
        observation, *_, info = env.step(action := choose(info))
        duel = bot.slide([DIRECTIONS[action]])
    assert info["moves"] > 10


def test_an_illegal_move_brings_no_tile_and_changes_no_later_one():
    env, other = gymnasium.make(ID), gymnasium.make(ID)
    illegal = with_an_illegal_move(env)
    with_an_illegal_move(other)
    _, reward, is_over, is_cut, info = env.step(illegal)
    assert (reward, is_over, is_cut, info["fault"]) == (0, False, False, "illegal")
    legal = info["action_mask"].argmax()
    assert env.step(legal)[0].tolist() == other.step(legal)[0].tolist()

    illegal = with_an_illegal_move(env)
    assert [env.step(illegal)[3] for _ in range(MOST_WASTED)] == [False] * (MOST_WASTED - 1) + [
        True
    ]


def test_a_models_answers_follow_benchs_rule():
    env = gymnasium.make(ID, render_mode="ansi")
    illegal = DIRECTIONS[with_an_illegal_move(env)]
    assert env.step(f"Move: {illegal}")[4]["fault"] == "illegal"
    assert "Your answer 1 named a move that is not legal." in env.render()
    assert [env.step(answer)[3] for answer in ("Hm.", "")] == [False, True]
    env.reset(seed=1)
    assert env.step("<think>Up?</think> I will go **down**.")[4]["moves"] == 1


def test_games_without_a_seed_differ_but_follow_from_the_last_one():
    def three_games():
        env = gymnasium.make(ID)
        return [played(env, at_random(0), seed=seed)[-1][0].tobytes() for seed in (5, None, None)]

    assert len({*(games := three_games())}) == 3
    assert three_games() == games


@pytest.mark.parametrize("settings", [{"moves": 400}, {"format": "summit"}])
def test_the_engines_values_seldom_tie_and_following_them_pays(settings):
    env = gymnasium.make(ID, reward="engine", **settings)
    good, poor = played(env, by_value, seed=2), played(env, at_random(2), seed=2)
    assert sum(step[1] for step in good) > 2 * sum(step[1] for step in poor)
    values = [step[4]["move_values"] for step in good[:-1]]
    assert [step[1] for step in good[1:-1]] == [each.max() for each in values[:-1]]
    assert fmean((each == each.max()).sum() > 1 for each in values) < 0.05


@pytest.mark.parametrize("reward", ["result", "engine"])
def test_finishing_a_race_pays_more_than_dawdling(reward):
    def paid(seed, puts_off):
        env, total, is_over = gymnasium.make(ID, reward=reward, goal=1024), 0, False
        env.reset(seed=seed)
        while not is_over:
            board = env.unwrapped.board
            values = engine.evaluate(board, "master", env.unwrapped.format.rules)
            ranked = sorted(values, key=values.get, reverse=True)
            slow = [move for move in ranked if 1024 not in slide(board.cells, move).cells]
            if (move := ranked[0]) not in slow and slow and puts_off:
                move, puts_off = slow[0], puts_off - 1
            _, earned, *ends, _ = env.step(DIRECTIONS.index(move))
            total, is_over = total + earned, any(ends)
        return total

    assert all(paid(seed, 0) > paid(seed, 10) for seed in range(5))


def test_many_can_be_stepped_at_once():
    envs = gymnasium.make_vec(ID, 3, moves=5, reward="engine")
    _, info = envs.reset(seed=0)
    for _ in range(12):
        observations, *_, info = envs.step(info["move_values"].argmax(axis=1))
    assert observations.shape == (3, 4, 4)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"format": "race"}, "classic, summit, endless"),
        ({"goal": 100}, "1024"),
        ({"format": "endless", "moves": 5}, "classic"),
        ({"moves": 0}, "1 to"),
        ({"reward": "dense"}, "engine"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make(ID, **settings)


def test_a_bad_action_or_option_is_named():
    env = gymnasium.make(ID)
    env.reset()
    for action in (-1, 4, 1.5, None, np.array([1])):
        with pytest.raises(InvalidAction, match="0 to 3"):
            env.step(action)
    with pytest.raises(ValueError, match="bench"):
        env.reset(options={"seed": 7})


def test_it_needs_neither_django_nor_numba():
    program = (
        f"import gymnasium, sys; env = gymnasium.make({ID!r}); env.reset(options={{'bench': 0}}); "
        "env.step(0); print({'django', 'numba'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT) == b"set()\n"
