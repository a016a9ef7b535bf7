import json
import time
from argparse import ArgumentParser
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from arcade.base.types import Json
from duels.actions.starting import provider_host
from duels.game.minds import engine, jev
from duels.game.record import manifest
from duels.game.record.manifest import Opponent
from duels.game.rules import formats
from duels.game.rules.board import Board, Direction, legal_moves
from duels.game.rules.formats import FULL_LENGTH, Format
from duels.game.study import bench
from duels.machines.jev import Attempt
from duels.machines.typesafe import TypeSafe

JEV_POLICIES = {"jev" if level == "jev" else f"jev-{level}": level for level in jev.LEVELS}
MOST_SEEDS = 100_000
MOST_MOVES = 16_384  # Of the classic format.
ATTEMPTS = 3
LONGEST_WAIT = 30


class Command(BaseCommand):
    help = "Play policies on the same seeds, and compare their results."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--seeds", type=int, default=10, help="games for each policy (10)")
        parser.add_argument(
            "--format",
            choices=("classic", "summit", "endless"),
            help="endless is the ordinary game, played until it is over (classic)",
        )
        parser.add_argument("--goal", type=int, choices=formats.PEAKS, help="a Summit's (8192)")
        parser.add_argument("--moves", type=int, help="the classic format's move cap (2048)")
        parser.add_argument(
            "--policies",
            help="by default random, greedy, the format's levels, grandmaster in an endless game, "
            "and jev if a key is set; "
            f"also {', '.join(JEV_POLICIES)}, and in a Summit {', '.join(bench.VISITORS)}",
        )
        parser.add_argument("--json", action="store_true", help="print every figure as JSON")
        parser.add_argument("--keep", type=Path, metavar="DIR", help="save each run's bundle here")

    def handle(self, *args: Any, seeds: int, moves: int | None, **options: Any) -> None:
        is_endless = options["format"] == "endless"
        format_ = formats.FORMATS[formats.ENDLESS if is_endless else formats.CLASSIC]
        if options["goal"] and options["format"] not in (None, "summit"):
            raise CommandError("--goal goes with the summit format.")
        if options["goal"] or options["format"] == "summit":
            format_ = formats.PEAKS[options["goal"] or formats.HIGHEST]
        if moves is not None:
            if format_.rules != formats.CLASSIC:
                raise CommandError("--moves goes with the classic format.")
            format_ = replace(format_, move_cap=moves)
        if not (1 <= seeds <= MOST_SEEDS and (moves is None or 1 <= moves <= MOST_MOVES)):
            raise CommandError(f"--seeds takes 1 to {MOST_SEEDS}, and --moves 1 to {MOST_MOVES}.")
        if is_endless and options["keep"]:
            raise CommandError("--keep goes with the classic and summit formats.")
        names = chosen_policies(options["policies"], format_)
        if keep := options["keep"]:
            prepare_folder(keep, names, seeds, format_.move_cap)
        runs: dict[str, list[bench.Run]] = {}
        try:
            self.play(names, seeds, format_, runs, keep)
        finally:  # Jev's failure, or Ctrl-C, does not throw away the policies that finished.
            if runs:
                report = bench.report(runs, format_)
                table = as_summit_table if format_.goal else as_table
                self.stdout.write(json.dumps(report) if options["json"] else table(report))

    def play(
        self,
        names: list[str],
        seeds: int,
        format_: Format,
        runs: dict[str, list[bench.Run]],
        keep: Path | None,
    ) -> None:
        policies, moves = bench.policies(format_.rules) | bench.VISITORS, format_.move_cap
        with ExitStack() as stack:
            if JEV_POLICIES.keys() & names:
                live = stack.enter_context(closing(LiveJev(moves)))
                policies |= {name: partial(live.choose, at) for name, at in JEV_POLICIES.items()}
            shape = "{desc:<15}{percentage:3.0f}%|{bar}| {elapsed}"
            bar = stack.enter_context(tqdm(total=len(names) * seeds * moves, bar_format=shape))
            if set(names) - {"random", "greedy"}:
                engine.warm_up()  # So that compiling is not timed as a move.
            if bench.GRANDMASTER in names:
                bench.grandmaster_move(format_.starting_board(bench.seed_number(0)))
            for name in names:
                bar.set_description_str(name)
                games = []
                for number in range(seeds):
                    seed = bench.seed_number(number)
                    game = bench.run(policies[name], seed, format_, bar.update)
                    games.append(replace(game, directions=()))  # Many runs would fill the memory.
                    if keep:
                        make = live.bundle if name in JEV_POLICIES else bench.bundle
                        kept = json.dumps(make(name, game, seed, format_), separators=(",", ":"))
                        bundle_path(keep, name, number).write_text(kept, encoding="utf-8")
                runs[name] = games


def bundle_path(folder: Path, policy: str, seed_number: int) -> Path:
    return folder / f"{policy}-{seed_number}.json"


def prepare_folder(folder: Path, names: list[str], seeds: int, moves: int) -> None:
    if moves > FULL_LENGTH:
        raise CommandError(f"A bundle holds at most {FULL_LENGTH} moves a seat: lower --moves.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None
    for name, number in product(names, range(seeds)):
        if (path := bundle_path(folder, name, number)).exists():
            raise CommandError(f"{path} is from an earlier run. Choose another folder.")


class LiveJev:
    """Jev as a policy. When it fails the benchmark stops: nothing else ever moves for it."""

    def __init__(self, move_cap: int) -> None:
        self.client = TypeSafe(
            settings.TYPESAFE_BASE_URL, settings.TYPESAFE_API_KEY, settings.JEV_TIMEOUT_MS
        )
        self.move_cap = move_cap
        self.requests = 0
        self.not_before = 0.0
        self.attempts: list[Json] = []  # Those of the game in hand, as a journal has them.

    def close(self) -> None:
        self.client.close()

    def choose(self, level: str, board: Board) -> Direction:
        if board.round == 0:
            self.attempts = []
        if len(legal := legal_moves(board.cells)) == 1:
            return legal[0]
        model, rubrics = settings.JEV_MODEL, jev.rubrics(level)
        state = jev.build_state(board, level, self.move_cap)
        for number in range(1, ATTEMPTS + 1):
            self.wait_for_turn()
            reply = self.client.ask(jev.build_request(model, state, rubrics))
            attempt = Attempt.read(reply, model, state, rubrics)
            self.attempts.append(attempt.as_event(board.round, number) | {"rejected": None})
            if attempt.response:
                return jev.choose(state, attempt.response, rubrics)
            wait = reply.retry_after or 0.5 * 2 ** (number - 1)
            if (reply.error and not reply.retryable) or wait > LONGEST_WAIT:
                break
            self.not_before = max(self.not_before, time.monotonic() + wait)
        raise CommandError(f"Jev failed. {reply.explain(attempt.error or '')}")

    def bundle(self, name: str, game: bench.Run, seed: bytes, format_: Format) -> Json:
        terms = manifest.build(
            Opponent.JEV,
            JEV_POLICIES[name],
            format_.move_cap,
            rules=format_.rules,
            model=settings.JEV_MODEL,
            provider_host=provider_host(),
        )
        return bench.jev_bundle(name, game, seed, terms, self.attempts)

    def wait_for_turn(self) -> None:
        if self.requests >= settings.JEV_DAILY_REQUESTS:
            raise CommandError("This run has used JEV_DAILY_REQUESTS. Try fewer seeds or moves.")
        time.sleep(max(self.not_before - time.monotonic(), 0))
        self.requests += 1
        self.not_before = time.monotonic() + 60 / settings.JEV_REQUESTS_PER_MINUTE


def chosen_policies(listed: str | None, format_: Format) -> list[str]:
    usual = bench.policies(format_.rules)
    known = [*usual, *(bench.VISITORS if format_.goal else []), *JEV_POLICIES]
    if listed is None:
        return [*usual, *(["jev"] if settings.TYPESAFE_API_KEY else [])]
    names = list(dict.fromkeys(listed.lower().replace(",", " ").split()))
    for name in names or [""]:
        if name not in known:
            raise CommandError(f"There is no policy {name!r}. Choose from {', '.join(known)}.")
        if name in JEV_POLICIES and not settings.TYPESAFE_API_KEY:
            raise CommandError(f"The policy {name} needs TYPESAFE_API_KEY.")
    return names


def gaps_between_neighbours(report: dict[str, Any]) -> list[Json]:
    neighbours = set(pairwise(report["policies"]))
    return [gap for gap in report["differences"] if (gap["baseline"], gap["policy"]) in neighbours]


def as_table(report: dict[str, Any]) -> str:
    def span(interval: list[float] | None) -> str:
        return "{:,.0f} to {:,.0f}".format(*interval) if interval else "n/a"

    title = f"Seeds: {report['seeds']}. Move cap: {report['moves']:,}.\n"
    columns = {"2048": "reached_2048", "To cap": "lasted_to_cap"}
    if report["format"] == "endless":
        title = f"Seeds: {report['seeds']}. Each game is played until it is over.\n"
        columns = {str(tile): f"reached_{tile}" for tile in bench.BIG_TILES}
    row = ("{:<11}{:>11}{:>22}{:>7}" + "{:>8}" * (len(columns) - 1) + "{:>11}").format
    lines = [title, row("Policy", "Mean score", "95% interval", *columns, "ms a move")]
    for name, found in report["policies"].items():
        shares = (f"{found[share]:.0%}" for share in columns.values())
        mean, pace = f"{found['mean_score']:,.0f}", f"{found['ms_per_move']:.3f}"
        lines.append(row(name, mean, span(found["ci95"]), *shares, pace))

    row = "{:<24}{:>9}{:>22}{:>7}".format
    if gaps := gaps_between_neighbours(report):
        lines += ["", row("Paired difference", "Mean", "95% interval", "Wins")]
    for gap in gaps:
        pair = f"{gap['policy']} - {gap['baseline']}"
        lines.append(row(pair, f"{gap['mean']:+,.0f}", span(gap["ci95"]), f"{gap['win_rate']:.0%}"))
    return "\n".join(lines)


def as_summit_table(report: dict[str, Any]) -> str:
    row = "{:<16}{:>8}{:>14}{:>8}{:>21}{:>11}".format
    lines = [
        f"Seeds: {report['seeds']}. Ratings put {bench.ANCHOR} at {bench.ANCHOR_RATING}.\n",
        row("Policy", "Summits", "Median moves", "Rating", "Beats the row above", "ms a move"),
    ]
    beats = {gap["policy"]: f"{gap['win_rate']:.1%}" for gap in gaps_between_neighbours(report)}
    for name, found in report["policies"].items():
        summits, moves = f"{found['summit_rate']:.1%}", found["median_summit_moves"]
        moves, pace = f"{moves:g}" if moves else "n/a", f"{found['ms_per_move']:.3f}"
        lines.append(row(name, summits, moves, found["rating"], beats.get(name, ""), pace))
    return "\n".join(lines)
