"""What `bench` found: each policy's results, and each pair's difference, seed by seed.

A policy's games are listed in the order of their seeds, from the first. Some may have played fewer
seeds than others, and a pair is compared on those that both have played.
"""

import math
from collections.abc import Callable
from itertools import combinations, permutations
from statistics import fmean, median, median_low

from arcade.base.types import Json
from duels.game.rules.board import Direction
from duels.game.rules.formats import Format
from duels.game.study import bench, coach, elo, habits, intervals, reasons
from duels.game.study.bench import Run

ANCHOR, ANCHOR_RATING = "normal", 1500  # A newcomer's rating is this level's.
BIG_TILES = (2048, 8192, 16384, 32768, 65536)
FEWEST_GAMES = 6  # One of two equal players wins all of five games once in 16 runs.
MOST_MORE_GAMES = 10_000
MOST_REVIEWED = 20  # Of a policy's games. A review takes far longer than a program's game.


def of(runs: dict[str, list[Run]], format_: Format, seeds: int) -> Json:
    summaries = {name: _summary(games, format_) for name, games in runs.items()}
    if format_.goal:
        ratings = _ratings(runs, format_)
        for name, games in runs.items():
            summaries[name] |= _summits(games, format_) | {"rating": ratings[name]}
    return {
        "format": format_.name,
        "goal": format_.goal,
        "seeds": seeds,
        "moves": format_.move_cap,
        "policies": summaries,
        "differences": [
            _difference(name, baseline, runs, format_) for baseline, name in combinations(runs, 2)
        ],
    }


def _summary(games: list[Run], format_: Format) -> Json:
    scores, tops = [game.board.score for game in games], [max(game.board.cells) for game in games]
    moves = sum(game.board.round for game in games)
    tiles = (2**rank for rank in range(min(tops).bit_length() - 1, max(tops).bit_length()))
    return {
        "games": len(games),
        "mean_score": round(fmean(scores), 1),
        "ci95": _score_interval(games, format_),
        "median_top_tile": median_low(tops),
        "top_tiles": {str(tile): _share([top >= tile for top in tops]) for tile in tiles},
        **{f"reached_{tile}": fmean(top >= tile for top in tops) for tile in BIG_TILES},
        "lasted_to_cap": fmean(game.board.round == format_.move_cap for game in games),
        "mean_moves": round(moves / len(games), 1),
        "ms_per_move": round(1000 * sum(game.seconds for game in games) / max(moves, 1), 4),
        "scores": scores,
    }


def _score_interval(games: list[Run], format_: Format) -> list[float] | None:
    """A race's last merges score about twice its goal. A few games may all make them, or all fail
    to, so the interval must allow for the doubt about how often that happens."""
    scores = [game.board.score for game in games]
    if (ends := intervals.of_mean(scores)) is None:
        return None
    if format_.goal:
        made = _share([format_.is_at_goal(game.board) for game in games])
        ends += [fmean(scores) + (end - made["share"]) * 2 * format_.goal for end in made["ci95"]]
    return [round(max(min(ends), 0), 1), round(max(ends), 1)]


def _share(hits: list[bool]) -> Json:
    return {"share": fmean(hits), "ci95": intervals.of_share(fmean(hits), len(hits))}


def _summits(games: list[Run], format_: Format) -> Json:
    moves = [game.board.round for game in games if format_.is_at_goal(game.board)]
    return {
        "summit_rate": len(moves) / len(games),
        "summit_ci95": intervals.of_share(len(moves) / len(games), len(games)),
        "median_summit_moves": median(moves) if moves else None,
    }


def _ratings(runs: dict[str, list[Run]], format_: Format) -> dict[str, int]:
    if ANCHOR not in runs:
        anchor, count = bench.policies(format_.rules)[ANCHOR], max(map(len, runs.values()))
        games = [bench.run(anchor, bench.seed_number(n), format_) for n in range(count)]
        runs = runs | {ANCHOR: games}
    wins = {
        (one, other): sum(bench.outcomes(runs[one], runs[other], format_))
        for one, other in permutations(runs, 2)
    }
    fitted = elo.fit(wins) if wins else {ANCHOR: 0.0}
    return {name: round(ANCHOR_RATING + fitted[name] - fitted[ANCHOR]) for name in runs}


def _difference(name: str, baseline: str, runs: dict[str, list[Run]], format_: Format) -> Json:
    pairs = zip(runs[name], runs[baseline], strict=False)
    gaps = [one.board.score - other.board.score for one, other in pairs]
    outcomes = bench.outcomes(runs[name], runs[baseline], format_)
    found: Json = {
        "policy": name,
        "baseline": baseline,
        "games": len(gaps),
        "mean": round(fmean(gaps), 1),
        "ci95": intervals.of_mean(gaps),
        "win_rate": round(fmean(outcomes), 4),
        "win_ci95": intervals.of_share(fmean(outcomes), len(outcomes)),
    }
    if format_.goal:  # A race is won by moves, and its score only breaks a tie.
        leads = [outcome - 0.5 for outcome in outcomes]
        return found | _verdict(name, baseline, leads, [end - 0.5 for end in found["win_ci95"]])
    return found | _verdict(name, baseline, [*gaps], found["ci95"])


def _verdict(name: str, baseline: str, leads: list[float], interval: list[float]) -> Json:
    """`leads` has how far the policy was ahead on each seed, and `interval` is their mean's."""
    better, more, pair = None, None, f"{name} and {baseline}"
    if len(leads) < FEWEST_GAMES:
        more = FEWEST_GAMES - len(leads)
        words = f"{pair} cannot be told apart yet. That takes at least {FEWEST_GAMES} games each."
    elif not any(leads):
        words = f"{pair} had the same result in every game."
    elif interval[0] > 0 or interval[1] < 0:
        better, worse = (name, baseline) if interval[0] > 0 else (baseline, name)
        words = f"{better} plays better than {worse}."
    elif (lacking := intervals.games_needed(leads) - len(leads)) > MOST_MORE_GAMES:
        words = (
            f"{pair} cannot be told apart yet. "
            f"So small a gap would take over {MOST_MORE_GAMES:,} more games each to show."
        )
    else:
        more = _roughly(max(lacking, FEWEST_GAMES))
        words = (
            f"{pair} cannot be told apart yet. "
            f"If the gap so far is real, about {more:,} more games each should show it."
        )
    return {"better": better, "more_games": more, "verdict": words}


def _roughly(count: float) -> int:
    """Rounds up to two significant figures."""
    step: int = 10 ** max(len(str(int(count))) - 2, 0)
    return math.ceil(count / step) * step


def coached(games: list[Run], format_: Format, advance: Callable[[], object]) -> Json:
    """The coach's view of a policy's first games. `advance` is told of each."""
    marks, moves, differences = [], 0, list[tuple[habits.Difference, int]]()
    for number, game in enumerate(games := games[:MOST_REVIEWED]):
        if turns := bench.replayed(game, bench.seed_number(number), format_):
            verdict = coach.consider(*bench.positions(turns), format_)
            marks.append(verdict.review["accuracy"])
            moves += len(verdict.choices)
            differences += [
                ((turn.before.round, turn.before.cells, turn.direction, Direction(better)), number)
                for turn, better in zip(turns, verdict.choices, strict=False)
                if better != turn.direction
            ]
        advance()
    accuracies, seeds = [mark for mark in marks if mark is not None], dict(differences)
    examples = reasons.in_words(habits.commonest([difference for difference, _ in differences]))
    for one in examples:
        one["seed"] = seeds[one["round"], tuple(one["cells"]), one["played"], one["better"]]
        one["reason"] = one["reason"].replace("`better`", one["better"])
    return {
        "games": len(games),
        "accuracy": round(fmean(accuracies), 1) if accuracies else None,
        "moves": moves,
        "differed": len(differences),
        "habits": examples,
    }
