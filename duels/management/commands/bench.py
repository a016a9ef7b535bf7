import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.rules import formats
from duels.game.rules.formats import Format
from duels.game.study import bench, report
from duels.measuring import comparing, jev, keeping, page, players, tables, usage
from duels.measuring.answers import MODEL, Saved
from duels.measuring.calling import Calls, Player

SEEDS, MOST_SEEDS = 10, 100_000
MOST_MOVES = 16_384  # Of the classic format.
MOST_PARALLEL = 256


class Command(BaseCommand):
    help = "Have language models, Jev and our programs play on the same seeds, and compare them."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument_group("the games").add_argument
        add(
            "--policies",
            help="who plays, with commas between. By default random, greedy, the format's levels, "
            "grandmaster in an endless game, and jev if a key is set. You can also name "
            f"{MODEL}NAME, {', '.join(jev.POLICIES)}, and in a race {', '.join(bench.VISITORS)}",
        )
        add("--seeds", type=int, help=f"games for each policy ({SEEDS})")
        add(
            "--format",
            choices=formats.NAMES,
            help="classic has a cap on moves, summit is a race to a tile, and endless is played "
            "until it is over (classic)",
        )
        add("--goal", type=int, choices=formats.PEAKS, help="the tile that wins a race (8192)")
        add("--moves", type=int, help="the classic format's move cap (2048)")

        add = parser.add_argument_group(
            "models", "The key is read from OPENAI_API_KEY."
        ).add_argument
        add("--base-url", metavar="URL", help="an OpenAI-compatible server's address (OpenAI's)")
        add(
            "--option",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="add a field to every request, such as max_tokens=2000. You can repeat it",
        )
        add("--calls", type=int, help=f"stop after this many requests ({players.CALLS:,})")
        add("--parallel", type=int, default=4, metavar="N", help="games played at once (4)")
        add("--per-minute", type=int, metavar="N", help="the most requests a minute (no limit)")
        add(
            "--folder",
            type=path,
            default=Path("bench-runs"),
            metavar="DIR",
            help="where answers are saved, so that none is paid for twice (bench-runs)",
        )

        add = parser.add_argument_group("the report").add_argument
        add(
            "--compare",
            type=path,
            nargs="+",
            default=[],
            metavar="PATH",
            help="add earlier runs, from their files or folders of answers, without any call",
        )
        add("--json", action="store_true", help="print every figure as JSON")
        add("--html", type=path, metavar="FILE", help="also write a page with charts")
        add("--keep", type=path, metavar="DIR", help="save each game here, as a bundle")

    def handle(self, *args: Any, **options: Any) -> None:
        check_counts(options)
        format_, earlier = comparing.chosen(options["compare"], chosen_format(options))
        names = players.named(options["policies"], format_, is_comparing=bool(earlier))
        self.format, self.keep = format_, options["keep"]
        self.seeds = options["seeds"] or max((len(s.games()) for s in earlier), default=SEEDS)
        if self.keep:
            keeping.prepare(self.keep, format_)
        if options["html"]:
            page.prepare(options["html"])

        with ExitStack() as stack:
            asked = players.asked(names, format_, options, stack)
            saved = comparing.by_name([player.saved for player in asked], earlier)
            self.runs: dict[str, list[bench.Run]] = {name: [] for name in [*names, *saved]}
            try:
                self.play_programs([name for name in names if name not in saved])
                self.play_asked(asked, options["parallel"])
            except (CommandError, KeyboardInterrupt):
                self.tell(saved, options)  # The games that were finished are still worth having.
                raise
            self.tell(saved, options)

    def play_programs(self, names: list[str]) -> None:
        policies = bench.policies(self.format.rules) | bench.VISITORS
        if set(names) - {"random", "greedy"}:
            engine.warm_up()  # So that compiling is not timed as a move.
        if bench.GRANDMASTER in names:
            bench.grandmaster_move(self.format.starting_board(bench.seed_number(0)))
        for name in names:
            with self.progress(name, self.seeds) as bar:
                for number in range(self.seeds):
                    seed = bench.seed_number(number)
                    game = bench.run(policies[name], seed, self.format)
                    if self.keep:
                        made = bench.bundle(name, game, seed, self.format)
                        keeping.keep(self.keep, name, number, made)
                    if number >= report.MOST_REVIEWED:  # Many games' moves would fill the memory.
                        game = replace(game, directions=())
                    self.runs[name].append(game)
                    bar.update()

    def play_asked(self, asked: list[Player], parallel: int) -> None:
        for saved in (player.saved for player in asked):
            if count := sum(map(len, saved.answers.values())):
                self.say(f"Going on from the {count:,} answers that are saved in {saved.path}.")
        if asked:
            with self.progress("Playing", len(asked) * self.seeds) as bar:
                Calls(bar).play(asked, self.seeds, parallel)

    def tell(self, saved: dict[str, Saved], options: Json) -> None:
        self.runs |= {name: each.games(self.seeds) for name, each in saved.items()}
        if not (runs := {name: games for name, games in self.runs.items() if games}):
            return
        found = report.of(runs, self.format, self.seeds)
        reviewed = sum(min(len(games), report.MOST_REVIEWED) for games in runs.values())
        with self.progress("The coach is reviewing", reviewed) as bar:
            for name, own in found["policies"].items():
                own["coach"] = report.coached(runs[name], self.format, bar.update)
                own["asked"] = usage.of(saved[name], runs[name]) if name in saved else None
        found["unfinished"] = [name for name, games in self.runs.items() if len(games) < self.seeds]
        self.stdout.write(json.dumps(found) if options["json"] else tables.of(found))
        if options["html"]:
            page.write(options["html"], found)
            self.say(f"The page is in {options['html']}.")
        for name in saved.keys() & runs.keys() if self.keep else ():
            keeping.keep_answered(self.keep, name, saved[name], runs[name])

    @contextmanager
    def progress(self, what: str, games: int) -> Iterator[tqdm]:
        shape = "{desc}: {n} of {total} games |{bar:12}| {elapsed}{postfix}"
        # A log gets a line now and then, where a terminal's is drawn over.
        pace = 0.1 if self.stderr.isatty() else 30
        with tqdm(desc=what, total=games, bar_format=shape, mininterval=pace, miniters=0) as bar:
            yield bar

    def say(self, news: str) -> None:
        self.stderr.write(news, style_func=str)


def path(typed: str) -> Path:
    """A shell leaves the `~` of `--keep=~/games` as it is."""
    return Path(typed).expanduser()


def check_counts(options: Json) -> None:
    most = {"seeds": MOST_SEEDS, "moves": MOST_MOVES, "parallel": MOST_PARALLEL}
    for name in (*most, "calls", "per_minute"):
        if (count := options[name]) is not None and not 1 <= count <= most.get(name, count):
            allowed = f"1 to {most[name]:,}" if name in most else "1 or more"
            raise CommandError(f"--{name.replace('_', '-')} takes {allowed}.")


def chosen_format(options: Json) -> Format | None:
    terms = options["format"], options["goal"], options["moves"]
    try:
        return formats.chosen(*terms) if any(terms) else None
    except ValueError as error:
        raise CommandError(error) from None
